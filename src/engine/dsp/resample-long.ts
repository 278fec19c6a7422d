// Resampling by a long filter.
//
// It spends its time on loading samples and weights, and a vector holds twice as many 16-bit integers as floats. So the
// samples that it needs are first rounded to 16 bits, on a scale that fits the largest of them. That adds noise about
// 90 dB below that peak, however loud or faint it is.

import { add, all, least, most, mul, negate, powerOfTwoIn, totals } from '../../common/simd/lanes';
import { addSignals, SIGNAL } from './signal';
import type { SincFilter } from './sinc-filter';
import { MAX_FRAMES, MAX_SAMPLES, type Sweep } from './sweep';

/** Fainter signals are rounded as if they had this peak, which keeps denormals away. */
const FAINTEST: f32 = 1e-20;
/** Floats near this are whole numbers, so adding it rounds a small number, and leaves that in the low bits. */
const ROUNDER: f32 = 1.5 * 8388608;
/** The most taps in one pass. A longer filter takes several. */
const MAX_PASS_TAPS = 48;

/** The bytes of one rounded signal. There is room for a pair. */
const ROUNDED: usize = 2 * MAX_SAMPLES;
const rounded: usize = memory.data(2 * ROUNDED, 16);
/** For each frame, the bytes from `rounded` to its first sample, and the address of its row of the filter. */
const windows: usize = memory.data(4 * MAX_FRAMES, 16);
const rows: usize = memory.data(4 * MAX_FRAMES, 16);
/** What a later pass adds. */
const partial: usize = memory.data(2 * SIGNAL, 16);

