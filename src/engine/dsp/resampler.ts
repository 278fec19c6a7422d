// Reads a signal at any rate, which may change steadily.
//
// A long filter spends its time on loading samples and weights, and a vector holds twice as many 16-bit integers as
// floats. So the samples that it needs are first rounded to 16 bits, on a scale that fits the largest of them. That adds
// noise about 90 dB below that peak, however loud or faint it is.
//
// Each loop works on four sums at a time: four frames of one signal, or two frames of a pair, which share their weights.
// It is inlined for both cases, so that neither has a branch.

import { add, all, largest, least, most, mul, negate } from '../../common/simd/lanes';
import { SHORT_PHASES, SHORT_TAPS, type SincFilter } from './sinc-filter';
import { MAX_FRAMES, MAX_SAMPLES, ONE, type Sweep } from './sweep';

/** Fainter signals are rounded as if they had this peak, which keeps denormals away. */
const FAINTEST: f32 = 1e-20;
const EXPONENT_BITS = 0x7f800000;
/** Floats near this are whole numbers, so adding it rounds a small number, and leaves that in the low bits. */
const ROUNDER: f32 = 1.5 * 8388608;

/** Where the short filter must keep its table. At a fixed address it is quicker to read. */
export const shortTable: usize = memory.data(4 * SHORT_TAPS * SHORT_PHASES, 16);
/** Where `resamplePair` writes its second signal. */
export const secondOut: usize = memory.data(4 * MAX_FRAMES, 16);
/** The bytes of one rounded signal. There is room for a pair. */
const ROUNDED: usize = 2 * MAX_SAMPLES;
const rounded: usize = memory.data(2 * ROUNDED, 16);
/** For each frame, the bytes from `rounded` to its first sample, and the address of its row of the filter. */
const windows: usize = memory.data(4 * MAX_FRAMES, 16);
const rows: usize = memory.data(4 * MAX_FRAMES, 16);

/** One of a sweep's numbers in 32 bits, of which so many are fraction. Sums of these may wrap round. @inline */
function narrow(samples: i64, bits: i32): i32 {
  return i32(((samples >> (31 - bits)) + 1) >> 1);
}

/** The fraction of a sweep's start, and half a phase more, so that cutting off the rest rounds to the nearest. @inline */
function fixedStart(sweep: Sweep, phases: i32, bits: i32): i32 {
  return narrow(sweep.start & (ONE - 1), bits) + (1 << (bits - ctz(phases) - 1));
}

/** The sum of each vector's lanes. @inline */
function totals(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
  const cd = add(v128.shuffle<f32>(c, d, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 2, 6, 3, 7));
  return add(v128.shuffle<f64>(ab, cd, 0, 2), v128.shuffle<f64>(ab, cd, 1, 3));
}

/** Of so many frames, in whole vectors. @inline */
function bytesOf(frames: i32): usize {
  return 4 * ((frames + 3) & ~3);
}

/** @inline */
function put(sums: v128, out: usize, at: usize, isPair: bool): void {
  if (isPair) {
    v128.store64_lane(out + at, sums, 0);
    v128.store64_lane(at, sums, 1, secondOut);
  } else v128.store(out + at, sums);
}

/** Four floats that add up to the frame at `place`, a sweep's number that counts floats from the address `base`. @inline */
function shortProducts(place: i64, base: usize): v128 {
  const window = base + (usize(place >> 32) << 2);
  // The top nine bits of the fraction, times the bytes of a row.
  const row = (u32(place) >> 23) << 5;
  return add(
    mul(v128.load(window), v128.load(row, shortTable)),
    mul(v128.load(window, 16), v128.load(row, shortTable + 16)),
  );
}

