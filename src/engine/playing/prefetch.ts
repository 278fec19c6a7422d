// A mix reads more clips than a processor can foresee or a cache can hold, and a voice that is not resampled has too
// little work to hide its wait for memory. WebAssembly has no prefetch, but loads that nothing waits for overlap as well.

import { QUANTUM } from '../../protocol/constants';
import { after, type Link } from '../core/list';
import type { Player } from './player';

/** Players. Their samples, 32 kB at most, stay in the nearest caches until they are mixed. */
export const PREFETCH_RUN = 32;

/** What is loaded ends here, or the optimizer would drop the loads. */
const sink: usize = memory.data(4, 4);

/** Loads one of a quantum's samples from each 64 bytes, the length of a cache line. A loop would be slower. @inline */
function touch(at: usize): i32 {
  const first = load<i32>(at, 60) | load<i32>(at, 124) | load<i32>(at, 188) | load<i32>(at, 252);
  return first | load<i32>(at, 316) | load<i32>(at, 380) | load<i32>(at, 444) | load<i32>(at, 508);
}

/** Brings the next quantum of samples into the cache, for those of a run of players that play them as they lie. */
export function prefetch(first: Link): void {
  let bits = 0;
  for (let link: Link | null = first, left = PREFETCH_RUN; link && left > 0; link = after(link), left--) {
    const player = link.of<Player>();
    if (!player.straight || player.span - player.age < QUANTUM) continue;
    const samples = player.cursor + 4 * player.age;
    bits |= touch(samples);
    if (player.planes > 1 && player.strip(1).gains.lanesOn !== 0) bits |= touch(samples + player.playhead.stride);
  }
  store<i32>(sink, bits);
}
