import { PAUSE, RESUME, SET_GROUP } from '../protocol/events.js';
import { GROUP_ENDED } from '../protocol/feedback.js';
import { Fades, LEVELS } from './fades.js';
import { type Cue, Timeline } from './schedule.js';
import type { Stage } from './stage.js';
import { Clock } from './time.js';

/** A gain and a clock that emitters share. The gain itself keeps the engine's time, paused or not. */
export class Group extends Timeline {
  readonly gain: Fades = new Fades(1);
  readonly membersClock: Clock = new Clock();
  /** Its emitters, and the handle on the other thread. */
  users = 0;
  /** In the stage's roster of paused groups. */
  rosterIndex = -1;
  private readonly slot: number;
  private readonly stage: Stage;

  constructor(stage: Stage, slot: number) {
    super();
    this.stage = stage;
    this.slot = slot;
    this.open();
  }

  open(): void {
    this.gain.jump(0, LEVELS, 1);
    this.users = 1;
  }

  fire(cue: Cue): void {
    if (cue.op === SET_GROUP) this.setGain(cue);
    else if (cue.op === PAUSE || cue.op === RESUME) this.setPaused(cue.op === PAUSE);
    else this.release();
  }

  release(): void {
    if (--this.users > 0) return;
    this.membersClock.paused = false;
    this.stage.paused.remove(this);
    this.stage.schedule.clear(this);
    this.stage.announce(this.slot, GROUP_ENDED);
  }

  private setGain(cue: Cue): void {
    const { emitters } = this.stage;
    this.gain.begin(0, cue, cue.payload, 0);
    for (let slot = 1; slot < emitters.length; slot++) {
      if (emitters[slot].group !== this) continue;
      if (cue.fade === 0) emitters[slot].step();
      emitters[slot].wake();
    }
  }

  private setPaused(paused: boolean): void {
    const { stage, membersClock } = this;
    if (membersClock.paused === paused) return;
    membersClock.paused = paused;
    if (paused) stage.paused.add(this);
    else stage.paused.remove(this);
    for (let slot = 1; slot < stage.emitters.length; slot++) {
      const emitter = stage.emitters[slot];
      if (emitter.group === this && emitter.id !== 0) emitter.followClock();
    }
  }
}
