import { COUNTERS, QUANTUM, SIGNAL_FRAMES } from '../../protocol/constants.js';
import { type EngineConfig, type KernelCode, KINDS, type MemoryLayout } from '../../protocol/messages.js';
import { BODY_READING, RECORDS } from '../../protocol/records.js';

const PAGE_BYTES = 65_536;
const SYSTEM_PAGE_BYTES = 4096;

type Addresses = 'inbox' | 'staging' | 'channels' | 'counters' | `${'listener' | 'bodyReading' | 'status'}Address`;

/** See `../kernel.ts`. */
type Exports = Record<Addresses, { value: number }> & {
  memory: WebAssembly.Memory;
  configure(...config: (number | boolean)[]): number;
  recordBytes(kind: number): number;
  skipTo(frame: number): void;
  beginBatch(address: number, hostFrame: number): void;
  apply(address: number, length: number): number;
  applyLive(records: number, table: number): void;
  releaseTable(table: number): void;
  countIgnored(): void;
  takeUpload(upload: number): void;
  linkObstacles(): number;
  forecastPages(): void;
  inputCount(): number;
  nextInput(): number;
  foldChannel(channel: number): void;
  captureInput(frames: number): void;
  restOfQuantum(): number;
  render(frames: number): void;
  connectedOutputs(): number;
  fadeOut(): void;
  nextNotice(): number;
  lastReading(notice: number): number;
  beginReadings(effort: number): void;
  nextReading(): number;
  readNow(address: number): number;
  beginInspection(effort: number): void;
  inspectRows(address: number, length: number): number;
};

/** See `../core/host.ts`. */
export interface Imports {
  supplyPage(clip: number, page: number, frame: number): void;
  wantPage(clip: number, page: number, frames: number): void;
}

let compiled: WebAssembly.Module | undefined;

/**
 * The functions are bound, since V8's optimized code keeps an instance that it calls directly, and all its memory,
 * for as long as the scope lives. Code that calls a bound function is discarded when that is collected. The instance
 * keeps `host`, so that must not lead back to the kernel once it is disposed of.
 */
function instantiate(code: KernelCode, host: Imports): Exports {
  compiled ??= new WebAssembly.Module(code);
  const { exports } = new WebAssembly.Instance(compiled, { host: { ...host } });
  return Object.fromEntries(
    Object.entries(exports).map(([name, value]) => [name, typeof value === 'function' ? value.bind(null) : value]),
  ) as Exports;
}

/** The kernel, and views of its memory. Making a view allocates, so all are made beforehand, whenever memory has grown. */
export class Kernel {
  readonly call: Exports;
  readonly layout: MemoryLayout;
  /** In bytes. */
  readonly inbox: number;
  words!: Int32Array;
  floats!: Float32Array;
  doubles!: Float64Array;
  counters!: Int32Array;
  bodyReading!: Float64Array;
  status!: Float64Array;
  /** A quantum of an input's left and right, of one channel of a wider input, and then that input's gains. */
  staging!: Float32Array[];
  /** A quantum of the send, of each channel of the mix, and then of those of each group output. */
  channels!: Float32Array[];
  readonly config: EngineConfig;

  constructor(config: EngineConfig, code: KernelCode, host: Imports) {
    const call = instantiate(code, host);
    this.call = call;
    const heapStart = call.configure(
      config.sampleRate,
      config.places,
      config.maxVoices,
      config.maxGroupOutputs,
      config.output,
      config.channelCount,
      config.leftHanded,
      config.limiter,
      config.limitsAll,
    );
    const sizes = Object.fromEntries(
      KINDS.map((kind, index) => [kind, call.recordBytes(index)]),
    ) as MemoryLayout['sizes'];
    this.config = config;
    this.layout = { heapStart, listener: call.listenerAddress.value, sizes };
    this.inbox = call.inbox.value;
    this.makeViews();
  }

  /** Throws if the memory cannot be had. Not for `process()`. */
  grow(bytes: number): void {
    const { memory } = this.call;
    // A page beyond, since the kernel reads whole vectors.
    const pages = Math.ceil(bytes / PAGE_BYTES) + 1 - memory.buffer.byteLength / PAGE_BYTES;
    if (pages <= 0) return;
    memory.grow(pages);
    this.makeViews();
  }

  /** The system hands a page over when it is first written, which is slow. This has that done now. Not for `process()`. */
  claim(from: number, to: number): void {
    this.grow(to);
    for (let at = from; at < to; at += SYSTEM_PAGE_BYTES) Atomics.or(this.words, at / 4, 0);
  }

  private makeViews(): void {
    const { call } = this;
    const { buffer } = call.memory;
    const signals = (address: number, length: number): Float32Array[] =>
      Array.from({ length }, (_, index) => new Float32Array(buffer, address + 4 * SIGNAL_FRAMES * index, QUANTUM));
    this.words = new Int32Array(buffer);
    this.floats = new Float32Array(buffer);
    this.doubles = new Float64Array(buffer);
    this.counters = new Int32Array(buffer, call.counters.value, COUNTERS);
    this.bodyReading = new Float64Array(buffer, call.bodyReadingAddress.value, BODY_READING);
    this.status = new Float64Array(buffer, call.statusAddress.value, RECORDS.status.length);
    this.staging = signals(call.staging.value, 4);
    this.channels = signals(call.channels.value, 1 + this.config.channelCount * (1 + this.config.maxGroupOutputs));
  }
}
