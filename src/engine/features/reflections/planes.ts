// The planes that the listener sees, merged from the first hits of rays. A source's mirror images are sought in these.

import { all, least, most } from '../../../common/simd/lanes';
import { fixed } from '../../../common/simd/record';
import { inner } from '../obstacles/vectors';
import { carried, Plane } from './ride';

export const PLANES = 40;
/** Hits are of one plane if their normals are within 8°, and they lie within so many metres of it. */
const PARALLEL: f32 = 0.99;
const THICKNESS: f32 = 0.2;

@unmanaged
export class SeenPlane extends Plane {
  /** The box of its hits. */
  low: v128;
  high: v128;
  /** Since the hit that found it, and `planes.rays` then. Both fade. */
  hits: f32;
  raysBefore: f32;

  /** Steradians. */
  get solidAngle(): f32 {
    return (this.hits * 4 * Mathf.PI) / (planes.rays - this.raysBefore + 16);
  }
}

@unmanaged
class SeenPlanes {
  count: i32;
  rays: f32;
  items: InlineArray<SeenPlane, typeof PLANES>;
}

export const planes: SeenPlanes = fixed<SeenPlanes>();

export function forgetPlanes(): void {
  planes.count = 0;
  planes.rays = 0;
}

export function carryPlanes(): void {
  for (let index = 0; index < planes.count; index++) {
    const plane = planes.items[index];
    plane.carry();
    plane.low = carried(plane.low);
    plane.high = carried(plane.high);
  }
}

/** Call for each ray from the listener, whether it meets anything or not. @inline */
export function countScout(): void {
  planes.rays += 1;
}

/** A new plane takes the place of the one with the fewest hits. */
export function notePlane(point: v128, normal: v128): void {
  let weakest = 0;
  for (let index = 0; index < planes.count; index++) {
    const plane = planes.items[index];
    if (inner(plane.normal, normal) > PARALLEL && abs(inner(plane.normal, point) - plane.offset) < THICKNESS) {
      plane.hits += 1;
      plane.low = least(plane.low, point);
      plane.high = most(plane.high, point);
      return;
    }
    if (plane.hits < planes.items[weakest].hits) weakest = index;
  }
  const plane = planes.items[planes.count < PLANES ? planes.count++ : weakest];
  plane.normal = normal;
  plane.offset = inner(normal, point);
  plane.low = f32x4.sub(point, all(THICKNESS));
  plane.high = f32x4.add(point, all(THICKNESS));
  plane.hits = 0;
  plane.raysBefore = planes.rays;
}

/** Keeps a share of all counts. */
export function fadePlanes(kept: f32): void {
  planes.rays *= kept;
  for (let index = 0; index < planes.count; index++) {
    const plane = planes.items[index];
    plane.hits = plane.hits > 1e-3 ? plane.hits * kept : 0;
    plane.raysBefore = plane.raysBefore > 1e-3 ? plane.raysBefore * kept : 0;
  }
}
