// The filters by which clips are read. "Sample rates" in docs/acoustics.md says what they achieve.

import { fixed } from '../../common/simd/record';
import { reserve } from '../core/arena';
import { shortTable } from '../dsp/resampler';
import type { SincBank } from '../dsp/sinc-bank';
import { SHORT_PHASES, SHORT_TAPS, type SincFilter } from '../dsp/sinc-filter';

/** Up to this rate only the last 6 % of the spectrum folds back, into itself, and the short filter serves. */
export const SHORT_RATE = 1.06;
/** Of the Kaiser window. It keeps a tone up to 10 kHz clean, and an alias down, by about 65 dB. */
const BETA: f32 = 6.5;
/** Hertz. No alias lands below the first, and at the top of its band of rates a filter is 1 dB down at the second. */
const HIGHEST_HEARD = 20000.0;
const PASSBAND = 17600.0;
/** A renderer with a higher sample rate has the same filters as one with this. */
const HIGHEST_SAMPLE_RATE = 48000.0;
/** The share of a low sample rate at which the passband ends. */
const WIDEST_PASSBAND = 0.41;
/** Taps times the cycles a sample from 1 dB down to all the way down, for `BETA`. */
const TRANSITION = 3.05;
/** To each frame of the output. Taking the nearest of so many adds spurs 66 dB below a tone of 10 kHz. */
const PHASES: f32 = 420;

const short: SincFilter = fixed<SincFilter>();
const long: SincBank = fixed<SincBank>();
const converting: SincBank = fixed<SincBank>();

export function reserveReadFilters(sampleRate: f64): void {
  short.taps = SHORT_TAPS;
  short.phases = SHORT_PHASES;
  short.table = shortTable;
  const hertz = 1 / min(sampleRate, HIGHEST_SAMPLE_RATE);
  const stop = max(0.5, 1 - HIGHEST_HEARD * hertz);
  const taps = TRANSITION / (stop - min(WIDEST_PASSBAND, PASSBAND * hertz));
  long.place(reserve(long.plan(f32(stop), BETA, f32(taps), PHASES)));
  // These match the conversion in `createClip`.
  converting.place(reserve(converting.plan(0.5153, 8, 64, 1024)));
}

/** For playing at up to `rate` samples a frame. @inline */
export function playingFilter(rate: f64): SincFilter {
  if (rate > SHORT_RATE) return long.filterFor(rate);
  if (short.sum === 0) short.design(0.5, BETA);
  return short;
}

/** For converting a clip's own samples to the renderer's rate, at `rate` of them to a frame. */
export function convertingFilter(rate: f64): SincFilter {
  // Rounding a clip's length must not take it into the next band.
  return converting.filterFor(0.999 * rate);
}
