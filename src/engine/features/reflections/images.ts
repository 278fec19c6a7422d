// A source's mirror images: its first-order reflections, each of which has been checked by two rays.

import { add, all, div, least, most, mul, root, sub } from '../../../common/simd/lanes';
import { copyRecord, fixed } from '../../../common/simd/record';
import { TAPS } from '../../../protocol/constants';
import { findNearestHit, type Hit, isBlocked } from '../obstacles/rays';
import { ALL, world } from '../obstacles/records';
import { along, between, inner, times, unit } from '../obstacles/vectors';
import { facing, shortOf } from './paths';
import { planes, type SeenPlane } from './planes';
import { Plane } from './ride';
import { leftByAir, midOf } from './state';

/** Seconds: the latest that a reflection may follow the direct sound. */
export const LATEST_ECHO: f32 = 1;
/** A face serves for a plane if their normals are within 14°, and it lies within so many metres of it. */
const PARALLEL: f32 = 0.97;
const NEAR: f32 = 0.35;
/** Two reflections from so near each other are one, if their normals are within 26°. */
const ALIKE: f32 = 0.9;
/** The gain, against that of the direct sound in the open, below which one is not worth a tap: 66 dB. */
const FAINTEST: f32 = 0.0005;

@unmanaged
export class MirrorImage extends Plane {
  /** Where the sound meets the plane. */
  point: v128;
  /** The gain of the face in each band. */
  reflectance: v128;
  /** Square metres of the plane that the listener sees. */
  area: f32;
  /** Metres from the source to the listener, by way of `point`. */
  length: f32;

  /** Sets `point` and `length`. Returns false unless both ends are in front of the plane. */
  join(source: v128, listener: v128): bool {
    const sourceHeight = inner(this.normal, source) - this.offset;
    const listenerHeight = inner(this.normal, listener) - this.offset;
    if (!(sourceHeight > 0 && listenerHeight > 0)) return false;
    const image = along(source, this.normal, sourceHeight * -2);
    this.point = along(listener, sub(image, listener), listenerHeight / (listenerHeight + sourceHeight));
    this.length = between(image, listener);
    return true;
  }

  /** The gain in each band, where the direct sound travels `straight` metres. */
  gains(listener: v128, straight: f32): v128 {
    // A plane that is smaller than the first Fresnel zone reflects less, and the bass least.
    const near = between(this.point, listener);
    const zone = max<f32>(1e-6, (near * (this.length - near)) / this.length);
    const size = least(all(1), div(all(this.area / zone), f32x4(2.744, 0.343, 0.043, 1)));
    const air = root(leftByAir(this.length - straight));
    return times(mul(mul(this.reflectance, size), air), f32(1) / max<f32>(1, this.length));
  }

  /** Whether a face at this point is of the same surface. */
  holds(point: v128, normal: v128): bool {
    return inner(normal, this.normal) > ALIKE && abs(inner(this.normal, point) - this.offset) < 1.5 * NEAR;
  }
}

const hit: Hit = fixed<Hit>();
const candidate: MirrorImage = fixed<MirrorImage>();

/** Casts the two rays, and moves the image's plane to the face that they meet. Returns whether the sound gets through. */
function check(image: MirrorImage, source: v128): bool {
  const listener = world.listener;
  if (!image.join(source, listener)) return false;
  const direction = unit(sub(image.point, listener));
  const reach = between(image.point, listener) + NEAR / max<f32>(0.05, -inner(direction, image.normal));
  if (!findNearestHit(listener, along(listener, direction, reach), ALL, hit)) return false;
  const normal = facing(hit, direction);
  const met = along(listener, direction, hit.share * reach);
  if (inner(normal, image.normal) < PARALLEL || abs(inner(image.normal, met) - image.offset) > NEAR) return false;
  const obstacle = hit.obstacle;
  // On rough ground, the normal of each face in turn would send the point wandering.
  if (obstacle.movedAt > world.now - 0.5) image.normal = normal;
  image.offset = inner(image.normal, met);
  image.reflectance = root(mul(sub(all(1), obstacle.absorption), sub(all(1), obstacle.scattering)));
  return !isBlocked(shortOf(listener, direction, hit.share * reach, normal), source) && image.join(source, listener);
}

