// WebAssembly cannot prefetch. Loads that are made together wait for memory together, which comes close.

import { CELL, ROW_FOLLOWING, ROW_FRAMES, ROW_POSITION, ROW_SOURCE } from '../layout';
import { integer } from './row';

/** Few enough that their samples stay in the first-level cache. */
export const ROWS_AHEAD = 16;
/** In bytes. */
const CACHE_LINE = 64;

/** Takes what was read, or the compiler would drop the reading. */
const sink: usize = memory.data(4, 4);

/** Brings the next cell of samples into the cache, for `ROWS_AHEAD` rows from the address `first` on. */
export function readAhead(first: i32): void {
  let bits = 0;
  for (let address = first, left = ROWS_AHEAD; address !== 0 && left > 0; left--) {
    const row = usize(address) << 2;
    address = integer(row, ROW_FOLLOWING);
    const frame = max(0, min(i32(load<f64>(row, 4 * ROW_POSITION)), integer(row, ROW_FRAMES)));
    const samples = usize(integer(row, ROW_SOURCE) + frame) << 2;
    for (let at = 0; at <= 4 * CELL; at += CACHE_LINE) bits |= load<i32>(samples + at);
  }
  store<i32>(sink, bits);
}
