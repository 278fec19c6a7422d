// Access to a row, and its ramps. Pointers are in bytes here; the engine's addresses are in floats.

import {
  BUS_SIZE,
  BUSES,
  PARAMETERS,
  ROW_AGE,
  ROW_END,
  ROW_HISTORY,
  ROW_NEXT,
  ROW_NEXT_SPAN,
  ROW_SLOPE,
  ROW_SPAN,
  ROW_START,
} from '../layout';

/** Added to what enters a recursion, which then never decays into denormals. */
export const ANTI_DENORMAL: f32 = 1e-24;
/** Anything smaller is zero, so that it makes no difference whether a host flushes denormals. */
export const SILENCE: f32 = 1e-15;

export const buses: usize = memory.data(4 * BUSES * BUS_SIZE, 16);
/** Stands in for the rows that are missing from the last two or four. Its gains are 0. */
export const idleRow: usize = memory.data(4 * ROW_HISTORY, 16);

const CONSTANTS: usize = memory.data<f32>([4, 1, 0.5, 1.0 / 6.0, 1e-24]);
export const FOUR = 0;
export const ONE = 1;
export const HALF = 2;
export const SIXTH = 3;
export const TINY = 4;

/** Loaded before a loop, a constant stays in a register; a literal would be rebuilt on every turn. */
export function constant(index: i32): v128 {
  return v128.load32_splat(CONSTANTS + 4 * index);
}

export function bus(index: i32): usize {
  return buses + 4 * BUS_SIZE * index;
}

export function integer(row: usize, field: i32): i32 {
  return load<i32>(row + 4 * field);
}

export function splat(row: usize, field: i32): v128 {
  return v128.load32_splat(row + 4 * field);
}

/** The ramp's index for each of the next four frames. */
export function ages(row: usize): v128 {
  return f32x4.add(f32x4.splat(f32(integer(row, ROW_AGE))), f32x4(0, 1, 2, 3));
}

export function ramp(start: v128, slope: v128, age: v128): v128 {
  return f32x4.add(start, f32x4.mul(slope, age));
}

export function addTo(at: usize, value: v128): void {
  v128.store(at, f32x4.add(v128.load(at), value));
}

/** Whether a parameter is anything but zero during the current ramp. */
export function isOn(row: usize, parameter: i32): bool {
  return (integer(row, ROW_START + parameter) | integer(row, ROW_END + parameter)) << 1 !== 0;
}

/** Copies whole vectors, upwards. */
export function copy(to: usize, from: usize, frames: i32): void {
  for (let at = 0; at < 4 * frames; at += 16) v128.store(to + at, v128.load(from + at));
}

/** Starts the ramp that the engine has asked for, from where the last one has got to. */
export function aim(row: usize): void {
  const span = integer(row, ROW_NEXT_SPAN);
  if (span === 0) return;
  const arrived = integer(row, ROW_AGE) >= integer(row, ROW_SPAN);
  const age = f32x4.splat(f32(integer(row, ROW_AGE)));
  const step = f32x4.splat(f32(1) / f32(span));
  for (let at = row; at < row + 4 * PARAMETERS; at += 16) {
    const start = arrived
      ? v128.load(at, 4 * ROW_END)
      : ramp(v128.load(at, 4 * ROW_START), v128.load(at, 4 * ROW_SLOPE), age);
    const end = v128.load(at, 4 * ROW_NEXT);
    v128.store(at, start, 4 * ROW_START);
    v128.store(at, f32x4.mul(f32x4.sub(end, start), step), 4 * ROW_SLOPE);
    v128.store(at, end, 4 * ROW_END);
  }
  store<i32>(row, 0, 4 * ROW_AGE);
  store<i32>(row, span, 4 * ROW_SPAN);
  store<i32>(row, 0, 4 * ROW_NEXT_SPAN);
}
