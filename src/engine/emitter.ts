import type { Form } from '../geometry/form.js';
import { FLOAT } from '../geometry/vector.js';
import {
  CREATE_ID,
  CREATE_ONE_SHOT,
  CREATE_PLACE,
  CREATE_SERIAL,
  DISPOSE_EMITTER,
  DOPPLER,
  GAIN,
  INVERSE,
  NONE,
  SET_MODEL,
  SETTING_COUNT,
  SETTING_DEFAULTS,
  SPREAD,
} from '../protocol/events.js';
import { EMITTER_ENDED } from '../protocol/feedback.js';
import { DistanceLaw } from './acoustics/distance.js';
import { Doppler } from './acoustics/doppler.js';
import { Placement } from './acoustics/placement.js';
import { POINT } from './acoustics/point.js';
import { HeldWidth } from './acoustics/width.js';
import { Body } from './body.js';
import { Fades } from './fades.js';
import type { Group } from './group.js';
import type { Roster } from './roster.js';
import type { Cue } from './schedule.js';
import type { Stage } from './stage.js';
import { type Instant, Span, type Timed } from './time.js';
import type { Voice } from './voice.js';

const span = new Span();
const from = new Placement();
const to = new Placement();

export class Emitter extends Body {
  group: Group;
  form: Form = POINT;
  readonly settings: Fades = new Fades(SETTING_COUNT);
  readonly law: DistanceLaw = new DistanceLaw(this.settings.values);
  readonly width: HeldWidth = new HeldWidth();
  readonly doppler: Doppler = new Doppler();
  /** The voices that have started, and those that have yet to. */
  voices: Voice | null = null;
  private waiting: Voice | null = null;
  /** The gain by which its voices compete. */
  loudness: number = FLOAT;
  /** The frame on which its ramps end, and it must be updated. */
  due: number = FLOAT;
  roster: Roster<Emitter> | null = null;
  rosterIndex = -1;
  /** Staggers its occasional work against other emitters'. */
  turn = 0;
  /** Whether it ends with its last voice. */
  private doomed = false;
  private readonly slot: number;

  constructor(stage: Stage, slot: number) {
    super(stage);
    this.slot = slot;
    this.group = stage.groups[0];
  }

  get wide(): boolean {
    return this.form !== POINT && this.settings.values[SPREAD] > 0;
  }

  open(group: Group, create: Float64Array): void {
    this.id = create[CREATE_ID];
    this.turn = (this.id % 1024) | 0;
    this.place = create[CREATE_PLACE] | 0;
    this.seen = create[CREATE_SERIAL];
    this.doomed = create[CREATE_ONE_SHOT] === 1;
    this.bornAt = this.stage.rendered;
    this.group = group;
    group.users++;
    this.clock = this.motion.clock = group.membersClock;
    this.motion.reset();
    this.law.model = INVERSE;
    this.settings.fading = 0;
    for (let i = 0; i < SETTING_COUNT; i++) this.settings.values[i] = SETTING_DEFAULTS[i];
    this.forget();
  }

  fire(cue: Cue): void {
    if (cue.op === DISPOSE_EMITTER) this.dispose(cue);
    else this.change(cue);
  }

  /** Has it updated on this frame, if it is playing. */
  wake(): void {
    if (this.voices === null || this.clock.paused) return;
    this.stage.assign(this, this.stage.active);
    this.redirect();
  }

  redirect(): void {
    this.due = this.stage.nextDue = -1;
  }

  /** Makes the next ramps start with a step. */
  step(): void {
    for (let voice = this.voices; voice !== null; voice = voice.following) voice.steps = true;
  }

  crossOver(timed: Timed): void {
    if (this.voices === null) return;
    if (this.isMixed()) this.hear(this.stage.now, from);
    for (let voice: Voice | null = this.voices; voice !== null; voice = voice.following) voice.crossOver(timed, from);
    this.width.lost = true;
    this.doppler.notedAt = Number.NaN;
    this.wake();
  }

  /** Call when its clock has stopped or started. */
  followClock(): void {
    const { stage } = this;
    const { schedule, now } = stage;
    for (let voice = this.waiting; voice !== null; voice = voice.following) schedule.review(voice);
    for (let voice = this.voices; voice !== null; voice = voice.following) {
      if (this.clock.paused) voice.advance(now);
      voice.playhead.since = now.frame;
      voice.leaveMix(now);
      stage.seats.withdraw(voice.claim);
      schedule.review(voice);
    }
    schedule.review(this);
    schedule.review(this.motion);
    stage.assign(this, null);
    this.forget();
    this.wake();
  }

  isMixed(): boolean {
    for (let voice = this.voices; voice !== null; voice = voice.following) if (voice.strands.mid !== 0) return true;
    return false;
  }

