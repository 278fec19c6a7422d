// Adding a signal to a bus by ramped gains.

import { add, mul, mulAdd } from '../../common/simd/lanes';
import type { Ramp } from '../dsp/ramp';
import { addTo, SIGNAL } from '../dsp/signal';
import { LEFT, RIGHT, SEND, WIDE } from '../mixer/bus';
import { firstGains } from './gains';
import type { Strip } from './strip';

// The lanes of a strip's gains.
export const TO_LEFT = 0;
export const TO_RIGHT = 1;
export const TO_WIDE = 2;
export const TO_SEND = 3;

/** Adds to the channel of a section that goes with one lane of the gains. */
export function send(gains: Ramp, age: f32, signal: usize, frames: i32, lane: i32, section: usize): void {
  let gain = firstGains(gains, lane, age);
  const step = gains.stepOf(lane);
  for (let to = section + SIGNAL * lane, end = to + 4 * frames; to < end; to += 16, signal += 16) {
    addTo(to, mul(v128.load(signal), gain));
    gain = add(gain, step);
  }
}

/** As `send` for the wide channel and for the send, in one pass. */
export function sendBoth(strip: Strip, signal: usize, frames: i32, section: usize): void {
  let wide = firstGains(strip.gains, TO_WIDE, strip.age);
  let sent = firstGains(strip.gains, TO_SEND, strip.age);
  const wideStep = strip.gains.stepOf(TO_WIDE);
  const sentStep = strip.gains.stepOf(TO_SEND);
  for (let to = section, end = to + 4 * frames; to < end; to += 16, signal += 16) {
    const sample = v128.load(signal);
    v128.store(to, mulAdd(sample, wide, v128.load(to, WIDE)), WIDE);
    v128.store(to, mulAdd(sample, sent, v128.load(to, SEND)), SEND);
    wide = add(wide, wideStep);
    sent = add(sent, sentStep);
  }
}

/** `wides` says how many of the two feed the wide channel. @inline */
function addToStereo(
  a: Strip,
  signalA: usize,
  b: Strip,
  signalB: usize,
  frames: i32,
  section: usize,
  wides: i32,
): void {
  let leftA = firstGains(a.gains, TO_LEFT, a.age);
  let rightA = firstGains(a.gains, TO_RIGHT, a.age);
  let wideA = wides > 0 ? firstGains(a.gains, TO_WIDE, a.age) : leftA;
  let leftB = firstGains(b.gains, TO_LEFT, b.age);
  let rightB = firstGains(b.gains, TO_RIGHT, b.age);
  let wideB = wides > 1 ? firstGains(b.gains, TO_WIDE, b.age) : leftB;
  const leftStepA = a.gains.stepOf(TO_LEFT);
  const rightStepA = a.gains.stepOf(TO_RIGHT);
  const wideStepA = a.gains.stepOf(TO_WIDE);
  const leftStepB = b.gains.stepOf(TO_LEFT);
  const rightStepB = b.gains.stepOf(TO_RIGHT);
  const wideStepB = b.gains.stepOf(TO_WIDE);
  for (let to = section, end = to + 4 * frames; to < end; to += 16, signalA += 16, signalB += 16) {
    const sampleA = v128.load(signalA);
    const sampleB = v128.load(signalB);
    v128.store(to, mulAdd(sampleB, leftB, mulAdd(sampleA, leftA, v128.load(to, LEFT))), LEFT);
    v128.store(to, mulAdd(sampleB, rightB, mulAdd(sampleA, rightA, v128.load(to, RIGHT))), RIGHT);
    if (wides > 0) {
      const wide = mulAdd(sampleA, wideA, v128.load(to, WIDE));
      v128.store(to, wides > 1 ? mulAdd(sampleB, wideB, wide) : wide, WIDE);
      wideA = add(wideA, wideStepA);
    }
    if (wides > 1) wideB = add(wideB, wideStepB);
    leftA = add(leftA, leftStepA);
    rightA = add(rightA, rightStepA);
    leftB = add(leftB, leftStepB);
    rightB = add(rightB, rightStepB);
  }
}

/** Two strips share a pass over the bus, and their cache misses overlap. With more, registers run out. */
export function pan(a: Strip, signalA: usize, b: Strip, signalB: usize, frames: i32, section: usize): void {
  const onA = a.gains.lanesOn;
  const onB = b.gains.lanesOn;
  // Inlined for each case, so that no loop has a branch.
  if (onB & (1 << TO_WIDE)) addToStereo(a, signalA, b, signalB, frames, section, 2);
  else if (onA & (1 << TO_WIDE)) addToStereo(a, signalA, b, signalB, frames, section, 1);
  else if ((onA | onB) & ~(1 << TO_SEND)) addToStereo(a, signalA, b, signalB, frames, section, 0);
}
