// The wide share of the whole mix: delayed, scrambled in phase and high-passed, then added
// to the left and taken from the right, so that it cancels in the mono sum.

import { BUS_LEFT, BUS_RIGHT, BUS_SIZE, BUS_WIDE } from '../layout';
import { ANTI_DENORMAL, addTo, bus } from './row';

/** In frames; a power of two that holds the longest delay at 384 kHz. */
const LINE = 4096;
/** Hertz. Below it the wide share would only move the bass to one ear. */
const HIGH_PASS: f32 = 200;
const STAGES = 4;

/** Each line is followed by a copy of itself, so that a block never wraps while it is read. */
const lines: usize = memory.data(4 * STAGES * 2 * LINE, 16);
const delays: usize = memory.data(4 * STAGES, 16);
const stored: usize = memory.data(4 * BUS_SIZE, 16);
/** Seconds. The first is a plain delay: without it the direct tap would tilt the balance. */
const SECONDS: usize = memory.data<f32>([0.005, 0.0031, 0.0047, 0.0073]);

let head = 0;
let shortest = 0;
let tuning: f32 = 0;
let band: f32 = 0;
let low: f32 = 0;

export function tuneDecorrelator(sampleRate: f32): void {
  for (let at = 0; at < 4 * STAGES; at += 4) store<i32>(delays + at, i32(load<f32>(SECONDS + at) * sampleRate) | 1);
  shortest = load<i32>(delays, 4) & ~3;
  tuning = (2 * Mathf.PI * HIGH_PASS) / (2 * sampleRate);
}

/** A Schroeder all-pass, in place, on no more frames than its delay. With no feedback it is a plain delay. */
function allPass(stage: i32, feedback: f32, signal: usize, frames: i32): void {
  const line = lines + 4 * 2 * LINE * stage;
  const past = line + 4 * ((head - load<i32>(delays + 4 * stage)) & (LINE - 1));
  const gain = f32x4.splat(feedback);
  const whole = frames & ~3;
  for (let at = 0; at < 4 * whole; at += 16) {
    const echo = v128.load(past + at);
    const sum = f32x4.add(f32x4.add(v128.load(signal + at), f32x4.splat(ANTI_DENORMAL)), f32x4.mul(gain, echo));
    v128.store(stored + at, sum);
    v128.store(signal + at, f32x4.sub(echo, f32x4.mul(gain, sum)));
  }
  for (let at = 4 * whole; at < 4 * frames; at += 4) {
    const echo = load<f32>(past + at);
    const sum = load<f32>(signal + at) + ANTI_DENORMAL + feedback * echo;
    store<f32>(stored + at, sum);
    store<f32>(signal + at, echo - feedback * sum);
  }
  memory.copy(line + 4 * head, stored, 4 * frames);
  memory.copy(line + 4 * (head + LINE), stored, 4 * frames);
}

/** A second-order Butterworth state-variable filter, in place. */
function highPass(signal: usize, frames: i32): void {
  const damping = Mathf.SQRT2 + tuning;
  const scale = f32(1) / (1 + tuning * damping);
  const step = tuning + tuning;
  let bandState = band;
  let lowState = low;
  for (let at = signal; at < signal + 4 * frames; at += 4) {
    const high = (load<f32>(at) - lowState - damping * bandState) * scale;
    // The offset keeps the band state, which decays to nothing on a steady input, out of the denormals.
    lowState += step * (bandState + tuning * high) + ANTI_DENORMAL;
    bandState += step * high;
    store<f32>(at, high);
  }
  band = bandState;
  low = lowState;
}

export function addWidth(frames: i32): void {
  const wide = bus(BUS_WIDE);
  for (let done = 0; done < frames; ) {
    const count = min(min(frames - done, shortest), LINE - head);
    for (let stage = 0; stage < STAGES; stage++) allPass(stage, stage === 0 ? 0 : 0.5, wide + 4 * done, count);
    head = (head + count) & (LINE - 1);
    done += count;
  }
  highPass(wide, frames);
  for (let at = 0; at < 4 * frames; at += 16) {
    addTo(bus(BUS_LEFT) + at, v128.load(wide + at));
    addTo(bus(BUS_RIGHT) + at, f32x4.neg(v128.load(wide + at)));
  }
}
