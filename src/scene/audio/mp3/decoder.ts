/** One mpg123 serves every file, since each instance sets 16 MB aside and a page can have only so many. */

import { join } from '../bytes.js';
import { checkFrames, type Decoded, decodeWith, startLibrary } from '../library.js';
import type { Mp3Stream } from './stream.js';

/** A packet overlaps the one before it, and the filter bank reaches into one more. */
const RUN_UP_PACKETS = 2;
/** Frames in one turn of the filter bank's ring. Its sums round by where in that it stands. */
const RING_FRAMES = 512;
/** A silent packet of MPEG 2, whose 576 frames can bring the ring to every place that a stream can. */
const FILLER: Uint8Array = join([Uint8Array.of(0xff, 0xf3, 0x14, 0), new Uint8Array(20)]);
const FILLER_FRAMES = 576;

let shared: Promise<Mp3Decoder> | undefined;

export function sharedDecoder(): Promise<Mp3Decoder> {
  shared ??= import('@audio/decode-mp3')
    .then(({ decoder }) => startLibrary(async () => new Mp3Decoder(await decoder())))
    .catch((error) => {
      shared = undefined;
      throw error;
    });
  return shared;
}

class Mp3Decoder {
  private stream?: WeakRef<Mp3Stream>;
  private nextPacket = 0;
  /** All that it has given. */
  private frames = 0;

  constructor(private readonly library: { decode(bytes: Uint8Array): Decoded }) {
    // Browsers compile its code as that first runs, which would make the first block long.
    this.feed([FILLER, FILLER]);
  }

  /** The left and right of the packets between two indices: the same bits, whatever it has decoded before. */
  decode(stream: Mp3Stream, from: number, to: number): Float32Array[] {
    const { frames } = stream.packet(from);
    const follows = this.stream?.deref() === stream && this.nextPacket === from;
    this.stream = undefined;
    const first = follows ? from : Math.max(0, from - RUN_UP_PACKETS);
    const packets = Array.from({ length: to - first }, (_, index) => stream.bytesOf(first + index));
    if (!follows) {
      this.turnRingTo((first - RUN_UP_PACKETS) * frames);
      packets.unshift(...Array(RUN_UP_PACKETS).fill(stream.leadIn(first)));
    }
    const channels = checkFrames('MP3', this.feed(packets), packets.length * frames);
    this.stream = new WeakRef(stream);
    this.nextPacket = to;
    return channels.map((samples) => samples.subarray(-(to - from) * frames));
  }

  private turnRingTo(frame: number): void {
    const fillers: Uint8Array[] = [];
    while ((this.frames + fillers.length * FILLER_FRAMES - frame) % RING_FRAMES !== 0 || fillers.length === 1)
      fillers.push(FILLER);
    if (fillers.length > 0) this.feed(fillers);
  }

  private feed(packets: Uint8Array[]): Float32Array[] {
    return decodeWith('MP3', () => {
      const decoded = this.library.decode(join(packets));
      this.frames += decoded.channelData[0].length;
      return decoded;
    });
  }
}
