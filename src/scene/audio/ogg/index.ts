/** Vorbis, Opus and FLAC in Ogg. */

import type { OpusOptions } from '@audio/decode-opus/core';
import { runInSlices, type Steps } from '../../../common/slices.js';
import { cutOff, unsupported, viewOf } from '../bytes.js';
import { readComments } from '../comments.js';
import { readFlac } from '../flac/index.js';
import { ambisonicLayout } from '../layout.js';
import { decodeWith, startLibrary } from '../library.js';
import type { AudioFile } from '../types.js';
import { type Codec, placePackets } from './positions.js';
import { type Packets, readStream } from './stream.js';

/** The format and the comments. */
const OPUS_HEADERS = 2;
const OPUS_RATE = 48_000;
/** Frames. A decoder of Opus only nears the state that it would have had from the start. For speech, 16 s get no nearer. */
const OPUS_RUN_UP = 0.5 * OPUS_RATE;

/** The channel mapping families of Opus. */
const MONO_OR_STEREO = 0;
const SURROUND = 1;
const AMBISONIC = 2;
const PROJECTED = 3;

/** By the number of channels: where each of WAV's lies in the order of Vorbis, which Opus shares. */
const FROM_VORBIS_ORDER: Record<number, number[] | undefined> = {
  3: [0, 2, 1],
  5: [0, 2, 1, 3, 4],
  6: [0, 2, 1, 5, 3, 4],
  7: [0, 2, 1, 6, 5, 3, 4],
  8: [0, 2, 1, 7, 5, 6, 3, 4],
};

export async function readVorbis(bytes: Uint8Array): Promise<AudioFile> {
  const stream = await runInSlices(readStream(bytes));
  const { openVorbis } = await import('./vorbis.js');
  const { codec, ...format } = await openVorbis(stream.packets, FROM_VORBIS_ORDER);
  const { loop } = readComments(stream.packets.at(1).subarray('\x03vorbis'.length), format);
  return { ...format, ...(await runInSlices(placePackets(stream, codec))), loop, rest: stream.rest };
}

/** The library is handed packets: its reader of files takes comments of more than a page, as with a picture, for sound. */
export async function readOpus(bytes: Uint8Array): Promise<AudioFile> {
  const stream = await runInSlices(readStream(bytes));
  const { family, preSkip, ...options } = readOpusHead(stream.packets.at(0));
  const { createOpusDecoder } = await import('@audio/decode-opus/core');
  const decoder = await startLibrary(createOpusDecoder);
  const codec: Codec = {
    name: 'Opus',
    headers: OPUS_HEADERS,
    delay: preSkip,
    runUp: OPUS_RUN_UP,
    framesOf: opusFramesOf,
    decode: (packets, _previous, isFirst) =>
      decodeWith('Opus', () => {
        if (isFirst) decoder.configure(options);
        return decoder.decodeFrames(packets);
      }),
    finish: () => decoder.unconfigure(),
  };
  const format = { sampleRate: OPUS_RATE, channelCount: options.channels };
  return {
    ...format,
    ...(await runInSlices(placePackets(stream, codec))),
    rest: stream.rest,
    layout: family === AMBISONIC ? ambisonicLayout(options.channels) : undefined,
    loop: readComments(stream.packets.at(1).subarray('OpusTags'.length), format).loop,
  };
}

/** By its table of contents (RFC 6716, 3.1). */
function opusFramesOf(packet: Uint8Array): number {
  const config = packet[0] >> 3;
  const each =
    config < 12 ? [480, 960, 1920, 2880][config & 3] : config < 16 ? 480 << (config & 1) : 120 << (config & 3);
  return each * [1, 2, 2, packet[1] & 0x3f][packet[0] & 3];
}

/** RFC 7845, 5.1. */
function readOpusHead(head: Uint8Array): OpusOptions & { family: number; preSkip: number } {
  if (head.length < 19) throw cutOff('Opus', 'it does not give its format');
  const view = viewOf(head);
  const [channels, family] = [head[9], head[18]];
  const common = { channels, family, preSkip: view.getUint16(10, true), outputGain: view.getInt16(16, true) };
  if (family === MONO_OR_STEREO) return common;
  if (family === PROJECTED) throw unsupported('Opus', 'projected ambisonic channels');
  const stored = [...head.subarray(21, 21 + channels)];
  const order = family === SURROUND ? FROM_VORBIS_ORDER[channels] : undefined;
  const channelMappingTable = order?.map((at) => stored[at]) ?? stored;
  return { ...common, streamCount: head[19], coupledStreamCount: head[20], channelMappingTable };
}

/** The packets are a FLAC file, after nine bytes of their own. */
export async function readOggFlac(bytes: Uint8Array): Promise<AudioFile> {
  const { packets, rest } = await runInSlices(readStream(bytes));
  const file = await runInSlices(joinPackets(packets, bytes.length - rest.length));
  return { ...(await readFlac(file.subarray(9))), rest };
}

function* joinPackets(packets: Packets, mostBytes: number): Steps<Uint8Array> {
  const whole = new Uint8Array(mostBytes);
  let length = 0;
  for (let index = 0; index < packets.length; index++) {
    const packet = packets.at(index);
    whole.set(packet, length);
    length += packet.length;
    yield;
  }
  return whole.subarray(0, length);
}
