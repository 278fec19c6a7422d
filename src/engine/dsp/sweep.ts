import { MAX_TAPS, type SincFilter } from './sinc-filter';

/** The most frames in a sweep. */
export const MAX_FRAMES = 128;
/** The most samples to a frame: the highest playback rate times the highest Doppler ratio. */
export const MAX_RATE = 256;
/** The most samples that a sweep needs. */
export const MAX_SAMPLES: i32 = (MAX_FRAMES + 3) * MAX_RATE + MAX_TAPS + 16;

/** One sample, in a sweep's numbers. They have 32 bits of fraction, so that sums of them are exact and quick. */
export const ONE: i64 = 0x100000000;

/** @inline */
export function toFixed(samples: f64): i64 {
  return i64(nearest(samples * f64(ONE)));
}

/** Where a run of frames lies in a signal. Frame n is at `start + n × rate + n (n − 1) / 2 × slope`. */
@unmanaged
export class Sweep {
  start: i64;
  rate: i64;
  slope: i64;
  frames: i32;

  /** Becomes so many frames of another, from its frame `first` on. @inline */
  takePart(whole: Sweep, first: i64, frames: i32): void {
    this.start = whole.start + whole.rate * first + whole.slope * ((first * (first - 1)) >> 1);
    this.rate = whole.rate + whole.slope * first;
    this.slope = whole.slope;
    this.frames = frames;
  }

  /** The first sample that a filter needs for it. @inline */
  firstSample(filter: SincFilter): i32 {
    return i32(this.start >> 32) - ((filter.taps >> 1) - 1);
  }

  /** How many it needs from there on, in whole vectors. That covers the frames which only fill the output's last one. @inline */
  sampleCount(filter: SincFilter): i32 {
    const fastest = this.rate + max(0, this.slope) * this.frames;
    return (i32((fastest * (this.frames + 3)) >> 32) + filter.taps + 9) & ~7;
  }
}