/** @inline */
function resampleShort(
  samples: usize,
  apart: usize,
  sweep: Sweep,
  from: i32,
  frames: i32,
  out: usize,
  isPair: bool,
): void {
  const slope = sweep.slope;
  let rate = sweep.rate;
  // Half a phase more, so that cutting off the rest rounds to the nearest.
  let a = ONE * (samples >> 2) + (sweep.start & (ONE - 1)) + ONE / (2 * SHORT_PHASES);
  a += rate * from + slope * ((from * (from - 1)) >> 1);
  rate += slope * from;
  for (let at: usize = 0, end: usize = bytesOf(frames); at < end; at += isPair ? 8 : 16) {
    const b = a + rate;
    rate += slope;
    let c = a;
    let d = b;
    if (!isPair) {
      c = b + rate;
      rate += slope;
      d = c + rate;
      rate += slope;
    }
    put(
      totals(shortProducts(a, 0), shortProducts(b, 0), shortProducts(c, apart), shortProducts(d, apart)),
      out,
      at,
      isPair,
    );
    a = d + rate;
    rate += slope;
  }
}

/** Rounds `count` floats into `to`. Returns what an integer of 1 stands for there. */
function round(samples: usize, count: i32, to: usize): f32 {
  const end = samples + 4 * count;
  let highest = all(FAINTEST);
  let lowest = highest;
  for (let at = samples; at < end; at += 32) {
    const early = v128.load(at);
    const late = v128.load(at, 16);
    highest = most(highest, most(early, late));
    lowest = least(lowest, least(early, late));
  }
  const peak = largest(most(highest, negate(lowest)));
  const unit = reinterpret<f32>(reinterpret<i32>(peak) & EXPONENT_BITS) * f32(1.0 / 16384);
  const rounder = all(ROUNDER * unit);
  for (let at = samples; at < end; at += 32, to += 16) {
    const early = i32x4.sub(add(v128.load(at), rounder), rounder);
    const late = i32x4.sub(add(v128.load(at, 16), rounder), rounder);
    v128.store(to, i16x8.narrow_i32x4_s(early, late));
  }
  return unit;
}

/** Fills `windows` and `rows`. Places have `bits` bits of fraction. */
function locate(filter: SincFilter, sweep: Sweep, bits: i32, from: i32, frames: i32): void {
  const frame = i32x4.add(i32x4.splat(from), i32x4(0, 1, 2, 3));
  const triangle = i32x4.shr_u(i32x4.sub(i32x4.mul(frame, frame), frame), 1);
  const rate = i32x4.splat(narrow(sweep.rate, bits));
  const slope = i32x4.splat(narrow(sweep.slope, bits));
  const start = i32x4.splat(fixedStart(sweep, filter.phases, bits));
  let place = i32x4.add(start, i32x4.add(i32x4.mul(rate, frame), i32x4.mul(slope, triangle)));
  // From each frame to the fourth after it, and how much that grows.
  let step = i32x4.add(i32x4.shl(rate, 2), i32x4.mul(slope, i32x4.add(i32x4.shl(frame, 2), i32x4.splat(6))));
  const growth = i32x4.shl(slope, 4);
  const belowPhase = bits - ctz(filter.phases);
  const phaseMask = i32x4.splat(filter.phases - 1);
  const rowBytes = i32x4.splat(filter.rowBytes);
  const table = i32x4.splat(i32(filter.table));
  for (let at: usize = 0, end: usize = 4 * frames; at < end; at += 16) {
    const phase = v128.and(i32x4.shr_u(place, belowPhase), phaseMask);
    v128.store(at, i32x4.shl(i32x4.shr_u(place, bits), 1), windows);
    v128.store(at, i32x4.add(table, i32x4.mul(phase, rowBytes)), rows);
    place = i32x4.add(place, step);
    step = i32x4.add(step, growth);
  }
}

/** Sixteen samples times sixteen weights, summed down to four integers. @inline */
function products(window: usize, row: usize): v128 {
  const early = i32x4.dot_i16x8_s(v128.load(window, rounded), v128.load(row));
  return i32x4.add(early, i32x4.dot_i16x8_s(v128.load(window, rounded + 16), v128.load(row, 16)));
}

