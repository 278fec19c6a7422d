/** The map of the kernel's memory, on which both threads agree. Sizes are in floats. */

import { ROW_HISTORY } from '../engine/kernels/layout.js';
import type { EngineConfig } from './messages.js';

/** Below this lie the kernel's own buffers. */
export const HEAP_START = 131_072;

/** Seconds between the ears for a source at one side. The head's shadow adds 0.14 ms to it in the bass. */
export const INTERAURAL_DELAY = 0.000_603;

/** Seconds of a live input that are kept for Doppler, and so the most that it can be late. */
export const INPUT_HISTORY = 1;

/** The past samples that a row keeps for the far ear: whole vectors, with room for the interpolator. */
export function earHistory(config: EngineConfig): number {
  return config.headphones ? 4 * Math.ceil((INTERAURAL_DELAY * config.sampleRate + 4) / 4) : 0;
}

export function rowSize(config: EngineConfig): number {
  return ROW_HISTORY + earHistory(config);
}
