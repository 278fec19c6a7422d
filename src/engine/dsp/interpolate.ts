// Reading a signal at a delay that glides, between its samples.

import { add, all, first, most, mul, mulAdd, sub } from '../../common/simd/lanes';
import { addressOf, type FourVectors, fixed } from '../../common/simd/record';
import { agesFrom, four, type Ramp } from './ramp';

/** Frames; a power of two that holds the far ear's delay at the highest sample rate. */
export const MAX_GLIDING_DELAY = 512;

const gathered: usize = addressOf(fixed<FourVectors>());
/** Loaded before a loop, these stay in registers. */
const HALF_AND_SIXTH: usize = memory.data<f32>([0.5, 1.0 / 6.0]);

/** Four frames from `at` on, each read its own number of frames earlier. */
function behind(at: usize, frames: v128): v128 {
  let value = v128.load32_splat(at - 4 * i32x4.extract_lane(frames, 0));
  value = v128.load32_lane(at + 4 - 4 * i32x4.extract_lane(frames, 1), value, 1);
  value = v128.load32_lane(at + 8 - 4 * i32x4.extract_lane(frames, 2), value, 2);
  return v128.load32_lane(at + 12 - 4 * i32x4.extract_lane(frames, 3), value, 3);
}

/** The cubic through four evenly spaced samples, a fraction `t` of the way from `b` to `c`. @inline */
function cubic(a: v128, b: v128, c: v128, d: v128, t: v128, half: v128, sixth: v128): v128 {
  const bend = sub(mul(half, add(a, c)), b);
  const twist = add(mul(sixth, sub(d, a)), mul(half, sub(b, c)));
  const slope = sub(mul(half, sub(c, a)), twist);
  return mulAdd(mulAdd(mulAdd(twist, t, bend), t, slope), t, b);
}

/**
 * Points at the samples from `present` on, each as late as a lane of `delays` says in frames, which is 1 or more.
 * That much must lie before `present`, and two frames more. The result is in `delayed`, unless it is a plain copy.
 */
export function readDelayed(present: usize, delays: Ramp, lane: i32, since: f32, frames: i32, delayed: usize): usize {
  const start = delays.startOf(lane);
  const slope = delays.slopeOf(lane);
  if (first(start) === 1 && first(slope) === 0) return present - 4;
  const step = four();
  const half = v128.load32_splat(HALF_AND_SIXTH);
  const sixth = v128.load32_splat(HALF_AND_SIXTH, 4);
  let age = agesFrom(since);
  const ends = f32x4.floor(mulAdd(slope, add(age, f32x4(0, f32(frames - 2), 0, 0)), start));
  const steady = first(ends);
  // Mostly the delay stays between the same two frames, and whole vectors can be loaded.
  if (steady >= 1 && steady === f32x4.extract_lane(ends, 1)) {
    const whole = all(steady);
    // `d` steps by itself. Otherwise V8 may convert `steady` on every turn, which makes each wait for the last.
    for (let at = 0, d = present - 4 * i32(steady) - 8; at < 4 * frames; at += 16, d += 16) {
      const t = sub(mulAdd(slope, age, start), whole);
      v128.store(delayed + at, cubic(v128.load(d, 12), v128.load(d, 8), v128.load(d, 4), v128.load(d), t, half, sixth));
      age = add(age, step);
    }
    return delayed;
  }
  for (let at = 0; at < 4 * frames; at += 16) {
    const lag = most(mulAdd(slope, age, start), all(1));
    const t = sub(lag, f32x4.floor(lag));
    // Adding 2²³ leaves a small whole number in the low bits.
    const whole = v128.and(add(f32x4.floor(lag), all(8388608)), i32x4.splat(MAX_GLIDING_DELAY - 1));
    const b = present + at;
    let d = b - 8 - 4 * i32x4.extract_lane(whole, 0);
    let stride = 4;
    if (i32x4.extract_lane(whole, 0) !== i32x4.extract_lane(whole, 3)) {
      for (let tap = 0; tap < 4; tap++) v128.store(gathered + 16 * tap, behind(b - 8 + 4 * tap, whole));
      d = gathered;
      stride = 16;
    }
    const newest = v128.load(d + 3 * stride);
    v128.store(
      delayed + at,
      cubic(newest, v128.load(d + 2 * stride), v128.load(d + stride), v128.load(d), t, half, sixth),
    );
    age = add(age, step);
  }
  return delayed;
}
