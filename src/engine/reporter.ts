import { HAS_ALL } from '../geometry/pose.js';
import { Vector } from '../geometry/vector.js';
import { SPREAD } from '../protocol/events.js';
import {
  COUNTERS,
  EVENTS_DONE,
  LATE_EVENTS,
  MIXED_VOICES,
  READING_DISTANCE,
  READING_GAIN,
  READING_ID,
  READING_NEAREST,
  READING_PLACE,
  READING_POSE,
  READING_SIZE,
  READING_VIRTUAL,
  READING_WIDTH,
  VIRTUAL_VOICES,
  WORKERS_IGNORED,
} from '../protocol/feedback.js';
import type { Report } from '../protocol/messages.js';
import type { Body } from './body.js';
import { Emitter } from './emitter.js';
import type { Stage } from './stage.js';

/** What reading a shape with a tree costs, in simple shapes. */
const COSTLY_EFFORT = 16;
/** Bodies that are being read get this many times the effort of the others. */
const WATCHED_SHARE = 4;

const nearest = new Vector();

export interface ReadingSink {
  write(reading: Float64Array, at: number): void;
}

/** Takes readings, a few bodies at a time. It changes nothing that is heard. */
export class Reporter {
  readonly reading: Float64Array = new Float64Array(READING_SIZE);
  private nextWatched = 0;
  private nextSlot = 0;
  /** Effort that is yet to be spent; below zero after a costly shape. */
  private watchedCredit = 0;
  private credit = 0;
  private readonly stage: Stage;

  constructor(stage: Stage) {
    this.stage = stage;
  }

  count(counters: Int32Array): void {
    const { stage } = this;
    counters[MIXED_VOICES] = stage.mixed;
    counters[VIRTUAL_VOICES] = stage.playing - stage.mixed;
    counters[LATE_EVENTS] = stage.late;
    counters[WORKERS_IGNORED] = stage.ignored;
    counters[EVENTS_DONE] = stage.schedule.returned;
  }

  /** Reads the next bodies in turn. */
  survey(effort: number, sink: ReadingSink): void {
    const { stage } = this;
    const { watched, emitters } = stage;
    this.watchedCredit = Math.min(0, this.watchedCredit) + WATCHED_SHARE * effort;
    for (let i = 0; i < watched.size && this.watchedCredit > 0; i++) {
      this.nextWatched = (this.nextWatched + 1) % watched.size;
      this.watchedCredit -= this.offer(watched.members[this.nextWatched].body, sink);
    }
    this.credit = Math.min(0, this.credit) + effort;
    const limit = Math.min(emitters.length, 64 * effort);
    for (let i = 0; i < limit && this.credit > 0; i++) {
      this.nextSlot = (this.nextSlot + 1) % emitters.length;
      const body = stage.bodyAt(this.nextSlot);
      if (body.watch.rosterIndex < 0) this.credit -= this.offer(body, sink);
    }
  }

  /** Everything that shared memory would tell, for a message. */
  report(effort: number): Report {
    const { stage } = this;
    const counters = new Int32Array(COUNTERS);
    this.count(counters);
    const readings: number[] = [];
    this.survey(effort, { write: (reading) => readings.push(...reading) });
    const notices = stage.notices.slice(0, stage.noticeCount);
    stage.noticeCount = 0;
    return { counters, notices, readings: Float64Array.from(readings) };
  }

  /** Fills `reading`, unless the body has had no frame yet. With `sparing`, a costly width may be an older one. */
  read(body: Body, sparing: boolean): boolean {
    const { stage, reading } = this;
    if (body.place < 0 || body.bornAt === stage.rendered) return false;
    const { pose } = stage.hearing;
    if (body instanceof Emitter) this.readEmitter(body, sparing);
    else body.motion.poseAt(stage.now, pose);
    reading[READING_PLACE] = body.place;
    reading[READING_ID] = body.id;
    pose.pack(reading, READING_POSE, HAS_ALL);
    return true;
  }

  /** Returns the effort spent. */
  private offer(body: Body, sink: ReadingSink): number {
    if (!this.read(body, true)) return 0;
    sink.write(this.reading, 0);
    return body instanceof Emitter && body.form.costly ? COSTLY_EFFORT : 1;
  }

  private readEmitter(emitter: Emitter, sparing: boolean): void {
    const { reading, stage } = this;
    const { hearing, now } = stage;
    const { probe, pose } = hearing;
    hearing.measure(emitter, now);
    if (!emitter.wide) probe.width = 0;
    else if (sparing && !emitter.width.lost) emitter.width.recall(now, probe);
    else emitter.form.findDirection(probe);
    nearest.copy(probe.nearest);
    pose.rotation.rotate(nearest);
    reading[READING_NEAREST] = nearest.x + pose.position.x;
    reading[READING_NEAREST + 1] = nearest.y + pose.position.y;
    reading[READING_NEAREST + 2] = nearest.z + pose.position.z;
    reading[READING_DISTANCE] = probe.distance;
    reading[READING_GAIN] = hearing.gain * hearing.arrival.level;
    reading[READING_WIDTH] = probe.width * emitter.settings.values[SPREAD];
    reading[READING_VIRTUAL] = emitter.voices !== null && !emitter.isMixed() ? 1 : 0;
  }
}
