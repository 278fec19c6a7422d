import { HAS_ALL, POSE_SIZE, Pose } from '../../geometry/pose.js';
import { FLOAT } from '../../geometry/vector.js';
import { ANIMATE, CANCEL, MOVE, UNSCHEDULE } from '../../protocol/events.js';
import { LIVE_PARTS, LIVE_POSE } from '../../protocol/live.js';
import type { Track } from '../../protocol/track.js';
import { CELL } from '../kernels/layout.js';
import { type Cue, type Schedule, Timeline } from '../schedule.js';
import { Instant, type Span, type Timed } from '../time.js';
import { Animation } from './animation.js';
import type { Glide } from './glide.js';
import { FROM, Segment, TO } from './segment.js';

/** Metres, or the like. A smaller step is not worth crossing over. */
const NO_STEP = 1e-9;

const localTime = new Instant();
const pose = new Pose();
const before = new Float64Array(POSE_SIZE);
const after = new Float64Array(POSE_SIZE);

export interface Mover {
  /** The pose is about to jump. */
  crossOver(timed: Timed): void;
  /** The course has changed, from now on. */
  redirect(): void;
}

/** Where a body is at any time up to its next cue: on one segment, or on an animation. */
export class Motion extends Timeline {
  /** Whether it last moved by a live write. */
  live = false;
  /** As of the last `poseAt` or `limit`. */
  readonly segment: Segment = new Segment();
  private readonly animation = new Animation();
  /** The `order` of the timed move that the segment leads to. */
  private approaching = FLOAT;
  readonly mover: Mover;
  private readonly schedule: Schedule;
  private readonly now: Instant;

  constructor(mover: Mover, schedule: Schedule, now: Instant) {
    super();
    this.mover = mover;
    this.schedule = schedule;
    this.now = now;
    this.reset();
  }

  /** Changes when an animation jumps. Current as of the last `poseAt`. */
  get jumps(): number {
    return this.animation.jumps;
  }

  reset(): void {
    pose.reset();
    this.hold();
  }

  poseAt(instant: Instant, out: Pose): void {
    this.seek(instant);
    this.segment.poseAt(localTime, out);
  }

  /** Ends `span` at the next cue, and before any later cell in which the path bends. */
  limit(span: Span): void {
    if (span.end.frame > span.cellEnd) {
      this.seek(span.start);
      const corner = this.segment.end + this.clock.lag;
      if (this.segment.curved) {
        span.end.frame = span.cellEnd;
      } else if (corner > span.start.frame && corner < span.end.frame) {
        span.end.frame = span.cellEnd + CELL * Math.max(0, Math.floor((corner - span.cellEnd) / CELL));
      }
    }
    if (this.next.key < span.end.frame) span.end.frame = this.next.key;
  }

  /** Follows a live record: over `glide`, or at once without one. */
  follow(record: Float64Array, at: number, glide: Glide | null): void {
    const { segment } = this;
    this.poseAt(this.now, pose);
    pose.pack(before, 0, HAS_ALL);
    this.findSettledPose();
    pose.unpack(record, at + LIVE_POSE, record[at + LIVE_PARTS] | 0);
    this.hold();
    this.live = true;
    if (glide !== null) {
      for (let i = 0; i < POSE_SIZE; i++) segment.poses[FROM + i] = before[i];
      segment.start = this.now.frame - this.clock.lag;
      segment.end = segment.start + glide.frames;
      segment.prepare();
    }
    if (this.agenda !== null) this.schedule.clear(this);
  }

  fire(cue: Cue): void {
    if (cue.op === UNSCHEDULE) {
      this.schedule.clear(this);
    } else if (cue.op === CANCEL || cue.time < cue.asked) {
      this.poseAt(this.now, pose);
      this.hold();
    } else if (cue.op === ANIMATE) {
      this.animate(cue);
    } else {
      this.findSettledPose();
      pose.unpack(cue.payload, 1, cue.payload[0] | 0);
      pose.pack(after, 0, HAS_ALL);
      this.crossOverTo(cue);
      this.hold();
    }
    this.mover.redirect();
  }

