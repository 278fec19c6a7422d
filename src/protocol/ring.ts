const HEAD = 0;
const TAIL = 1;
const HEADER_BYTES = 8;

/** In numbers; a power of two. */
export const RING_CAPACITY = 32_768;
export const RING_BYTES: number = HEADER_BYTES + 8 * RING_CAPACITY;

/** A wait-free queue of numbers between one writing and one reading thread. */
export class Ring {
  private readonly ends: Int32Array;
  private readonly numbers: Float64Array;

  constructor(buffer: ArrayBufferLike) {
    this.ends = new Int32Array(buffer, 0, 2);
    this.numbers = new Float64Array(buffer, HEADER_BYTES);
  }

  /** How many numbers wait. */
  get size(): number {
    return (Atomics.load(this.ends, TAIL) - Atomics.load(this.ends, HEAD)) & (RING_CAPACITY - 1);
  }

  get room(): number {
    return RING_CAPACITY - 1 - this.size;
  }

  /** Appends `count` numbers, which must fit. The reader sees all of them or none. */
  write(source: Float64Array, from: number, count: number): void {
    const tail = this.ends[TAIL];
    for (let i = 0; i < count; i++) this.numbers[(tail + i) & (RING_CAPACITY - 1)] = source[from + i];
    Atomics.store(this.ends, TAIL, (tail + count) & (RING_CAPACITY - 1));
  }

  /** Copies the oldest `count` numbers, which must be there. */
  peek(out: Float64Array, count: number): void {
    const head = this.ends[HEAD];
    for (let i = 0; i < count; i++) out[i] = this.numbers[(head + i) & (RING_CAPACITY - 1)];
  }

  drop(count: number): void {
    Atomics.store(this.ends, HEAD, (this.ends[HEAD] + count) & (RING_CAPACITY - 1));
  }
}
