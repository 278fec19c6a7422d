import { NEAR_FIELD } from '../../geometry/form.js';
import type { Quaternion } from '../../geometry/pose.js';
import type { Vector } from '../../geometry/vector.js';
import { CELL } from '../kernels/layout.js';
import type { Span } from '../time.js';
import type { Hearing } from './hearing.js';

/**
 * The change that one ramp should cover, as a share of the distance or in radians, and the most that it may.
 * A straight line then strays from the true gain by about 2.5e-5 of it, and at most 1e-4.
 */
const STEP = 0.01;
const LONGEST_STEP = 0.02;

const LISTENER = 0;
const NEAREST = 3;
const EMITTER_TURN = 6;
const HEAD_TURN = 10;
/** Sums of squares: of the movement in metres, and of the turning in half radians. */
const MOVED = 14;
const TURNED = 15;
const LEVEL = 16;

/** How fast an emitter's geometry changes, and so how many cells a ramp can cover. */
export class Pace {
  cells = 1;
  /** Public only to be read ahead. */
  readonly state: Float64Array = new Float64Array(17);

  /** Compares the geometry at the end of `span` with the last. Returns false if a ramp is too coarse for that. */
  follow(hearing: Hearing, span: Span, mostCells: number): boolean {
    const { state } = this;
    const { probe } = hearing;
    state[MOVED] = state[TURNED] = 0;
    this.move(LISTENER, probe.listener);
    this.move(NEAREST, probe.nearest);
    this.turn(EMITTER_TURN, hearing.pose.rotation);
    this.turn(HEAD_TURN, hearing.view.pose.rotation);
    const shift = Math.sqrt(state[MOVED]) / Math.max(probe.distance, NEAR_FIELD) + 2 * Math.sqrt(state[TURNED]);
    // A distance model or a cone can be much steeper than the geometry.
    const { level } = hearing.arrival;
    const change = Math.max(shift, Math.abs(level - state[LEVEL]) / Math.max(level, 1e-9));
    state[LEVEL] = level;
    const cells = (STEP * (span.end.frame - span.start.frame)) / (change * CELL);
    this.cells = Math.max(1, Math.min(mostCells, cells)) | 0;
    return change <= LONGEST_STEP;
  }

  private move(at: number, to: Vector): void {
    const { state } = this;
    const x = to.x - state[at];
    const y = to.y - state[at + 1];
    const z = to.z - state[at + 2];
    state[MOVED] = Math.max(state[MOVED], x * x + y * y + z * z);
    state[at] = to.x;
    state[at + 1] = to.y;
    state[at + 2] = to.z;
  }

  private turn(at: number, to: Quaternion): void {
    const { state } = this;
    const x = to.x - state[at];
    const y = to.y - state[at + 1];
    const z = to.z - state[at + 2];
    const w = to.w - state[at + 3];
    state[TURNED] += x * x + y * y + z * z + w * w;
    state[at] = to.x;
    state[at + 1] = to.y;
    state[at + 2] = to.z;
    state[at + 3] = to.w;
  }
}
