import { MAX_SCHEDULED, NOW } from '../protocol/events.js';
import { Board, EVENTS_DONE, NOTICE_KINDS, READING_ID, READING_SIZE, TALLY_MASK } from '../protocol/feedback.js';
import type { Report } from '../protocol/messages.js';
import type { Link, SharedEnds } from './link.js';
import { MemoryMap } from './memory-map.js';
import type { Config, Frames } from './options.js';
import { Outbox } from './outbox.js';
import { Slots } from './slots.js';

const POOLS = ['voices', 'bodies', 'groups'] as const;
const NO_PAYLOAD: readonly number[] = [];

/** A handle whose slot is its own until the engine says that it has ended. */
export interface Tenant {
  /** The engine has let go of it, or has itself ended. */
  vacate(): void;
}

/** What a renderer's handles share. */
export class Session {
  readonly config: Config;
  readonly link: Link;
  readonly shared: SharedEnds | null;
  readonly outbox: Outbox;
  readonly board: Board;
  readonly memory: MemoryMap = new MemoryMap();
  /** An emitter has a place while it counts towards `maxEmitters`; its slot lasts until it has faded out. */
  readonly places: Slots<unknown> = new Slots(1);
  /** By kind of notice. */
  private readonly slots: Slots<Tenant>[] = [new Slots(0), new Slots(1), new Slots(1)];
  /** Those whose end is foreseen, and worth looking out for. */
  readonly awaited: Set<Tenant> = new Set();
  /** Called when there is something to look out for. */
  onawait: () => void = () => {};
  /** Set by a renderer whose engine is on this thread. */
  readDirectly: ((slot: number) => Float64Array | null) | null = null;
  clipBytes = 0;
  ignoredTransforms = 0;
  lastId = 1;
  private timedEvents = 0;
  private readonly reading = new Float64Array(READING_SIZE);

  constructor(config: Config, link: Link, shared: SharedEnds | null) {
    this.config = config;
    this.link = link;
    this.shared = shared;
    this.outbox = new Outbox(config, link, shared, this.memory);
    this.board = shared?.board ?? new Board(new ArrayBuffer(Board.bytesFor(config.places)), config.places);
  }

  get open(): boolean {
    return this.link.closed === null;
  }

  /** Throws if the renderer has ended. */
  requireOpen(action: string): void {
    if (this.link.closed !== null) throw new Error(`Cannot ${action}. ${this.link.closed.message}`);
  }

  /** Throws if an event at that time would be one too many. Call it before changing anything. */
  requireRoom({ at }: Frames): void {
    if (at === NOW || this.waitingEvents < MAX_SCHEDULED) return;
    throw new RangeError(
      `${MAX_SCHEDULED} events are waiting for their time, which is the limit. Schedule less far ahead, or use animate()`,
    );
  }

  send(op: number, target: number, frames: Frames, payload: ArrayLike<number> = NO_PAYLOAD): void {
    if (frames.at !== NOW) {
      this.timedEvents = (this.timedEvents + 1) & TALLY_MASK;
      this.outbox.reserve('cues', this.waitingEvents);
    }
    this.outbox.add(op, target, frames, payload);
  }

  /** Gives `tenant` a slot of the kind that a notice of `kind` frees. */
  admit(kind: number, tenant: Tenant): number {
    const slot = this.slots[kind].take(tenant);
    this.outbox.reserve(POOLS[kind], slot + 1);
    return slot;
  }

  lookOutFor(tenant: Tenant): void {
    this.awaited.add(tenant);
    this.onawait();
  }

  /** The newest reading of a body, valid until the next. */
  read(slot: number, place: number, id: number): Float64Array | null {
    let reading: Float64Array | null = this.reading;
    if (this.readDirectly !== null) reading = this.readDirectly(slot);
    else if (!this.board.read(place, reading)) return null;
    return reading?.[READING_ID] === id ? reading : null;
  }

  /** Takes the notices that have come by shared memory. */
  collect(): void {
    const count = this.shared?.notices.size;
    if (!count || !this.open) return;
    const notices = new Float64Array(count);
    this.shared?.notices.peek(notices, count);
    this.shared?.notices.drop(count);
    this.heed(notices);
  }

  absorb(report: Report | undefined): void {
    if (report === undefined || !this.open) return;
    if (this.shared === null) {
      this.board.counters.set(report.counters);
      this.board.writeAll(report.readings);
    }
    this.collect();
    this.heed(report.notices);
  }

  /** Ends every handle, and rejects what is pending with `reason`. */
  close(reason: Error): void {
    if (!this.open) return;
    this.link.post({ kind: 'dispose' }, []);
    this.link.close(reason);
    for (const slots of this.slots) for (const tenant of slots.holders) tenant?.vacate();
    this.awaited.clear();
  }

  private get waitingEvents(): number {
    return (this.timedEvents - Atomics.load(this.board.counters, EVENTS_DONE)) & TALLY_MASK;
  }

  private heed(notices: Float64Array): void {
    for (const notice of notices) {
      const slots = this.slots[notice % NOTICE_KINDS];
      const slot = Math.floor(notice / NOTICE_KINDS);
      const tenant = slots.holders[slot] as Tenant;
      slots.release(slot);
      this.awaited.delete(tenant);
      tenant.vacate();
    }
  }
}
