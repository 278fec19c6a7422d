// Only a few readings are taken at a time, so their readables take turns. Those that are being used get more.

import { fixed } from '../../common/simd/record';
import { READING_LISTS, type Readable, readables } from '../core/readable';
import { read } from './readings';

/** For each list of `readables`, how many times the effort it gets. */
const SHARES: usize = memory.data<i32>([1, 6, 2, 12]);

/** The effort that is yet to be spent on each list, which is below zero after a costly shape. */
@unmanaged
class ReadingCredits {
  left: InlineArray<i32, typeof READING_LISTS>;
}

const credits: ReadingCredits = fixed<ReadingCredits>();

let current = READING_LISTS;
let turnsLeft = 0;
let effort = 0;

export function beginReadings(simpleShapes: i32): void {
  effort = simpleShapes;
  current = -1;
  turnsLeft = 0;
}

/** Takes the next reading, and returns its place; or −1 once the effort is spent. */
export function nextReading(): i32 {
  while (current < READING_LISTS) {
    if (turnsLeft-- > 0 && credits.left[current] > 0) {
      const readable = readables.lists[current].rotate<Readable>();
      const spent = read(readable, true);
      credits.left[current] -= max(1, spent);
      if (spent > 0) return readable.place;
    } else if (++current < READING_LISTS) {
      turnsLeft = readables.lists[current].size;
      credits.left[current] = min(0, credits.left[current]) + effort * load<i32>(SHARES + 4 * current);
    }
  }
  return -1;
}