/** Whether the point lies about where the listener has seen the plane. */
function isNearHits(plane: SeenPlane, point: v128): bool {
  const margin = all(between(point, world.listener) * 0.5 + 1);
  const nearest = least(most(point, sub(plane.low, margin)), add(plane.high, margin));
  return between(nearest, point) === 0;
}

@unmanaged
export class MirrorImages {
  /** A bit for each that is heard, and for each whose tap is still sounding. Only the others may be filled anew. */
  live: i32;
  sounding: i32;
  /** The next plane to try. */
  cursor: i32;
  items: InlineArray<MirrorImage, typeof TAPS>;

  /** The live one of this surface, if there is any. */
  find(point: v128, normal: v128): MirrorImage | null {
    for (let bits = this.live; bits !== 0; bits &= bits - 1) {
      if (this.items[ctz(bits)].holds(point, normal)) return this.items[ctz(bits)];
    }
    return null;
  }

  /** At 1 kHz, of all that are live. */
  energy(source: v128): f32 {
    let sum: f32 = 0;
    for (let bits = this.live; bits !== 0; bits &= bits - 1) {
      const gain = midOf(this.items[ctz(bits)].gains(world.listener, between(source, world.listener)));
      sum += gain * gain;
    }
    return sum;
  }

  /** Drops those that no longer get through. */
  review(source: v128): void {
    for (let bits = this.live; bits !== 0; bits &= bits - 1) {
      const image = this.items[ctz(bits)];
      this.live &= ~(bits & -bits);
      if (check(image, source) && !this.find(image.point, image.normal)) this.live |= bits & -bits;
    }
  }

  /** Checks up to `tries` of the planes in which it has no image. */
  seek(source: v128, tries: i32): void {
    const straight = between(source, world.listener);
    for (let step = 0; step < planes.count && tries > 0; step++) {
      this.cursor = (this.cursor + 1) % planes.count;
      const plane = planes.items[this.cursor];
      candidate.normal = plane.normal;
      candidate.offset = plane.offset;
      if (plane.hits < 0.5 || !candidate.join(source, world.listener) || !isNearHits(plane, candidate.point)) continue;
      const near = between(candidate.point, world.listener);
      candidate.area = plane.solidAngle * near * near;
      candidate.reflectance = all(1);
      const known = this.find(candidate.point, plane.normal);
      if (known) known.area = max(candidate.area, known.area * 0.9);
      if (known || candidate.length - straight > LATEST_ECHO * 340 || !this.isWorthATap(straight)) continue;
      tries--;
      if (check(candidate, source) && this.isWorthATap(straight) && !this.find(candidate.point, candidate.normal))
        this.admit(straight);
    }
  }

  private weakest(straight: f32): i32 {
    let weakest = 0;
    for (let index = 1; index < TAPS; index++) {
      if (strengthOf(this.items[index], straight) < strengthOf(this.items[weakest], straight)) weakest = index;
    }
    return weakest;
  }

  private isWorthATap(straight: f32): bool {
    const strength = strengthOf(candidate, straight);
    if (popcnt(this.live) < TAPS) return strength * max<f32>(1, straight) > FAINTEST;
    return strength > 1.5 * strengthOf(this.items[this.weakest(straight)], straight);
  }

  /** If the place that is made for the candidate is still sounding, it has to be found again later. */
  private admit(straight: f32): void {
    if (popcnt(this.live) === TAPS) this.live &= ~(1 << this.weakest(straight));
    const index = ctz(~(this.live | this.sounding));
    if (index >= TAPS) return;
    copyRecord(this.items[index], candidate);
    this.live |= 1 << index;
  }
}

function strengthOf(image: MirrorImage, straight: f32): f32 {
  return midOf(image.gains(world.listener, straight));
}
