import type { Vector } from './vector.js';

/** Metres. A radius below this counts as zero, so that its square cannot underflow. */
const FLAT = 1e-30;
const MAX_STEPS = 64;

/**
 * Moves `point` to the nearest point of the solid ellipsoid with these `radii`, any of which may be zero.
 * Leaves a point inside exactly as it is.
 */
export function clampToEllipsoid(point: Vector, radii: Vector): void {
  // A flat axis drops out: its coordinate goes to 0, and then any radius will do.
  const x = radii.x < FLAT ? 0 : point.x;
  const y = radii.y < FLAT ? 0 : point.y;
  const z = radii.z < FLAT ? 0 : point.z;
  const a = radii.x < FLAT ? 1 : radii.x;
  const b = radii.y < FLAT ? 1 : radii.y;
  const c = radii.z < FLAT ? 1 : radii.z;

  // The nearest point is x·a² / (a² + t) and so on, for the t that puts it on the surface. Newton's method on
  // the reciprocal of its norm climbs to t from this lower bound, and needs one step for a sphere or a circle.
  let t = Math.max(0, a * (Math.abs(x) - a), b * (Math.abs(y) - b), c * (Math.abs(z) - c));
  for (let step = 0; step < MAX_STEPS; step++) {
    const overX = 1 / (a * a + t);
    const overY = 1 / (b * b + t);
    const overZ = 1 / (c * c + t);
    const u = a * x * overX;
    const v = b * y * overY;
    const w = c * z * overZ;
    const square = u * u + v * v + w * w;
    point.x = t > 0 ? a * u : x;
    point.y = t > 0 ? b * v : y;
    point.z = t > 0 ? c * w : z;
    if (square < 1 + 1e-14) return;
    t += ((Math.sqrt(square) - 1) * square) / (u * u * overX + v * v * overY + w * w * overZ);
  }
}
