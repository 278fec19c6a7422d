import { copyRecord, fixed } from '../../common/simd/record';
import type { Asset } from '../core/asset';
import type { Fade } from '../core/fade';
import type { HeapNode } from '../core/heap';
import type { Link, List } from '../core/list';
import { Readable } from '../core/readable';
import { time } from '../core/state';
import type { Vector } from '../motion/pose';
import type { Player } from '../playing/player';
import type { Playhead } from '../playing/playhead';
import type { Emitter } from '../spatial/emitter';

/** A gain below this is not mixed; one that has been below it returns at twice this. */
export const INAUDIBLE: f32 = 1e-5;

const moved: Playhead = fixed<Playhead>();

/** The sound of a playback with a `delay`, on its way to the listener. */
@unmanaged
class Wavefront {
  /** When it set out, on the voice's clock. */
  since: f64;
  origin: Inline<Vector>;
  /** Metres by which obstacles lengthen its path. */
  detour: f64;
  /** When the emitter will have glided to the origin, so that the detour can be found again. */
  settlesAt: f64;
  framesPerMetre: f64;
  arrived: bool;
}

/** One playback or live input. It keeps its place in time whether or not it is mixed. The fields that every quantum reads come first. */
@unmanaged
export class Voice extends Readable {
  /** In its emitter's list of those that have started, or of those that wait. */
  listed: Inline<Link>;
  player: Player | null;
  /** The gain by which it competes. */
  loudness: f32;
  /** From this time of its clock on, none of its fades is under way. */
  steadyFrom: f64;
  steadyGain: f64;
  steadyRate: f64;
  /** Whether it was loud enough to be mixed when that was last found. */
  audible: bool;
  /** Whether its next ramps start with a step. */
  steps: bool;
  started: bool;
  paused: bool;
  loops: bool;
  /** Of a stream: whether it is out of the mix until its pages come, and whether it is ending at one that never will. */
  starved: bool;
  damaged: bool;
  /** The node's input that it plays, or −1. */
  input: i32;
  emitter: Emitter;

  gain: Inline<Fade>;
  rate: Inline<Fade>;
  /** The fades of `play` and `stop`. */
  envelope: Inline<Fade>;
  /** The fade on joining the mix. */
  presence: Inline<Fade>;
  /** How far it has crossed over from its player's crossfade source. */
  crossed: Inline<Fade>;
  /** What its sound has drawn to multiply them by. */
  gainFactor: f64;
  rateFactor: f64;
  /** Its group's, on the engine's clock. */
  speed: Fade;

  /** As of `since`, while it has no player. */
  playhead: Inline<Playhead>;
  // Times on its clock.
  since: f64;
  startedAt: f64;
  stopsAt: f64;
  /** Whether it is stopping for another reason than `stop`, so that `cancel` does not keep it. */
  stopIsFinal: bool;
  /** How far its clock was behind the engine's when it was made. */
  firstLag: f64;
  /** If it joins the mix at this time, it does so over these frames: it has started, resumed or been moved. */
  entersAt: f64;
  entryFade: f64;
  /** The engine's frame on which its gain or rate last stepped. */
  jumpFrame: f64;
  /** The players that it has left to fade out. */
  tails: Inline<List>;

  /** What `play` asked for: a clip or a sound, seconds of it, and frames of fade. */
  source: Asset | null;
  offset: f64;
  duration: f64;
  loopStart: f64;
  loopEnd: f64;
  fadeIn: f64;
  /** Whether its time has come while its emitter has no shape. */
  overdue: bool;
  wavefront: Inline<Wavefront>;
  /** Once it has ended: its `id` and `place`, and in `offset` where it got to. */
  lastId: f64;
  lastPlace: i32;

  /** Among those that have a right to be mixed, or that claim one. */
  selection: Inline<Link>;
  rank: Inline<HeapNode>;
  /** Among its sound's instances, those that await admission or their wavefront, or the live inputs. */
  peer: Inline<Link>;
  paging: Inline<Link>;

  /** Call after any change to a fade. */
  reviewFades(): void {
    const latest = max(max(this.gain.end, this.rate.end), max(this.envelope.end, this.presence.end));
    this.steadyFrom = max(max(latest, this.crossed.end), this.speed.end - this.clock.lag);
    this.steadyGain = this.gain.to * this.gainFactor * this.envelope.to;
    this.steadyRate = this.rate.to * this.rateFactor * this.speed.to;
  }

  /** The most that its own gain will be, so that a sound that is fading in competes with the gain that it will have. */
  peakGain(now: f64): f32 {
    return f32(this.gain.peakFrom(now) * this.gainFactor);
  }

  /** The most that its rate will be, before Doppler. */
  get peakRate(): f64 {
    return this.rate.peakFrom(this.clock.now) * this.rateFactor * this.speed.peakFrom(time.now);
  }

  /** At a time of its clock, before Doppler. */
  rateAt(at: f64): f64 {
    return this.rate.at(at) * this.rateFactor * this.speed.at(at + this.clock.lag);
  }

  /** Frames of its samples that it has covered since its playhead, or its player's, was last moved. */
  get travel(): f64 {
    const player = this.player;
    if (player) return player.travel;
    if (this.paused) return 0;
    const now = this.clock.now;
    const since = this.since + this.clock.lag;
    const frames = now - this.since;
    const speed = frames > 0 && this.speed.end > since ? this.speed.sum(since, since + frames) / frames : this.speed.to;
    const scale = this.rateFactor * speed * this.playhead.step;
    if (this.since >= this.rate.end) return this.rate.to * scale * (now - this.since);
    return this.rate.sum(this.since, now) * scale;
  }

  /** Whether it has started on this frame, and so has not been heard. */
  get isNew(): bool {
    return this.startedAt === this.clock.now;
  }

  /** Its player's while it has one. */
  get currentPlayhead(): Playhead {
    const player = this.player;
    return player ? player.playhead : this.playhead;
  }

  /** Seconds into its clip. */
  get position(): f64 {
    if (!this.started) return this.offset;
    copyRecord(moved, this.currentPlayhead);
    moved.advance(this.travel);
    return min(moved.position / moved.framesPerSecond, moved.clip.duration);
  }

  /** Brings its playhead up to now, and returns it. */
  catchUp(): Playhead {
    const player = this.player;
    if (player) player.rebase();
    else this.playhead.advance(this.travel);
    this.since = this.clock.now;
    return this.currentPlayhead;
  }
}

/** Those whose source is a streamed clip, or a sound with one. */
export const pagedVoices: List = fixed<List>();
export const inputs: List = fixed<List>();