/** The eight after those. @inline */
function nextProducts(window: usize, row: usize): v128 {
  return i32x4.dot_i16x8_s(v128.load(window, rounded + 32), v128.load(row, 32));
}

/** @inline */
function toFloats(integers: v128): v128 {
  return f32x4.convert_i32x4_s(integers);
}

/** Reads `rounded` by `windows` and `rows`. @inline */
function convolve(rowBytes: usize, scale: v128, frames: i32, out: usize, isPair: bool): void {
  // The bytes of a row that do not make up sixteen weights.
  const odd = rowBytes & 16;
  for (let at: usize = 0, end: usize = bytesOf(frames); at < end; at += isPair ? 8 : 16) {
    const windowA = load<usize>(at, windows);
    const windowB = load<usize>(at, windows + 4);
    const windowC = isPair ? windowA + ROUNDED : load<usize>(at, windows + 8);
    const windowD = isPair ? windowB + ROUNDED : load<usize>(at, windows + 12);
    const rowA = load<usize>(at, rows);
    const rowB = load<usize>(at, rows + 4);
    const rowC = isPair ? rowA : load<usize>(at, rows + 8);
    const rowD = isPair ? rowB : load<usize>(at, rows + 12);
    let a = products(windowA, rowA);
    let b = products(windowB, rowB);
    let c = products(windowC, rowC);
    let d = products(windowD, rowD);
    if (odd) {
      a = i32x4.add(a, nextProducts(windowA, rowA));
      b = i32x4.add(b, nextProducts(windowB, rowB));
      c = i32x4.add(c, nextProducts(windowC, rowC));
      d = i32x4.add(d, nextProducts(windowD, rowD));
    }
    for (let done: usize = 32 + odd; done < rowBytes; done += 32) {
      a = i32x4.add(a, products(windowA + done, rowA + done));
      b = i32x4.add(b, products(windowB + done, rowB + done));
      c = i32x4.add(c, products(windowC + done, rowC + done));
      d = i32x4.add(d, products(windowD + done, rowD + done));
    }
    put(mul(totals(toFloats(a), toFloats(b), toFloats(c), toFloats(d)), scale), out, at, isPair);
  }
}

/** @inline */
function run(
  filter: SincFilter,
  samples: usize,
  apart: usize,
  sweep: Sweep,
  from: i32,
  frames: i32,
  out: usize,
  isPair: bool,
): void {
  const count = sweep.sampleCount(filter);
  assert(from + frames <= sweep.frames && sweep.frames <= MAX_FRAMES && count <= MAX_SAMPLES);
  if (filter.taps === SHORT_TAPS) {
    assert(filter.table === shortTable && filter.phases === SHORT_PHASES);
    resampleShort(samples, apart, sweep, from, frames, out, isPair);
    return;
  }
  const scale = round(samples, count, rounded) / filter.sum;
  const secondScale = isPair ? round(samples + apart, count, rounded + ROUNDED) / filter.sum : scale;
  locate(filter, sweep, clz(count), from, frames);
  convolve(filter.rowBytes, f32x4(scale, scale, secondScale, secondScale), frames, out, isPair);
}

/**
 * Writes `frames` frames of a sweep to `out`, from its frame `from` on, and up to three more to fill a vector. `samples`
 * points at the sweep's `firstSample`. A frame has the same bits whichever part of its sweep is asked for.
 */
export function resample(filter: SincFilter, samples: usize, sweep: Sweep, from: i32, frames: i32, out: usize): void {
  run(filter, samples, 0, sweep, from, frames, out, false);
}

/** As `resample`, and with the same bits, for two signals that lie so many bytes `apart`. */
export function resamplePair(
  filter: SincFilter,
  samples: usize,
  apart: usize,
  sweep: Sweep,
  from: i32,
  frames: i32,
  out: usize,
): void {
  run(filter, samples, apart, sweep, from, frames, out, true);
}
