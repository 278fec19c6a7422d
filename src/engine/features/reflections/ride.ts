// The walls round the listener may move as one: in a train or a lift, or when a game shifts its origin. All that has been
// traced then goes with them, and so do the sounds that have ended.

import { blank, copyRecord, fixed } from '../../../common/simd/record';
import type { Vector } from '../../motion/pose';
import type { Affine } from '../obstacles/blocks';
import { type Obstacle, world } from '../obstacles/records';
import { inner, times, unit } from '../obstacles/vectors';

/** One ray in so many is a witness, so together they tell of the last 1,024. */
const SPACING = 16;
const WITNESSES = 64;
/** Seconds for which an obstacle counts as moving. Where many do, they take turns to be placed. */
const MOVING = 0.03;

/** The obstacle that a ray has met. */
@unmanaged
class Witness {
  obstacle: Obstacle | null;
  serial: u32;

  /** None if the ray met nothing, or that has gone. */
  get present(): Obstacle | null {
    const obstacle = this.obstacle;
    return obstacle && obstacle.serial === this.serial ? obstacle : null;
  }
}

@unmanaged
class Ride {
  /** The obstacle that stands for the walls, and where it last was: in the solver's world, and about the true origin. */
  anchor: Inline<Witness>;
  was: Inline<Affine>;
  wasAt: Inline<Vector>;
  isUnderWay: bool;
  witnesses: InlineArray<Witness, typeof WITNESSES>;
}

const ride: Ride = fixed<Ride>();
/** Things may be carried between `hasRidden` and `dropAnchor`. */
let anchor: Obstacle = changetype<Obstacle>(0);

export function forgetRide(): void {
  blank(ride);
}

/** @inline */
export function noteWitness(ray: i32, obstacle: Obstacle | null): void {
  const witness = ride.witnesses[(ray / SPACING) & (WITNESSES - 1)];
  witness.obstacle = obstacle;
  if (obstacle) witness.serial = obstacle.serial;
}

/**
 * Whether two thirds of the rays meet something that moves, so that a door or a lone wall carries nothing. An origin
 * is shifted under the open sky too, so the rays that meet nothing do not count as the listener jumps.
 */
export function hasRidden(): bool {
  let lead = 0;
  for (let index = 0; index < WITNESSES; index++) {
    const obstacle = ride.witnesses[index].present;
    if (obstacle) lead += obstacle.movedAt > world.now - MOVING ? 1 : -2;
    else if (world.jumpedAt !== world.now) lead -= 2;
  }
  ride.isUnderWay = lead > 0;
  anchor = changetype<Obstacle>(ride.anchor.present);
  return ride.isUnderWay && ride.anchor.present !== null;
}

/** Chooses the obstacle that most paths meet, by Boyer and Moore's vote. On a ride, only those that move may stand. */
export function dropAnchor(): void {
  let lead = 0;
  ride.anchor.obstacle = null;
  for (let index = 0; index < WITNESSES; index++) {
    const obstacle = ride.witnesses[index].present;
    if (!obstacle || (ride.isUnderWay && obstacle.movedAt <= world.now - MOVING)) continue;
    if (lead === 0) {
      copyRecord(ride.anchor, ride.witnesses[index]);
      copyRecord(ride.was, obstacle.map);
      ride.wasAt.set(obstacle.x, obstacle.y, obstacle.z);
    }
    lead += obstacle === ride.anchor.obstacle ? 1 : -1;
  }
}

function turned(direction: v128): v128 {
  return anchor.map.directionOut(ride.was.directionIn(direction));
}

/** Of a point in the solver's world. */
export function carried(point: v128): v128 {
  return anchor.map.pointOut(ride.was.pointIn(point));
}

/** For a point about the true origin. */
export function carry(point: Vector): void {
  point.add(ride.wasAt, -1);
  const offset = turned(point.toLanes());
  point.set(
    anchor.x + f32x4.extract_lane(offset, 0),
    anchor.y + f32x4.extract_lane(offset, 1),
    anchor.z + f32x4.extract_lane(offset, 2),
  );
}

@unmanaged
export class Plane {
  /** Towards the listener. */
  normal: v128;
  /** From the origin, along the normal. */
  offset: f32;

  carry(): void {
    const point = carried(times(this.normal, this.offset));
    this.normal = unit(turned(this.normal));
    this.offset = inner(this.normal, point);
  }
}
