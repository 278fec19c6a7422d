import { sincTable } from '../common/sinc.js';
import { earHistory, HEAP_START, rowSize } from '../protocol/memory.js';
import type { EngineConfig, Region } from '../protocol/messages.js';
import { KERNEL_BYTES } from './kernels/binary.generated.js';
import {
  BUS_SIZE,
  PARAMETERS,
  PHASES,
  REVERB,
  ROW_END,
  ROW_FOLLOWING,
  ROW_FRAMES,
  ROW_GHOST,
  ROW_LOOP_END,
  ROW_NEXT,
  ROW_NEXT_SPAN,
  ROW_PRECEDING,
  ROW_RATE_SLOPE,
  ROW_SOURCE,
  ROW_SPAN,
  TAPS,
} from './kernels/layout.js';
import { type Instant, SHORT_FADE } from './time.js';

const FLOATS_PER_PAGE = 16_384;
/** Keeps a tone up to 10 kHz clean to −60 dB at any rate. */
const INTERPOLATOR_BETA = 6.5;

// A row that is fading out keeps these where its ghost was: the next such row, and, as a double, when it ends.
const ROW_NEXT_TAIL = ROW_GHOST;
const ROW_TAIL_END = ROW_GHOST + 2;

interface Kernel {
  memory: WebAssembly.Memory;
  configure(sampleRate: number, earHistory: number): void;
  mix(firstRow: number, frames: number): void;
  capture(address: number, length: number, head: number, frames: number): void;
  busAddress(): number;
  stagingAddress(): number;
  interpolatorAddress(): number;
  endAddress(): number;
}

let compiled: WebAssembly.Module | undefined;
let interpolator: Float32Array | undefined;

/** The kernel, its memory, and the rows that it mixes. Addresses are in floats; no row has the address 0. */
export class Mixer {
  floats: Float32Array = new Float32Array();
  integers: Int32Array = new Int32Array();
  doubles: Float64Array = new Float64Array();
  /** In frames. */
  readonly shortFade: number;
  readonly earHistory: number;
  private readonly kernel: Kernel;
  private readonly rowSize: number;
  private readonly buses: number;
  private readonly staging: number;
  private readonly freeRows: number[] = [];
  private freeCount = 0;
  private firstRow = 0;
  private lastRow = 0;
  private firstTail = 0;
  private lastTail = 0;

  constructor(config: EngineConfig) {
    compiled ??= new WebAssembly.Module(KERNEL_BYTES);
    interpolator ??= sincTable(TAPS, PHASES, 1, INTERPOLATOR_BETA);
    this.kernel = new WebAssembly.Instance(compiled).exports as unknown as Kernel;
    if (this.kernel.endAddress() > HEAP_START) throw new Error('the kernel has outgrown HEAP_START');
    this.grow(HEAP_START);
    this.shortFade = Math.round(SHORT_FADE * config.sampleRate) | 0;
    this.earHistory = earHistory(config) | 0;
    this.rowSize = rowSize(config) | 0;
    this.buses = this.kernel.busAddress();
    this.staging = this.kernel.stagingAddress();
    this.floats.set(interpolator, this.kernel.interpolatorAddress());
    this.kernel.configure(config.sampleRate, this.earHistory);
  }

  /** Throws if the memory cannot be had. Not for `process()`. */
  grow(size: number): void {
    const { memory } = this.kernel;
    // A page beyond, since the kernel reads whole vectors.
    const pages = Math.ceil(size / FLOATS_PER_PAGE) + 1 - memory.buffer.byteLength / 4 / FLOATS_PER_PAGE;
    if (pages > 0) memory.grow(pages);
    if (this.floats.buffer === memory.buffer) return;
    this.floats = new Float32Array(memory.buffer);
    this.integers = new Int32Array(memory.buffer);
    this.doubles = new Float64Array(memory.buffer);
  }

