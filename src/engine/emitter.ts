import type { Form } from '../geometry/form.js';
import { FLOAT } from '../geometry/vector.js';
import {
  CREATE_ID,
  CREATE_ONE_SHOT,
  CREATE_PLACE,
  CREATE_SERIAL,
  DISPOSE_EMITTER,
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
import { Pace } from './acoustics/pace.js';
import { Placement } from './acoustics/placement.js';
import { POINT } from './acoustics/point.js';
import { HeldWidth } from './acoustics/width.js';
import { Body } from './body.js';
import { Fades } from './fades.js';
import type { Group } from './group.js';
import type { Rota } from './rota.js';
import type { Cue } from './schedule.js';
import type { Stage } from './stage.js';
import type { Timed } from './time.js';
import { hearAt } from './update.js';
import type { Voice } from './voice.js';

const from = new Placement();

export class Emitter extends Body {
  group: Group;
  form: Form = POINT;
  readonly settings: Fades = new Fades(SETTING_COUNT);
  readonly law: DistanceLaw = new DistanceLaw(this.settings.values);
  readonly width: HeldWidth = new HeldWidth();
  readonly doppler: Doppler = new Doppler();
  readonly pace: Pace = new Pace();
  /** The voices that have started, and those that have yet to. */
  voices: Voice | null = null;
  private waiting: Voice | null = null;
  /** The gain by which its voices compete. */
  loudness: number = FLOAT;
  /** The emitter is on a rota while it has a voice that has started, unless it is paused. */
  rota: Rota | null = null;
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
    this.rota?.hasten(this);
    this.stage.nextDue = -1;
  }

  /** Makes the next ramps start with a step. */
  step(): void {
    for (let voice = this.voices; voice !== null; voice = voice.following) voice.steps = true;
  }

  crossOver(timed: Timed): void {
    if (this.voices === null) return;
    if (this.isMixed()) hearAt(this, this.stage.hearing, this.stage.now, from);
    for (let voice: Voice | null = this.voices; voice !== null; voice = voice.following) voice.crossOver(timed, from);
    this.width.lost = true;
    this.pace.cells = 1;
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
      // One that was nearly stopped must not wait for the clock, and then be heard again.
      if (voice.stopsAt + this.clock.lag - now.frame <= stage.mixer.shortFade) voice.end();
    }
    schedule.review(this);
    schedule.review(this.motion);
    stage.assign(this, null);
    this.forget();
    this.wake();
  }

  /** Drops what only makes sense from one ramp to the next. */
  forget(): void {
    this.width.lost = true;
    this.pace.cells = 1;
    this.doppler.reset();
  }

  isMixed(): boolean {
    for (let voice = this.voices; voice !== null; voice = voice.following) if (voice.strands.mid !== 0) return true;
    return false;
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
}
