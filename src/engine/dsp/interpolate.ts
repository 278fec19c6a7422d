// Reading a signal at a delay that glides, between its samples.

import { add, all, first, mul, sub } from '../../common/simd/lanes';
import { agesFrom, four, type Ramp } from './ramp';

/** Loaded before a loop, these stay in registers. */
const HALF_AND_SIXTH: usize = memory.data<f32>([0.5, 1.0 / 6.0]);

/** The whole frames of a delay. Rounding may have taken it just under 1. @inline */
function wholeAt(start: f32, slope: f32, age: f32): f32 {
  return floor(max<f32>(slope * age + start, 1));
}

/**
 * Lagrange's cubic through four samples. `a` to `d` are the signed frames from the place that is read to each of them,
 * oldest first. `outer` is bc/6, and `inner` is ad/2. @inline
 */
function cubic(oldest: usize, a: v128, b: v128, c: v128, d: v128, outer: v128, inner: v128): v128 {
  const ends = sub(mul(v128.load(oldest), d), mul(v128.load(oldest, 12), a));
  const middles = sub(mul(v128.load(oldest, 8), b), mul(v128.load(oldest, 4), c));
  return add(mul(ends, outer), mul(middles, inner));
}

/** Reads from `oldest` on, a ramped fraction of a frame before the third of each four samples. @inline */
function interpolate(
  oldest: usize,
  apart: usize,
  start: f32,
  slope: v128,
  since: f32,
  to: usize,
  end: usize,
  isPair: bool,
): void {
  const step = four();
  const half = v128.load32_splat(HALF_AND_SIXTH);
  const sixth = v128.load32_splat(HALF_AND_SIXTH, 4);
  const startA = all(start - 2);
  const startB = all(start - 1);
  const startC = all(start);
  const startD = all(start + 1);
  for (let age = agesFrom(since); to < end; to += 16, oldest += 16, age = add(age, step)) {
    const glide = mul(slope, age);
    const a = add(glide, startA);
    const b = add(glide, startB);
    const c = add(glide, startC);
    const d = add(glide, startD);
    const outer = mul(mul(b, c), sixth);
    const inner = mul(mul(a, d), half);
    v128.store(to, cubic(oldest, a, b, c, d, outer, inner));
    if (isPair) v128.store(to + apart, cubic(oldest + apart, a, b, c, d, outer, inner));
  }
}

/**
 * Points at the samples from `present` on, each as late as a lane of `delays` says in frames, which is 1 or more.
 * That much must lie before `present`, and two frames more. The result is in `delayed`, unless it is a plain copy.
 * Unless `apart` is 0, a second signal lies so many bytes after the first, and so does its result.
 */
export function readDelayed(
  present: usize,
  apart: usize,
  delays: Ramp,
  lane: i32,
  since: f32,
  frames: i32,
  delayed: usize,
): usize {
  const start = first(delays.startOf(lane));
  const slope = first(delays.slopeOf(lane));
  if (start === 1 && slope === 0) return present - 4;
  const last = wholeAt(start, slope, since + f32(frames - 1));
  // While the delay stays between the same two frames, whole vectors can be loaded. Mostly it does throughout.
  for (let from = 0, until = 0; from < frames; from = until) {
    const age = since + f32(from);
    const whole = wholeAt(start, slope, age);
    until = frames;
    for (let within = from; whole !== last && until - within > 1; ) {
      const middle = (within + until) >> 1;
      if (wholeAt(start, slope, since + f32(middle)) === whole) within = middle;
      else until = middle;
    }
    const oldest = present + 4 * (from - i32(whole) - 2);
    if (apart)
      interpolate(oldest, apart, start - whole, all(slope), age, delayed + 4 * from, delayed + 4 * until, true);
    if (!apart) interpolate(oldest, 0, start - whole, all(slope), age, delayed + 4 * from, delayed + 4 * until, false);
  }
  return delayed;
}
