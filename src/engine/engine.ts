import { FLOAT } from '../geometry/vector.js';
import { BATCH_HEADER, BATCH_NUMBER } from '../protocol/events.js';
import { Board } from '../protocol/feedback.js';
import type { BatchMessage, EngineConfig, FromEngine, SharedMemory, ToEngine } from '../protocol/messages.js';
import { RING_CAPACITY, Ring } from '../protocol/ring.js';
import { Dispatcher } from './dispatch.js';
import { type Ports, render, skipTo } from './render.js';
import { Reporter } from './reporter.js';
import { Stage } from './stage.js';
import { Instant } from './time.js';

/** Readings taken after each block, in simple shapes. */
const BLOCK_EFFORT = 3;
const NO_ATTACHMENTS: readonly unknown[] = [];

/** The audio side as its host sees it: messages in, blocks out. The worklet and the offline renderer both hold one. */
export class Engine {
  /** The number of the last batch of events that has been applied. */
  applied: number = FLOAT;
  /** Set this to the host's frame before `process` or `receive`. The engine catches up with it, and never goes back. */
  readonly hostTime: Instant = new Instant();
  private readonly stage: Stage;
  private readonly dispatcher: Dispatcher;
  private readonly reporter: Reporter;
  private shared: { events: Ring; notices: Ring; board: Board; batch: Float64Array } | null = null;

  constructor(config: EngineConfig) {
    this.applied = this.hostTime.frame = 0;
    this.stage = new Stage(config);
    this.dispatcher = new Dispatcher(this.stage);
    this.reporter = new Reporter(this.stage);
  }

  /** Allocates nothing. */
  process(inputs: Ports, outputs: Ports, frames: number): void {
    const { stage, shared, reporter } = this;
    this.catchUp();
    this.collect();
    render(stage, inputs, outputs, frames);
    if (shared === null) return;
    reporter.count(shared.board.counters);
    reporter.survey(BLOCK_EFFORT, shared.board);
    const count = Math.min(stage.noticeCount, shared.notices.room);
    stage.noticeCount -= count;
    if (count > 0) shared.notices.write(stage.notices, stage.noticeCount, count);
  }

  /** Not for `process()`. Throws if the message cannot be honoured. */
  receive(message: ToEngine): FromEngine {
    const { mixer } = this.stage;
    const { request } = message;
    this.catchUp();
    switch (message.kind) {
      case 'batch':
        this.applyMessage(message);
        break;
      case 'share':
        this.attach(message.memory);
        break;
      case 'grow':
        mixer.grow(message.size);
        break;
      case 'samples':
        mixer.reclaim(message.address, message.samples.length);
        mixer.floats.set(message.samples, message.address);
        break;
      case 'report':
        return { request, report: this.report(message.effort) };
      case 'dispose':
        for (const { port } of this.dispatcher.workers) port.close();
    }
    return { request };
  }

  /** For a host on the same thread: the reading of a body as it is now, valid until the next. */
  read(slot: number): Float64Array | null {
    const { stage, reporter } = this;
    return slot < stage.emitters.length && reporter.read(stage.bodyAt(slot), false) ? reporter.reading : null;
  }

  private report(effort: number): FromEngine['report'] {
    this.collect();
    const report = this.reporter.report(effort);
    if (this.shared === null) return report;
    // The board has one writer, and a message would bring it stale.
    const { board } = this.shared;
    board.counters.set(report.counters);
    board.writeAll(report.readings);
    return report;
  }

  private catchUp(): void {
    const { stage, hostTime } = this;
    if (hostTime.frame > stage.now.frame && stage.now.frame === stage.cellEnd) skipTo(stage, hostTime);
  }

  private attach(memory: SharedMemory | null): void {
    this.shared = null;
    if (memory === null) return;
    this.shared = {
      events: new Ring(memory.events),
      notices: new Ring(memory.notices),
      board: new Board(memory.board, this.stage.config.places),
      batch: new Float64Array(RING_CAPACITY),
    };
    this.dispatcher.live.attach(memory.live);
  }

  /** Applies what has come by shared memory. */
  private collect(): void {
    const { live, workers } = this.dispatcher;
    this.drainRing();
    live.poll(this);
    for (let i = 0; i < workers.length; i++) workers[i].channel.poll(this);
  }

  /** Stops at a gap in the numbers: that batch is coming by port. */
  private drainRing(): void {
    if (this.shared === null) return;
    const { events, batch } = this.shared;
    while (events.size > 0) {
      events.peek(batch, BATCH_HEADER);
      if (batch[BATCH_NUMBER] !== this.applied + 1) return;
      const length = batch[0] | 0;
      events.peek(batch, length);
      events.drop(length);
      this.applyBatch(batch, NO_ATTACHMENTS);
    }
  }

  private applyMessage(message: BatchMessage): void {
    this.drainRing();
    this.stage.reserve(message.capacity);
    for (const region of message.rows) this.stage.mixer.addRows(region);
    this.stage.mixer.grow(message.memorySize);
    this.applyBatch(message.records, message.attachments);
  }

  /** A frame of live transforms that was published before the batch goes first. */
  private applyBatch(batch: Float64Array, attachments: readonly unknown[]): void {
    this.dispatcher.live.poll(this);
    this.applied++;
    this.dispatcher.apply(batch, attachments);
  }
}
