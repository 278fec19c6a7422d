import { Angle } from '../../common/angle.js';
import { HAS_ALL, POSE_SIZE, type Pose, ROTATION_AT, SCALE_AT } from '../../geometry/pose.js';
import { FLOAT, type Vector } from '../../geometry/vector.js';
import type { Instant } from '../time.js';

export const FROM = 0;
export const TO: number = POSE_SIZE;
/** The change per whole segment at its two ends, if it is curved. */
export const TANGENT_FROM: number = 2 * POSE_SIZE;
export const TANGENT_TO: number = 3 * POSE_SIZE;

/** Radians. Below this, blending two quaternions linearly is even in speed. */
const SMALL_TURN = 1e-3;

const angle = new Angle();

/** A passage from one pose to another, which then holds. Times are on the body's clock. */
export class Segment {
  readonly poses: Float64Array = new Float64Array(4 * POSE_SIZE);
  start: number = FLOAT;
  end: number = FLOAT;
  curved = false;
  /** Metres per frame that the position never exceeds. */
  topSpeed: number = FLOAT;
  /** Whether the rotation or the scale changes. */
  reshapes = false;
  private share = FLOAT;
  private turns = false;
  /** Half the angle turned, and the sign that takes the short way. */
  private turn = FLOAT;
  private sense = FLOAT;

  hold(pose: Pose): void {
    pose.pack(this.poses, TO, HAS_ALL);
    this.start = this.end = -Infinity;
    this.reshapes = false;
  }

  /** Call once the poses and times are filled in. */
  prepare(): void {
    const { poses } = this;
    let dot = 0;
    this.turns = false;
    for (let i = ROTATION_AT; i < SCALE_AT; i++) {
      dot += poses[FROM + i] * poses[TO + i];
      if (poses[FROM + i] !== poses[TO + i]) this.turns = true;
    }
    this.reshapes = this.turns;
    let reach = 0;
    for (let axis = 0; axis < 3; axis++) {
      if (poses[FROM + SCALE_AT + axis] !== poses[TO + SCALE_AT + axis]) this.reshapes = true;
      let slope = Math.abs(poses[TO + axis] - poses[FROM + axis]);
      if (this.curved) slope = 1.5 * slope + Math.abs(poses[TANGENT_FROM + axis]) + Math.abs(poses[TANGENT_TO + axis]);
      reach += slope * slope;
    }
    this.topSpeed = Math.sqrt(reach) / (this.end - this.start);
    if (!this.turns) return;
    angle.cosine = Math.abs(dot);
    angle.findFromCosine();
    this.turn = angle.radians;
    this.sense = dot < 0 ? -1 : 1;
  }

  poseAt(time: Instant, out: Pose): void {
    if (time.frame >= this.end) {
      out.unpack(this.poses, TO, HAS_ALL);
      return;
    }
    this.share = (time.frame - this.start) / (this.end - this.start);
    this.blend(0, out.position);
    this.blend(SCALE_AT, out.scale);
    if (this.curved) {
      this.bend(0, out.position);
      this.bend(SCALE_AT, out.scale);
    }
    const { poses } = this;
    const { rotation } = out;
    rotation.x = poses[FROM + ROTATION_AT];
    rotation.y = poses[FROM + ROTATION_AT + 1];
    rotation.z = poses[FROM + ROTATION_AT + 2];
    rotation.w = poses[FROM + ROTATION_AT + 3];
    if (this.turns && this.share > 0) this.slerp(out);
  }

  private blend(at: number, out: Vector): void {
    const { poses, share } = this;
    out.x = poses[at] + (poses[TO + at] - poses[at]) * share;
    out.y = poses[at + 1] + (poses[TO + at + 1] - poses[at + 1]) * share;
    out.z = poses[at + 2] + (poses[TO + at + 2] - poses[at + 2]) * share;
  }

  /** Adds what a cubic Hermite curve differs by from its chord. */
  private bend(at: number, out: Vector): void {
    const { poses, share } = this;
    const leaving = share * (1 - share) * (1 - share);
    const arriving = -share * share * (1 - share);
    for (let axis = 0; axis < 3; axis++) {
      const chord = poses[TO + at + axis] - poses[at + axis];
      const offset =
        leaving * (poses[TANGENT_FROM + at + axis] - chord) + arriving * (poses[TANGENT_TO + at + axis] - chord);
      if (axis === 0) out.x += offset;
      else if (axis === 1) out.y += offset;
      else out.z += offset;
    }
  }

  private slerp({ rotation }: Pose): void {
    const { poses, share, turn } = this;
    let from = 1 - share;
    let to = share;
    if (turn > SMALL_TURN) {
      angle.radians = from * turn;
      angle.findSine();
      from = angle.sine;
      angle.radians = to * turn;
      angle.findSine();
      to = angle.sine;
    }
    to *= this.sense;
    const x = rotation.x * from + poses[TO + ROTATION_AT] * to;
    const y = rotation.y * from + poses[TO + ROTATION_AT + 1] * to;
    const z = rotation.z * from + poses[TO + ROTATION_AT + 2] * to;
    const w = rotation.w * from + poses[TO + ROTATION_AT + 3] * to;
    const scale = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
    rotation.x = x * scale;
    rotation.y = y * scale;
    rotation.z = z * scale;
    rotation.w = w * scale;
  }
}
