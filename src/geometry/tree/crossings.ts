import { FLOAT, Vector } from '../vector.js';
import { AXES_AT, BOUND_SIZE, END_AT, MAX_DEPTH, MAX_VISITS, SECOND_AT, SEGMENT, START_AT } from './layout.js';
import type { Search } from './search.js';

/** Off the axes and diagonals, where the seams of unwelded meshes lie. */
export const SKEW = 0.3719;

const stack = new Int32Array(MAX_DEPTH);

/** Tells inside from outside by counting where a line crosses a mesh's triangles, or a polygon's edges in XZ. */
export class Crossings {
  readonly origin = new Vector();
  /** Crossings on each side of the origin, counted +1 or −1 by their winding. */
  ahead = 0;
  behind = 0;
  /** The line runs along (1, slopeY, slopeZ). */
  private readonly slopeY: number = FLOAT;
  private readonly slopeZ: number = FLOAT;

  constructor(
    private readonly corners: Float64Array,
    private readonly bounds: Float64Array,
    private readonly stride: number,
    skew: number,
    private readonly woundAlike = false,
  ) {
    this.slopeY = stride === SEGMENT ? 0 : skew * skew;
    this.slopeZ = skew;
  }

  /** Whether a search starts inside. What is scaled flat has no inside: its boundary covers all of it. */
  surround({ from, scale }: Search, exact: boolean): boolean {
    const { origin } = this;
    origin.x = from.x / scale.x;
    origin.y = this.stride === SEGMENT ? 0 : from.y / scale.y;
    origin.z = from.z / scale.z;
    if (!(Math.abs(origin.x) + Math.abs(origin.y) + Math.abs(origin.z) < 1e30)) return false;
    return this.count(null, exact) && this.isInside();
  }

  /**
   * Odd on both sides is inside, however the faces wind. If they wind alike, so is the overlap of two shells.
   * Asking both sides keeps a gap in a mesh from casting an inside into the open.
   */
  isInside(): boolean {
    const { ahead, behind } = this;
    return (ahead & behind & 1) === 1 || (this.woundAlike && ahead !== 0 && ahead + behind === 0);
  }

  /**
   * Sets `ahead` and `behind`, or returns false if that takes too many boxes and need not be `exact`.
   * Preparation also collects each crossing, by its distance along X, in `found`.
   */
  count(found: [x: number, sense: number][] | null, exact = true): boolean {
    const { corners, bounds, stride, slopeY, slopeZ } = this;
    const { x, y, z } = this.origin;
    this.ahead = this.behind = 0;
    stack[0] = 0;
    for (let top = 1, visits = 0; top > 0; ) {
      if (++visits > MAX_VISITS && !exact) return false;
      const node = stack[--top];
      if (this.misses(node)) continue;
      if (bounds[node + SECOND_AT] > 0) {
        stack[top++] = bounds[node + SECOND_AT];
        stack[top++] = node + BOUND_SIZE;
        continue;
      }
      for (let piece = bounds[node + START_AT] | 0; piece < bounds[node + END_AT]; piece += stride) {
        // Seen along the line, corners are at (u, v). Pieces that share an edge compute the same numbers for it,
        // so a line through an edge or a corner is counted once.
        let sense = 0;
        let weights = 0;
        let along = 0;
        for (let i = 0; i < stride; i += 3) {
          const a = piece + i;
          const b = piece + ((i + 3) % stride);
          const ax = corners[a] - x;
          const bx = corners[b] - x;
          const av = corners[a + 2] - z - slopeZ * ax;
          const bv = corners[b + 2] - z - slopeZ * bx;
          const rise = (bv > 0 ? 1 : 0) - (av > 0 ? 1 : 0);
          if (stride === SEGMENT) {
            sense = rise;
            weights = bv - av;
            along = ax * bv - bx * av;
            break;
          }
          const area = (corners[a + 1] - y - slopeY * ax) * bv - (corners[b + 1] - y - slopeY * bx) * av;
          if (area * rise > 0) sense += rise;
          weights += area;
          along += area * (corners[piece + ((i + 6) % stride)] - x);
        }
        if (sense === 0) continue;
        if (along * weights > 0) this.ahead += sense;
        else this.behind += sense;
        found?.push([along / weights, sense]);
      }
    }
    return true;
  }

  /** Seen along the line, a box is a hexagon with sides parallel to its axes. */
  private misses(node: number): boolean {
    const { bounds, origin, slopeY, slopeZ } = this;
    const x = bounds[node] - origin.x;
    const u = bounds[node + 1] - origin.y - slopeY * x;
    const v = bounds[node + 2] - origin.z - slopeZ * x;
    const at = node + AXES_AT;
    const au = bounds[at + 1] - slopeY * bounds[at];
    const av = bounds[at + 2] - slopeZ * bounds[at];
    const bu = bounds[at + 4] - slopeY * bounds[at + 3];
    const bv = bounds[at + 5] - slopeZ * bounds[at + 3];
    const cu = bounds[at + 7] - slopeY * bounds[at + 6];
    const cv = bounds[at + 8] - slopeZ * bounds[at + 6];
    const ab = Math.abs(au * bv - av * bu);
    const bc = Math.abs(bu * cv - bv * cu);
    const ca = Math.abs(cu * av - cv * au);
    return (
      Math.abs(u * av - v * au) > ab + ca || Math.abs(u * bv - v * bu) > ab + bc || Math.abs(u * cv - v * cu) > bc + ca
    );
  }
}
