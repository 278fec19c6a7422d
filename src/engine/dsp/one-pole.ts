// First-order filters, on four interleaved signals, in place.

import { add, all, div, mul, mulAdd, root, sub } from '../../common/simd/lanes';
import type { FourRamps } from './ramp';
import { ANTI_DENORMAL } from './signal';

/** Loaded before a loop, these stay in registers. */
const ONE_AND_TINY: usize = memory.data<f32>([1, ANTI_DENORMAL]);

/** The pole whose power gain is 1 / (1 + steepness × sin²(πf/fs)). @inline */
export function poleOf(steepness: v128): v128 {
  const sum = root(add(all(1), steepness));
  return div(sub(sum, all(1)), add(sum, all(1)));
}

/** The next output of a one-pole filter, whose `gain` is 1 less its pole. @inline */
function lowpass(input: v128, gain: v128, last: v128, pole: v128, isOn: bool): v128 {
  return isOn ? mulAdd(input, gain, mul(last, pole)) : input;
}

/** Four low-passes at one pole, which stand for air, and then two at another, for a wall. A pole of 0 changes nothing. */
@unmanaged
export class Muffler {
  air: InlineArray<v128, 4>;
  /** The last two are spare. */
  wall: InlineArray<v128, 4>;

  /** The air's pole is the first of `poles`, and the wall's the second. */
  run(samples: usize, frames: i32, poles: FourRamps): void {
    const hasAir = v128.any_true(v128.or(poles.start[0], poles.slope[0]));
    const hasWall = v128.any_true(v128.or(poles.start[1], poles.slope[1]));
    // Inlined for each case, so that no loop does needless work. All give the same bits.
    if (hasAir && hasWall) this.filter(samples, frames, poles, true, true);
    if (hasAir && !hasWall) this.filter(samples, frames, poles, true, false);
    if (!hasAir && hasWall) this.filter(samples, frames, poles, false, true);
    if (!hasAir && !hasWall) this.filter(samples, frames, poles, false, false);
  }

  /** @inline */
  private filter(samples: usize, frames: i32, poles: FourRamps, hasAir: bool, hasWall: bool): void {
    const airStart = poles.start[0];
    const airSlope = poles.slope[0];
    const wallStart = poles.start[1];
    const wallSlope = poles.slope[1];
    const one = v128.load32_splat(ONE_AND_TINY);
    const tiny = v128.load32_splat(ONE_AND_TINY, 4);
    let age = poles.age;
    let air1 = this.air[0];
    let air2 = this.air[1];
    let air3 = this.air[2];
    let air4 = this.air[3];
    let wall1 = this.wall[0];
    let wall2 = this.wall[1];
    for (let at = samples, end = samples + 16 * frames; at < end; at += 16) {
      const airPole = mulAdd(airSlope, age, airStart);
      const airGain = sub(one, airPole);
      const wallPole = mulAdd(wallSlope, age, wallStart);
      const wallGain = sub(one, wallPole);
      air1 = lowpass(add(v128.load(at), tiny), airGain, air1, airPole, hasAir);
      air2 = lowpass(air1, airGain, air2, airPole, hasAir);
      air3 = lowpass(air2, airGain, air3, airPole, hasAir);
      air4 = lowpass(air3, airGain, air4, airPole, hasAir);
      wall1 = lowpass(air4, wallGain, wall1, wallPole, hasWall);
      wall2 = lowpass(wall1, wallGain, wall2, wallPole, hasWall);
      v128.store(at, wall2);
      age = add(age, one);
    }
    this.air[0] = air1;
    this.air[1] = air2;
    this.air[2] = air3;
    this.air[3] = air4;
    this.wall[0] = wall1;
    this.wall[1] = wall2;
  }
}

@unmanaged
export class OnePoleHighpass {
  state: v128;

  /** The `corners` are in radians per second, and are not prewarped. */
  run(samples: usize, frames: i32, corners: v128, sampleRate: f32): void {
    const gain = div(corners, add(corners, all(sampleRate * 2)));
    let state = this.state;
    for (let at = samples; at < samples + 16 * frames; at += 16) {
      const input = add(v128.load(at), all(ANTI_DENORMAL));
      const step = mul(sub(input, state), gain);
      const low = add(state, step);
      state = add(low, step);
      v128.store(at, sub(input, low));
    }
    this.state = state;
  }
}
