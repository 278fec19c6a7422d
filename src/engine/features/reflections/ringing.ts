// How the listener's place rings: the recent vertices' shares of a sound at the listener, as if nothing were between, and
// how much of that sound has left for another space. It takes no rays, so it is known far better than any source's echogram.

import { exponential, logarithm } from '../../../common/simd/functions';
import { above, add, all, blend, least, mul, only, sub } from '../../../common/simd/lanes';
import { fixed } from '../../../common/simd/record';
import { SPEED_OF_SOUND } from '../../../protocol/constants';
import { inner, lengthOf, times } from '../obstacles/vectors';
import { BINS, binOf, startOf } from './bins';

/** @inline */
function faded(sum: v128, kept: f32): v128 {
  return only(above(sum, all(1e-20)), times(sum, kept));
}

@unmanaged
class PlaceRinging {
  /** What the vertices send to the listener. The fourth lane counts them. */
  returned: InlineArray<v128, typeof BINS>;
  /** The energy that is in flight towards any face, as each bin starts. */
  inFlight: InlineArray<v128, typeof BINS>;

  fade(kept: f32): void {
    for (let bin = 0; bin < BINS; bin++) {
      this.returned[bin] = faded(this.returned[bin], kept);
      this.inFlight[bin] = faded(this.inFlight[bin], kept);
    }
  }

  /** Of a path that has come `length` metres, and had not reached `bin` before. Returns the first that it has yet to reach. */
  noteFlight(bin: i32, length: f32, weight: v128): i32 {
    for (; bin < BINS && startOf(bin) * f32(SPEED_OF_SOUND) < length; bin++)
      this.inFlight[bin] = add(this.inFlight[bin], weight);
    return bin;
  }

  /** `back` leads from the vertex to the listener. A face that is turned away counts too, or the next room would lose its near wall. */
  noteVertex(back: v128, normal: v128, length: f32, weight: v128, softening: f32): void {
    const distance = lengthOf(back);
    const share = abs(inner(back, normal)) / (distance * (distance * distance + softening) + 1e-9);
    const bin = binOf(length + distance);
    this.returned[bin] = add(this.returned[bin], f32x4.replace_lane(times(weight, share), 3, 1));
  }

  /**
   * The bins, for a source whose `closeness` is from 0, in another space, to 1, with the listener. Late sound may ring in the next
   * room, and then comes back as weakly as it got there. With E(t) the energy in flight, the exponential through E(t/2) and E(t)
   * starts at E(t/2)² / E(t), and that over E(0) is the share that got there. It is 1 where all sound decays alike.
   * It is less under the open sky too, where only a small share meets the far walls.
   */
  writeBins(closeness: f32, out: usize): void {
    const atStart = this.octavesAt(0);
    let twoBefore = atStart;
    let before = this.octavesAt(1);
    v128.store(out, this.returned[0]);
    v128.store(out + 16, this.returned[1]);
    for (let bin = 2; bin < BINS; bin++) {
      const here = this.octavesAt(bin);
      // Half of a bin's start lies two bins earlier.
      const between = (startOf(bin) / 2 - startOf(bin - 2)) / (startOf(bin - 1) - startOf(bin - 2));
      const halfway = blend(twoBefore, before, all(between));
      const octaves = least(all(0), sub(times(halfway, 2), add(here, atStart)));
      const share = f32x4.replace_lane(exponential(times(octaves, closeness)), 3, 1);
      v128.store(out + 16 * bin, mul(this.returned[bin], share));
      twoBefore = before;
      before = here;
    }
  }

  private octavesAt(bin: i32): v128 {
    return logarithm(add(this.inFlight[bin], all(1e-12)));
  }
}

export const ringing: PlaceRinging = fixed<PlaceRinging>();
