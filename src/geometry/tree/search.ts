import type { Probe } from '../form.js';
import { FLOAT, Vector } from '../vector.js';
import { AXES_AT, BOUND_SIZE, BOX_SIZE, END_AT, MAX_DEPTH, SECOND_AT, START_AT, type TreeData } from './layout.js';

/**
 * Where much of a shape is about equally near, as at the centre of a hollow ball, proving which piece is nearest
 * takes all of them. So after this many nodes a search skips what could be only a little nearer, up to `MAX_SLACK`.
 */
const EXACT_VISITS = 48;
const SLACK_PER_VISIT = 0.002;
/** A ratio of squared distances: 3 % in distance. */
const MAX_SLACK = 1.06;

/** Squared metres. Nearer than this is rounding, and counts as on the shape. */
const TOUCHING = 1e-24;

const stack = new Int32Array(MAX_DEPTH);
/** For each node on the stack, a squared distance that nothing in it can beat. */
const floors = new Float64Array(MAX_DEPTH);

/** The state of a search for the nearest piece, in the scaled frame. */
export class Search {
  readonly from = new Vector();
  readonly scale = new Vector();
  /** The half-axes of an ellipsoid that is swept over every piece. */
  readonly radii = new Vector();
  /** From `from` to the nearest point so far, and its squared length. */
  readonly offset = new Vector();
  squared = FLOAT;

  begin(probe: Probe): void {
    this.from.copy(probe.listener);
    this.scale.copy(probe.scale);
    this.radii.x = this.radii.y = this.radii.z = 0;
    this.offset.copy(this.radii);
    this.squared = Infinity;
  }

  /** Calls `reach` for every piece that might be the nearest. It updates `offset` and `squared`. */
  run(tree: TreeData, stride: number, reach: (corners: Float64Array, at: number) => void, exact: boolean): void {
    const { corners, bounds } = tree;
    let slack = 1;
    let visits = 0;
    stack[0] = floors[0] = 0;
    for (let top = 1; top > 0; ) {
      const node = stack[--top];
      if (floors[top] * slack + TOUCHING >= this.squared) continue;
      if (++visits > EXACT_VISITS && !exact) slack = Math.min(slack + SLACK_PER_VISIT, MAX_SLACK);
      const second = bounds[node + SECOND_AT] | 0;
      if (second === 0) {
        for (let at = bounds[node + START_AT] | 0; at < bounds[node + END_AT]; at += stride) reach(corners, at);
        continue;
      }
      this.push(bounds, second, top++);
      this.push(bounds, node + BOUND_SIZE, top++);
      const floor = floors[top - 1];
      if (floor > floors[top - 2]) {
        floors[top - 1] = floors[top - 2];
        floors[top - 2] = floor;
        stack[top - 1] = second;
        stack[top - 2] = node + BOUND_SIZE;
      }
    }
  }

  /** Answers the probe from `offset`. */
  end(probe: Probe): void {
    const { x, y, z } = this.offset;
    const { listener, nearest } = probe;
    const squared = x * x + y * y + z * z;
    const apart = squared > TOUCHING ? 1 : 0;
    nearest.x = listener.x + x * apart;
    nearest.y = listener.y + y * apart;
    nearest.z = listener.z + z * apart;
    probe.distance = Math.sqrt(squared) * apart;
  }

  /**
   * The gap to a box along any direction is a floor for its distance, however scale has sheared it.
   * Clamping along each axis in turn finds a good direction: the best one, if the box is not sheared.
   */
  private push(bounds: Float64Array, node: number, slot: number): void {
    const { from, scale, radii } = this;
    const sx = scale.x;
    const sy = scale.y;
    const sz = scale.z;
    const dx = bounds[node] * sx - from.x;
    const dy = bounds[node + 1] * sy - from.y;
    const dz = bounds[node + 2] * sz - from.z;
    let x = dx;
    let y = dy;
    let z = dz;
    for (let at = node + AXES_AT; at < node + BOX_SIZE; at += 3) {
      const ax = bounds[at] * sx;
      const ay = bounds[at + 1] * sy;
      const az = bounds[at + 2] * sz;
      const along = x * ax + y * ay + z * az;
      const full = ax * ax + ay * ay + az * az;
      const t = along >= full ? 1 : along <= -full ? -1 : along / full;
      x -= t * ax;
      y -= t * ay;
      z -= t * az;
    }
    let gap = x * dx + y * dy + z * dz;
    for (let at = node + AXES_AT; at < node + BOX_SIZE; at += 3) {
      gap -= Math.abs(x * sx * bounds[at] + y * sy * bounds[at + 1] + z * sz * bounds[at + 2]);
    }
    if (radii.x + radii.y + radii.z > 0) {
      gap -= Math.sqrt(x * x * radii.x * radii.x + y * y * radii.y * radii.y + z * z * radii.z * radii.z);
    }
    stack[slot] = node;
    floors[slot] = gap > 0 ? (gap * gap) / (x * x + y * y + z * z) : 0;
  }
}

/** Queries never overlap, so they share one. */
export const search: Search = new Search();
