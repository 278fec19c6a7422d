import { TRIANGLE } from './layout.js';

/**
 * Whether triangles form closed shells, each wound one way. Then every edge is walked once in each direction, so any
 * quantity that changes sign with the direction sums to nothing. That needs no welding, and forgives rounded seams.
 */
export function isWoundAlike(corners: Float64Array): boolean {
  // The slopes are arbitrary, so that no symmetry of the mesh cancels a fault.
  const along = (at: number, slope: number): number =>
    corners[at] - corners[0] + slope * (corners[at + 1] - corners[1] + slope * (corners[at + 2] - corners[2]));
  let sum = 0;
  let size = 0;
  for (let from = 0; from < corners.length; from += 3) {
    const to = from % TRIANGLE === 6 ? from - 6 : from + 3;
    const start = along(from, 0.73);
    const end = along(to, 0.73);
    const term = (start * start + end * end) * (along(to, -1.19) - along(from, -1.19));
    sum += term;
    size += Math.abs(term);
  }
  return Math.abs(sum) <= 1e-7 * size;
}
