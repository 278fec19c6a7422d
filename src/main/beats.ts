/**
 * Finds a playback's beats. `next` must answer at once, so it starts from the engine's last reading and follows the calls
 * that this does not yet show. Times are frames of the playback's own clock, which stands while its group is paused.
 */

import { checkChoice, checkKeys, checkNumber } from '../common/check.js';
import type { Frames } from '../protocol/batch.js';
import type { CommandName, Fields, Payload } from '../protocol/records.js';
import { Automation, insertInTime, type Pause, Speed } from './automation.js';
import type { Tempo } from './types.js';
import { checkSeconds } from './validate/play.js';

/** Seconds for which a call is kept, since a reading may be older than it. */
export const KEPT = 5;

type Reading = Fields<'status'> | null;

/** All of a playback that calls can change, but for its rate. Places are seconds into the clip. */
interface State {
  started: boolean;
  paused: boolean;
  loops: boolean;
  loopStart: number;
  loopEnd: number;
}

interface Call {
  at: number;
  batch: number;
  name: CommandName;
  state: Partial<State>;
  position?: number;
}

/** What a question about beats needs to know of the renderer. */
export interface Moment {
  frame: number;
  /** The number of the batch that is being gathered. */
  batch: number;
  reading: Reading;
}

export function checkTempo(tempo: Tempo): Required<Tempo> {
  checkKeys('tempo', tempo, ['bpm', 'beatsPerBar', 'offset']);
  const { bpm, beatsPerBar = 4, offset = 0 } = tempo;
  return {
    bpm: checkNumber('tempo.bpm', bpm, 1, 10_000),
    beatsPerBar: checkNumber('tempo.beatsPerBar', beatsPerBar, 0.01, 10_000),
    offset: checkSeconds('tempo.offset', offset),
  };
}

/** The frames for which the playback's clock has stood. */
function heldBy({ frame, reading }: Moment): number {
  return reading ? reading.held + reading.stands * Math.max(0, frame - reading.frame) : 0;
}

export class Beats {
  private readonly rate: Automation;
  private readonly settled: State;
  private calls: Call[] = [];

  /** The source gives the clip's length and rate, until a reading tells those that a sound has drawn. */
  constructor(
    private readonly tempo: Required<Tempo>,
    private readonly play: Payload<'play'>,
    private readonly source: { shortest: number; rate: number },
    private readonly sampleRate: number,
  ) {
    const { rate = 1, loop, loopStart = 0, loopEnd = 0 } = play;
    this.rate = new Automation(rate);
    this.settled = { started: false, paused: false, loops: loop === 1, loopStart, loopEnd };
  }

  beatAt(position: number): number {
    return ((position - this.tempo.offset) * this.tempo.bpm) / 60;
  }

  /** In seconds of the clip. */
  checkUnit(unit: unknown): number {
    const { bpm, beatsPerBar } = this.tempo;
    if (typeof unit === 'number') return (60 * checkNumber('beats', unit, 0.001, 1e6)) / bpm;
    return (checkChoice('unit', unit, ['beat', 'bar']) === 'bar' ? 60 * beatsPerBar : 60) / bpm;
  }

  /** Call with every command to the playback. */
  note(name: CommandName, frames: Frames, payload: Payload<'setVoice'> & Payload<'seek'>, moment: Moment): void {
    const now = moment.frame - heldBy(moment);
    const at = Math.max(frames.at - heldBy(moment), now);
    const forgotten = now - KEPT * this.sampleRate;
    while (moment.reading && this.calls[0]?.at < forgotten) Object.assign(this.settled, this.calls.shift()?.state);
    const state: Partial<State> = {};
    if (name === 'play') state.started = true;
    if (name === 'pauseVoice' || name === 'resumeVoice') state.paused = name === 'pauseVoice';
    if (name === 'setVoice') {
      const { rate, loop, loopStart, loopEnd } = payload;
      if (rate !== undefined) this.rate.set({ at, fade: frames.fade, to: rate }, forgotten);
      if (loop === 0) state.loops = false;
      if (loopStart !== undefined) state.loopStart = loopStart;
      if (loopEnd !== undefined) state.loopEnd = loopEnd;
    }
    if (name === 'cancelVoice') {
      this.rate.cancel(at, now);
      this.calls = this.calls.filter((call) => call.at < at || call.at <= now || call.name === 'play');
    }
    insertInTime(this.calls, { at, batch: moment.batch, name, state, position: payload.position });
  }

