import { FLOAT } from '../geometry/vector.js';
import { DOPPLER, NONE, PLAY, PLAY_GAIN, PLAY_RATE, PRIORITY, SET_VOICE } from '../protocol/events.js';
import { VOICE_ENDED } from '../protocol/feedback.js';
import type { Placement } from './acoustics/placement.js';
import type { Emitter } from './emitter.js';
import { Fades, LEVELS } from './fades.js';
import { chooseInputDelay } from './input-delay.js';
import { CELL } from './kernels/layout.js';
import { Playhead } from './playhead.js';
import { type Cue, Timeline } from './schedule.js';
import { Claim } from './seats.js';
import type { Stage } from './stage.js';
import { Strands } from './strands.js';
import { type Instant, type Span, Timed } from './time.js';

const GAIN = 0;
const RATE = 1;
/** The fades of `play` and `stop`. */
const ENVELOPE = 2;
/** The fade on returning to the mix. */
const PRESENCE = 3;
const CROSSED = 4;

/** A gain below this is not mixed; one that has been below it returns at twice this. */
const INAUDIBLE = 1e-5;
/** Keeps the mix finite whatever the gains multiply to. */
const MAX_GAIN = 1e12;

const returning = new Timed();

/** One playback or live input. It keeps its place in time whether or not it is mixed. */
export class Voice extends Timeline {
  inUse = false;
  started = false;
  /** Whether the next ramp starts with a step. */
  steps = false;
  emitter: Emitter;
  /** Its neighbours in the emitter's list. */
  previous: Voice | null = null;
  following: Voice | null = null;
  /** In the stage's roster of live inputs. */
  rosterIndex = -1;
  /** The engine's frame on which it will be over, as far as is known. */
  endsAt: number = FLOAT;
  readonly playhead: Playhead = new Playhead();
  readonly claim: Claim = new Claim(this);
  readonly strands: Strands;
  readonly fades: Fades = new Fades(5);
  /** On its own clock. */
  private startedAt = FLOAT;
  stopsAt: number = FLOAT;
  private audible = false;
  private readonly slot: number;
  private readonly stage: Stage;

  constructor(stage: Stage, slot: number) {
    super();
    this.stage = stage;
    this.slot = slot;
    this.emitter = stage.emitters[0];
    this.strands = new Strands(stage.mixer);
  }

  get heard(): boolean {
    return this.strands.heard;
  }

  /** Whether its position cannot be worked out from a rate. */
  get changesRate(): boolean {
    return (this.fades.fading & (1 << RATE)) !== 0;
  }

  /** Whether it is a live input that may have to cross over to another delay. */
  get mayLeap(): boolean {
    const { playhead } = this;
    return playhead.input !== NONE && (playhead.delay !== 0 || this.emitter.settings.values[DOPPLER] > 0);
  }

  open(emitter: Emitter, play: Float64Array): void {
    this.inUse = true;
    this.started = false;
    this.emitter = emitter;
    this.clock = emitter.clock;
    this.stopsAt = this.endsAt = Infinity;
    this.playhead.load(play);
    this.fades.jump(GAIN, play, PLAY_GAIN);
    this.fades.jump(RATE, play, PLAY_RATE);
    this.fades.jump(ENVELOPE, LEVELS, 0);
    this.fades.jump(PRESENCE, LEVELS, 1);
    this.fades.jump(CROSSED, LEVELS, 1);
    emitter.link(this);
  }

  fire(cue: Cue): void {
    if (cue.op === PLAY) this.start(cue);
    else if (cue.op === SET_VOICE) this.change(cue);
    else this.stop(cue);
  }

  stop(timed: Timed): void {
    if (!this.started || timed.fade === 0 || this.clock.paused) {
      this.end();
    } else if (timed.time + timed.fade < this.stopsAt) {
      this.stopsAt = timed.time + timed.fade;
      this.fades.begin(ENVELOPE, timed, LEVELS, 0);
      this.emitter.wake();
    }
  }

  end(): void {
    const { stage } = this;
    this.leaveMix(null);
    stage.seats.withdraw(this.claim);
    stage.inputs.remove(this);
    stage.schedule.clear(this);
    if (this.started && this.playhead.input === NONE) stage.playing--;
    this.inUse = false;
    stage.announce(this.slot, VOICE_ENDED);
    this.emitter.unlink(this);
  }

  /** Fades out from `now`, or with `null` stops dead. */
  leaveMix(now: Instant | null): void {
    if (this.strands.mid !== 0 && this.playhead.input === NONE) this.stage.mixed--;
    this.strands.close(now);
  }

  /** Brings the position up to `now`, and sets `endsAt`. */
  advance(now: Instant): void {
    this.playhead.advance(now, this.stage.mixer.earHistory);
    this.endsAt = Math.min(this.playhead.endsAt, this.stopsAt + this.clock.lag);
  }

