// The loops that add strips to a bus take four frames at a time, and add a step to each gain for the next four. That is
// half the work of start + slope × age. The sums begin afresh in every quantum, so they lag by under 4 × 10⁻⁶ of the gain.

import { add, all, any, mulAdd, only } from '../../common/simd/lanes';
import { time } from '../core/state';
import { agesFrom, type Ramp } from '../dsp/ramp';

/** Of a float. Sums of steps are exact for as long as these bits stay the same. */
const SIGN_AND_EXPONENT = -0x800000;

/** Where the sums of the quantum's earlier blocks have got to, so that the bits do not depend on where those ended. */
function catchUp(ramp: Ramp, lane: i32, age: f32): v128 {
  const done = min(i32(age), time.intoQuantum);
  const frames = i32x4.add(i32x4.splat(done), i32x4(0, 1, 2, 3));
  const ages = add(all(age - f32(done)), f32x4.convert_i32x4_s(v128.and(frames, i32x4.splat(3))));
  const turns = i32x4.shr_u(frames, 2);
  const step = ramp.stepOf(lane);
  let gains = mulAdd(ramp.slopeOf(lane), ages, ramp.startOf(lane));
  const leapt = mulAdd(step, f32x4.convert_i32x4_s(turns), gains);
  if (!any(v128.and(v128.xor(gains, leapt), i32x4.splat(SIGN_AND_EXPONENT)))) return leapt;
  for (let turn = 0; 4 * turn < done; turn++) gains = add(gains, only(i32x4.gt_s(turns, i32x4.splat(turn)), step));
  return gains;
}

/** One lane of a ramp, on the first four frames of a block that starts at `age`. @inline */
export function firstGains(ramp: Ramp, lane: i32, age: f32): v128 {
  if (time.intoQuantum > 0) return catchUp(ramp, lane, age);
  return mulAdd(ramp.slopeOf(lane), agesFrom(age), ramp.startOf(lane));
}
