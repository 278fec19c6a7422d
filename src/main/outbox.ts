import { BatchWriter, LIVE, NOW } from '../protocol/events.js';
import { FRAME_HEADER, LIVE_SIZE } from '../protocol/live.js';
import { LiveWriter } from '../protocol/live-writer.js';
import { HEAP_START, rowSize } from '../protocol/memory.js';
import type { Capacity, EngineConfig, Region } from '../protocol/messages.js';
import type { Link, SharedEnds } from './link.js';
import type { MemoryMap } from './memory-map.js';
import type { Frames } from './options.js';

/** The engine's pools grow by this many at a time. */
const POOL_STEP = 64;
/** A voice has two rows at most, and may have left two more to fade out. */
const ROWS_PER_VOICE = 4;
/** Far more than can be mixed in real time. A voice that finds no row stays virtual. */
const MAX_ROWS = 65_536;

/** Gathers what one synchronous run of code does, and sends it together when that run ends. */
export class Outbox {
  readonly live: LiveWriter;
  private readonly batch = new BatchWriter();
  private attachments: unknown[] = [];
  private transfer: Transferable[] = [];
  private readonly capacity: Capacity = { bodies: 1, voices: 0, groups: 1, cues: 0 };
  private memorySize = HEAP_START;
  private rows = 0;
  private byPort = false;
  private batches = 0;
  private queued = false;
  private readonly config: EngineConfig;
  private readonly link: Link;
  private readonly shared: SharedEnds | null;
  private readonly memory: MemoryMap;

  constructor(config: EngineConfig, link: Link, shared: SharedEnds | null, memory: MemoryMap) {
    this.config = config;
    this.link = link;
    this.shared = shared;
    this.memory = memory;
    this.live = new LiveWriter(config.places);
  }

  add(op: number, target: number, { at, fade }: Frames, payload: ArrayLike<number>): void {
    this.batch.add(op, target, at, fade, payload);
    this.queue();
  }

  /** Sends an object with the batch, and returns its index there. */
  attach(attachment: unknown, transfer: Transferable[]): number {
    this.byPort = true;
    for (const item of transfer) this.transfer.push(item);
    return this.attachments.push(attachment) - 1;
  }

  /** Has one of the engine's pools hold `count` before the batch applies. */
  reserve(pool: keyof Capacity, count: number): void {
    if (count <= this.capacity[pool]) return;
    this.capacity[pool] = Math.ceil(count / POOL_STEP) * POOL_STEP;
    this.byPort = true;
  }

  /** Has the engine's memory reach the end of `region` before the batch applies. */
  cover({ address, size }: Region): void {
    this.memorySize = Math.max(this.memorySize, address + size);
    this.byPort = true;
  }

  /** Call after a live write. */
  queue(): void {
    if (this.queued) return;
    this.queued = true;
    queueMicrotask(this.commit);
  }

  readonly commit = (): void => {
    const { batch, live, shared } = this;
    this.queued = false;
    if (this.link.closed !== null) return;
    if (batch.empty && shared !== null) {
      if (live.changed) live.publish(shared.live, this.batches);
      return;
    }
    // Beside events, live writes go in the batch, and so arrive with them.
    if (live.changed) {
      const frame = live.drain();
      for (let at = FRAME_HEADER; at < frame.length; at += LIVE_SIZE) {
        batch.add(LIVE, 0, NOW, 0, frame.subarray(at, at + LIVE_SIZE));
      }
    }
    if (batch.empty) return;
    const records = batch.close(++this.batches);
    if (shared === null || this.byPort || records.length > shared.events.room) this.post(records.slice());
    else shared.events.write(records, 0, records.length);
  };

  private post(records: Float64Array<ArrayBuffer>): void {
    const { attachments, transfer, capacity, memorySize } = this;
    const missing = Math.min(MAX_ROWS, ROWS_PER_VOICE * capacity.voices) - this.rows;
    const rows = missing > 0 ? [this.memory.allocate(missing * rowSize(this.config))] : [];
    this.rows += missing;
    this.attachments = [];
    this.transfer = [];
    this.byPort = false;
    this.link.post({ kind: 'batch', records, attachments, capacity, rows, memorySize }, [records.buffer, ...transfer]);
  }
}
