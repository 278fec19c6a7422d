// What the obstacles do to one emitter, as it was last cast, and as it is being followed smoothly in time.

import { above, add, all, clamp, magnitude, only, sub } from '../../../common/simd/lanes';
import { addressOf, within } from '../../../common/simd/record';
import { attachToEmitters, type Emitter } from '../../spatial/emitter';
import { world } from './records';
import { along, times } from './vectors';

/** A gain rises at least as fast as it would from here, so that it can leave silence. */
const LEAST_RISE: f32 = 0.01;
/** Seconds. */
const SMOOTHING: f32 = 0.02;
const SMOOTHING_AFTER_JUMP: f32 = 0.006;

@unmanaged
export class Shadow {
  /** The gain at 125 Hz, 1 kHz and 8 kHz, with what the longer path takes. */
  gains: v128;
  /** The emitter's mean direction V becomes V × `straight` + `bend`. */
  bend: v128;
  straight: f32;
  /** Metres by which the path is longer. */
  detour: f32;
  targetStraight: f32;
  targetDetour: f32;
  targetGains: v128;
  targetBend: v128;
  /** Where the strongest path starts, and the emitter's nearest point. */
  start: v128;
  nearest: v128;
  /** Where both ends were when it was last cast, and when that was. */
  source: v128;
  listener: v128;
  castAt: f64;
  dueAt: f64;
  /** Until then it follows with no limit to its rate. */
  freeUntil: f64;
  /** When it last looked for new paths beside the straight line, and among the routes, and when it last had a path. */
  bypassedAt: f64;
  routedAt: f64;
  bentAt: f64;
  /** The engine's frame that it has been followed to, or 0. */
  followedTo: f64;
  /** The world's, when it was cast. */
  changes: u32;
  /** How many searches had ended when it last looked among their routes. */
  routedIn: u32;
  /** The address of its `KeptPaths`, which are its own while they have this ticket. */
  kept: usize;
  ticket: u32;
  /** The most that a gain may change in a second, in nepers. */
  rate: f32;
  /** What is reflected of the emitter, as a share of what would arrive in the open. It counts towards how `hidden` that is. */
  reflected: f32;
  /** Of a ball about `source` that is about as large as the emitter. */
  radius: f32;
  /** Whether any obstacle matters to it. */
  shaded: bool;
  /** Whether more goes round corners than through the walls. */
  bent: bool;
  /** Whether it is yet to catch up with an obstacle that has moved. */
  stirred: bool;
  /** Whether something has jumped since it was cast. */
  outdated: bool;
}

const SHADOW_AT: usize = attachToEmitters<Shadow>();

/** @inline */
export function shadowOf(emitter: Emitter): Shadow {
  return within<Shadow>(addressOf(emitter), SHADOW_AT);
}

/** Moves a shadow on towards its targets by `seconds`, or with `Infinity` all the way. */
export function followShadow(shadow: Shadow, seconds: f32): void {
  const free = world.now < max(world.freeUntil, shadow.freeUntil) || seconds === Infinity;
  const share = min(seconds / (free ? SMOOTHING_AFTER_JUMP : SMOOTHING), 1);
  const gains = shadow.gains;
  const most = shadow.rate * seconds;
  const next = approach(gains, shadow.targetGains, share);
  const highest = along(gains, f32x4.pmax(gains, all(LEAST_RISE)), most);
  shadow.gains = free ? next : clamp(next, times(gains, 1 / (1 + most)), highest);
  shadow.bend = approach(shadow.bend, shadow.targetBend, share);
  const rest = addressOf(shadow) + offsetof<Shadow>('straight');
  const restTarget = v128.load64_zero(addressOf(shadow), offsetof<Shadow>('targetStraight'));
  v128.store64_lane(rest, approach(v128.load64_zero(rest), restTarget, share), 0);
}

/** It does arrive, so that an emitter in the open sounds exactly as it does with no obstacles. */
function approach(from: v128, to: v128, share: f32): v128 {
  const left = times(sub(from, to), 1 - share);
  return add(to, only(above(magnitude(left), all(1e-6)), left));
}
