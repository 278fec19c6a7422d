import { type Frames, NOW } from '../protocol/batch.js';
import { SAME_MOMENT } from '../protocol/constants.js';
import type { Payload } from '../protocol/records.js';
import { type Play, takeRepeated } from './repeats.js';

/** Each time that so many more loops and scatters wait, those that have ended are forgotten. */
const SWEEP_EVERY = 1024;

// What is needed here of the session, of a clip or sound, of an emitter, and of a playback or scatter.
interface Timekeeper {
  readonly open: boolean;
  readonly realTime: boolean;
  readonly currentTime: number;
  readonly currentFrame: number;
  readonly clock: { readonly suspended: boolean };
  readonly config: { readonly sampleRate: number };
  readonly outbox: { readonly runs: number };
}

interface Source {
  readonly longest: number;
  readonly material: string;
  readonly variation: string;
}

interface Origin {
  readonly group: { readonly pausedBy: object | null } | null;
  readonly oneShot: boolean;
  readonly spot: string;
  readonly sounding: ReadonlySet<unknown>;
}

interface Playback {
  readonly stopped: boolean;
  discard(): void;
}

/** A scatter has no `fields`. */
interface Plan {
  source: Source;
  frames: Frames;
  fields?: Payload<'play'>;
}

interface Held extends Play {
  playback: Playback;
  origin: Origin;
  /** Only plays of the same material can repeat one another. */
  material: string;
  /** A repeat waits until it would have ended; anything else for ever. */
  expiresAt: number;
  timer?: ReturnType<typeof setTimeout>;
  hasExpired: boolean;
  /** The renderer's frame when it was called for. */
  frame: number;
  /** Whether a later run of code has told it to stop by the time that it starts. */
  isOvertaken: boolean;
}

interface Queue {
  /** By lead, in steps of `SAME_MOMENT`. */
  readonly steps: Map<number, Set<Held>>;
  latest?: Held;
}

/**
 * The plays that are called for while their clock stands, in a paused group or a suspended context. A game that goes on
 * would pile up repeats, to sound all at once. So each takes the place of the one before, and all else waits.
 */
export class HeldPlays {
  private readonly queues = new Map<string, Queue>();
  /** Loops and scatters, which are no repeats until they are stopped. */
  private readonly endless = new Map<Playback, Held>();
  private readonly plays = new WeakMap<Playback, Held>();
  private readonly session: Timekeeper;

  constructor(session: Timekeeper) {
    this.session = session;
  }

  add(playback: Playback, origin: Origin, { source, frames, fields }: Plan): void {
    if (!this.holds(origin)) return;
    const { duration = Infinity, rate = 1, loop, offset = 0 } = fields ?? {};
    const timed = frames.at !== NOW;
    const lead = this.secondsTo(frames.at);
    const play: Held = {
      playback,
      origin,
      material: fields ? source.material : `scatter of ${source.material}`,
      place: origin.oneShot ? origin.group : origin,
      oneShot: origin.oneShot,
      spot: origin.spot,
      holder: origin.group?.pausedBy ?? null,
      sprite: duration < Infinity ? { offset, duration } : null,
      at: timed ? frames.at : null,
      note: timed ? `${rate} ${offset}` : '',
      variation: source.variation,
      lead,
      askedLead: lead,
      length: Math.min(loop && duration < Infinity ? duration : source.longest, duration) / rate,
      inSequence: false,
      isRepeat: false,
      isErratic: false,
      run: this.session.outbox.runs,
      calledAt: this.now,
      expiresAt: Infinity,
      hasExpired: false,
      frame: this.session.currentFrame,
      isOvertaken: false,
      isCalledOff: () => !play.hasExpired && (play.isOvertaken || !origin.sounding.has(playback)),
    };
    this.plays.set(playback, play);
    if (fields && !(loop && duration === Infinity)) this.enqueue(play);
    else if (this.endless.set(playback, play).size % SWEEP_EVERY === 0) this.sweep();
  }

