import { BATCH_HEADER, BATCH_LENGTH, BATCH_NUMBER } from '../../protocol/batch.js';
import { Board } from '../../protocol/board.js';
import { INBOX } from '../../protocol/constants.js';
import type {
  BatchMessage,
  EngineConfig,
  FromEngine,
  KernelCode,
  Report,
  SharedMemory,
  ToEngine,
  WantedPage,
} from '../../protocol/messages.js';
import { Ring } from '../../protocol/ring.js';
import { type Ports, renderBlock } from './blocks.js';
import { type Imports, Kernel } from './kernel.js';
import { LiveReader } from './live-reader.js';
import { Workers } from './workers.js';

/** Readings taken after each block, in simple shapes, and the most notices that are sent then. */
const BLOCK_EFFORT = 2;
const BLOCK_NOTICES = 4096;

/** The pages of streams that the kernel asks for. */
interface Pages {
  /** A host with no deadline sets this, and sends the page before it returns. */
  supply: Imports['supplyPage'];
  wanted: WantedPage[];
}

/** Outside the class, so that the imports do not keep the engine: see `instantiate` in kernel.ts. */
function importsFor(pages: Pages): Imports {
  return {
    // Addresses from 2 GiB on arrive as negative numbers.
    supplyPage: (clip, page, frame) => pages.supply(clip >>> 0, page, frame),
    wantPage: (clip, page, frames) => pages.wanted.push({ clip: clip >>> 0, page, frames }),
  };
}

/**
 * The audio side as its host sees it: messages in, blocks out. The worklet and the offline renderer both hold one.
 * Both methods take the host's frame. The engine catches up with it, and never goes back.
 */
export class Engine {
  readonly pages: Pages = { supply: () => {}, wanted: [] };
  /** The number of the last batch of commands that has been applied. */
  private applied = 0;
  private shared: { commands: Ring; notices: Ring; board: Board } | null = null;
  private readonly places: number;
  private readonly kernel: Kernel;
  private readonly live: LiveReader;
  private readonly workers: Workers;

  constructor(config: EngineConfig, code: KernelCode) {
    this.places = config.places;
    this.kernel = new Kernel(config, code, importsFor(this.pages));
    this.live = new LiveReader(this.kernel, 0);
    this.workers = new Workers(this.kernel, config.sampleRate);
  }

  /** Allocates nothing. */
  process(inputs: Ports, outputs: Ports, frames: number, hostFrame: number): void {
    const { kernel, shared } = this;
    const { call } = kernel;
    this.collect(hostFrame, frames);
    renderBlock(kernel, inputs, outputs, frames);
    if (shared === null) return;
    shared.board.counters.set(kernel.counters);
    call.beginReadings(BLOCK_EFFORT);
    for (let place = call.nextReading(); place >= 0; place = call.nextReading()) {
      shared.board.write(place, this.readingOf(place));
    }
    for (let room = Math.min(BLOCK_NOTICES, shared.notices.room); room > 0; room--) {
      const notice = call.nextNotice();
      if (notice === 0) break;
      const place = call.lastReading(notice);
      if (place >= 0) shared.board.write(place, kernel.status);
      shared.notices.push(notice);
    }
  }

  /** Not for `process()`. Throws if the message cannot be honoured. */
  receive(message: ToEngine, hostFrame: number): FromEngine {
    const { kernel } = this;
    const { request } = message;
    switch (message.kind) {
      case 'share':
        kernel.call.skipTo(hostFrame);
        this.attach(message.memory);
        return { request, layout: kernel.layout };
      case 'batch':
        this.applyMessage(message, hostFrame);
        break;
      case 'grow':
        kernel.grow(message.memorySize);
        break;
      case 'claim':
        kernel.claim(message.from, message.to);
        break;
      case 'piece': {
        const { address, numbers, upload } = message;
        kernel.grow(address + numbers.byteLength);
        (numbers.BYTES_PER_ELEMENT === 4 ? kernel.floats : kernel.doubles).set(
          numbers,
          address / numbers.BYTES_PER_ELEMENT,
        );
        if (upload !== undefined) kernel.call.takeUpload(upload);
        break;
      }
      case 'link':
        this.collect(hostFrame, 0);
        return { request, more: kernel.call.linkObstacles() !== 0 };
      case 'forecast':
        this.collect(hostFrame, 0);
        kernel.call.forecastPages();
        return { request, wanted: this.pages.wanted.splice(0) };
      case 'report':
        this.collect(hostFrame, 0);
        return { request, report: this.report(message.effort) };
      case 'inspect':
        this.drainRing(hostFrame);
        return { request, rows: message.rows, filled: this.inspect(message.rows, message.from, message.effort) };
      case 'copy':
        return { request, rows: kernel.doubles.slice(message.address / 8, message.address / 8 + message.length) };
      case 'dispose':
        this.workers.close();
        kernel.call.fadeOut();
    }
    return { request };
  }

