import { NOT_FINITE, readTransform } from '../geometry/transform.js';
import type { Transform } from '../geometry/types.js';
import { FLOAT } from '../geometry/vector.js';
import {
  FRAME_BATCH,
  FRAME_COUNT,
  FRAME_HEADER,
  LIVE_BODY,
  LIVE_FADE,
  LIVE_JUMP,
  LIVE_PARTS,
  LIVE_POSE,
  LIVE_SERIAL,
  LIVE_SIZE,
  type TripleBuffer,
} from './live.js';

/** One thread's newest transforms, by place. A frame holds only the bodies that the reader has yet to see. */
export class LiveWriter {
  serial: number = FLOAT;
  /** Records up to this serial have been handed on. */
  private sent = FLOAT;
  private readonly records: Float64Array;
  private readonly list: Int32Array;
  private readonly listed: Uint8Array;
  private count = 0;

  /** Where frames are published, if anywhere. */
  private buffer: TripleBuffer | null = null;

  constructor(places: number) {
    this.records = new Float64Array(places * LIVE_SIZE);
    this.list = new Int32Array(places);
    this.listed = new Uint8Array(places);
    this.serial = this.sent = 0;
  }

  get changed(): boolean {
    return this.serial > this.sent;
  }

  /** Returns the parts that the transform holds, or `NOT_FINITE`. */
  write(place: number, body: number, transform: Transform): number {
    const { records } = this;
    const at = place * LIVE_SIZE;
    const parts = readTransform('transform', transform, records, at + LIVE_POSE);
    if (parts === NOT_FINITE) return parts;
    if (!this.changed && !this.buffer?.fresh) this.forgetSent();
    records[at + LIVE_BODY] = body;
    records[at + LIVE_SERIAL] = ++this.serial;
    records[at + LIVE_PARTS] |= parts;
    if (this.listed[place] === 0) {
      this.listed[place] = 1;
      this.list[this.count++] = place;
    }
    return parts;
  }

  /** Makes the last write a teleport. */
  jump(place: number, fadeFrames: number): void {
    this.records[place * LIVE_SIZE + LIVE_JUMP] = this.serial;
    this.records[place * LIVE_SIZE + LIVE_FADE] = fadeFrames;
  }

  /** Takes back the record of a place, if it has one, to be sent in order with other events. */
  withdraw(place: number): Float64Array | null {
    const at = place * LIVE_SIZE;
    if (this.records[at + LIVE_SERIAL] === 0) return null;
    const record = this.records.slice(at, at + LIVE_SIZE);
    this.records.fill(0, at, at + LIVE_SIZE);
    return record;
  }

  /** Hands on what has changed as a frame of its own, for a message. */
  drain(): Float64Array<ArrayBuffer> {
    const places = this.list.subarray(0, this.count).filter((place) => this.isUnsent(place));
    const frame = new Float64Array(FRAME_HEADER + places.length * LIVE_SIZE);
    this.fill(frame, places, places.length);
    return frame;
  }

  /** Hands on what has changed, and whatever the reader will miss in the frame that this one replaces. */
  publish(buffer: TripleBuffer, afterBatch: number): void {
    this.buffer = buffer;
    this.fill(buffer.frame, this.list, this.count);
    buffer.frame[FRAME_BATCH] = afterBatch;
    buffer.publish();
  }

  /** The reader has all that was sent. A part is never sent again, as another thread may since have written it. */
  private forgetSent(): void {
    for (let i = 0; i < this.count; i++) {
      this.listed[this.list[i]] = 0;
      this.records[this.list[i] * LIVE_SIZE + LIVE_PARTS] = 0;
    }
    this.count = 0;
  }

  private isUnsent(place: number): boolean {
    return this.records[place * LIVE_SIZE + LIVE_SERIAL] > this.sent;
  }

  private fill(frame: Float64Array, places: Int32Array, count: number): void {
    const { records } = this;
    for (let i = 0; i < count; i++) {
      const from = places[i] * LIVE_SIZE;
      const to = FRAME_HEADER + i * LIVE_SIZE;
      for (let field = 0; field < LIVE_SIZE; field++) frame[to + field] = records[from + field];
    }
    frame[FRAME_COUNT] = count;
    this.sent = this.serial;
  }
}
