import { Pose } from '../../geometry/pose.js';
import { FLOAT, Vector } from '../../geometry/vector.js';
import { CELL } from '../kernels/layout.js';
import type { Motion } from '../motion/motion.js';
import type { Instant } from '../time.js';

/** A power of two, and more cells than the longest ramp has at 48 kHz. */
const KEPT = 16;

/** The listener on one frame. */
export class Viewpoint {
  frame: number = FLOAT;
  /** Its animation's count of jumps. */
  jumps: number = FLOAT;
  readonly pose: Pose = new Pose();
  readonly right: Vector = new Vector();
  readonly forward: Vector = new Vector();
}

/** Remembers where the listener is at the ends of the next cells, since one emitter after another asks. */
export class Viewpoints {
  private readonly kept = Array.from({ length: KEPT }, () => new Viewpoint());
  private readonly listener: Motion;
  private readonly facingZ: number;

  constructor(listener: Motion, facingZ: number) {
    this.listener = listener;
    this.facingZ = facingZ;
  }

  /** The next call may overwrite the result. */
  at(instant: Instant): Viewpoint {
    const view = this.kept[(instant.frame / CELL) & (KEPT - 1)];
    if (view.frame !== instant.frame) this.find(instant, view);
    return view;
  }

  /** Call when the listener's course changes. */
  forget(): void {
    for (let i = 0; i < KEPT; i++) this.kept[i].frame = Number.NaN;
  }

  private find(instant: Instant, view: Viewpoint): void {
    this.listener.poseAt(instant, view.pose);
    view.frame = instant.frame;
    view.jumps = this.listener.jumps;
    view.right.set(1, 0, 0);
    view.forward.set(0, 0, this.facingZ);
    view.pose.rotation.rotate(view.right);
    view.pose.rotation.rotate(view.forward);
  }
}
