import type { Form } from '../geometry/form.js';
import { FLOAT } from '../geometry/vector.js';
import { MAX_PAYLOAD } from '../protocol/events.js';
import { TALLY_MASK } from '../protocol/feedback.js';
import type { Track } from '../protocol/track.js';
import { Heap, type HeapNode } from './heap.js';
import { Clock, type Instant, Timed } from './time.js';

/** An event, decoded. While it waits it is a node of its timeline's agenda, a skew heap. */
export class Cue extends Timed {
  op = 0;
  /** The time that was asked for; `time` differs if the event is late, or a move is cut short. */
  asked: number = FLOAT;
  order: number = FLOAT;
  readonly payload: Float64Array = new Float64Array(MAX_PAYLOAD);
  form: Form | null = null;
  curve: Float64Array | null = null;
  track: Track | null = null;
  left: Cue | null = null;
  right: Cue | null = null;
}

function merge(one: Cue | null, other: Cue | null): Cue | null {
  let root: Cue | null = null;
  let parent: Cue | null = null;
  let a = one;
  let b = other;
  while (a !== null && b !== null) {
    const aFirst = a.time < b.time || (a.time === b.time && a.order < b.order);
    const first: Cue = aFirst ? a : b;
    b = aFirst ? b : a;
    a = first.right;
    first.right = first.left;
    if (parent === null) root = first;
    else parent.left = first;
    parent = first;
  }
  if (parent === null) return a ?? b;
  parent.left = a ?? b;
  return root;
}

/** When a timeline next needs the schedule, in the engine's frames. */
class Appointment implements HeapNode {
  key = FLOAT;
  tie = FLOAT;
  heapIndex = -1;
  readonly timeline: Timeline;

  constructor(timeline: Timeline) {
    this.timeline = timeline;
    this.key = Infinity;
  }
}

/** Something that events are scheduled for. Each has an agenda of its own, to be paused or dropped as one. */
export abstract class Timeline {
  clock: Clock = new Clock();
  agenda: Cue | null = null;
  /** When, on its clock, `plan` must be called though no cue is due. */
  alarm: number = FLOAT;
  readonly next: HeapNode & { timeline: Timeline } = new Appointment(this);

  constructor() {
    this.alarm = Infinity;
  }

  abstract fire(cue: Cue): void;

  /** Called whenever the head of the agenda may have changed. */
  plan(): void {}
}

export class Schedule {
  readonly appointments: Heap<Timeline['next']> = new Heap();
  /** A tally of the cues that have come back, by which the other thread knows how many wait. */
  returned = 0;
  cueCount = 0;
  private free: Cue | null = null;
  private order = FLOAT;
  private readonly now: Instant;

  constructor(now: Instant) {
    this.now = now;
    this.order = 0;
  }

  reserveCue(): void {
    const cue = new Cue();
    cue.left = this.free;
    this.free = cue;
    this.cueCount++;
  }

  /** The other thread has reserved one for every event with a time. */
  take(): Cue {
    const cue = this.free as Cue;
    this.free = cue.left;
    cue.order = this.order++;
    return cue;
  }

  release(cue: Cue): void {
    cue.form = cue.curve = cue.track = null;
    cue.left = this.free;
    this.free = cue;
    this.returned = (this.returned + 1) & TALLY_MASK;
  }

  push(timeline: Timeline, cue: Cue): void {
    cue.left = cue.right = null;
    timeline.agenda = merge(timeline.agenda, cue);
  }

  /** The agenda must not be empty. */
  pop(timeline: Timeline): Cue {
    const cue = timeline.agenda as Cue;
    timeline.agenda = merge(cue.left, cue.right);
    return cue;
  }

  clear(timeline: Timeline): void {
    while (timeline.agenda !== null) this.release(this.pop(timeline));
    this.review(timeline);
  }

  /** Call after any change to a timeline's agenda or clock. */
  review(timeline: Timeline): void {
    timeline.plan();
    const { agenda, next, clock } = timeline;
    const time = agenda === null ? timeline.alarm : Math.min(timeline.alarm, agenda.time);
    next.key = clock.paused ? Infinity : time + clock.lag;
    next.tie = agenda === null ? 0 : agenda.order;
    if (next.key < Infinity) this.appointments.file(next);
    else this.appointments.remove(next);
  }

  /** Fires all that is due, by time and then in the order of the calls. */
  run(): void {
    const { appointments, now } = this;
    while (appointments.size > 0 && appointments.top.key <= now.frame) {
      const { timeline } = appointments.top;
      if (timeline.agenda !== null && timeline.agenda.time + timeline.clock.lag <= now.frame) {
        const cue = this.pop(timeline);
        cue.time = now.frame - timeline.clock.lag;
        timeline.fire(cue);
        this.release(cue);
      }
      this.review(timeline);
    }
  }
}
