// The DSP parts as a module of their own, in AssemblyScript. Each works in place on `signals`.

import { all } from '../../src/common/simd/lanes';
import { blank, fixed } from '../../src/common/simd/record';
import type { Decorrelator } from '../../src/engine/dsp/decorrelator';
import type { DelayLine } from '../../src/engine/dsp/delay';
import type { Highpass } from '../../src/engine/dsp/highpass';
import { deinterleave, interleaved, interleaveFour } from '../../src/engine/dsp/interleave';
import { readDelayed } from '../../src/engine/dsp/interpolate';
import { type Limiter, limiterBytes } from '../../src/engine/dsp/limiter';
import { type Lowpass, lowpassDepthOf, lowpassParametersOf } from '../../src/engine/dsp/lowpass';
import type { Muffler, OnePoleHighpass } from '../../src/engine/dsp/one-pole';
import type { FourRamps, Ramp } from '../../src/engine/dsp/ramp';
import type { Network } from '../../src/engine/dsp/reverberator/network';
import { type Crossovers, fitShelves, type ShelfFit, type Shelves, tuneCrossovers } from '../../src/engine/dsp/shelves';
import { SIGNAL } from '../../src/engine/dsp/signal';

const RATE: f32 = 48000;
const LEAD_IN = 512;

@unmanaged
class Parts {
  ramp: Inline<Ramp>;
  ramps: Inline<FourRamps>;
  line: Inline<DelayLine>;
  lowpass: Inline<Lowpass>;
  highpass: Inline<Highpass>;
  onePole: Inline<OnePoleHighpass>;
  muffler: Inline<Muffler>;
  shelves: Inline<Shelves>;
  crossovers: Inline<Crossovers>;
  fit: Inline<ShelfFit>;
  decorrelator: Inline<Decorrelator>;
  limiter: Inline<Limiter>;
  network: Inline<Network>;
}

const parts = fixed<Parts>();
const lines = memory.data(1 << 20, 16);
const spare = memory.data(SIGNAL, 16);
export const signals = memory.data(4 * SIGNAL, 16);

/** The lines are left full of rubbish, which no part may let through. */
export function reset(): void {
  tuneCrossovers(RATE, blank(parts).crossovers);
  memory.fill(lines, 0x3f, 1 << 20);
}

function setRamp(start: v128, end: v128, frames: f32): void {
  parts.ramp.start = start;
  parts.ramp.retarget(end, all(1 / frames));
  parts.ramps.gather(parts.ramp, parts.ramp, parts.ramp, parts.ramp);
}

export function startRamp(start: f32, end: f32, frames: f32): void {
  setRamp(all(start), all(end), frames);
}

export function rampAt(age: f32): f32 {
  return f32x4.extract_lane(parts.ramp.at(age), 3);
}

export function rebaseRamp(age: f32, arrived: bool): void {
  parts.ramp.rebase(age, arrived);
}

export function openDelay(delay: i32): void {
  parts.line.layOut(lines, delay);
}

export function delay(frames: i32): void {
  parts.line.delayInPlace(signals, frames);
}

/** By the ramp. It keeps the whole input, after some silence. */
export function glide(frames: i32, done: i32): void {
  const present = lines + 4 * (LEAD_IN + done);
  if (done === 0) memory.fill(lines, 0, 4 * LEAD_IN);
  memory.copy(present, signals, 4 * frames);
  memory.copy(signals, readDelayed(present, 0, parts.ramp, 0, f32(done), frames, spare), 4 * frames);
}

export function tuneLowpass(from: f64, to: f64, frames: f32): void {
  const start = lowpassParametersOf(f32(lowpassDepthOf(from, RATE)));
  setRamp(start, lowpassParametersOf(f32(lowpassDepthOf(to, RATE))), frames);
}

export function lowpass(frames: i32, done: i32): void {
  parts.lowpass.run(signals, parts.ramp, f32(done), frames);
}

export function highpass(frames: i32, _done: i32, hertz: f32): void {
  parts.highpass.run(signals, frames, hertz, RATE);
}

export function onePoleHighpass(frames: i32, _done: i32, hertz: f32): void {
  interleaveFour(signals, frames);
  parts.onePole.run(interleaved, frames, all(hertz * 2 * Mathf.PI), RATE);
  deinterleave(signals, frames);
}

export function muffle(frames: i32, _done: i32, air: f32, wall: f32): void {
  setRamp(f32x4(air, wall, 0, 0), f32x4(air, wall, 0, 0), 1);
  interleaveFour(signals, frames);
  parts.muffler.run(interleaved, frames, parts.ramps);
  deinterleave(signals, frames);
}

/** Returns the level at which they are to be played. */
export function tuneShelves(low: f32, mid: f32, high: f32): f32 {
  fitShelves(f32x4(low, mid, high, 0), parts.crossovers, parts.fit);
  setRamp(parts.fit.cuts, parts.fit.cuts, 1);
  return parts.fit.level;
}

export function shelve(frames: i32): void {
  interleaveFour(signals, frames);
  parts.shelves.run(interleaved, frames, parts.ramps, parts.crossovers);
  deinterleave(signals, frames);
}

export function openDecorrelator(variant: i32): void {
  parts.decorrelator.layOut(lines, variant, RATE);
}

export function decorrelate(frames: i32): void {
  parts.decorrelator.scramble(signals, frames);
}

export function openReverberator(low: f32, mid: f32, high: f32): void {
  parts.network.layOut(lines, 8, f32x4(low, mid, high, 0), RATE, parts.crossovers);
}

/** A whole quantum. The side is the second signal. */
export function reverberate(): void {
  memory.copy(spare, signals, SIGNAL);
  parts.network.run(spare, parts.network.decays, signals);
}

export function openLimiter(lookAhead: i32): void {
  memory.fill(lines, 0, limiterBytes(2, lookAhead));
  parts.limiter.layOut(lines, 2, lookAhead, RATE);
}

export function limit(frames: i32): void {
  parts.limiter.run(signals, frames);
}
