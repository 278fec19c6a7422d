import { outOfRange, wrongType } from '../../common/check.js';
import type { Triple } from './build-cloud.js';
import { MAX_PIECES } from './layout.js';

/** An array of `min` to `MAX_PIECES` points. */
export function checkPoints(field: string, value: unknown, min: number): void {
  if (Array.isArray(value) && value.length >= min && value.length <= MAX_PIECES) return;
  throw (Array.isArray(value) ? outOfRange : wrongType)(field, value, `an array of ${min} to ${MAX_PIECES} points`);
}

/** Appends the corners of the segments that join `points`. A lone point is a segment of no length. */
export function join(points: readonly Triple[], closed: boolean, corners: number[]): number[] {
  const count = closed || points.length === 1 ? points.length : points.length - 1;
  for (let i = 0; i < count; i++) corners.push(...points[i], ...points[(i + 1) % points.length]);
  return corners;
}
