import type { Steps } from '../common/slices.js';

/** Few enough for a millisecond or so, even before the code is optimized, or if each touches fresh memory. */
const CHUNK = 128;
const RANGE = 1024;
export const COPIED = 32_768;

/** Calls `visit` for 0 up to `count`, and yields now and then: first of all, since arrays have often just been made. */
export function* forEach(count: number, visit: (index: number) => void): Steps<void> {
  yield;
  for (let from = 0; from < count; from += CHUNK) {
    visitRange(from, Math.min(count, from + CHUNK), visit);
    yield;
  }
}

function visitRange(from: number, to: number, visit: (index: number) => void): void {
  for (let index = from; index < to; index++) visit(index);
}

/** Copies `numbers` to `at`, a quarter of a megabyte at a time. */
export function* copyInto(target: Float64Array, numbers: Float64Array, at: number): Steps<void> {
  for (let from = 0; from < numbers.length; from += COPIED) {
    target.set(numbers.subarray(from, from + COPIED), at + from);
    yield;
  }
}

/** As `forEach`, for work that is too light to bear a call for each index. */
export function* forRanges(count: number, visit: (from: number, to: number) => void): Steps<void> {
  for (let from = 0; from < count; from += RANGE) yield visit(from, Math.min(count, from + RANGE));
}

// Every host that prepares data has this, but the language does not declare it.
declare const structuredClone: (value: unknown, options: { transfer: ArrayBufferLike[] }) => unknown;

/** Gives up large arrays now. Having lived long, they would otherwise wait for a full collection, and double the peak. */
export function discard(...arrays: ArrayBufferView[]): void {
  const transfer = arrays.map(({ buffer }) => buffer).filter(({ byteLength }) => byteLength > 1 << 20);
  if (transfer.length > 0) structuredClone(transfer, { transfer });
}