  /** For a host on the same thread: the reading of a record as it is now, valid until the next. */
  read(address: number): Float64Array | null {
    const place = this.kernel.call.readNow(address);
    return place < 0 ? null : this.readingOf(place);
  }

  private readingOf(place: number): Float64Array {
    return place < this.places ? this.kernel.bodyReading : this.kernel.status;
  }

  /** Returns how many of the doubles are filled in by now. */
  private inspect(rows: Float64Array, from: number, effort: number): number {
    const { call, doubles, inbox } = this.kernel;
    let filled = from;
    call.beginInspection(effort);
    for (let done = 1; done > 0 && filled < rows.length; filled += done) {
      const part = rows.subarray(filled, filled + INBOX);
      doubles.set(part, inbox / 8);
      done = call.inspectRows(inbox, part.length);
      part.set(doubles.subarray(inbox / 8, inbox / 8 + done));
    }
    return filled;
  }

  private report(effort: number): Report {
    const { call, counters } = this.kernel;
    const report: Report = { counters: counters.slice(), notices: [], readings: new Map() };
    // The board has one writer, and a message would bring it stale.
    const board = this.shared?.board;
    board?.counters.set(counters);
    const publish = (place: number): void => {
      if (board) board.write(place, this.readingOf(place));
      else report.readings.set(place, this.readingOf(place).slice());
    };
    call.beginReadings(effort);
    for (let place = call.nextReading(); place >= 0; place = call.nextReading()) publish(place);
    for (let notice = call.nextNotice(); notice !== 0; notice = call.nextNotice()) {
      const place = call.lastReading(notice);
      if (place >= 0) publish(place);
      report.notices.push(notice);
    }
    return report;
  }

  private attach(memory: SharedMemory | null): void {
    this.shared = null;
    if (memory === null) return;
    const board = new Board(memory.board, this.places);
    this.shared = { commands: new Ring(memory.commands), notices: new Ring(memory.notices), board };
    this.live.attach(memory.live);
  }

  /** Applies what has come by shared memory. */
  private collect(hostFrame: number, frames: number): void {
    this.drainRing(hostFrame);
    this.kernel.call.skipTo(hostFrame);
    this.live.poll(this.applied);
    this.workers.poll(frames);
  }

  /** Stops at a gap in the numbers: that batch is coming by port. The ring counts in words, two to a double. */
  private drainRing(hostFrame: number): void {
    if (this.shared === null) return;
    const { kernel } = this;
    const { commands } = this.shared;
    const inbox = kernel.inbox >> 2;
    while (commands.size > 0 && commands.peek(BATCH_NUMBER) === this.applied + 1) {
      let left = commands.peek(BATCH_LENGTH) - BATCH_HEADER;
      this.live.poll(this.applied++);
      kernel.call.beginBatch(4 * commands.copy(2 * BATCH_HEADER, kernel.words, inbox), hostFrame);
      commands.drop(2 * BATCH_HEADER);
      while (left > 0) {
        const length = Math.min(left, INBOX);
        const done = kernel.call.apply(4 * commands.copy(2 * length, kernel.words, inbox), length);
        commands.drop(2 * done);
        left -= done;
      }
    }
  }

  private applyMessage({ batch, memorySize, shares }: BatchMessage, hostFrame: number): void {
    const { kernel } = this;
    this.drainRing(hostFrame);
    // A frame of live transforms that was published before the batch goes first.
    this.live.poll(this.applied++);
    kernel.grow(memorySize);
    kernel.doubles.set(batch.subarray(0, BATCH_HEADER), kernel.inbox / 8);
    kernel.call.beginBatch(kernel.inbox, hostFrame);
    for (let at = BATCH_HEADER; at < batch.length; ) {
      const part = batch.subarray(at, at + INBOX);
      kernel.doubles.set(part, kernel.inbox / 8);
      at += kernel.call.apply(kernel.inbox, part.length);
    }
    for (const share of shares) this.workers.add(share);
  }
}