  /** A playback or scatter is to stop on that frame. */
  stop(playback: Playback, at: number): void {
    const play = this.plays.get(playback);
    const wasEndless = this.endless.delete(playback);
    if (!play || !this.holds(play.origin)) return;
    const left = this.secondsTo(at);
    play.isOvertaken = play.run !== this.session.outbox.runs && left < play.askedLead + SAME_MOMENT;
    // In a paused group, what is stopped at once does not even fade out. Nor does what a suspended context has yet to start.
    if (left === 0 && play.holder !== null) return;
    const endsUnheard = left === 0 && play.isOvertaken && play.frame === this.session.currentFrame;
    if (endsUnheard) playback.discard();
    if (endsUnheard || !wasEndless) return;
    play.length = Math.max(play.length, left - play.lead);
    this.enqueue(play);
  }

  /** A playback's stop may have been dropped. */
  cancel(playback: Playback): void {
    const play = this.plays.get(playback);
    if (play) play.isOvertaken = false;
  }

  /** A group is to resume in `delay` seconds. The repeats that would have ended by then go, and so do plays that would only fade out. */
  expire(group: object, delay: number): void {
    const then = this.now + delay;
    this.visit((play, step) => {
      const isOver = play.isOvertaken || play.expiresAt <= then;
      if (play.holder === group && isOver && this.holds(play.origin)) discard(play, step);
    });
  }

  /** Forgets those whose clock runs. Call it before a clock can stop again. */
  release(): void {
    this.sweep();
    this.visit((play, step) => {
      if (this.holds(play.origin) && play.origin.sounding.size > 0) return;
      clearTimeout(play.timer);
      step.delete(play);
    });
  }

  /** The application's time, in seconds. */
  private get now(): number {
    return this.session.realTime ? performance.now() / 1000 : this.session.currentTime;
  }

  private secondsTo(frame: number): number {
    return Math.max(0, frame - this.session.currentFrame) / this.session.config.sampleRate;
  }

  /** Whether the clock of what sounds from there stands. */
  private holds({ group }: Origin): boolean {
    return this.session.open && (this.session.clock.suspended || Boolean(group?.pausedBy));
  }

  private enqueue(play: Held): void {
    const queue: Queue = this.queues.get(play.material) ?? { steps: new Map() };
    this.queues.set(play.material, queue);
    const { steps, latest } = queue;
    const opensRun = latest?.run !== play.run;
    if (latest && !opensRun) play.inSequence = latest.inSequence || latest.askedLead !== play.askedLead;
    // Only a second note shows that the first began a sequence.
    if (latest && play.inSequence && !latest.inSequence && steps.get(stepOf(latest))?.delete(latest)) {
      clearTimeout(latest.timer);
      Object.assign(latest, { inSequence: true, lead: latest.askedLead, expiresAt: Infinity });
      this.place(latest, steps, false);
    }
    queue.latest = play;
    this.place(play, steps, opensRun);
  }

  /** Puts a play in its step, in place of those that it repeats. */
  private place(play: Held, steps: Queue['steps'], opensRun: boolean): void {
    // Only the first of a run looks at them all, so that a long sequence is quick to schedule.
    const rivals = opensRun ? [...steps.values()] : [-1, 0, 1].map((shift) => steps.get(stepOf(play) + shift));
    const wait = play.lead + play.length;
    const earlier = rivals.flatMap((step) => [...(step ?? [])]);
    for (const repeated of takeRepeated(play, earlier)) discard(repeated, steps.get(stepOf(repeated)));
    steps.set(stepOf(play), (steps.get(stepOf(play)) ?? new Set<Held>()).add(play));
    if (!play.isRepeat) return;
    play.expiresAt = this.now + wait;
    // It stays in its step when it has ended, so that the next is known for a repeat too.
    if (!this.session.realTime) return;
    play.timer = setTimeout(() => {
      play.hasExpired = this.holds(play.origin) && !play.isCalledOff();
      if (play.hasExpired) play.playback.discard();
    }, 1000 * wait);
  }

  private sweep(): void {
    for (const [playback, { origin }] of this.endless)
      if (playback.stopped || !this.holds(origin)) this.endless.delete(playback);
  }

  private visit(action: (play: Held, step: Set<Held>) => void): void {
    for (const [material, { steps }] of this.queues) {
      for (const [index, step] of steps) {
        for (const play of step) action(play, step);
        if (step.size === 0) steps.delete(index);
      }
      if (steps.size === 0) this.queues.delete(material);
    }
  }
}

const stepOf = ({ lead }: Held): number => Math.floor(lead / SAME_MOMENT);

function discard(play: Held, step: Set<Held> | undefined): void {
  clearTimeout(play.timer);
  step?.delete(play);
  play.playback.discard();
}
