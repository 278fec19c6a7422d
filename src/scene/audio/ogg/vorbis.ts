/** Libvorbis is handed packets, so that the build can leave out the library's reader of files, which is LGPL. */

import { OggVorbisDecoder } from '@wasm-audio-decoders/ogg-vorbis';
import { cutOff } from '../bytes.js';
import { decodeWith, framesOf } from '../library.js';
import type { Samples } from '../types.js';
import type { OggStream } from './stream.js';

type Pages = Parameters<OggVorbisDecoder['decodeOggPages']>[0];

/** The format, the comments and the codebooks. */
const HEADERS = 3;

/** The channels are in the order of Vorbis. */
export async function decodeVorbis({ packets, lastPage }: OggStream): Promise<Samples> {
  if (packets.length < HEADERS) throw cutOff('Ogg Vorbis', 'it does not give its format');
  const [format, , vorbisSetup] = packets;
  const decoder = new OggVorbisDecoder();
  await decoder.ready;
  const decode = (sound: Uint8Array[]): Promise<Samples> => {
    // One page to a packet, with the fields that the library reads. It takes the format from the first, and only once.
    const pages = sound
      .filter(({ length }) => length > 0)
      .map((data) => ({ data: format, codecFrames: [{ data, header: { vorbisSetup } }] }));
    return decodeWith('Ogg Vorbis', () => decoder.decodeOggPages(pages as unknown as Pages));
  };
  // A stream that was cut from a longer one does not count from 0, so only its last page tells where it ends.
  const split = Math.max(HEADERS, lastPage.firstPacket);
  const body = await decode(packets.slice(HEADERS, split));
  const tail = await decode(packets.slice(split));
  return append(body, tail, Math.min(lastPage.frames, framesOf(tail)));
}

function append(body: Samples, tail: Samples, tailFrames: number): Samples {
  const start = framesOf(body);
  const channels = tail.channels.map((end, channel) => {
    const samples = new Float32Array(start + tailFrames);
    samples.set(body.channels[channel] ?? []);
    samples.set(end.subarray(0, tailFrames), start);
    return samples;
  });
  return { sampleRate: tail.sampleRate, channels };
}