  /** Ends `span` where this voice next changes course. */
  limit(span: Span): void {
    if (this.fades.fading !== 0) this.fades.limit(span, this.clock);
    this.advance(span.start);
    if (this.fades.fading !== 0 || this.endsAt <= span.cellEnd + CELL * this.stage.rampCells) {
      span.end.frame = Math.min(span.end.frame, span.cellEnd);
    }
    if (this.endsAt > span.cellEnd) return;
    this.endsAt = Math.max(this.endsAt, span.start.frame + 1);
    span.end.frame = Math.min(span.end.frame, this.endsAt);
    this.stage.nextEnding = Math.min(this.stage.nextEnding, this.endsAt);
  }

  /** Claims a seat or gives it up, by the emitter's loudness at the end of `span`. */
  compete(span: Span): void {
    const { claim, fades, stage } = this;
    if (this.playhead.input !== NONE) {
      claim.seated = true;
      return;
    }
    let gain = fades.values[GAIN];
    if (fades.fading !== 0) {
      fades.seek(span.end, this.clock);
      gain = Math.max(fades.values[GAIN], fades.values[fades.targetOf(GAIN)]);
    }
    const wasLoud = this.audible && claim.loudness >= INAUDIBLE;
    claim.loudness = gain * this.emitter.loudness;
    claim.priority = this.emitter.settings.values[PRIORITY];
    const threshold = this.audible ? INAUDIBLE : 2 * INAUDIBLE;
    // A voice that is being mixed finishes its way down first.
    const descending = this.strands.mid !== 0 && (wasLoud || (fades.fading & (1 << CROSSED)) !== 0);
    this.audible = claim.loudness >= threshold || descending;
    if (this.audible) stage.seats.request(claim);
    else stage.seats.withdraw(claim);
  }

  /** Sets the ramps for `span`. `from` is needed only by a seated voice that steps or has no rows. */
  aim(span: Span, from: Placement, to: Placement): void {
    const { strands, playhead, stage, emitter } = this;
    const { seated } = this.claim;
    if (!seated || (this.mayLeap && chooseInputDelay(playhead, emitter, stage, strands.mid === 0)))
      this.leaveMix(span.start);
    const joins = seated && strands.mid === 0 && stage.mixer.hasRows(playhead.planes);
    const ratio = joins || strands.mid !== 0 ? emitter.doppler.ratio : 1;
    if (joins) this.join(span, from);
    if (joins || this.steps) {
      this.sample(span.start, from);
      playhead.wanted *= ratio;
      playhead.snap();
      if (strands.mid !== 0) strands.snap(from.values);
      this.steps = false;
    }
    this.sample(span.end, to);
    playhead.wanted *= ratio;
    playhead.steer(span);
    if (strands.mid !== 0) strands.aim(to.values, playhead, (span.end.frame - span.start.frame) | 0);
  }

  /** Starts to cross over from `placement`, which is how the emitter sounds now if this voice has rows. */
  crossOver(timed: Timed, placement: Placement): void {
    if (timed.time === this.startedAt) {
      this.steps = true;
      return;
    }
    if (this.strands.mid !== 0) {
      this.sample(this.stage.now, placement);
      this.strands.keepGhost(placement.values, false);
    }
    this.fades.jump(CROSSED, LEVELS, 0);
    this.fades.begin(CROSSED, timed, LEVELS, 1);
    if (timed.fade === 0) this.steps = true;
  }

  private start(cue: Cue): void {
    const { playhead, stage } = this;
    this.started = this.audible = true;
    this.claim.loudness = 0;
    this.startedAt = cue.time;
    this.fades.begin(ENVELOPE, cue, LEVELS, 1);
    this.fades.seek(stage.now, this.clock);
    playhead.since = stage.now.frame;
    playhead.wanted = this.fades.values[RATE];
    playhead.snap();
    if (playhead.input === NONE) stage.playing++;
    else stage.inputs.add(this);
    this.emitter.promote(this);
  }

  private change(cue: Cue): void {
    if (!Number.isNaN(cue.payload[GAIN])) this.fades.begin(GAIN, cue, cue.payload, GAIN);
    if (!Number.isNaN(cue.payload[RATE])) this.fades.begin(RATE, cue, cue.payload, RATE);
    if (cue.fade === 0) this.steps = true;
    this.emitter.wake();
  }

  private join(span: Span, from: Placement): void {
    const { strands, fades, stage } = this;
    strands.open(this.playhead);
    strands.keepGhost(from.values, true);
    if (this.playhead.input === NONE) stage.mixed++;
    returning.time = span.start.frame - this.clock.lag;
    returning.fade = stage.mixer.shortFade;
    this.sample(span.start, from);
    // No fade is needed on the first frame, nor where the gains rise from nothing by themselves.
    if (returning.time === this.startedAt || strands.gain * strands.crossed === 0) return;
    fades.jump(PRESENCE, LEVELS, 0);
    fades.begin(PRESENCE, returning, LEVELS, 1);
  }

  /** Reads the fades at `instant` into the strands and the playhead. */
  private sample(instant: Instant, placement: Placement): void {
    const { fades, strands } = this;
    const { values } = fades;
    if (fades.fading !== 0) fades.seek(instant, this.clock);
    strands.gain = Math.min(MAX_GAIN, placement.gain * values[GAIN] * values[ENVELOPE] * values[PRESENCE]);
    strands.crossed = values[CROSSED];
    this.playhead.wanted = values[RATE];
  }
}
