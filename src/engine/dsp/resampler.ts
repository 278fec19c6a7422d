// Reads a signal, or a pair of them, at any rate, which may change steadily.

import { add, mul, totals } from '../../common/simd/lanes';
import { resampleLong } from './resample-long';
import { SIGNAL } from './signal';
import { SHORT_PHASES, SHORT_TAPS, type SincFilter } from './sinc-filter';
import { MAX_FRAMES, MAX_SAMPLES, ONE, type Sweep } from './sweep';

/** Where the short filter must keep its table. At a fixed address it is quicker to read. */
export const shortTable: usize = memory.data(4 * SHORT_TAPS * SHORT_PHASES, 16);

/** Four floats that add up to the frame at `place`, a sweep's number that counts floats from the address `base`. @inline */
function products(place: i64, base: usize): v128 {
  const window = base + (usize(place >> 32) << 2);
  // The top nine bits of the fraction, times the bytes of a row.
  const row = (u32(place) >> 23) << 5;
  return add(
    mul(v128.load(window), v128.load(row, shortTable)),
    mul(v128.load(window, 16), v128.load(row, shortTable + 16)),
  );
}

/** Inlined for one signal and for a pair, which shares each row as it is loaded. @inline */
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
  for (let to = out, end = out + 4 * frames; to < end; to += 16) {
    const b = a + rate;
    rate += slope;
    const c = b + rate;
    rate += slope;
    const d = c + rate;
    rate += slope;
    const first = totals(products(a, 0), products(b, 0), products(c, 0), products(d, 0));
    // Both are found before either is stored, since after a store the rows would be loaded again.
    if (isPair)
      v128.store(to, totals(products(a, apart), products(b, apart), products(c, apart), products(d, apart)), SIGNAL);
    v128.store(to, first);
    a = d + rate;
    rate += slope;
  }
}

/**
 * Writes `frames` frames of a sweep to `out`, from its frame `from` on, and up to three more to fill a vector. `samples`
 * points at the sweep's `firstSample`. Unless `apart` is 0, a second signal lies so many bytes after it, and goes to the
 * signal after `out`. A frame has the same bits whichever part of its sweep is asked for, and whether or not it is of a pair.
 */
export function resample(
  filter: SincFilter,
  samples: usize,
  apart: usize,
  sweep: Sweep,
  from: i32,
  frames: i32,
  out: usize,
): void {
  assert(from + frames <= sweep.frames && sweep.frames <= MAX_FRAMES && sweep.sampleCount(filter) <= MAX_SAMPLES);
  assert(filter.taps > SHORT_TAPS || (filter.table === shortTable && filter.phases === SHORT_PHASES));
  // With a bare `else`, the optimizer would fold the two inlined loops into one.
  if (filter.taps > SHORT_TAPS) resampleLong(filter, samples, apart, sweep, from, frames, out);
  else if (apart) resampleShort(samples, apart, sweep, from, frames, out, true);
  else if (!apart) resampleShort(samples, 0, sweep, from, frames, out, false);
}
