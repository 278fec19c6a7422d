import { time as engine } from './state';

/** A number that can be fading in a straight line. Times are on its owner's clock. */
@unmanaged
export class Fade {
  from: f64;
  to: f64;
  start: f64;
  end: f64;
  /** The place of the command that began it, in the order of the calls. */
  call: f64;

  at(time: f64): f64 {
    if (time >= this.end) return this.to;
    const share = (time - this.start) / (this.end - this.start);
    return this.from * (1 - share) + this.to * share;
  }

  /** The most that it will be, from `time` on. */
  peakFrom(time: f64): f64 {
    return max(this.at(time), this.to);
  }

  /** Where it next changes course after `time`, or infinity. @inline */
  cornerAfter(time: f64): f64 {
    return this.end > time ? this.end : Infinity;
  }

  /** Its sum over the frames from one time up to another. */
  sum(since: f64, until: f64): f64 {
    const corner = min(max(this.end, since), until);
    const first = this.at(since);
    const last = this.at(corner);
    return ((first + last) * (corner - since) + first - last) / 2 + this.to * (until - corner);
  }

  jump(to: f64): void {
    this.from = to;
    this.to = to;
    this.end = -Infinity;
  }

  /** Whether it was called for after the command that is being carried out. @inline */
  get isLater(): bool {
    return this.call > engine.call;
  }

  /** Stays where it is at `time`, unless a later call has begun it. */
  hold(time: f64): void {
    if (!this.isLater) this.jump(this.at(time));
  }

  /** Sets out from where it is at `time`. */
  begin(to: f64, time: f64, frames: f64): void {
    const from = this.at(time);
    this.jump(to);
    this.call = engine.call;
    if (frames === 0 || from === to) return;
    this.from = from;
    this.start = time;
    this.end = time + frames;
  }

  /** Fades from 0 to 1. */
  rise(time: f64, frames: f64): void {
    this.jump(0);
    this.begin(1, time, frames);
  }
}
