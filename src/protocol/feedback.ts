/** What comes back from the audio thread: counters, readings, and notices of what has ended. */

export const MIXED_VOICES = 0;
export const VIRTUAL_VOICES = 1;
export const LATE_EVENTS = 2;
/** How many scheduled events have stopped waiting, modulo `TALLY_MASK + 1`. */
export const EVENTS_DONE = 3;
export const WORKERS_IGNORED = 4;
/** Even, so that the doubles after them are aligned. */
export const COUNTERS = 6;
/** Keeps a tally a small integer in every engine, and so free of allocation. */
export const TALLY_MASK = 0x3fff_ffff;

/** A notice is `slot * NOTICE_KINDS + kind`: the slot may be used again. */
export const VOICE_ENDED = 0;
export const EMITTER_ENDED = 1;
export const GROUP_ENDED = 2;
export const NOTICE_KINDS = 3;

export const READING_PLACE = 0;
/** Whose reading it is: a place outlives its emitters. 0 before a body's first frame. */
export const READING_ID = 1;
export const READING_POSE = 2;
export const READING_NEAREST = 12;
export const READING_DISTANCE = 15;
export const READING_GAIN = 16;
export const READING_WIDTH = 17;
export const READING_VIRTUAL = 18;
export const READING_SIZE = 19;

export const LISTENER_ID = 1;

/** The counters, and the newest reading of each place. The writer never waits; a reader that it interrupts retries. */
export class Board {
  readonly counters: Int32Array;
  private readonly versions: Int32Array;
  private readonly readings: Float64Array;

  static bytesFor(places: number): number {
    return 4 * COUNTERS + places * (8 * READING_SIZE + 4);
  }

  constructor(buffer: ArrayBufferLike, places: number) {
    this.counters = new Int32Array(buffer, 0, COUNTERS);
    this.readings = new Float64Array(buffer, 4 * COUNTERS, places * READING_SIZE);
    this.versions = new Int32Array(buffer, 4 * COUNTERS + this.readings.byteLength, places);
  }

  write(source: Float64Array, at: number): void {
    const place = source[at + READING_PLACE] | 0;
    const version = this.versions[place];
    Atomics.store(this.versions, place, version + 1);
    for (let i = 0; i < READING_SIZE; i++) this.readings[place * READING_SIZE + i] = source[at + i];
    Atomics.store(this.versions, place, (version + 2) & TALLY_MASK);
  }

  writeAll(readings: Float64Array): void {
    for (let at = 0; at < readings.length; at += READING_SIZE) this.write(readings, at);
  }

  /** Returns false if the writer stayed in the way. */
  read(place: number, out: Float64Array): boolean {
    for (let attempt = 0; attempt < 1000; attempt++) {
      const version = Atomics.load(this.versions, place);
      for (let i = 0; i < READING_SIZE; i++) out[i] = this.readings[place * READING_SIZE + i];
      // A read-modify-write, so that the copy above cannot be reordered past it.
      if (version % 2 === 0 && Atomics.add(this.versions, place, 0) === version) return true;
    }
    return false;
  }
}