/** From a signal's extremes in each lane: what an integer of 1 is to stand for, in all of them. @inline */
function unitFor(highest: v128, lowest: v128): v128 {
  // As `largest`, but within the vector, which saves a pitched voice 2 %.
  const lanes = most(highest, negate(lowest));
  const pairs = most(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  const peak = most(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
  return mul(powerOfTwoIn(peak), all(1.0 / 16384));
}

/** @inline */
function roundEight(at: usize, rounder: v128): v128 {
  const early = i32x4.sub(add(v128.load(at), rounder), rounder);
  const late = i32x4.sub(add(v128.load(at, 16), rounder), rounder);
  return i16x8.narrow_i32x4_s(early, late);
}

/** What the sums of each rounded signal are multiplied by. */
let scale = all(0);
let secondScale = all(0);

/** Fills `rounded` and the scales. A pair goes through each loop together, so that its cache misses overlap. @inline */
function round(samples: usize, apart: usize, count: i32, sum: f32, isPair: bool): void {
  const end = samples + 4 * count;
  let highest = all(FAINTEST);
  let lowest = highest;
  let secondHighest = highest;
  let secondLowest = highest;
  for (let at = samples; at < end; at += 32) {
    highest = most(highest, most(v128.load(at), v128.load(at, 16)));
    lowest = least(lowest, least(v128.load(at), v128.load(at, 16)));
    if (isPair) {
      secondHighest = most(secondHighest, most(v128.load(at + apart), v128.load(at + apart, 16)));
      secondLowest = least(secondLowest, least(v128.load(at + apart), v128.load(at + apart, 16)));
    }
  }
  const unit = unitFor(highest, lowest);
  const secondUnit = isPair ? unitFor(secondHighest, secondLowest) : unit;
  const rounder = mul(unit, all(ROUNDER));
  const secondRounder = mul(secondUnit, all(ROUNDER));
  for (let at = samples, to: usize = 0; at < end; at += 32, to += 16) {
    v128.store(to, roundEight(at, rounder), rounded);
    if (isPair) v128.store(to, roundEight(at + apart, secondRounder), rounded + ROUNDED);
  }
  scale = f32x4.div(unit, all(sum));
  if (isPair) secondScale = f32x4.div(secondUnit, all(sum));
}

/** Where four frames lie, as start + rate × frame + slope × triangle in sums that may wrap round. @inline */
function placeOf(start: i64, rate: i64, slope: i64, frame: v128, triangle: v128): v128 {
  const travel = i32x4.add(i32x4.mul(i32x4.splat(i32(rate)), frame), i32x4.mul(i32x4.splat(i32(slope)), triangle));
  return i32x4.add(i32x4.splat(i32(start)), travel);
}

/**
 * Fills `windows` and `rows`. A lane has no room for a whole place, so one holds its exact fraction, and another a rough
 * place with 16 bits of fraction. That errs by an eighth at most, so less the fraction, and rounded, it is the whole part.
 */
function locate(filter: SincFilter, sweep: Sweep, from: i32, frames: i32): void {
  const frame = i32x4.add(i32x4.splat(from), i32x4(0, 1, 2, 3));
  const triangle = i32x4.shr_u(i32x4.sub(i32x4.mul(frame, frame), frame), 1);
  // From each frame to the fourth after it.
  const fourFrames = i32x4.splat(4);
  const fourTriangles = i32x4.add(i32x4.shl(frame, 2), i32x4.splat(6));
  // Half a phase more, so that cutting off the rest rounds to the nearest.
  const start = i64(u32(sweep.start)) + (u32(0x80000000) >> ctz(filter.phases));
  const rate = sweep.rate;
  const slope = sweep.slope;
  let fraction = placeOf(start, rate, slope, frame, triangle);
  let fractionStep = placeOf(0, rate, slope, fourFrames, fourTriangles);
  const fractionGrowth = i32x4.splat(i32(16 * slope));
  // Half a sample more, for that rounding.
  let rough = placeOf((start >> 16) + 0x8000, rate >> 16, slope >> 16, frame, triangle);
  let roughStep = placeOf(0, rate >> 16, slope >> 16, fourFrames, fourTriangles);
  const roughGrowth = i32x4.splat(16 * i32(slope >> 16));
  const phases = i32x4.splat(filter.phases);
  const rowBytes = i32x4.splat(filter.rowBytes);
  const table = i32x4.splat(i32(filter.table));
  for (let at: usize = 0, end: usize = 4 * frames; at < end; at += 16) {
    const part = i32x4.shr_u(fraction, 16);
    v128.store(at, i32x4.shl(i32x4.shr_u(i32x4.sub(rough, part), 16), 1), windows);
    v128.store(at, i32x4.add(table, i32x4.mul(i32x4.shr_u(i32x4.mul(part, phases), 16), rowBytes)), rows);
    fraction = i32x4.add(fraction, fractionStep);
    fractionStep = i32x4.add(fractionStep, fractionGrowth);
    rough = i32x4.add(rough, roughStep);
    roughStep = i32x4.add(roughStep, roughGrowth);
  }
}

/** Moves `windows` and `rows` on by so many taps. */
function skip(taps: i32, frames: i32): void {
  for (let at: usize = 0, end: usize = 4 * frames; at < end; at += 16) {
    v128.store(at, i32x4.add(v128.load(at, windows), i32x4.splat(2 * taps)), windows);
    v128.store(at, i32x4.add(v128.load(at, rows), i32x4.splat(2 * taps)), rows);
  }
}

/** @inline */
function addProducts(sums: v128, samples: v128, weights: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(samples, weights));
}

/** Samples times weights, summed down to four floats. @inline */
function products(window: usize, row: usize, taps: i32): v128 {
  let sums = i32x4.dot_i16x8_s(v128.load(window, rounded), v128.load(row));
  sums = addProducts(sums, v128.load(window, rounded + 16), v128.load(row, 16));
  if (taps > 16) sums = addProducts(sums, v128.load(window, rounded + 32), v128.load(row, 32));
  if (taps > 24) sums = addProducts(sums, v128.load(window, rounded + 48), v128.load(row, 48));
  if (taps > 32) sums = addProducts(sums, v128.load(window, rounded + 64), v128.load(row, 64));
  if (taps > 40) sums = addProducts(sums, v128.load(window, rounded + 80), v128.load(row, 80));
  return f32x4.convert_i32x4_s(sums);
}

/** Reads `rounded` by `windows` and `rows`. A pair's signals share each row as it is loaded. @inline */
function convolveBy(taps: i32, frames: i32, out: usize, isPair: bool): void {
  const firstGain = scale;
  const secondGain = secondScale;
  for (let at: usize = 0, end: usize = 4 * frames; at < end; at += 16) {
    const a = products(load<usize>(at, windows), load<usize>(at, rows), taps);
    const secondA = isPair ? products(load<usize>(at, windows) + ROUNDED, load<usize>(at, rows), taps) : a;
    const b = products(load<usize>(at, windows + 4), load<usize>(at, rows + 4), taps);
    const secondB = isPair ? products(load<usize>(at, windows + 4) + ROUNDED, load<usize>(at, rows + 4), taps) : b;
    const c = products(load<usize>(at, windows + 8), load<usize>(at, rows + 8), taps);
    const secondC = isPair ? products(load<usize>(at, windows + 8) + ROUNDED, load<usize>(at, rows + 8), taps) : c;
    const d = products(load<usize>(at, windows + 12), load<usize>(at, rows + 12), taps);
    const secondD = isPair ? products(load<usize>(at, windows + 12) + ROUNDED, load<usize>(at, rows + 12), taps) : d;
    v128.store(out + at, mul(totals(a, b, c, d), firstGain));
    if (isPair) v128.store(out + at, mul(totals(secondA, secondB, secondC, secondD), secondGain), SIGNAL);
  }
}

/** Inlined for each length, so that no loop has another within it. @inline */
function convolveAny(taps: i32, frames: i32, out: usize, isPair: bool): void {
  if (taps === 16) convolveBy(16, frames, out, isPair);
  else if (taps === 24) convolveBy(24, frames, out, isPair);
  else if (taps === 32) convolveBy(32, frames, out, isPair);
  else if (taps === 40) convolveBy(40, frames, out, isPair);
  else if (taps === MAX_PASS_TAPS) convolveBy(MAX_PASS_TAPS, frames, out, isPair);
}

function convolve(taps: i32, frames: i32, out: usize, apart: usize): void {
  assert(taps >= 16 && taps <= MAX_PASS_TAPS);
  if (apart) convolveAny(taps, frames, out, true);
  if (!apart) convolveAny(taps, frames, out, false);
}

/** The taps of the next pass. It never leaves fewer than 16. @inline */
function passOf(left: i32): i32 {
  return left <= MAX_PASS_TAPS ? left : min(MAX_PASS_TAPS, left - 16);
}

/** As `resample`. */
export function resampleLong(
  filter: SincFilter,
  samples: usize,
  apart: usize,
  sweep: Sweep,
  from: i32,
  frames: i32,
  out: usize,
): void {
  if (apart) round(samples, apart, sweep.sampleCount(filter), filter.sum, true);
  if (!apart) round(samples, 0, sweep.sampleCount(filter), filter.sum, false);
  locate(filter, sweep, from, frames);
  let taps = passOf(filter.taps);
  convolve(taps, frames, out, apart);
  for (let left = filter.taps - taps; left > 0; left -= taps) {
    skip(taps, frames);
    taps = passOf(left);
    convolve(taps, frames, partial, apart);
    addSignals(out, partial, 4 * frames);
    if (apart) addSignals(out + SIGNAL, partial + SIGNAL, 4 * frames);
  }
}
