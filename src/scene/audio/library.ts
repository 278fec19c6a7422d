import { nextTask } from '../../common/slices.js';
import { cutOff } from './bytes.js';
import type { AudioFile } from './types.js';

/** Over all channels. A few bytes can stand for many samples, so the size of the file is no limit. */
const MAX_SAMPLES = 1 << 29;

/** Over all channels: how many a block should have. */
export const BLOCK_SAMPLES = 8192;

export const NO_SOUND: AudioFile = { sampleRate: 0, frames: 0, channelCount: 0, blocksFrom: () => [] };

export interface Decoded {
  channelData: Float32Array[];
  errors?: { message: string }[];
}

/** A library takes several milliseconds to be evaluated, to unpack its code and to decode for the first time, so no two share a task. */
export async function startLibrary<Decoder>(start: () => Promise<Decoder>): Promise<Decoder> {
  await nextTask();
  const decoder = await start();
  await nextTask();
  return decoder;
}

/** The libraries return whatever they can of a broken file, so each reader checks the container as well. */
export function decodeWith(format: string, decode: () => Decoded): Float32Array[] {
  let decoded: Decoded;
  try {
    decoded = decode();
  } catch (cause) {
    throw new Error(`the ${format} file cannot be decoded: ${cause instanceof Error ? cause.message : cause}`, {
      cause,
    });
  }
  if (decoded.errors?.length) throw cutOff(format, decoded.errors[0].message);
  return decoded.channelData;
}

/** A decoder that gives more or less than its packets stand for would put all that follows out of time. */
export function checkFrames(format: string, channels: Float32Array[], frames: number): Float32Array[] {
  if ((channels[0]?.length ?? 0) !== frames) throw cutOff(format, 'a packet does not hold the samples that it states');
  return channels;
}

export function checkSampleCount(format: string, count: number): void {
  if (count > MAX_SAMPLES) throw new RangeError(`the ${format} file has more than the limit of ${MAX_SAMPLES} samples`);
}

/** The last of the rising `starts` that is not after `frame`, or else the first. */
export function indexAt(starts: readonly number[], frame: number): number {
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle] <= frame) low = middle;
    else high = middle - 1;
  }
  return low;
}
