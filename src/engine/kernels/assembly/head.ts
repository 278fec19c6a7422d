// Headphones. Each ear is delayed per row. Its shelves are 1 + amount × high-pass, and
// since all rows share the high-pass filters, those run once, on buses of their own.

import {
  BUS_LEFT,
  BUS_REAR,
  BUS_RIGHT,
  BUS_SHADOW,
  BUS_SIZE,
  EAR_DELAY,
  EAR_REAR,
  EAR_SHADOW,
  LEFT,
  ROW_HISTORY,
  ROW_SLOPE,
  ROW_START,
} from '../layout';
import { ANTI_DENORMAL, addTo, ages, bus, constant, copy, FOUR, HALF, ramp, SIXTH, splat } from './row';

/** Radians per second: 3c/a for a head of radius a = 8.75 cm, and 4 kHz. */
const SHADOW_CORNER: f32 = 11760;
const REAR_CORNER: f32 = 25133;
const MAX_HISTORY = 512;

const present: usize = memory.data(4 * (MAX_HISTORY + BUS_SIZE), 16) + 4 * MAX_HISTORY;
const delayed: usize = memory.data(4 * BUS_SIZE, 16);
const shelfGains: usize = memory.data(16, 16);
const shelfStates: usize = memory.data(16, 16);
let history = 0;

export function tuneHead(sampleRate: f32, earHistory: i32): void {
  history = earHistory;
  const shadow = SHADOW_CORNER / (SHADOW_CORNER + 2 * sampleRate);
  const rear = REAR_CORNER / (REAR_CORNER + 2 * sampleRate);
  v128.store(shelfGains, f32x4(shadow, shadow, rear, rear));
}

/** Four frames from `at` on, each read its own number of frames earlier. */
function behind(at: usize, frames: v128): v128 {
  let value = v128.load32_splat(at - 4 * i32x4.extract_lane(frames, 0));
  value = v128.load32_lane(at + 4 - 4 * i32x4.extract_lane(frames, 1), value, 1);
  value = v128.load32_lane(at + 8 - 4 * i32x4.extract_lane(frames, 2), value, 2);
  return v128.load32_lane(at + 12 - 4 * i32x4.extract_lane(frames, 3), value, 3);
}

/** The cubic through four evenly spaced samples, a fraction `t` of the way from `b` to `c`. */
function cubic(a: v128, b: v128, c: v128, d: v128, t: v128, half: v128, sixth: v128): v128 {
  const second = f32x4.sub(f32x4.mul(half, f32x4.add(a, c)), b);
  const third = f32x4.add(f32x4.mul(sixth, f32x4.sub(d, a)), f32x4.mul(half, f32x4.sub(b, c)));
  const first = f32x4.sub(f32x4.mul(half, f32x4.sub(c, a)), third);
  return ramp(b, ramp(first, ramp(second, third, t), t), t);
}

/** Points at the samples as one ear gets them. */
function delay(row: usize, ear: i32, frames: i32): usize {
  const start = splat(row, ROW_START + EAR_DELAY + ear);
  const slope = splat(row, ROW_SLOPE + EAR_DELAY + ear);
  if (f32x4.extract_lane(start, 0) === 1 && f32x4.extract_lane(slope, 0) === 0) return present - 4;
  const four = constant(FOUR);
  const half = constant(HALF);
  const sixth = constant(SIXTH);
  let age = ages(row);
  const ends = f32x4.floor(ramp(start, slope, f32x4.add(age, f32x4(0, f32(frames - 2), 0, 0))));
  const steady = f32x4.extract_lane(ends, 0);
  // Mostly the delay stays between the same two frames, and whole vectors can be loaded.
  if (steady >= 1 && steady === f32x4.extract_lane(ends, 1)) {
    const floor = f32x4.splat(steady);
    const oldest = present - 4 * i32(steady) - 8;
    for (let at = 0; at < 4 * frames; at += 16) {
      const t = f32x4.sub(ramp(start, slope, age), floor);
      const d = oldest + at;
      const sample = inline.always(
        cubic(v128.load(d, 12), v128.load(d, 8), v128.load(d, 4), v128.load(d), t, half, sixth),
      );
      v128.store(delayed + at, sample);
      age = f32x4.add(age, four);
    }
    return delayed;
  }
  for (let at = 0; at < 4 * frames; at += 16) {
    const lag = f32x4.pmax(ramp(start, slope, age), f32x4.splat(1));
    const floor = f32x4.floor(lag);
    const t = f32x4.sub(lag, floor);
    // Adding 2²³ leaves a small whole number in the low bits.
    const whole = v128.and(f32x4.add(floor, f32x4.splat(8388608)), i32x4.splat(MAX_HISTORY / 2 - 1));
    const b = present + at;
    v128.store(
      delayed + at,
      cubic(behind(b + 4, whole), behind(b, whole), behind(b - 4, whole), behind(b - 8, whole), t, half, sixth),
    );
    age = f32x4.add(age, four);
  }
  return delayed;
}

