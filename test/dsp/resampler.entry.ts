import { fixed } from '../../src/common/simd/record';
import { resample, shortTable } from '../../src/engine/dsp/resampler';
import { SIGNAL } from '../../src/engine/dsp/signal';
import type { SincBank } from '../../src/engine/dsp/sinc-bank';
import { SHORT_PHASES, SHORT_TAPS, type SincFilter } from '../../src/engine/dsp/sinc-filter';
import { MAX_SAMPLES, type Sweep, toFixed } from '../../src/engine/dsp/sweep';

const input: usize = memory.data(2 * 4 * MAX_SAMPLES, 16);
const output: usize = memory.data(2 * SIGNAL, 16);
const short: SincFilter = fixed<SincFilter>();
const bank: SincBank = fixed<SincBank>();
const sweep: Sweep = fixed<Sweep>();
let filter: SincFilter = short;

export function inputAddress(): usize {
  return input;
}

export function outputAddress(): usize {
  return output;
}

export function open(stop: f32, beta: f32, taps: f32, phases: f32): void {
  short.taps = SHORT_TAPS;
  short.phases = SHORT_PHASES;
  short.table = shortTable;
  short.design(0.5, 6.5);
  bank.place(memory.grow(i32(bank.plan(stop, beta, taps, phases) >> 16) + 1) << 16);
}

/** The bank's filter for a rate, or for 0 the short one. Returns its address. */
export function choose(rate: f64): SincFilter {
  filter = rate > 0 ? bank.filterFor(rate) : short;
  return filter;
}

/** Returns the first sample that the sweep needs. */
export function setSweep(start: f64, rate: f64, slope: f64, frames: i32): i32 {
  sweep.start = toFixed(start);
  sweep.rate = toFixed(rate);
  sweep.slope = toFixed(slope);
  sweep.frames = frames;
  return sweep.firstSample(filter);
}

export function sampleCount(): i32 {
  return sweep.sampleCount(filter);
}

export function run(from: i32, frames: i32): void {
  resample(filter, input, 0, sweep, from, frames, output);
}

/** The second signal follows the first at `apart` samples. Returns the address of what was read from it. */
export function runPair(apart: i32, from: i32, frames: i32): usize {
  resample(filter, input, 4 * apart, sweep, from, frames, output);
  return output + SIGNAL;
}
