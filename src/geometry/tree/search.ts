import type { Probe } from '../form.js';
import { FLOAT, Vector } from '../vector.js';
import { AXES_AT, BOUND_SIZE, END_AT, MAX_DEPTH, MAX_VISITS, SECOND_AT, START_AT, type TreeData } from './layout.js';

/**
 * Where much of a shape is about equally near, as at the centre of a hollow ball, proving which piece is nearest
 * takes all of them. So after this many nodes a search skips what could be only a little nearer, up to `MAX_SLACK`.
 */
const EXACT_VISITS = 48;
const SLACK_PER_VISIT = 0.001;
/** A ratio of squared distances: 5 % in distance. */
const MAX_SLACK = 1.1;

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
  /** See `focus`. */
  lambda = FLOAT;
  private readonly lens = new Vector();
  private slack = FLOAT;

  begin(probe: Probe): void {
    this.from.copy(probe.listener);
    this.scale.copy(probe.scale);
    const { offset, lens } = this;
    offset.x = offset.y = offset.z = this.lambda = 0;
    lens.x = lens.y = lens.z = this.slack = 1;
    this.squared = Infinity;
  }

  /**
   * Makes the floors allow for `radii`. For any λ > 0, the squared distance to a swept piece is at least that to the
   * bare piece, with each axis shrunk by √(λ/(r² + λ)), less λ. The λ of the nearest point so far is the tightest.
   */
  focus(): void {
    const { radii, lens, lambda } = this;
    lens.x = Math.sqrt(lambda / (radii.x * radii.x + lambda));
    lens.y = Math.sqrt(lambda / (radii.y * radii.y + lambda));
    lens.z = Math.sqrt(lambda / (radii.z * radii.z + lambda));
  }

  /** Calls `reach` for every piece that might be the nearest. It updates `offset` and `squared`. */
  run(tree: TreeData, stride: number, reach: (corners: Float64Array, at: number) => void, exact: boolean): void {
    const { corners, bounds } = tree;
    let visits = 0;
    stack[0] = floors[0] = 0;
    // The nearer child goes first, so a search that is cut short has a good point of the shape.
    for (let top = 1; top > 0 && (exact || visits < MAX_VISITS); ) {
      const node = stack[--top];
      if (Math.max(floors[top], 0) * this.slack + TOUCHING >= this.squared) continue;
      if (++visits > EXACT_VISITS && !exact) this.slack = Math.min(this.slack + SLACK_PER_VISIT, MAX_SLACK);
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
    const { from, scale, lens } = this;
    const sx = scale.x * lens.x;
    const sy = scale.y * lens.y;
    const sz = scale.z * lens.z;
    const dx = (bounds[node] * scale.x - from.x) * lens.x;
    const dy = (bounds[node + 1] * scale.y - from.y) * lens.y;
    const dz = (bounds[node + 2] * scale.z - from.z) * lens.z;
    const at = node + AXES_AT;
    const ax = bounds[at] * sx;
    const ay = bounds[at + 1] * sy;
    const az = bounds[at + 2] * sz;
    const bx = bounds[at + 3] * sx;
    const by = bounds[at + 4] * sy;
    const bz = bounds[at + 5] * sz;
    const cx = bounds[at + 6] * sx;
    const cy = bounds[at + 7] * sy;
    const cz = bounds[at + 8] * sz;
    // (|t + 1| − |t − 1|) / 2 clamps t to ±1 without a branch, which the processor could not predict.
    let t = (dx * ax + dy * ay + dz * az) / (ax * ax + ay * ay + az * az + TOUCHING);
    t = (Math.abs(t + 1) - Math.abs(t - 1)) / 2;
    let x = dx - t * ax;
    let y = dy - t * ay;
    let z = dz - t * az;
    t = (x * bx + y * by + z * bz) / (bx * bx + by * by + bz * bz + TOUCHING);
    t = (Math.abs(t + 1) - Math.abs(t - 1)) / 2;
    x -= t * bx;
    y -= t * by;
    z -= t * bz;
    t = (x * cx + y * cy + z * cz) / (cx * cx + cy * cy + cz * cz + TOUCHING);
    t = (Math.abs(t + 1) - Math.abs(t - 1)) / 2;
    x -= t * cx;
    y -= t * cy;
    z -= t * cz;
    let gap = x * dx + y * dy + z * dz;
    gap -= Math.abs(x * ax + y * ay + z * az) + Math.abs(x * bx + y * by + z * bz) + Math.abs(x * cx + y * cy + z * cz);
    stack[slot] = node;
    // Of two boxes around the listener, the one with the nearer centre goes first.
    floors[slot] =
      gap > 0 ? (gap * gap) / (x * x + y * y + z * z) - this.lambda : -1 / (1 + dx * dx + dy * dy + dz * dz);
  }
}

/** Queries never overlap, so they share one. */
export const search: Search = new Search();