function addToEar(row: usize, ear: i32, frames: i32): void {
  const signal = delay(row, ear, frames);
  const gainStart = splat(row, ROW_START + LEFT + ear);
  const gainSlope = splat(row, ROW_SLOPE + LEFT + ear);
  const shadowStart = splat(row, ROW_START + EAR_SHADOW + ear);
  const shadowSlope = splat(row, ROW_SLOPE + EAR_SHADOW + ear);
  const rearStart = splat(row, ROW_START + EAR_REAR + ear);
  const rearSlope = splat(row, ROW_SLOPE + EAR_REAR + ear);
  const four = constant(FOUR);
  const direct = bus(BUS_LEFT + ear);
  let age = ages(row);
  for (let at = 0; at < 4 * frames; at += 16) {
    const sample = f32x4.mul(v128.load(signal + at), ramp(gainStart, gainSlope, age));
    const shadow = f32x4.mul(sample, ramp(shadowStart, shadowSlope, age));
    const rear = f32x4.mul(sample, ramp(rearStart, rearSlope, age));
    const to = direct + at;
    addTo(to, sample);
    v128.store(to, f32x4.add(v128.load(to, 4 * BUS_SIZE * BUS_SHADOW), shadow), 4 * BUS_SIZE * BUS_SHADOW);
    v128.store(to, f32x4.add(v128.load(to, 4 * BUS_SIZE * BUS_REAR), rear), 4 * BUS_SIZE * BUS_REAR);
    age = f32x4.add(age, four);
  }
}

export function panToEars(row: usize, signal: usize, frames: i32): void {
  copy(present - 4 * history, row + 4 * ROW_HISTORY, history);
  copy(present, signal, frames);
  copy(row + 4 * ROW_HISTORY, present + 4 * (frames - history), history);
  addToEar(row, 0, frames);
  addToEar(row, 1, frames);
}

/** High-passes the four shelf buses, and adds them to the ears. */
export function addShelves(frames: i32): void {
  const gain = v128.load(shelfGains);
  let state = v128.load(shelfStates);
  for (let at = 0; at < 4 * frames; at += 4) {
    const shelves = f32x4(
      load<f32>(bus(BUS_SHADOW) + at),
      load<f32>(bus(BUS_SHADOW + 1) + at),
      load<f32>(bus(BUS_REAR) + at),
      load<f32>(bus(BUS_REAR + 1) + at),
    );
    const input = f32x4.add(shelves, f32x4.splat(ANTI_DENORMAL));
    const step = f32x4.mul(f32x4.sub(input, state), gain);
    const low = f32x4.add(state, step);
    state = f32x4.add(low, step);
    const high = f32x4.sub(input, low);
    const left = bus(BUS_LEFT) + at;
    const right = bus(BUS_RIGHT) + at;
    store<f32>(left, load<f32>(left) + f32x4.extract_lane(high, 0) + f32x4.extract_lane(high, 2));
    store<f32>(right, load<f32>(right) + f32x4.extract_lane(high, 1) + f32x4.extract_lane(high, 3));
  }
  v128.store(shelfStates, state);
}
