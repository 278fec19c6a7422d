import { lengthOf } from './build-cloud.js';
import { TRIANGLE } from './layout.js';

/**
 * Whether triangles form closed shells, each wound one way. Then every edge is walked once in each direction, so any
 * quantity that changes sign with the direction sums to nothing. That needs no welding, and forgives rounded seams.
 */
export function isWoundAlike(corners: Float64Array): boolean {
  // Arbitrary slopes and a distance from one corner, so that no symmetry of the mesh cancels a fault.
  const height = (at: number): number => corners[at] + 0.73 * corners[at + 1] - 1.19 * corners[at + 2];
  const distance = (at: number): number =>
    lengthOf([corners[at] - corners[0], corners[at + 1] - corners[1], corners[at + 2] - corners[2]]);
  let sum = 0;
  let size = 0;
  for (let from = 0; from < corners.length; from += 3) {
    const to = from % TRIANGLE === 6 ? from - 6 : from + 3;
    const term = (distance(from) + distance(to)) * (height(to) - height(from));
    sum += term;
    size += Math.abs(term);
  }
  return Math.abs(sum) <= 1e-7 * size;
}
