// In a crowd, a walk along a list mostly waits for memory, one member at a time. But it goes much as it did last time,
// so the members that are likely to come next can be fetched together. This changes nothing but the speed.

import { ALIGNMENT } from '../../protocol/constants';

/** Past about so many members, their records outgrow a core's cache. */
const CROWD = 512;
const LONGEST = 65536;
/** So many are fetched together. */
export const AHEAD = 32;

export const TRAIL_BYTES: usize = 4 * (LONGEST + AHEAD);

/** Loads whose results are not used would be left out, so they end up here. */
const sink: usize = memory.data(4);

/** The addresses that a walk met last time. What lies there now may be anything. */
@unmanaged
export class Trail {
  addresses: usize;
  steps: i32;
  crowded: bool;

  /** Call before each walk. */
  begin(): void {
    this.crowded = this.steps > CROWD;
    this.steps = 0;
  }

  /** Notes the next member, and says whether it is time to fetch it and those after it. @inline */
  step(address: usize): bool {
    const step = this.steps++;
    if (!this.crowded || step >= LONGEST) return false;
    store<usize>(this.addresses + 4 * step, address);
    return step % AHEAD === 0;
  }

  /** From the member that was noted last. @inline */
  ahead<Record>(index: i32): Record {
    return changetype<Record>(load<usize>(this.addresses + 4 * (this.steps - 1 + index)));
  }
}

/** An address that has been read from such a place, or 0 if it is not well within memory. @inline */
export function safe(address: usize): usize {
  return address >> 16 < usize(memory.size() - 1) ? address : 0;
}

/**
 * Up to nine lines. Where `bytes` is a constant only the loads are left, and the fewer the instructions, the more loads
 * the processor has under way. @inline
 */
export function fetchLines(address: usize, bytes: usize): void {
  assert(bytes <= 9 * ALIGNMENT);
  let sum = load<i32>(address);
  if (bytes > 64) sum |= load<i32>(address, 64);
  if (bytes > 128) sum |= load<i32>(address, 128);
  if (bytes > 192) sum |= load<i32>(address, 192);
  if (bytes > 256) sum |= load<i32>(address, 256);
  if (bytes > 320) sum |= load<i32>(address, 320);
  if (bytes > 384) sum |= load<i32>(address, 384);
  if (bytes > 448) sum |= load<i32>(address, 448);
  if (bytes > 512) sum |= load<i32>(address, 512);
  store<i32>(sink, sum);
}
