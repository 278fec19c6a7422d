// Adding a signal to the buses by ramped gains.

import { BUS_LEFT, BUS_RIGHT, BUS_SIZE, BUS_WIDE, LEFT, RIGHT, ROW_SLOPE, ROW_START, WIDE } from '../layout';
import { addTo, ages, buses, constant, FOUR, isOn, ramp, splat } from './row';

// Given as constant offsets, these cost the loop no arithmetic.
const LEFT_BUS: usize = buses + 4 * BUS_SIZE * BUS_LEFT;
const RIGHT_BUS: usize = buses + 4 * BUS_SIZE * BUS_RIGHT;
const WIDE_BUS: usize = buses + 4 * BUS_SIZE * BUS_WIDE;

/** Adds to one bus, if its gain is on. */
export function send(row: usize, signal: usize, frames: i32, parameter: i32, to: usize): void {
  if (!isOn(row, parameter)) return;
  const start = splat(row, ROW_START + parameter);
  const slope = splat(row, ROW_SLOPE + parameter);
  const four = constant(FOUR);
  let age = ages(row);
  for (let at = 0; at < 4 * frames; at += 16) {
    addTo(to + at, f32x4.mul(v128.load(signal + at), ramp(start, slope, age)));
    age = f32x4.add(age, four);
  }
}

function addToStereo(a: usize, signalA: usize, b: usize, signalB: usize, frames: i32, wide: bool): void {
  const leftA = splat(a, ROW_START + LEFT);
  const leftSlopeA = splat(a, ROW_SLOPE + LEFT);
  const rightA = splat(a, ROW_START + RIGHT);
  const rightSlopeA = splat(a, ROW_SLOPE + RIGHT);
  const wideA = splat(a, ROW_START + WIDE);
  const wideSlopeA = splat(a, ROW_SLOPE + WIDE);
  const leftB = splat(b, ROW_START + LEFT);
  const leftSlopeB = splat(b, ROW_SLOPE + LEFT);
  const rightB = splat(b, ROW_START + RIGHT);
  const rightSlopeB = splat(b, ROW_SLOPE + RIGHT);
  const wideB = splat(b, ROW_START + WIDE);
  const wideSlopeB = splat(b, ROW_SLOPE + WIDE);
  const four = constant(FOUR);
  let ageA = ages(a);
  let ageB = ages(b);
  for (let at = 0; at < 4 * frames; at += 16) {
    const sampleA = v128.load(signalA + at);
    const sampleB = v128.load(signalB + at);
    const left = addScaled(v128.load(at, LEFT_BUS), sampleA, ramp(leftA, leftSlopeA, ageA));
    v128.store(at, addScaled(left, sampleB, ramp(leftB, leftSlopeB, ageB)), LEFT_BUS);
    const right = addScaled(v128.load(at, RIGHT_BUS), sampleA, ramp(rightA, rightSlopeA, ageA));
    v128.store(at, addScaled(right, sampleB, ramp(rightB, rightSlopeB, ageB)), RIGHT_BUS);
    if (wide) {
      const share = addScaled(v128.load(at, WIDE_BUS), sampleA, ramp(wideA, wideSlopeA, ageA));
      v128.store(at, addScaled(share, sampleB, ramp(wideB, wideSlopeB, ageB)), WIDE_BUS);
    }
    ageA = f32x4.add(ageA, four);
    ageB = f32x4.add(ageB, four);
  }
}

function addScaled(sum: v128, sample: v128, gain: v128): v128 {
  return f32x4.add(sum, f32x4.mul(sample, gain));
}

/** Two rows share a pass over the buses, and their cache misses overlap. With more, registers run out. */
export function pan(a: usize, signalA: usize, b: usize, signalB: usize, frames: i32): void {
  // Inlined twice, so that neither loop has a branch.
  if (isOn(a, WIDE) || isOn(b, WIDE)) inline.always(addToStereo(a, signalA, b, signalB, frames, true));
  else inline.always(addToStereo(a, signalA, b, signalB, frames, false));
}