  /** Aims its voices at the end of the cell, or at the next thing that changes their course. */
  update(): void {
    const { stage, settings, group, doppler } = this;
    const { hearing } = stage;
    span.start.frame = stage.now.frame;
    span.end.frame = Math.min(stage.cellEnd, this.motion.next.key, hearing.listener.next.key);
    if (settings.fading !== 0) settings.limit(span, this.clock);
    if (group.gain.fading !== 0) group.gain.limit(span, group.clock);
    for (let voice = this.voices; voice !== null; voice = voice.following) voice.limit(span);
    this.due = span.end.frame;

    hearing.measure(this, span.end);
    this.loudness = hearing.gain;
    if ((settings.fading | group.gain.fading) !== 0) this.anticipateGain();
    this.loudness *= Math.max(hearing.arrival.level, hearing.sendLevel);
    let seated = false;
    let starts = false;
    let busy = false;
    for (let voice = this.voices; voice !== null; voice = voice.following) {
      voice.compete(span);
      seated ||= voice.claim.seated;
      starts ||= voice.claim.seated && (voice.steps || voice.strands.mid === 0 || voice.playhead.input !== NONE);
      busy ||= voice.changesRate || voice.endsAt <= stage.cellEnd + stage.restFrames;
    }

    if (seated) {
      const shifts = settings.values[DOPPLER] > 0;
      if (starts || (shifts && doppler.notedAt !== span.start.frame)) {
        this.hear(span.start, from);
        doppler.jumps = this.motion.jumps + hearing.listener.jumps;
        doppler.note(span.start, hearing.probe);
        hearing.measure(this, span.end);
      }
      if (this.wide) this.width.find(this.form, hearing.probe, span.end, stage.cell + this.turn);
      else this.width.lost = true;
      hearing.place(this, to);
      if (shifts) this.shift();
      else doppler.reset();
    } else {
      this.forget();
    }
    for (let voice = this.voices; voice !== null; voice = voice.following) voice.aim(span, from, to);
    const roster = seated || busy ? stage.active : stage.resting[this.turn % stage.resting.length];
    if (roster !== this.roster) stage.assign(this, roster);
  }

  link(voice: Voice): void {
    voice.previous = null;
    voice.following = voice.started ? this.voices : this.waiting;
    if (voice.following !== null) voice.following.previous = voice;
    if (voice.started) this.voices = voice;
    else this.waiting = voice;
  }

  /** Moves a voice that has just started from one list to the other. */
  promote(voice: Voice): void {
    this.detach(voice);
    this.link(voice);
    this.wake();
  }

  unlink(voice: Voice): void {
    this.detach(voice);
    if (this.voices !== null) return;
    this.stage.assign(this, null);
    this.forget();
    if (this.doomed && this.waiting === null) this.close();
  }

  private detach(voice: Voice): void {
    if (voice.following !== null) voice.following.previous = voice.previous;
    if (voice.previous !== null) voice.previous.following = voice.following;
    else if (this.voices === voice) this.voices = voice.following;
    else this.waiting = voice.following;
  }

  private change(cue: Cue): void {
    const { payload } = cue;
    if (cue.form !== null || payload[SET_MODEL] !== NONE) this.crossOver(cue);
    if (cue.form !== null) this.form = cue.form;
    if (payload[SET_MODEL] !== NONE) {
      this.law.model = payload[SET_MODEL] | 0;
      this.law.curve = cue.curve;
    }
    for (let i = 0; i < SETTING_COUNT; i++) if (!Number.isNaN(payload[i])) this.settings.begin(i, cue, payload, i);
    if (cue.fade === 0) this.step();
    this.width.outdated = true;
    this.wake();
  }

  private dispose(timed: Timed): void {
    this.place = -1;
    this.doomed = false;
    while (this.waiting !== null) this.waiting.end();
    for (let voice = this.voices; voice !== null; voice = voice.following) {
      if (voice.heard) voice.stop(timed);
      else voice.end();
    }
    this.doomed = true;
    if (this.voices === null) this.close();
  }

  private close(): void {
    const { stage } = this;
    this.id = 0;
    this.place = -1;
    this.form = POINT;
    this.law.curve = null;
    this.motion.reset();
    stage.schedule.clear(this);
    stage.schedule.clear(this.motion);
    stage.watched.remove(this.watch);
    stage.announce(this.slot, EMITTER_ENDED);
    this.group.release();
  }

  /** Drops what only makes sense from one ramp to the next. */
  private forget(): void {
    this.width.lost = true;
    this.doppler.reset();
  }

  private hear(instant: Instant, out: Placement): void {
    const { hearing } = this.stage;
    hearing.measure(this, instant);
    if (this.wide && this.width.lost) this.width.find(this.form, hearing.probe, instant, 0);
    else if (this.wide) this.width.recall(instant, hearing.probe);
    hearing.place(this, out);
  }

  /** A sound that is fading in competes with the gain that it will have. */
  private anticipateGain(): void {
    const own = this.settings;
    const shared = this.group.gain;
    this.loudness =
      Math.max(own.values[GAIN], own.values[own.targetOf(GAIN)]) *
      Math.max(shared.values[0], shared.values[shared.targetOf(0)]);
    if (own.fading !== 0) this.width.outdated = true;
  }

  private shift(): void {
    const { hearing, config } = this.stage;
    const live = this.motion.live || hearing.listener.live;
    this.doppler.jumps = this.motion.jumps + hearing.listener.jumps;
    this.doppler.measure(span.end, hearing.probe, this.settings.values, config.sampleRate, live);
  }
}
