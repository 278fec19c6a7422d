// Headphones: each ear gets a strip at its own delay, and feeds the bus's shelves.

import { add, all, mul, mulAdd } from '../../common/simd/lanes';
import { config } from '../core/state';
import { MAX_GLIDING_DELAY, readDelayed } from '../dsp/interpolate';
import { agesFrom, four } from '../dsp/ramp';
import { addTo, copySignal, SIGNAL } from '../dsp/signal';
import { REAR, SHADOW } from '../mixer/bus';
import type { Strip } from './strip';

/** The lane of the left ear's delay in a strip's tone, and of its cue for behind in the treble. */
const DELAY = 2;
const BEHIND = 2;

const present: usize = memory.data(4 * MAX_GLIDING_DELAY + SIGNAL, 16) + 4 * MAX_GLIDING_DELAY;
const delayed: usize = memory.data(SIGNAL, 16);

function addToEar(strip: Strip, ear: i32, frames: i32, channels: usize): void {
  const signal = readDelayed(present, strip.tone, DELAY + ear, strip.age, frames, delayed);
  const gainStart = strip.gains.startOf(ear);
  const gainSlope = strip.gains.slopeOf(ear);
  const shadowStart = strip.treble.startOf(ear);
  const shadowSlope = strip.treble.slopeOf(ear);
  const rearStart = strip.treble.startOf(BEHIND + ear);
  const rearSlope = strip.treble.slopeOf(BEHIND + ear);
  const step = four();
  const direct = channels + SIGNAL * ear;
  let age = agesFrom(strip.age);
  for (let at = 0; at < 4 * frames; at += 16) {
    const sample = mul(v128.load(signal + at), mulAdd(gainSlope, age, gainStart));
    const to = direct + at;
    addTo(to, sample);
    v128.store(to, mulAdd(sample, mulAdd(shadowSlope, age, shadowStart), v128.load(to, SHADOW)), SHADOW);
    v128.store(to, mulAdd(sample, mulAdd(rearSlope, age, rearStart), v128.load(to, REAR)), REAR);
    age = add(age, step);
  }
}

export function panToEars(strip: Strip, signal: usize, frames: i32, channels: usize): void {
  const history = config.earHistory;
  assert(history <= MAX_GLIDING_DELAY);
  if (strip.sounding) copySignal(present - 4 * history, strip.history, history);
  // Or the far ear would step from silence to the signal, part of the way into its fade.
  const before = strip.cutsIn ? v128.load32_splat(signal) : all(0);
  for (let at = present - 4 * history; !strip.sounding && at < present; at += 16) v128.store(at, before);
  strip.sounding = true;
  memory.copy(present, signal, 4 * frames);
  copySignal(strip.history, present + 4 * (frames - history), history);
  addToEar(strip, 0, frames, channels);
  addToEar(strip, 1, frames, channels);
}
