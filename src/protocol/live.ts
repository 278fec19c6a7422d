/** Live transforms: the newest wins, and a frame of them is published whole. */

import { POSE_SIZE } from '../geometry/pose.js';

export const LIVE_BODY = 0;
/** Grows with every write, so that a record that arrives twice or late is known. */
export const LIVE_SERIAL = 1;
export const LIVE_PARTS = 2;
/** The serial of the newest write that was a teleport, and its fade in frames. */
export const LIVE_JUMP = 3;
export const LIVE_FADE = 4;
export const LIVE_POSE = 5;
export const LIVE_SIZE: number = LIVE_POSE + POSE_SIZE;

export const FRAME_COUNT = 0;
/** The last batch of events that was sent before the frame. */
export const FRAME_BATCH = 1;
export const FRAME_HEADER = 2;

const MIDDLE = 0;
const REACHED = 1;
const FRESH = 4;

/** Three frames: the writer owns one, the reader one, and they swap theirs for the third. Neither waits. */
export class TripleBuffer {
  private readonly state: Int32Array;
  private readonly frames: Float64Array[];
  private owned: number;

  static bytesFor(bodies: number): number {
    return 8 + 3 * 8 * (FRAME_HEADER + bodies * LIVE_SIZE);
  }

  constructor(buffer: ArrayBufferLike, side: 'writer' | 'reader') {
    const length = (buffer.byteLength - 8) / 24;
    this.state = new Int32Array(buffer, 0, 2);
    this.frames = [0, 1, 2].map((index) => new Float64Array(buffer, 8 + 8 * length * index, length));
    this.owned = side === 'writer' ? 1 : 2;
    if (side === 'reader') Atomics.store(this.state, REACHED, 1);
  }

  /** Whether a reader has this very memory: some browsers copy what they should share. */
  get reached(): boolean {
    return Atomics.load(this.state, REACHED) === 1;
  }

  /** Whether a published frame is yet to be taken. */
  get fresh(): boolean {
    return (Atomics.load(this.state, MIDDLE) & FRESH) !== 0;
  }

  /** The frame that this side owns. */
  get frame(): Float64Array {
    return this.frames[this.owned];
  }

  publish(): void {
    this.owned = Atomics.exchange(this.state, MIDDLE, this.owned | FRESH) & ~FRESH;
  }

  /** Makes `frame` the newest one, if there is a new one. */
  take(): boolean {
    if (!this.fresh) return false;
    this.owned = Atomics.exchange(this.state, MIDDLE, this.owned) & ~FRESH;
    return true;
  }
}
