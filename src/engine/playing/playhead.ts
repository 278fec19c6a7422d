import { Asset } from '../core/asset';
import { config } from '../core/state';
import { SHORT_RATE } from './read-filters';

/** Frames. A shorter loop is a pitch rather than a beat, and lasts a whole number of its clip's frames. */
const SHORTEST_BEAT = 1024;
/** A ratio that is this near 1 is 1 but for rounding. */
const ROUNDING = 1e-12;

/** Its `data` is one plane, or mid and side; or if it is `paged`, the table of its pages. */
@unmanaged
export class Clip extends Asset {
  frames: i32;
  planes: i32;
  /** Frames at each end that have a second version, converted as a loop, after the plane's own. */
  edge: i32;
  /** The samples at the clip's own rate, or 0 if they were not kept. */
  original: usize;
  originalFrames: i32;
  /** Seconds. */
  duration: f64;
  /** Whether `data` is at the clip's own rate, and so may have to be converted as it plays, or else at the renderer's. */
  ownRate: bool;
  /** Whether the host brings a page at the moment that it is read. */
  onDemand: bool;
  /** Whether its one plane stands for two channels that are the same. */
  dualMono: bool;
}

/** The exact place in a clip, in frames of its `data`, and the way on from there. */
@unmanaged
export class Playhead {
  position: f64;
  /** Frames that may yet be played, by `duration`. */
  allowance: f64;
  /** Frames of the samples to each of the engine's, at rate 1. It makes up for the rounding of a converted loop's length. */
  step: f64;
  /** The share by which it goes faster within its loop, so that a loop between two frames lasts as long as was asked. */
  haste: f64;
  /** On the frames of the clip as it was given, which may lie between the converted ones. The end is 0 for no loop. */
  loopStart: f64;
  loopEnd: f64;
  clip: Clip;
  samples: usize;
  /** Bytes from one plane to the next. */
  stride: usize;
  frames: i32;
  /** As the clip's, if it loops whole and those versions are being played. */
  edge: i32;
  /** As many frames at each end of a loop within a converted clip are made afresh from the clip's own samples. */
  seam: i32;
  /** The share of a frame by which it strays from whole frames in each one, on average, at rate 1. */
  drift: f32;
  /** Whether it has been round the loop, so that what lies behind the loop's start is the loop's end. */
  looped: bool;
  /** As the clip's. */
  paged: bool;
  /**
   * Up to so many samples a frame, it reads by the filter that converts a clip. 0 for one at the renderer's rate. The
   * short filter never serves instead: a low sample rate has tones near its top, of which that leaves images.
   */
  convertsUpTo: f32;

  /** Times are in seconds. */
  load(clip: Clip, loops: bool, loopStart: f64, loopEnd: f64): void {
    this.clip = clip;
    this.step = 1;
    this.samples = clip.data;
    this.frames = clip.frames;
    this.stride = 4 * (clip.frames + 2 * clip.edge);
    this.paged = clip.paged;
    if (loops || clip.ownRate) this.step += excess(this.framesPerSecond / config.sampleRate);
    if (clip.ownRate && this.step !== 1) this.convertsUpTo = f32(1.001 * max(SHORT_RATE, this.step));
    this.drift = f32(abs(this.step - 1));
    if (loops) this.enterLoop(loopStart, loopEnd);
  }

  /** In seconds. Returns whether it was past the new end, and so has leapt to where it would be in the loop. */
  moveLoop(start: f64, end: f64): bool {
    if (this.loopEnd === 0 || start >= (end > 0 ? min(end, this.clip.duration) : this.clip.duration)) return false;
    this.leaveLoop();
    this.enterLoop(start, end);
    const leaps = this.overshoots(this.position);
    this.advance(0);
    return leaps;
  }

  /** @inline */
  get framesPerSecond(): f64 {
    return f64(this.frames) / this.clip.duration;
  }

  /** Frames until it runs out. @inline */
  get left(): f64 {
    return this.loopEnd > 0 ? this.allowance : min(this.allowance, f64(this.frames) - this.position);
  }

  /** Whether so many frames from `first` on lie in the clip as they are to be played, before or after it has `looped`. @inline */
  holds(first: i32, count: i32, looped: bool): bool {
    const joint = f64(this.edge + this.seam);
    const earliest = looped ? this.loopStart + joint : f64(this.edge);
    return (
      !this.paged &&
      f64(first) >= earliest &&
      f64(first) + count <= (this.loopEnd > 0 ? this.loopEnd - joint : f64(this.frames))
    );
  }

  /** Whether a position lies beyond the end of its loop. @inline */
  overshoots(position: f64): bool {
    return this.loopEnd > 0 && position >= this.loopEnd;
  }

  /** Where in the loop such a position lies. */
  wrap(position: f64): f64 {
    const period = this.loopEnd - this.loopStart;
    return position - period * floor((position - this.loopStart) / period);
  }

  /** What `haste` adds to the next `travel` frames. @inline */
  gainOver(travel: f64): f64 {
    return this.haste === 0 ? 0 : this.haste * max(0, min(travel, this.position + travel - this.loopStart));
  }

  seek(seconds: f64): void {
    this.position = floor(seconds * this.framesPerSecond + 0.5);
    this.advance(0);
    // A converted clip that loops whole has no seam even the first time.
    this.looped = this.edge > 0;
  }

  /** @inline */
  advance(travel: f64): void {
    this.position += travel + this.gainOver(travel);
    this.allowance -= travel;
    if (!this.overshoots(this.position)) return;
    this.position = this.wrap(this.position);
    this.looped = true;
  }

  leaveLoop(): void {
    this.loopEnd = 0;
    this.haste = 0;
    this.edge = 0;
    this.seam = 0;
    this.looped = false;
  }

  private enterLoop(start: f64, end: f64): void {
    const clip = this.clip;
    this.placeLoop(clip, start, end);
    const period = this.loopEnd - this.loopStart;
    if (period === clip.frames) this.edge = clip.edge;
    else if (clip.original) this.seam = clip.edge;
    this.drift = f32(abs(this.step - 1 + this.haste) + abs(period - nearest(period)) / period);
  }

  private placeLoop(clip: Clip, start: f64, end: f64): void {
    const frames = f64(clip.original ? clip.originalFrames : clip.frames);
    const first = start * (frames / clip.duration);
    const asked = (end > 0 && end < clip.duration ? end * (frames / clip.duration) : frames) - first;
    const length = max(1, floor(asked + 0.5));
    const from = min(floor(first + 0.5), frames - length);
    this.loopStart = (from * clip.frames) / frames;
    this.loopEnd = ((from + length) * clip.frames) / frames;
    if (length >= SHORTEST_BEAT) this.haste = excess(length / asked);
  }
}

/** By how much a ratio is above 1. */
function excess(ratio: f64): f64 {
  return abs(ratio - 1) < ROUNDING ? 0 : ratio - 1;
}