  /** The engine's frame of the first multiple of `unit` that is at least `lead` frames away. Its groups keep the engine's time. */
  next(unit: number, lead: number, moment: Moment, groups?: { rates: Automation[]; pauses: Pause[] }): number {
    const { reading } = moment;
    const held = heldBy(moment);
    const now = moment.frame - held;
    const factor = new Automation((reading?.length ? reading.rateFactor : this.source.rate) / this.sampleRate);
    const groupRates = groups?.rates.map((rate) => rate.fades(held, groups.pauses)) ?? [];
    const speed = new Speed([this.rate.fades(), factor.fades(), ...groupRates]);
    const walk = new Walk(speed, { ...this.settled }, reading?.length || this.source.shortest, 0.5 / this.sampleRate);
    walk.time = reading ? reading.frame - reading.held : Math.min(now, this.calls[0]?.at ?? now);
    walk.position = reading?.position ?? this.play.offset ?? 0;
    const isRead = (call: Call): boolean => reading !== null && call.batch <= reading.batch && call.at < readAt;
    const readAt = walk.time;
    for (const call of this.calls.filter(isRead)) Object.assign(walk.state, call.state);
    const earliest = Math.max(now, readAt) + lead;
    for (const call of this.calls.filter((each) => !isRead(each))) {
      const found = walk.findBefore(call.at, earliest, unit, this.tempo.offset);
      if (found !== undefined) return Math.round(found) + held;
      Object.assign(walk.state, call.state);
      walk.position = call.position ?? walk.position;
    }
    // One that stays paused has no next beat, so it is taken to go on now.
    walk.findBefore(now, Infinity, unit, 0);
    walk.state.paused = false;
    return Math.round(walk.findBefore(Infinity, earliest, unit, this.tempo.offset) ?? earliest) + held;
  }
}

/** A playhead that is taken into the future. */
class Walk {
  time = 0;
  position = 0;

  constructor(
    private readonly speed: Speed,
    readonly state: State,
    private readonly length: number,
    /** Seconds by which it may be past a beat and still be on it. */
    private readonly slack: number,
  ) {}

  private get end(): number {
    return (this.state.loops && Math.min(this.state.loopEnd, this.length)) || this.length;
  }

  /** When it is first on the grid, from `earliest` on and before `until`. If it is not, it goes on to `until`. */
  findBefore(until: number, earliest: number, unit: number, offset: number): number | undefined {
    this.advance(Math.min(until, earliest));
    if (this.state.started && !this.state.paused && earliest <= until) {
      const found = this.speed.arrival(this.time, this.distanceToGrid(unit, offset));
      if (found < until - 0.5) return found;
    }
    this.advance(until);
    return undefined;
  }

  private advance(until: number): void {
    const { started, paused, loops, loopStart } = this.state;
    if (started && !paused && until > this.time) this.position += this.speed.travel(this.time, until);
    if (loops && this.position >= this.end)
      this.position = loopStart + ((this.position - loopStart) % (this.end - loopStart));
    this.time = Math.max(this.time, until);
  }

  /** With no beat to come, it is the distance to the end of the clip or of the loop. */
  private distanceToGrid(unit: number, offset: number): number {
    const { position, end, slack } = this;
    const { loops, loopStart } = this.state;
    const after = (from: number): number => offset + unit * Math.max(0, Math.ceil((from - slack - offset) / unit));
    if (after(position) <= end + slack) return Math.max(0, after(position) - position);
    const inLoop = loops && after(loopStart) < end ? Math.max(0, after(loopStart) - loopStart) : 0;
    return Math.max(0, end - position) + inLoop;
  }
}
