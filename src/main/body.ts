import { checkFlag } from '../common/check.js';
import { POSE_SIZE, ROTATION_AT, SCALE_AT } from '../geometry/pose.js';
import { NOT_FINITE, readTransform } from '../geometry/transform.js';
import type { Transform } from '../geometry/types.js';
import { ANIMATE, CANCEL, LIVE, MOVE, NOW, TELEPORT, UNSCHEDULE, WATCH } from '../protocol/events.js';
import { READING_POSE } from '../protocol/feedback.js';
import { prepareTrack } from './keyframes.js';
import { checkNotMisspelt, warnOfIgnoredTransform } from './live-write.js';
import { AT_ONCE, type Frames, readTiming, STOP_FADE } from './options.js';
import type { Session } from './session.js';
import type { AnimateOptions, Body, BodyReading, Keyframe, TransformOptions } from './types.js';

export const TRANSFORM_OPTION_KEYS: readonly string[] = ['at', 'teleport', 'fade'];
const ANIMATE_KEYS = ['at', 'loop', 'interpolation'];

/** Parts, then a pose. */
const move = new Float64Array(1 + POSE_SIZE);

/** The listener's handle, and the base of an emitter's. */
export class BodyHandle implements Body {
  readonly session: Session;
  slot = 0;
  protected place = 0;
  protected id = 1;
  protected disposed = false;
  private watched = false;

  constructor(session: Session) {
    this.session = session;
  }

  get usable(): boolean {
    return !this.disposed && this.session.open;
  }

  setTransform(transform: Transform, options?: TransformOptions): void {
    if (!this.usable) return;
    checkNotMisspelt(transform);
    if (options !== undefined) {
      const frames = this.readTiming(options, TRANSFORM_OPTION_KEYS);
      const teleport = checkFlag('teleport', options.teleport);
      if (teleport || frames.at !== NOW) {
        this.schedule(teleport ? TELEPORT : MOVE, transform, frames);
        return;
      }
    }
    const { outbox } = this.session;
    if (outbox.live.write(this.place, this.slot, transform) === NOT_FINITE) this.ignore();
    else outbox.queue();
  }

  animate(keyframes: readonly Keyframe[], options: AnimateOptions = {}): void {
    if (!this.usable) return;
    const frames = this.readTiming(options, ANIMATE_KEYS);
    const track = prepareTrack(keyframes, options, this.session.config.sampleRate);
    this.session.requireRoom(frames);
    this.sendMotion(ANIMATE, frames, [this.session.outbox.attach(track, [track.keys.buffer])]);
  }

  cancelMotion(options: { at?: number } = {}): void {
    if (!this.usable) return;
    const frames = this.readTiming(options, ['at']);
    this.session.requireRoom(frames);
    this.sendMotion(CANCEL, frames, []);
  }

  read(): BodyReading | null {
    const reading = this.fetchReading();
    return reading && readPose(reading);
  }

  protected fetchReading(): Float64Array | null {
    const { session } = this;
    if (this.disposed) return null;
    if (!this.watched && session.readDirectly === null && session.open) {
      this.watched = true;
      session.send(WATCH, this.slot, AT_ONCE);
    }
    return session.read(this.slot, this.place, this.id);
  }

  private readTiming(options: TransformOptions, keys: readonly string[]): Frames {
    return readTiming(options, keys, STOP_FADE, this.session.config.sampleRate);
  }

  private schedule(op: number, transform: Transform, frames: Frames): void {
    move[0] = readTransform('transform', transform, move, 1);
    if (move[0] === NOT_FINITE) {
      this.ignore();
      return;
    }
    this.session.requireRoom(frames);
    if (frames.at === NOW) this.sendMotion(UNSCHEDULE, AT_ONCE, []);
    this.sendMotion(op, frames, move);
  }

  /** An earlier live write goes first, so that the calls apply in order. */
  protected sendMotion(op: number, frames: Frames, payload: ArrayLike<number>): void {
    const { session } = this;
    const live = session.outbox.live.withdraw(this.place);
    if (live !== null) session.send(LIVE, 0, AT_ONCE, live);
    session.send(op, this.slot, frames, payload);
  }

  private ignore(): void {
    if (this.session.ignoredTransforms++ === 0) warnOfIgnoredTransform();
  }
}

export function triple(numbers: Float64Array, at: number): [number, number, number] {
  return [numbers[at], numbers[at + 1], numbers[at + 2]];
}

export function readPose(reading: Float64Array): BodyReading {
  const rotation = READING_POSE + ROTATION_AT;
  return {
    position: triple(reading, READING_POSE),
    rotation: [...triple(reading, rotation), reading[rotation + 3]],
    scale: triple(reading, READING_POSE + SCALE_AT),
  };
}
