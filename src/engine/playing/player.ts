import { all, mul, squaredNorm, sub } from '../../common/simd/lanes';
import { addressOf } from '../../common/simd/record';
import { HeapNode } from '../core/heap';
import type { Link } from '../core/list';
import type { SincFilter } from '../dsp/sinc-filter';
import { MAX_RATE, ONE, type Sweep, toFixed } from '../dsp/sweep';
import type { Group } from '../mixer/group';
import { CUTS, FILTER_ROWS, type Placement, TONE } from '../spatial/placement';
import type { Insert } from './insert';
import type { Playhead } from './playhead';
import { convertingFilter, playingFilter } from './read-filters';
import type { Strip } from './strip';

/** Keeps a time to the clip's end finite. */
const MIN_RATE = 1e-7;
/** The most by which a player changes its pitch to reach whole frames, or its playhead: an eighth of a cent. */
const MAX_TRIM = 7e-5;
/** Frames. A position that is this near a whole frame is on it. */
const NEAR = 1e-6;

/** What few players use. It lies apart, so that what all use lies close together. Its strips' histories follow it. */
@unmanaged
export class ColdData {
  side: Inline<Strip>;
  /** The placement that the player is crossing over from. */
  crossfadeFrom: Inline<Placement>;
  insert: Inline<Insert>;
}

/**
 * What the mixer plays: a playhead and its ramps. It belongs to a voice while that is mixed, and may outlast it to fade
 * out. Nothing in it but `age` changes while it is mixed, so the bits do not depend on where blocks end.
 */
@unmanaged
export class Player extends HeapNode {
  group: Group;
  cold: ColdData;
  /** Frames of the samples to each of the engine's. */
  rate: f64;
  rateSlope: f64;
  rateEnd: f64;
  /** Frames by which it reads ahead of its playhead, and what that grows by in each frame. See `steer`. */
  slip: f64;
  trim: f64;
  /** What the placement's gains are multiplied by. */
  gainStart: f32;
  gainEnd: f32;
  playhead: Inline<Playhead>;
  /** Where it reads during these ramps, as if its loop were written out. */
  sweep: Inline<Sweep>;
  /** The filter that it reads by, and the one that it crosses over from during these ramps. */
  filter: SincFilter;
  formerFilter: SincFilter;
  /** Whether all that they need for the sweep lies in the clip as it is to be played. */
  inside: bool;

  // What every block reads lies together, with the first strip's gains.
  /** The `TapLine` that it also writes to, or 0. */
  tapLine: usize;
  listed: Inline<Link>;
  /** Frames since the ramps started, and their length. */
  age: i32;
  span: i32;
  /** Where the first plane's samples were when the ramps started. */
  cursor: usize;
  planes: u8;
  /** Whether they can be played from there as they lie, to the ramps' end. */
  straight: bool;
  /** Whether its strips' `filters` are in use. */
  toned: bool;
  /** Whether it has run out, and only the far ear has yet to hear the end. */
  muted: bool;
  /** Whether its `insert` is in use. */
  inserted: bool;
  mid: Inline<Strip>;
  /** While it fades out: among its voice's tails, or its emitter's once the voice has ended. */
  fading: Inline<Link>;

  /** @inline */
  strip(plane: i32): Strip {
    return plane === 0 ? this.mid : this.cold.side;
  }

  /** Frames of the samples that it has covered since the ramps started. @inline */
  get travel(): f64 {
    return this.travelBy(this.age);
  }

  /** @inline */
  travelBy(age: f64): f64 {
    return this.rate * age + this.rateSlope * (age * (age - 1) * 0.5);
  }

  /** Makes the present the start of the ramps. */
  rebase(): void {
    this.rebaseInline();
  }

