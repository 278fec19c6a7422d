/** The nearest point of one piece. Each function leaves it in `search`, if it is the nearest so far. */

import { search } from './search.js';

export function reachSegment(corners: Float64Array, at: number): void {
  reachEdge(corners, at, at + 3);
}

function reachEdge(corners: Float64Array, a: number, b: number): void {
  const { from, scale, offset } = search;
  const ux = (corners[b] - corners[a]) * scale.x;
  const uy = (corners[b + 1] - corners[a + 1]) * scale.y;
  const uz = (corners[b + 2] - corners[a + 2]) * scale.z;
  let x = corners[a] * scale.x - from.x;
  let y = corners[a + 1] * scale.y - from.y;
  let z = corners[a + 2] * scale.z - from.z;
  const along = -(x * ux + y * uy + z * uz);
  const full = ux * ux + uy * uy + uz * uz;
  const t = along <= 0 ? 0 : along >= full ? 1 : along / full;
  x += t * ux;
  y += t * uy;
  z += t * uz;
  const squared = x * x + y * y + z * z;
  if (squared >= search.squared) return;
  search.squared = squared;
  offset.x = x;
  offset.y = y;
  offset.z = z;
}

export function reachTriangle(corners: Float64Array, at: number): void {
  const { from, scale, offset } = search;
  const x = corners[at] * scale.x - from.x;
  const y = corners[at + 1] * scale.y - from.y;
  const z = corners[at + 2] * scale.z - from.z;
  const ux = (corners[at + 3] - corners[at]) * scale.x;
  const uy = (corners[at + 4] - corners[at + 1]) * scale.y;
  const uz = (corners[at + 5] - corners[at + 2]) * scale.z;
  const vx = (corners[at + 6] - corners[at]) * scale.x;
  const vy = (corners[at + 7] - corners[at + 1]) * scale.y;
  const vz = (corners[at + 8] - corners[at + 2]) * scale.z;
  const nx = uy * vz - uz * vy;
  const ny = uz * vx - ux * vz;
  const nz = ux * vy - uy * vx;
  const full = nx * nx + ny * ny + nz * nz;
  // The normal of a triangle this thin is mostly rounding, and its edges are all there is to it.
  const thin = full <= 1e-18 * (ux * ux + uy * uy + uz * uz) * (vx * vx + vy * vy + vz * vz);
  const height = x * nx + y * ny + z * nz;
  if (!thin && height * height >= search.squared * full) return;

  // The foot of the perpendicular is at (u·alongU + v·alongV) / full.
  const px = y * nz - z * ny;
  const py = z * nx - x * nz;
  const pz = x * ny - y * nx;
  const alongU = px * vx + py * vy + pz * vz;
  const alongV = -(px * ux + py * uy + pz * uz);
  if (thin || alongU < 0) reachEdge(corners, at, at + 6);
  if (thin || alongV < 0) reachEdge(corners, at, at + 3);
  if (thin || alongU + alongV > full) reachEdge(corners, at + 3, at + 6);
  else if (alongU >= 0 && alongV >= 0) {
    const t = height / full;
    search.squared = height * t;
    offset.x = nx * t;
    offset.y = ny * t;
    offset.z = nz * t;
  }
}

/**
 * A segment swept by the ellipsoid `search.radii`. Seen from the nearest point of the axis, at d, the listener is
 * d·λ/(r² + λ) outside the ellipsoid on each axis, for the λ at which Σ (r·d / (r² + λ))² is 1. That sum only falls
 * as λ grows, and the point of the axis has a closed form for each λ, so Newton's method needs only a bracket.
 */
export function reachTube(corners: Float64Array, at: number): void {
  const { from, scale, radii, offset } = search;
  const ax = corners[at] * scale.x - from.x;
  const ay = corners[at + 1] * scale.y - from.y;
  const az = corners[at + 2] * scale.z - from.z;
  const ux = (corners[at + 3] - corners[at]) * scale.x;
  const uy = (corners[at + 4] - corners[at + 1]) * scale.y;
  const uz = (corners[at + 5] - corners[at + 2]) * scale.z;
  const rx = radii.x * radii.x;
  const ry = radii.y * radii.y;
  const rz = radii.z * radii.z;
  let low = 1e-30 * (rx + ry + rz);
  let high = Math.sqrt((rx + ry + rz) * (ax * ax + ay * ay + az * az)) + low;
  let lambda = low;
  for (let step = 0; ; step++) {
    const wx = 1 / (rx + lambda);
    const wy = 1 / (ry + lambda);
    const wz = 1 / (rz + lambda);
    const along = -(ax * ux * wx + ay * uy * wy + az * uz * wz);
    const full = ux * ux * wx + uy * uy * wy + uz * uz * wz;
    const t = along <= 0 ? 0 : along >= full ? 1 : along / full;
    const x = (ax + t * ux) * wx;
    const y = (ay + t * uy) * wy;
    const z = (az + t * uz) * wz;
    const sum = rx * x * x + ry * y * y + rz * z * z;

    // The gap along any direction is a floor for the distance, so most segments are ruled out in a step or two.
    const squared = x * x + y * y + z * z;
    const gap = lambda * squared + sum - Math.sqrt(sum);
    if (gap > 0 && gap * gap > search.squared * squared) return;
    if (sum > 1) low = lambda;
    else high = lambda;
    if (high <= low || Math.abs(sum - 1) < 1e-12 || step === 60) {
      if (lambda * lambda * squared >= search.squared) return;
      search.squared = lambda * lambda * squared;
      offset.x = lambda * x;
      offset.y = lambda * y;
      offset.z = lambda * z;
      search.lambda = lambda;
      search.focus();
      return;
    }
    const slide = ux * x * wx + uy * y * wy + uz * z * wz;
    let slope = rx * x * x * wx + ry * y * y * wy + rz * z * z * wz;
    if (t > 0 && t < 1) slope += (lambda * slide * slide) / full;
    lambda += ((Math.sqrt(sum) - 1) * sum) / slope;
    if (!(lambda > low && lambda < high)) lambda = (low + high) / 2;
  }
}