  /** Call before memory is put to a new use: a row that is fading out may still be reading a clip that lay there. */
  reclaim(address: number, size: number): void {
    const { integers } = this;
    for (let row = this.firstTail; row !== 0; row = integers[row + ROW_NEXT_TAIL]) {
      const source = integers[row + ROW_SOURCE];
      if (source >= address + size || source + integers[row + ROW_FRAMES] <= address) continue;
      integers[row + ROW_FRAMES] = integers[row + ROW_LOOP_END] = 0;
    }
  }

  addRows({ address, size }: Region): void {
    this.grow(address + size);
    this.reclaim(address, size);
    for (let row = address + size - this.rowSize; row >= address; row -= this.rowSize) {
      this.freeRows.push(0);
      this.freeRows[this.freeCount++] = row | 0;
    }
  }

  hasRows(count: number): boolean {
    return this.freeCount >= count;
  }

  /** A zeroed row, added to the mix. */
  takeRow(): number {
    const { integers } = this;
    const row = this.freeRows[--this.freeCount];
    for (let i = 0; i < this.rowSize; i++) integers[row + i] = 0;
    integers[row + ROW_PRECEDING] = this.lastRow;
    if (this.lastRow === 0) this.firstRow = row;
    else integers[this.lastRow + ROW_FOLLOWING] = row;
    this.lastRow = row;
    return row;
  }

  releaseRow(row: number): void {
    const { integers } = this;
    const preceding = integers[row + ROW_PRECEDING];
    const following = integers[row + ROW_FOLLOWING];
    if (preceding === 0) this.firstRow = following;
    else integers[preceding + ROW_FOLLOWING] = following;
    if (following === 0) this.lastRow = preceding;
    else integers[following + ROW_PRECEDING] = preceding;
    this.freeRows[this.freeCount++] = row;
  }

  /** Lets a row play on by itself for a short fade, and then releases it. */
  fadeOutRow(row: number, now: Instant): void {
    const { floats, integers, doubles } = this;
    if (integers[row + ROW_SPAN] === 0) {
      this.releaseRow(row);
      return;
    }
    for (let i = 0; i < PARAMETERS; i++) floats[row + ROW_NEXT + i] = i <= REVERB ? 0 : floats[row + ROW_END + i];
    integers[row + ROW_NEXT_SPAN] = this.shortFade;
    integers[row + ROW_NEXT_TAIL] = 0;
    doubles[(row + ROW_RATE_SLOPE) >> 1] = 0;
    doubles[(row + ROW_TAIL_END) >> 1] = now.frame + this.shortFade;
    if (this.firstTail === 0) this.firstTail = row;
    else integers[this.lastTail + ROW_NEXT_TAIL] = row;
    this.lastTail = row;
  }

  /** Releases the rows that have faded out, and brings `stop` forward to the end of the next. */
  reapTails(now: Instant, stop: Instant): void {
    while (this.firstTail !== 0) {
      const row = this.firstTail;
      const end = this.doubles[(row + ROW_TAIL_END) >> 1];
      if (end > now.frame) {
        stop.frame = Math.min(stop.frame, end);
        return;
      }
      this.firstTail = this.integers[row + ROW_NEXT_TAIL];
      this.releaseRow(row);
    }
  }

  /** Copies frames of an input, which may have no channels, to where `capture` finds them. */
  stage(channels: readonly Float32Array[], from: number, frames: number): void {
    const { floats } = this;
    for (let side = 0; side < 2; side++) {
      const at = this.staging + side * BUS_SIZE;
      if (channels.length === 0) {
        for (let i = 0; i < frames; i++) floats[at + i] = 0;
        continue;
      }
      const channel = channels[Math.min(side, channels.length - 1)];
      if (channel.length === frames) floats.set(channel, at);
      else for (let i = 0; i < frames; i++) floats[at + i] = channel[from + i];
    }
  }

  capture(address: number, length: number, head: number, frames: number): void {
    this.kernel.capture(address, length, head, frames);
  }

  mix(frames: number): void {
    this.kernel.mix(this.firstRow, frames);
  }

  copyBus(bus: number, out: Float32Array, at: number, frames: number): void {
    const { floats } = this;
    const from = this.buses + bus * BUS_SIZE;
    for (let i = 0; i < frames; i++) out[at + i] = floats[from + i];
  }
}
