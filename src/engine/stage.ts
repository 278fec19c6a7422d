import { FLOAT } from '../geometry/vector.js';
import { NOTICE_KINDS } from '../protocol/feedback.js';
import type { Capacity, EngineConfig } from '../protocol/messages.js';
import { Hearing } from './acoustics/hearing.js';
import type { Body } from './body.js';
import { Emitter } from './emitter.js';
import { Group } from './group.js';
import { CELL } from './kernels/layout.js';
import { Listener } from './listener.js';
import { Mixer } from './mixer.js';
import { Roster } from './roster.js';
import { Rota } from './rota.js';
import { Schedule } from './schedule.js';
import { Seats } from './seats.js';
import { Instant } from './time.js';
import { Voice } from './voice.js';

/** Seconds between the turns of an emitter that is not mixed, and half the longest ramp of one that is. */
const LONGEST_REST = 0.016;

/** Everything that the engine holds. Its pools grow only in `reserve`, which is never called from `process()`. */
export class Stage {
  readonly config: EngineConfig;
  readonly now: Instant = new Instant();
  /** Frames really rendered; `now` also counts those that the host skipped. */
  rendered: number = FLOAT;
  cell = 0;
  cellEnd: number = FLOAT;
  /** The first frame on which an emitter is due, and on which a voice may be over. */
  nextDue: number = FLOAT;
  nextEnding: number = FLOAT;
  allDue = false;

  readonly schedule: Schedule = new Schedule(this.now);
  readonly mixer: Mixer;
  readonly seats: Seats;
  readonly listener: Listener;
  readonly hearing: Hearing;

  /** By slot. Slot 0 names the listener, and its emitter is never used. */
  readonly emitters: Emitter[] = [];
  readonly voices: Voice[] = [];
  readonly groups: Group[] = [];

  /** Emitters that are updated when their ramps end, and those that take turns since none of their voices is mixed. */
  readonly active: Rota = new Rota();
  readonly resting: Rota[];
  readonly restFrames: number;
  /** The longest ramp. */
  readonly rampCells: number;
  readonly inputs: Roster<Voice> = new Roster();
  readonly paused: Roster<Group> = new Roster();
  readonly watched: Roster<Body['watch']> = new Roster();

  /** Counts of playbacks. */
  playing = 0;
  mixed = 0;
  /** Tallies of late events, and of workers' non-finite transforms. */
  late = 0;
  ignored = 0;
  /** What the other thread has yet to be told. */
  notices: Float64Array = new Float64Array();
  noticeCount = 0;

  constructor(config: EngineConfig) {
    this.config = config;
    this.now.frame = this.rendered = this.cellEnd = this.nextDue = 0;
    this.nextEnding = Infinity;
    this.mixer = new Mixer(config);
    this.seats = new Seats(config.maxVoices);
    this.listener = new Listener(this);
    this.hearing = new Hearing(config, this.listener.motion);
    const turns = Math.max(1, Math.floor((LONGEST_REST * config.sampleRate) / CELL));
    this.resting = Array.from({ length: turns }, () => new Rota());
    this.rampCells = (2 * turns) | 0;
    this.restFrames = (turns * CELL) | 0;
    this.reserve({ bodies: 1, voices: 0, groups: 1, cues: 0 });
  }

  bodyAt(slot: number): Body {
    return slot === 0 ? this.listener : this.emitters[slot];
  }

  assign(emitter: Emitter, rota: Rota | null): void {
    if (emitter.rota === rota) return;
    emitter.rota?.remove(emitter);
    emitter.rota = rota;
    rota?.add(emitter);
  }

  announce(slot: number, kind: number): void {
    this.notices[this.noticeCount++] = slot * NOTICE_KINDS + kind;
  }

  reserve(capacity: Capacity): void {
    const { emitters, voices, groups, schedule } = this;
    while (groups.length < capacity.groups) {
      const group = new Group(this, groups.length);
      groups.push(group);
      this.paused.reserve(group);
      schedule.appointments.reserve(group.next);
    }
    while (emitters.length < capacity.bodies) {
      const emitter = new Emitter(this, emitters.length);
      emitters.push(emitter);
      for (const rota of [this.active, ...this.resting]) rota.reserve(emitter);
      this.watched.reserve(emitter.watch);
      schedule.appointments.reserve(emitter.next);
      schedule.appointments.reserve(emitter.motion.next);
    }
    while (voices.length < capacity.voices) {
      const voice = new Voice(this, voices.length);
      voices.push(voice);
      this.inputs.reserve(voice);
      this.seats.reserve(voice.claim);
      schedule.appointments.reserve(voice.next);
    }
    while (schedule.cueCount < capacity.cues) schedule.reserveCue();
    const slots = emitters.length + voices.length + groups.length;
    if (slots > this.notices.length) {
      const notices = new Float64Array(2 * slots);
      notices.set(this.notices);
      this.notices = notices;
    }
  }
}
