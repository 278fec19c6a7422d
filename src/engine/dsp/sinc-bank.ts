// Read faster than it was sampled, a signal must first lose what would rise past half the sample rate. So a bank has a
// filter for each of eight bands of rate to the octave, and designs it when it is first needed.

import { SHORT_TAPS, type SincFilter } from './sinc-filter';
import { MAX_RATE } from './sweep';

/** From a rate of 1 to `MAX_RATE`. */
const BANDS = 65;
/** A float's exponent and the first three bits of its mantissa count its band. */
const BAND_SHIFT = 20;
const BITS_OF_ONE = 0x3f800000;
/** A filter has at least so many phases, unless that takes more weights than a small table has. */
const FEWEST_PHASES = 256;
const SMALL_TABLE = 32768;

/** The highest rate of a band. */
function topOf(band: i32): f32 {
  return reinterpret<f32>(BITS_OF_ONE + (band << BAND_SHIFT));
}

@unmanaged
export class SincBank {
  /** Cycles a frame of the output, from which on a signal is removed. */
  stop: f32;
  /** Of the Kaiser window. It sets how far the signal is down there. */
  beta: f32;
  filters: InlineArray<SincFilter, typeof BANDS>;

  /** A filter has at least so many taps and phases to each frame of the output. Returns the bytes that `place` needs. */
  plan(stop: f32, beta: f32, taps: f32, phases: f32): usize {
    this.stop = stop;
    this.beta = beta;
    let bytes: usize = 0;
    for (let band = 0; band < BANDS; band++) {
      const filter = this.filters[band];
      filter.taps = SHORT_TAPS * max(2, i32(ceil((taps * topOf(band)) / f32(SHORT_TAPS))));
      filter.phases = FEWEST_PHASES;
      while (filter.phases > 2 && filter.phases * filter.taps > SMALL_TABLE) filter.phases /= 2;
      while (f32(filter.phases) * topOf(band) < phases) filter.phases *= 2;
      filter.table = bytes;
      bytes += filter.rowBytes * filter.phases;
    }
    return bytes;
  }

  /** Follows `plan`, and gives the tables their memory. */
  place(tables: usize): void {
    for (let band = 0; band < BANDS; band++) this.filters[band].table += tables;
  }

  /** `rate` is in samples to each frame of the output. @inline */
  filterFor(rate: f64): SincFilter {
    const bits = reinterpret<i32>(f32(rate));
    const band = min(max(((bits - BITS_OF_ONE - 1) >> BAND_SHIFT) + 1, 0), BANDS - 1);
    if (this.filters[band].sum === 0) this.design(band);
    return this.filters[band];
  }

  private design(band: i32): void {
    assert(topOf(BANDS - 1) === f32(MAX_RATE));
    const filter = this.filters[band];
    // From half way down to all the way down is half the window's main lobe, which is about β/π cycles over its length.
    filter.design(this.stop / topOf(band) - this.beta / 3.1 / f32(filter.taps), this.beta);
  }
}
