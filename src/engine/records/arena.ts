// The kernel's own buffers, whose sizes depend on its configuration. They are reserved once, before it renders.

import { ALIGNMENT, HEADROOM } from '../../protocol/constants';

let top: usize = __heap_base;

/** @inline */
export function aligned(bytes: usize): usize {
  return (bytes + ALIGNMENT - 1) & ~usize(ALIGNMENT - 1);
}

/** Zeroed memory. Pages that are never touched cost nothing. */
export function reserve(bytes: usize): usize {
  const address = aligned(top);
  top = address + bytes;
  memory.grow(max(0, i32(top >> 16) + 1 - memory.size()));
  return address;
}

/** Bytes in a page of the system, and how many are claimed in a cell. */
const PAGE: usize = 4096;
const PAGES_AT_ONCE = 4;
/** Holds 0, which the compiler cannot know. */
const ZERO: usize = memory.data(4);
let claimed: usize = 0;

/** The system hands a page over only when it is first written, which is slow. This has that done ahead, a little at a time. */
export function claimHeadroom(): void {
  const end = usize(memory.size()) << 16;
  claimed = max(claimed, end - 2 * HEADROOM);
  for (let left = PAGES_AT_ONCE; left > 0 && claimed < end; left--, claimed += PAGE) {
    store<i32>(claimed, load<i32>(claimed) | load<i32>(ZERO));
  }
}

/** In a checked build, traps unless the bytes lie within memory. @inline */
export function checkSpan(address: usize, bytes: usize): void {
  assert(address >= 1024 && u64(address) + u64(bytes) <= u64(memory.size()) << 16);
}
