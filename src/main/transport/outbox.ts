import { AT_ONCE, BatchWriter, type Frames } from '../../protocol/batch.js';
import { LONGEST_COMMAND } from '../../protocol/constants.js';
import { LIVE_SIZE } from '../../protocol/live.js';
import { LiveWriter } from '../../protocol/live-writer.js';
import type { SharedBodies } from '../../protocol/messages.js';
import type { CommandName, Payload } from '../../protocol/records.js';
import type { Connection, SharedEnds } from './link.js';
import type { Region } from './memory-map.js';

/** Doubles: whole live records, with room for the header. */
const LONGEST_RUN = LIVE_SIZE * Math.floor(LONGEST_COMMAND / LIVE_SIZE - 1);

/** Bytes of new memory that the audio thread is told of at a time, while a long run of calls goes on. */
const CLAIM = 1 << 20;

/** Where a renderer's engine runs. */
export interface Host {
  /** Whether it has deadlines to keep. */
  readonly realTime: boolean;
  currentFrame(): number;
  /** For an engine on another thread: whether its memory is likely to be allowed so many bytes. */
  mayGrow?(bytes: number): boolean;
}

/** Gathers what one synchronous run of code does, and sends it together when that run ends. */
export class Outbox {
  readonly live: LiveWriter;
  /** How many runs, and how many batches, have been sent. */
  runs = 0;
  batches = 0;
  private readonly batch = new BatchWriter();
  private readonly shares: SharedBodies[] = [];
  private readonly closers = new Set<() => void>();
  /** Bytes of the engine's memory that batches use, and that it is sure to have before a batch by ring arrives. */
  private memorySize = 0;
  private covered = 0;
  private claimed = 0;
  private byPort = false;
  private queued = false;
  private readonly link: Connection;
  private readonly shared: SharedEnds | null;
  private readonly host: Host;

  constructor(places: number, link: Connection, shared: SharedEnds | null, host: Host) {
    this.link = link;
    this.shared = shared;
    this.host = host;
    this.live = new LiveWriter(places);
  }

  add<Name extends CommandName>(name: Name, target: number, frames: Frames, payload: Payload<Name>): void {
    this.batch.add(name, target, frames, payload);
    this.queue();
  }

  addPacked(name: CommandName, target: number, frames: Frames, fields: ArrayLike<number>): void {
    this.batch.addPacked(name, target, frames, fields);
    this.queue();
  }

  /** Sends any number of doubles, in as many commands as that takes. */
  addData(name: 'write' | 'writeLive', address: number, numbers: Float64Array): void {
    for (let at = 0; at < numbers.length; at += LONGEST_RUN) {
      this.addPacked(name, address && address + 8 * at, AT_ONCE, numbers.subarray(at, at + LONGEST_RUN));
    }
  }

  share(bodies: SharedBodies): void {
    this.shares.push(bodies);
  }

  /** Has the batch arrive after all that has been sent by port. */
  followPort(): void {
    this.byPort = true;
  }

  /** Has the batch wait for the messages that grow the engine's memory to `capacity` bytes, if it needs them for `region`. */
  cover({ address, size }: Region, capacity: number): void {
    const end = address + size;
    if (this.host.realTime && end > this.claimed + CLAIM) {
      // A greater leap is over an upload or a table, of which the batch writes little.
      if (end <= this.claimed + 2 * CLAIM) this.link.post({ kind: 'claim', from: this.claimed, to: end }, []);
      this.claimed = end;
    }
    this.memorySize = Math.max(this.memorySize, end);
    if (end <= this.covered) return;
    this.covered = capacity;
    this.followPort();
  }

  /** Has a function called once, when it can still add the run's last commands. */
  atEndOfRun(close: () => void): void {
    this.closers.add(close);
    this.queue();
  }

  /** Call after a live write. */
  queue(): void {
    if (this.queued) return;
    this.queued = true;
    queueMicrotask(this.commit);
  }

  readonly commit = (): void => {
    const { batch, live, shared, link } = this;
    for (const close of this.closers) close();
    this.closers.clear();
    const publishes = batch.empty && shared !== null;
    // Beside commands, live writes go in the batch, and so arrive with them.
    if (link.closed === null && live.changed) {
      if (publishes) live.publish(shared.live, this.batches);
      else this.addData('writeLive', 0, live.drain());
    }
    this.queued = false;
    if (link.closed !== null || batch.empty) return;
    this.runs++;
    this.send(this.shares.splice(0));
  };

  private send(shares: SharedBodies[]): void {
    const { shared, memorySize } = this;
    const numbers = this.batch.close(++this.batches, this.host.currentFrame());
    if (shared !== null && !this.byPort && shares.length === 0 && 2 * numbers.length <= shared.commands.room) {
      shared.commands.write(new Int32Array(numbers.buffer, 0, 2 * numbers.length));
      return;
    }
    this.byPort = false;
    const batch = numbers.slice();
    const ports = shares.map(({ port }) => port as MessagePort);
    this.link.post({ kind: 'batch', batch, memorySize, shares }, [batch.buffer, ...ports]);
  }
}
