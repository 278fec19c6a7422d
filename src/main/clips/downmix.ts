import { usualLayout } from '../../common/downmix.js';
import type { Steps } from '../../common/slices.js';
import type { ClipSource } from '../types.js';

/** Frames that are compared between two looks at the clock. */
const STEP = 1 << 15;

/** Whether there are two channels that are the same, as in many a file that was made from one microphone. */
export function* isDualMono(channels: readonly ArrayLike<number>[]): Steps<boolean> {
  if (channels.length !== 2) return false;
  const [left, right] = channels;
  for (let from = 0; from < left.length; from += STEP) {
    const to = Math.min(from + STEP, left.length);
    for (let frame = from; frame < to; frame++) if (left[frame] !== right[frame]) return false;
    yield;
  }
  return true;
}

/** The weight of each channel in each plane of a clip: mid alone for mono, or else mid and side. */
export function planeWeights(audio: ClipSource): number[][] {
  const count = 'getChannelData' in audio ? audio.numberOfChannels : audio.channels.length;
  return weightsFor(count);
}

export function weightsFor(count: number): number[][] {
  if (count === 1) return [[1]];
  const layout = usualLayout(count);
  return [layout.map(([left, right]) => (left + right) / 2), layout.map(([left, right]) => (left - right) / 2)];
}
