/**
 * MP3 and the lower layers of MPEG audio. The library is handed the packets of one stream: it takes other bytes for
 * sound, and reports one rate for all that it is given.
 */

import { runInSlices, type Steps } from '../../../common/slices.js';
import { cutOff } from '../bytes.js';
import { NO_SOUND } from '../library.js';
import type { AudioFile } from '../types.js';
import { sharedDecoder } from './decoder.js';
import { readAppleGaps, readInfo, type StreamInfo } from './info.js';
import { borrowedBytes, findStream, type Packet, packetsOf } from './packets.js';
import { Mp3Stream } from './stream.js';

/** Frames by which every decoder of layer III lags. */
const DECODER_DELAY = 529;
/** A file that does not start with a packet must have a run of so many, starting within so many bytes. */
const LATE_RUN = 10;
const LATEST_START = 4096;
const BLOCK_PACKETS = 4;

/** A recording of a broadcast starts within a packet, and some taggers understate the size of their tag. */
export function isMp3AfterJunk(bytes: Uint8Array): boolean {
  return findStream(bytes, 0, LATEST_START, LATE_RUN)?.freeBytes === 0;
}

/** `tags` are those that came before `bytes`. */
export async function readMp3(bytes: Uint8Array, tags: Uint8Array = new Uint8Array()): Promise<AudioFile> {
  const { info, stream, rest } = await runInSlices(readStream(bytes));
  const held = stream?.length ?? 0;
  await runInSlices(checkLength(bytes, info, held));
  if (!stream) return { ...NO_SOUND, rest };
  const { sampleRate, frames: packetFrames } = stream.packet(0);
  const { channelCount } = stream;
  const gaps = info?.gaps ?? (await runInSlices(readAppleGaps(tags, held * packetFrames)));
  const start = gaps ? gaps.delay + DECODER_DELAY : 0;
  const runsOn = info?.gaps && held > info.packets;
  const padding = gaps && !runsOn ? Math.max(0, gaps.padding - DECODER_DELAY) : 0;
  const decoder = await sharedDecoder();
  return {
    sampleRate,
    channelCount,
    frames: Math.max(0, held * packetFrames - padding - start),
    rest,
    *blocksFrom(frame) {
      for (let index = Math.floor((frame + start) / packetFrames); index < held; index += BLOCK_PACKETS) {
        const channels = decoder.decode(stream, index, Math.min(index + BLOCK_PACKETS, held));
        yield { first: index * packetFrames - start, channels: channels.slice(0, channelCount) };
      }
    },
  };
}

/** The packets of sound up to where another file was joined on. */
function* readStream(bytes: Uint8Array): Steps<{ info?: StreamInfo; stream?: Mp3Stream; rest?: Uint8Array }> {
  let info: StreamInfo | undefined;
  let stream: Mp3Stream | undefined;
  let last: Packet | undefined;
  for (const packet of packetsOf(bytes)) {
    yield;
    if (!packet) continue;
    const ownInfo = readInfo(bytes, packet);
    if (last) {
      const isComplete = info?.gaps !== undefined && stream?.length === info.packets;
      const isFreshStart = (isComplete || packet.channels !== last.channels) && borrowedBytes(bytes, packet) === 0;
      const isOtherKind = packet.kind !== last.kind || packet.freeBytes !== last.freeBytes;
      if (ownInfo || isOtherKind || isFreshStart) return { info, stream, rest: bytes.subarray(packet.start) };
    }
    if (ownInfo) {
      info = ownInfo;
      continue;
    }
    stream ??= new Mp3Stream(bytes, packet.freeBytes);
    stream.add(packet);
    last = packet;
  }
  return { info, stream };
}

function* checkLength(bytes: Uint8Array, info: StreamInfo | undefined, held: number): Steps<void> {
  // Some encoders without LAME's extension count the header's own packet.
  if (!info || held >= info.packets - (info.gaps ? 0 : 1)) return;
  // A program that joins files may write a header for the whole, and leave those of the parts.
  let inFile = 0;
  for (const packet of packetsOf(bytes)) {
    if (packet) inFile++;
    yield;
  }
  if (inFile <= info.packets) throw cutOff('MP3', `it holds ${held} of ${info.packets} frames`);
}
