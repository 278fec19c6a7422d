import { fixed } from '../../common/simd/record';
import { COUNTERS, TALLY_MASK } from '../../protocol/constants';
import type { Crossovers } from '../dsp/shelves';

/** What is fixed when the renderer is made. */
@unmanaged
class Config {
  sampleRate: f64;
  maxVoices: f64;
  /** Frames over which a voice leaves or joins the mix. */
  shortFade: f64;
  /** The sign of Z in the way that a body faces. */
  facingZ: f32;
  /** Past samples that each strip can keep for the far ear. */
  earHistory: i32;
  channelCount: i32;
  /** Of the three bands in which materials and decays are given. */
  crossovers: Inline<Crossovers>;
}

/** What is being rendered for. */
@unmanaged
class Output {
  choice: i32;
  /** A bit for each choice so far. Its decoder runs from then on, and so rings out. */
  used: i32;
  /** Frames for which a sound that has run out is still on its way to the far ear. */
  lag: f64;
}

/** In the engine's frames. */
@unmanaged
class Time {
  now: f64;
  quantumEnd: f64;
  /** Frames really rendered; `now` also counts those that the host skipped. */
  rendered: f64;
  /** While the engine passes over such frames, where it is going. What would repeat before then need not. */
  skippingTo: f64;
  /** Frames that have been skipped since the last that was rendered. */
  skipped: f64;
  /** Not frames: how many batches of commands have arrived. */
  batches: f64;
  /** Not frames: the place, in the order of the calls, of the command that is being carried out. */
  call: f64;
  /** While a block is mixed: how many frames of its quantum came before it. */
  intoQuantum: i32;
}

export const config: Config = fixed<Config>();
export const output: Output = fixed<Output>();
export const time: Time = fixed<Time>();
export const counters: usize = memory.data(4 * COUNTERS, 16);

export function count(counter: i32, change: i32): void {
  const at = counters + 4 * counter;
  store<i32>(at, (load<i32>(at) + change) & TALLY_MASK);
}

/** @inline */
export function framesIn(seconds: f64): f64 {
  return seconds * config.sampleRate;
}

/** A command's field, unless it was left out. @inline */
export function given(field: f64): bool {
  return abs(field) >= 0;
}