  /** For the one loop that does so to every player in every quantum. @inline */
  rebaseInline(): void {
    if (this.age === 0) return;
    const arrived = this.age >= this.span;
    const age = f32(this.age);
    const travel = this.travel;
    this.slip += this.trim * this.age - this.playhead.gainOver(travel);
    this.playhead.advance(travel);
    this.rate = arrived ? this.rateEnd : this.rate + this.rateSlope * age;
    this.gainStart = arrived ? this.gainEnd : this.gainStart + ((this.gainEnd - this.gainStart) * age) / f32(this.span);
    for (let plane = 0; plane < i32(this.planes); plane++) {
      const strip = this.strip(plane);
      strip.gains.rebase(age, arrived);
      for (let sections = strip.routed; sections !== 0; sections &= sections - 1)
        strip.routeTo(ctz(sections)).rebase(age, arrived);
      for (let row = 0; this.toned && row < FILTER_ROWS; row++) strip.filters[row].rebase(age, arrived);
    }
    this.span -= this.age;
    this.age = 0;
  }

  /** Has the next ramps start from here, wherever the last ones got to. */
  snap(placement: Placement, gain: f32, rate: f64): void {
    this.rebase();
    this.rate = this.rateFor(rate);
    const isNew = !addressOf(this.filter);
    if (isNew && this.wantsWholeFrames(this.rate)) this.slip = nearest(this.playhead.position) - this.playhead.position;
    this.filter = this.filterFor(this.rate);
    this.gainStart = gain;
    this.toned = true;
    for (let plane = 0; plane < i32(this.planes); plane++) {
      const strip = this.strip(plane);
      strip.gains.start = mul(plane === 0 ? placement.gains : placement.image, all(gain));
      // States that were left by other cuts would ring out loudly through these.
      if (squaredNorm(sub(strip.cuts.start, placement.filters[CUTS])) > 0.01) strip.shelving = all(0);
      for (let row = 0; row < FILTER_ROWS; row++) strip.filters[row].start = placement.filters[row];
    }
  }

  /** Follows `rebase`. @inline */
  retarget(placement: Placement, gain: f32, rate: f64, frames: i32, pace: v128): void {
    this.span = frames;
    this.gainEnd = gain;
    this.rateEnd = this.rateFor(rate);
    this.rateSlope = this.rateEnd === this.rate ? 0 : (this.rateEnd - this.rate) / frames;
    this.formerFilter = this.filter;
    this.filter = this.filterFor(this.rateSlope > 0 ? this.rateEnd : this.rate);
    this.steer(frames);
    const mid = this.mid;
    this.toned =
      v128.any_true(v128.or(placement.filters[TONE], placement.filters[CUTS])) ||
      (this.toned && v128.any_true(v128.or(mid.tone.start, mid.cuts.start)));
    mid.gains.retarget(mul(placement.gains, all(gain)), pace);
    if (this.planes > 1) this.strip(1).gains.retarget(mul(placement.image, all(gain)), pace);
    for (let plane = 0; this.toned && plane < i32(this.planes); plane++) {
      const filters = this.strip(plane).filters;
      for (let row = 0; row < FILTER_ROWS; row++) filters[row].retarget(placement.filters[row], pace);
    }
  }

  /** Holds all as it is for `frames`, but for the gains, which go to `share` of what they are. */
  coast(frames: i32, share: f32): void {
    this.rebase();
    if (this.inserted) this.cold.insert.hold();
    this.span = frames;
    this.gainEnd = this.gainStart * share;
    this.rateEnd = this.rate;
    this.rateSlope = 0;
    this.formerFilter = this.filter;
    this.steer(frames);
    const pace = all(f32(1) / f32(frames));
    for (let plane = 0; plane < i32(this.planes); plane++) {
      const strip = this.strip(plane);
      strip.gains.retarget(mul(strip.gains.start, all(share)), pace);
      for (let row = 0; row < FILTER_ROWS; row++) strip.filters[row].retarget(strip.filters[row].start, pace);
      for (let sections = strip.routed; sections !== 0; sections &= sections - 1) {
        const route = strip.routeTo(ctz(sections));
        route.retarget(mul(route.start, all(share)), pace);
      }
    }
  }

