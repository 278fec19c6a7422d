// Headphones: each ear gets a strip at its own delay, and feeds the bus's shelves.

import { add, all, mul, mulAdd } from '../../common/simd/lanes';
import { config } from '../core/state';
import { readDelayed } from '../dsp/interpolate';
import { addTo, copySignal, SIGNAL } from '../dsp/signal';
import { REAR, SHADOW } from '../mixer/bus';
import { firstGains } from './gains';
import type { Strip } from './strip';

/** The lane of the left ear's delay in a strip's tone, and of its cue for behind in the treble. */
const DELAY = 2;
const BEHIND = 2;
/** Frames. It holds the far ear's delay at the highest sample rate. */
const MAX_HISTORY = 512;

/** A tape is a signal's history, its present, and its delayed copy. There is one for the mid, and then one for the side. */
const TAPE: usize = 4 * MAX_HISTORY + 2 * SIGNAL;
const tapes: usize = memory.data(2 * TAPE, 16);
const present: usize = tapes + 4 * MAX_HISTORY;
const delayed: usize = present + SIGNAL;

/** Puts a strip's signal at `to`, after its history. */
function recall(strip: Strip, signal: usize, frames: i32, to: usize): void {
  const history = config.earHistory;
  assert(history <= MAX_HISTORY);
  if (strip.sounding) copySignal(to - 4 * history, strip.history, history);
  // Or the far ear would step from silence to the signal, part of the way into its fade.
  const before = strip.cutsIn ? v128.load32_splat(signal) : all(0);
  for (let at = to - 4 * history; !strip.sounding && at < to; at += 16) v128.store(at, before);
  strip.sounding = true;
  memory.copy(to, signal, 4 * frames);
}

/** Keeps the end of the block as its history. It comes last, since loads of what has just been copied are slow. */
function remember(strip: Strip, frames: i32, from: usize): void {
  copySignal(strip.history, from + 4 * (frames - config.earHistory), config.earHistory);
}

/** @inline */
function addToEar(
  mid: Strip,
  side: Strip,
  ear: i32,
  signal: usize,
  frames: i32,
  channels: usize,
  isPair: bool,
  isBehind: bool,
): void {
  let midGain = firstGains(mid.gains, ear, mid.age);
  let sideGain = isPair ? firstGains(side.gains, ear, side.age) : midGain;
  let shadow = firstGains(mid.treble, ear, mid.age);
  let rear = isBehind ? firstGains(mid.treble, BEHIND + ear, mid.age) : shadow;
  const midStep = mid.gains.stepOf(ear);
  const sideStep = isPair ? side.gains.stepOf(ear) : midStep;
  const shadowStep = mid.treble.stepOf(ear);
  const rearStep = mid.treble.stepOf(BEHIND + ear);
  for (let to = channels + SIGNAL * ear, end = to + 4 * frames; to < end; to += 16, signal += 16) {
    let sample = mul(v128.load(signal), midGain);
    midGain = add(midGain, midStep);
    if (isPair) {
      sample = mulAdd(v128.load(signal, TAPE), sideGain, sample);
      sideGain = add(sideGain, sideStep);
    }
    addTo(to, sample);
    v128.store(to, mulAdd(sample, shadow, v128.load(to, SHADOW)), SHADOW);
    shadow = add(shadow, shadowStep);
    if (isBehind) {
      v128.store(to, mulAdd(sample, rear, v128.load(to, REAR)), REAR);
      rear = add(rear, rearStep);
    }
  }
}

/** A side has the same cues as its mid, so the two are added up as soon as each ear has its delayed copies. */
export function panToEars(
  mid: Strip,
  midSignal: usize,
  side: Strip,
  sideSignal: usize,
  frames: i32,
  channels: usize,
): void {
  const isPair = side.gains.lanesOn !== 0;
  const isBehind = mid.treble.lanesOn >> BEHIND !== 0;
  recall(mid, midSignal, frames, present);
  if (isPair) recall(side, sideSignal, frames, present + TAPE);
  for (let ear = 0; ear < 2; ear++) {
    const signal = readDelayed(present, isPair ? TAPE : 0, mid.tone, DELAY + ear, mid.age, frames, delayed);
    // Inlined for each case, so that no loop has a branch.
    if (isPair && isBehind) addToEar(mid, side, ear, signal, frames, channels, true, true);
    if (isPair && !isBehind) addToEar(mid, side, ear, signal, frames, channels, true, false);
    if (!isPair && isBehind) addToEar(mid, side, ear, signal, frames, channels, false, true);
    if (!isPair && !isBehind) addToEar(mid, side, ear, signal, frames, channels, false, false);
  }
  remember(mid, frames, present);
  if (isPair) remember(side, frames, present + TAPE);
}
