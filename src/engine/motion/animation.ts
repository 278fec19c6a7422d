import { HAS_ALL, POSE_SIZE, Pose, ROTATION_AT, SCALE_AT } from '../../geometry/pose.js';
import { FLOAT } from '../../geometry/vector.js';
import { KEY_JUMPS, KEY_PARTS, KEY_POSE, KEY_SIZE, KEY_TIME, type Track } from '../../protocol/track.js';
import type { Instant } from '../time.js';
import { FROM, type Segment, TANGENT_FROM, TANGENT_TO, TO } from './segment.js';

const scratch = new Pose();

/** A track that is playing. It cuts the track into segments, one between each two keys. */
export class Animation {
  track: Track | null = null;
  /** On the body's clock. */
  start: number = FLOAT;
  end: number = FLOAT;
  /** How many times the pose had jumped by the segment that was last loaded. */
  jumps: number = FLOAT;
  /** The parts that the keys leave out. */
  readonly base: Pose = new Pose();

  /** Call once `start` and `base` are set. */
  play(track: Track): void {
    this.track = track;
    this.end = track.loop ? Infinity : this.start + track.keys[track.keys.length - KEY_SIZE + KEY_TIME];
  }

  /** Fills `segment` with the part of the track that holds `time`. */
  load(time: Instant, segment: Segment): void {
    const track = this.track as Track;
    const { keys } = track;
    const last = keys.length / KEY_SIZE - 1;
    const period = keys[last * KEY_SIZE + KEY_TIME];
    const lap = track.loop ? Math.floor((time.frame - this.start) / period) : 0;
    const origin = this.start + lap * period;
    let key = 0;
    for (let high = track.loop ? last - 1 : last; key < high; ) {
      const middle = (key + high + 1) >> 1;
      if (origin + keys[middle * KEY_SIZE + KEY_TIME] <= time.frame) key = middle;
      else high = middle - 1;
    }
    const next = Math.min(key + 1, last);
    const jumpsPerLap = keys[last * KEY_SIZE + KEY_JUMPS] + (track.closed ? 0 : 1);
    this.jumps = lap * jumpsPerLap + keys[key * KEY_SIZE + KEY_JUMPS];
    segment.start = origin + keys[key * KEY_SIZE + KEY_TIME];
    segment.end = key === last ? Infinity : origin + keys[next * KEY_SIZE + KEY_TIME];
    segment.curved = track.smooth && key < last;
    this.copyKey(key, segment.poses, FROM);
    this.copyKey(next, segment.poses, TO);
    if (segment.curved) {
      const wraps = track.loop && track.closed;
      this.findTangent(segment, TANGENT_FROM, key > 0 ? key - 1 : wraps ? last - 1 : -1);
      this.findTangent(segment, TANGENT_TO, next < last ? next : wraps ? 0 : -1);
    }
    segment.prepare();
  }

  private copyKey(key: number, out: Float64Array, at: number): void {
    const { keys } = this.track as Track;
    scratch.copy(this.base);
    scratch.unpack(keys, key * KEY_SIZE + KEY_POSE, keys[key * KEY_SIZE + KEY_PARTS] | 0);
    scratch.pack(out, at, HAS_ALL);
  }

  /**
   * The slope of the parabola through the segment and the neighbouring one that starts at key `neighbour`.
   * It is zero with no neighbour or next to a hold, so that a body eases into a stop and does not overshoot it.
   */
  private findTangent(segment: Segment, tangent: number, neighbour: number): void {
    const { keys } = this.track as Track;
    const { poses } = segment;
    const at = neighbour * KEY_SIZE;
    const theirs = neighbour < 0 ? 0 : keys[at + KEY_SIZE + KEY_TIME] - keys[at + KEY_TIME];
    if (theirs === 0) {
      for (let i = 0; i < POSE_SIZE; i++) poses[tangent + i] = 0;
      return;
    }
    const ours = segment.end - segment.start;
    this.copyKey(neighbour, NEIGHBOUR, FROM);
    this.copyKey(neighbour + 1, NEIGHBOUR, TO);
    for (let part = 0; part <= SCALE_AT; part += SCALE_AT) {
      const holds = isStill(poses, part) || isStill(NEIGHBOUR, part);
      for (let i = part; i < part + ROTATION_AT; i++) {
        const ourSlope = (poses[TO + i] - poses[FROM + i]) / ours;
        const theirSlope = (NEIGHBOUR[TO + i] - NEIGHBOUR[FROM + i]) / theirs;
        poses[tangent + i] = holds ? 0 : (ours * (ourSlope * theirs + theirSlope * ours)) / (ours + theirs);
      }
    }
  }
}

const NEIGHBOUR = new Float64Array(2 * POSE_SIZE);

function isStill(poses: Float64Array, at: number): boolean {
  return poses[at] === poses[TO + at] && poses[at + 1] === poses[TO + at + 1] && poses[at + 2] === poses[TO + at + 2];
}