  /** Makes the crossfade source what is being heard. Returns false if that is nothing. */
  keepCrossfadeSource(): bool {
    this.rebase();
    if (this.gainStart < 1e-12) return false;
    const crossfadeFrom = this.cold.crossfadeFrom;
    const gain = all(this.gainStart);
    crossfadeFrom.gains = f32x4.div(this.mid.gains.start, gain);
    crossfadeFrom.image = f32x4.div(this.cold.side.gains.start, gain);
    for (let row = 0; row < FILTER_ROWS; row++) crossfadeFrom.filters[row] = this.mid.filters[row].start;
    for (let plane = 0; plane < i32(this.planes); plane++) {
      for (let sections = this.strip(plane).routed; sections !== 0; sections &= sections - 1) {
        const route = this.strip(plane).routeTo(ctz(sections));
        route.crossfadeFrom = f32x4.div(route.start, gain);
      }
    }
    return true;
  }

  /** @inline */
  private rateFor(rate: f64): f64 {
    return min(max(rate * this.playhead.step, MIN_RATE), MAX_RATE);
  }

  /** @inline */
  private filterFor(rate: f64): SincFilter {
    return rate <= this.playhead.convertsUpTo ? convertingFilter(this.playhead.step) : playingFilter(rate);
  }

  /** Whether it is at the clip's own pitch, and strays slowly enough to spend time on whole frames. @inline */
  private wantsWholeFrames(rate: f64): bool {
    return rate === this.playhead.step && this.playhead.drift < MAX_TRIM;
  }

  /** Most players are on a whole frame, and will stay on them. @inline */
  private steer(frames: i32): void {
    const playhead = this.playhead;
    const first = i32(playhead.position);
    const isEven = this.rate === 1 && this.rateSlope === 0 && this.slip === 0 && playhead.drift === 0;
    this.trim = 0;
    if (isEven && playhead.position === first) this.readWholeFrames(first, frames);
    else this.steerFinely(frames);
  }

  /**
   * Sets `trim` and the sweep for the next `frames`. Whole frames need no filter, so at the clip's own pitch it reads the
   * one that is nearest its playhead, and glides to the next when that has become nearer. At other rates it follows the playhead.
   */
  private steerFinely(frames: i32): void {
    const playhead = this.playhead;
    const place = playhead.position + this.slip;
    const travel = this.travelBy(frames);
    const gain = playhead.gainOver(travel);
    if (this.rateSlope === 0 && this.wantsWholeFrames(this.rate)) {
      const lag = nearest(playhead.position + travel + gain) - (place + frames);
      this.trim = 1 - this.rate;
      if (abs(lag) < NEAR) {
        this.readWholeFrames(i32(nearest(place)), frames);
        return;
      }
      this.trim += min(max(lag / frames, -MAX_TRIM), MAX_TRIM);
    } else {
      const limit = MAX_TRIM * travel;
      this.trim = gain === 0 && this.slip === 0 ? 0 : (gain - min(max(this.slip, -limit), limit)) / frames;
    }
    this.readBetweenFrames(place, frames);
  }

  /** @inline */
  private readWholeFrames(first: i32, frames: i32): void {
    const playhead = this.playhead;
    this.cursor = playhead.samples + 4 * first;
    this.straight = !this.muted && !this.inserted && playhead.holds(first, frames, playhead.looped);
    if (this.straight) return;
    this.sweep.start = ONE * first;
    this.sweep.rate = ONE;
    this.sweep.slope = 0;
    this.inside = false;
  }

  /** @inline */
  private readBetweenFrames(place: f64, frames: i32): void {
    const sweep = this.sweep;
    sweep.start = toFixed(place);
    sweep.rate = toFixed(this.rate + this.trim);
    sweep.slope = toFixed(this.rateSlope);
    // Each quantum's part of the sweep rounds its own count of samples up.
    const taps = max(this.filter.taps, this.formerFilter.taps) + 16;
    const reach = (this.rateSlope > 0 ? this.rateEnd : this.rate) * (frames + 3) + abs(this.trim) * frames;
    const playhead = this.playhead;
    this.straight = false;
    this.inside = playhead.holds(i32(sweep.start >> 32) - taps / 2, i32(reach + 2 * taps), playhead.looped);
  }
}
