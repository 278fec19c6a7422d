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

function addToStereo(row: usize, signal: usize, frames: i32, wide: bool): void {
  const leftStart = splat(row, ROW_START + LEFT);
  const leftSlope = splat(row, ROW_SLOPE + LEFT);
  const rightStart = splat(row, ROW_START + RIGHT);
  const rightSlope = splat(row, ROW_SLOPE + RIGHT);
  const wideStart = splat(row, ROW_START + WIDE);
  const wideSlope = splat(row, ROW_SLOPE + WIDE);
  const four = constant(FOUR);
  let age = ages(row);
  for (let at = 0; at < 4 * frames; at += 16) {
    const sample = v128.load(signal + at);
    const left = f32x4.mul(sample, ramp(leftStart, leftSlope, age));
    v128.store(at, f32x4.add(v128.load(at, LEFT_BUS), left), LEFT_BUS);
    const right = f32x4.mul(sample, ramp(rightStart, rightSlope, age));
    v128.store(at, f32x4.add(v128.load(at, RIGHT_BUS), right), RIGHT_BUS);
    if (wide) {
      const share = f32x4.mul(sample, ramp(wideStart, wideSlope, age));
      v128.store(at, f32x4.add(v128.load(at, WIDE_BUS), share), WIDE_BUS);
    }
    age = f32x4.add(age, four);
  }
}

export function pan(row: usize, signal: usize, frames: i32): void {
  // Inlined twice, so that neither loop has a branch.
  if (isOn(row, WIDE)) inline.always(addToStereo(row, signal, frames, true));
  else inline.always(addToStereo(row, signal, frames, false));
}
