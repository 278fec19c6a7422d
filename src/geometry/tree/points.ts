import { outOfRange, wrongType } from '../../common/check.js';
import { lengthOf, mix, type Triple } from './build-cloud.js';
import { MAX_PIECES } from './layout.js';

/** Metres. Points nearer each other than this are one point, repeated. */
const SAME_POINT = 1e-9;

/** An array of `min` to `MAX_PIECES` points. */
export function checkPoints(field: string, value: unknown, min: number): void {
  if (Array.isArray(value) && value.length >= min && value.length <= MAX_PIECES) return;
  throw (Array.isArray(value) ? outOfRange : wrongType)(field, value, `an array of ${min} to ${MAX_PIECES} points`);
}

/** Drops each point that repeats the one before it, and the closing point of a closed line. */
export function withoutRepeats(points: readonly Triple[], closed: boolean): Triple[] {
  const kept = [points[0]];
  const repeats = (point: Triple): boolean => lengthOf(mix(point, 1, kept[kept.length - 1], -1)) < SAME_POINT;
  for (const point of points) if (!repeats(point)) kept.push(point);
  while (closed && kept.length > 1 && repeats(kept[0])) kept.pop();
  return kept;
}

/** Appends the corners of the segments that join `points`. A lone point is a segment of no length. */
export function join(points: readonly Triple[], closed: boolean, corners: number[]): number[] {
  const count = closed || points.length === 1 ? points.length : points.length - 1;
  for (let i = 0; i < count; i++) corners.push(...points[i], ...points[(i + 1) % points.length]);
  return corners;
}