  /** Drops the cues after `cancel`, but for a move that is under way by then: that one is cut short. */
  dropAfter(cancel: Cue): void {
    const { schedule } = this;
    let kept: Cue | null = null;
    while (this.agenda !== null && this.agenda.time <= cancel.time) {
      const cue = schedule.pop(this);
      cue.left = kept;
      kept = cue;
    }
    if (this.agenda !== null && this.agenda.op === MOVE) {
      const move = schedule.pop(this);
      move.time = cancel.time;
      move.left = kept;
      kept = move;
    }
    while (this.agenda !== null) schedule.release(schedule.pop(this));
    while (kept !== null) {
      const cue: Cue = kept;
      kept = cue.left;
      schedule.push(this, cue);
    }
  }

  /** Sets out for the next cue if it is a timed move, once the glide or animation before it has ended. */
  override plan(): void {
    const { agenda, segment, animation } = this;
    this.alarm = Infinity;
    if (agenda !== null && agenda.order === this.approaching) return;
    if (this.approaching >= 0 && agenda?.op !== ANIMATE) {
      this.poseAt(this.now, pose);
      this.hold();
      this.mover.redirect();
    }
    if (agenda === null || agenda.op !== MOVE) return;
    const now = this.now.frame - this.clock.lag;
    const free = Math.ceil(animation.track === null ? segment.end : animation.end);
    if (free > now && (animation.track !== null || free < agenda.asked)) {
      this.alarm = free;
    } else if (agenda.asked > now) {
      this.poseAt(this.now, pose);
      pose.pack(segment.poses, FROM, HAS_ALL);
      if (this.live) pose.unpack(segment.poses, TO, HAS_ALL);
      pose.unpack(agenda.payload, 1, agenda.payload[0] | 0);
      this.hold();
      segment.start = now;
      segment.end = agenda.asked;
      segment.prepare();
      this.approaching = agenda.order;
      this.mover.redirect();
    }
  }

  private seek(instant: Instant): void {
    const { segment, animation } = this;
    localTime.frame = instant.frame - this.clock.lag;
    if (animation.track !== null && !(localTime.frame >= segment.start && localTime.frame < segment.end)) {
      animation.load(localTime, segment);
    }
  }

  private animate(cue: Cue): void {
    const { animation, segment } = this;
    this.findSettledPose();
    preview.base.copy(pose);
    preview.start = cue.asked;
    preview.play(cue.track as Track);
    localTime.frame = cue.time;
    preview.load(localTime, previewSegment);
    previewSegment.poseAt(localTime, pose);
    pose.pack(after, 0, HAS_ALL);
    preview.track = null;
    this.crossOverTo(cue);
    this.hold();
    animation.base.copy(preview.base);
    animation.start = cue.asked;
    animation.play(cue.track as Track);
    segment.start = Infinity;
  }

  /** Tells the mover if going to the pose in `after` is a jump, and leaves that pose in `pose`. */
  private crossOverTo(cue: Cue): void {
    this.poseAt(this.now, pose);
    pose.pack(before, 0, HAS_ALL);
    let steps = false;
    for (let i = 0; i < POSE_SIZE; i++) if (Math.abs(after[i] - before[i]) > NO_STEP) steps = true;
    if (steps) this.mover.crossOver(cue);
    pose.unpack(after, 0, HAS_ALL);
  }

  /** Sets `pose` to what a field that is left out keeps: the newest live write, or else the pose now. */
  private findSettledPose(): void {
    if (this.live) pose.unpack(this.segment.poses, TO, HAS_ALL);
    else this.poseAt(this.now, pose);
  }

  /** Stops in `pose`. */
  private hold(): void {
    this.segment.hold(pose);
    this.segment.curved = this.live = false;
    this.animation.track = null;
    this.animation.jumps = 0;
    this.approaching = -1;
  }
}

/** An animation is tried here first, since what is sounding must be captured before the body jumps. */
const preview = new Animation();
const previewSegment = new Segment();
