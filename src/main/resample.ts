import { sincTable } from '../common/sinc.js';

/** At the lower of the two rates: flat to 0.43 of it, and 80 dB down from 0.52. */
const TAPS = 64;
const BANDWIDTH = 0.95;
const BETA = 8;
const PHASES = 4096;

/** Louder samples are clamped, and quieter ones are zero, so that the mixer meets no infinity and no denormal. */
const MAX_SAMPLE = 1e6;
const MIN_SAMPLE = 1e-15;

let lastTable: { stretch: number; table: Float32Array } | undefined;

/** Makes any part of one plane of a clip: a weighted sum of channels, converted to a given number of frames. */
export class Resampler {
  /** How far the ends of the clip reach into the result, in its frames; 0 if the rate stays. */
  readonly edge: number = 0;
  private readonly channels: readonly ArrayLike<number>[];
  /** Source frames per frame of the result. */
  private readonly step: number;
  private readonly taps: number;
  private readonly phases: number;
  private readonly table: Float32Array | null = null;

  constructor(channels: readonly ArrayLike<number>[], frames: number) {
    this.channels = channels;
    this.step = channels[0].length / frames;
    // Rounded up, so that clips of one rate share a table whatever their lengths.
    const stretch = Math.max(1, Math.ceil(this.step * 64 - 0.1) / 64);
    this.taps = 2 * Math.ceil((TAPS * stretch) / 2);
    this.phases = Math.ceil(PHASES / stretch);
    if (this.step === 1) return;
    if (lastTable?.stretch !== stretch) {
      lastTable = { stretch, table: sincTable(this.taps, this.phases, BANDWIDTH / stretch, BETA) };
    }
    this.table = lastTable.table;
    this.edge = Math.min(Math.ceil(this.taps / 2 / this.step) + 1, Math.ceil(frames / 2));
  }

  /** With `wrapped`, the clip is taken as a loop; without, as lying in silence. */
  convert(weights: readonly number[], first: number, count: number, wrapped: boolean): Float32Array<ArrayBuffer> {
    const { step, taps, phases, table } = this;
    if (table === null) return this.mix(weights, first, count, wrapped);
    const origin = Math.floor(first * step);
    const source = this.mix(weights, origin - (taps / 2 - 1), Math.ceil(count * step) + taps + 1, wrapped);
    const result = new Float32Array(count);
    for (let i = 0; i < count; i++) {
      const position = (first + i) * step - origin;
      const whole = Math.floor(position);
      const filter = Math.round((position - whole) * phases) * taps;
      let even = 0;
      let odd = 0;
      for (let tap = 0; tap < taps; tap += 2) {
        even += source[whole + tap] * table[filter + tap];
        odd += source[whole + tap + 1] * table[filter + tap + 1];
      }
      result[i] = clean(even + odd);
    }
    return result;
  }

  private mix(weights: readonly number[], first: number, count: number, wrapped: boolean): Float32Array<ArrayBuffer> {
    const result = new Float32Array(count);
    for (const [index, weight] of weights.entries()) {
      const channel = this.channels[index];
      const { length } = channel;
      for (let i = 0; i < count; i++) {
        const frame = wrapped ? (((first + i) % length) + length) % length : first + i;
        if (frame >= 0 && frame < length) result[i] += weight * clean(channel[frame]);
      }
    }
    return result;
  }
}

function clean(sample: number): number {
  const size = Math.abs(sample);
  if (size >= MIN_SAMPLE && size <= MAX_SAMPLE) return sample;
  return size > MAX_SAMPLE && size < Infinity ? Math.sign(sample) * MAX_SAMPLE : 0;
}
