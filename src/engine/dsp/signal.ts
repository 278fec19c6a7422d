// A signal is up to a quantum of floats. Loops take four frames at a time, and may run past its end by three.

import { add } from '../../common/simd/lanes';
import { SIGNAL_FRAMES } from '../../protocol/constants';

/** The bytes of one signal. */
export const SIGNAL: usize = 4 * SIGNAL_FRAMES;

/** Added to what enters a recursion, which then never decays into denormals. */
export const ANTI_DENORMAL: f32 = 1e-24;
/** Anything smaller is zero, so that it makes no difference whether a host flushes denormals. */
export const SILENCE: f32 = 1e-15;

/** @inline */
export function addTo(at: usize, value: v128): void {
  v128.store(at, add(v128.load(at), value));
}

export function addSignals(to: usize, from: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) addTo(to + at, v128.load(from + at));
}

/** Copies whole vectors, upwards. @inline */
export function copySignal(to: usize, from: usize, frames: i32): void {
  for (let at = 0; at < 4 * frames; at += 16) v128.store(to + at, v128.load(from + at));
}
