/**
 * Libvorbis is handed packets, so that the build can leave out the library's reader of files, which is LGPL. One instance
 * serves every file, since each sets 16 MB aside and a page can have only so many.
 */

import { OggVorbisDecoder } from '@wasm-audio-decoders/ogg-vorbis';
import { cutOff, viewOf } from '../bytes.js';
import { type Decoded, decodeWith, startLibrary } from '../library.js';
import type { Codec } from './positions.js';
import type { Packets } from './stream.js';

/** The format, the comments and the codebooks. */
const HEADERS = 3;
const FORMAT_BYTES = 30;
/** The bits of a packet's first byte that can name its mode, and so the size of its block. */
const MODE_BITS = 0x7f;

/** All of the library's memory that is in use before it has been set up for a stream. */
const FRESH_BYTES = 1 << 20;

/** The inside of the library, whose version is pinned. Its public calls are asynchronous, which an offline render cannot wait for. */
interface Core {
  _firstPage: boolean;
  _common: { wasm: { HEAP: ArrayBuffer } };
  sendSetupHeader(header: Uint8Array): void;
  initDsp(): void;
  decodePackets(packets: Uint8Array[]): Decoded;
  /** The stream that it has been set up for, if that left it sound. */
  stream?: symbol;
  fresh: Uint8Array;
}

let shared: Promise<Core> | undefined;

async function createCore(): Promise<Core> {
  const decoder = new OggVorbisDecoder();
  await decoder.ready;
  const core = (decoder as unknown as { _decoder: Core })._decoder;
  core.fresh = new Uint8Array(core._common.wasm.HEAP.slice(0, FRESH_BYTES));
  return core;
}

function setUp(core: Core, packets: Packets): void {
  // Freeing a stream would leak its codebooks.
  new Uint8Array(core._common.wasm.HEAP).set(core.fresh);
  core._firstPage = true;
  core.sendSetupHeader(packets.at(0));
  core.sendSetupHeader(packets.at(2));
  core.initDsp();
}

/** `orders` says, by the number of channels, where each that is wanted lies. */
export async function openVorbis(
  packets: Packets,
  orders: Record<number, number[] | undefined>,
): Promise<{ sampleRate: number; channelCount: number; codec: Codec }> {
  const format = packets.at(0);
  if (packets.length < HEADERS || format.length < FORMAT_BYTES)
    throw cutOff('Ogg Vorbis', 'it does not give its format');
  shared ??= startLibrary(createCore);
  const core = await shared;
  const stream = Symbol();

  /** A packet's sound depends on the one before it alone. `previous` is decoded first unless the last call ended with it. */
  const decode = (sound: Uint8Array[], previous: Uint8Array | undefined, isFirst: boolean): Float32Array[] => {
    const isSetUp = core.stream === stream && previous !== undefined;
    try {
      core.stream = stream;
      if (previous && (isFirst || !isSetUp)) {
        decodeWith('Ogg Vorbis', () => {
          if (!isSetUp) setUp(core, packets);
          return core.decodePackets([previous]);
        });
      }
      const stored = decodeWith('Ogg Vorbis', () => {
        if (!previous) setUp(core, packets);
        return core.decodePackets(sound);
      });
      return orders[stored.length]?.map((at) => stored[at]) ?? stored;
    } catch (error) {
      // A broken file may have harmed it, so files that are opened from now on get another.
      core.stream = undefined;
      shared = undefined;
      throw error;
    }
  };

  const halfBlocks: number[] = [];
  const halfBlockOf = (packet: Uint8Array): number => {
    halfBlocks[packet[0] & MODE_BITS] ??= decode([packet], packet, true)[0]?.length ?? 0;
    return halfBlocks[packet[0] & MODE_BITS];
  };
  const framesOf = (packet: Uint8Array, previous?: Uint8Array): number =>
    previous ? (halfBlockOf(previous) + halfBlockOf(packet)) / 2 : 0;
  const codec = { name: 'Ogg Vorbis', headers: HEADERS, delay: 0, runUp: 0, framesOf, decode };
  return { sampleRate: viewOf(format).getUint32(12, true), channelCount: format[11], codec };
}
