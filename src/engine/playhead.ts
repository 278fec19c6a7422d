import { FLOAT } from '../geometry/vector.js';
import {
  NONE,
  PLAY_ADDRESS,
  PLAY_BLEND,
  PLAY_EDGE,
  PLAY_FRAMES,
  PLAY_INPUT,
  PLAY_LOOP_END,
  PLAY_LOOP_START,
  PLAY_OFFSET,
  PLAY_PLANES,
} from '../protocol/events.js';
import {
  ROW_BLEND,
  ROW_EDGE,
  ROW_FRAMES,
  ROW_LOOP_END,
  ROW_LOOP_START,
  ROW_POSITION,
  ROW_RATE,
  ROW_RATE_SLOPE,
  ROW_SOURCE,
  TAPS,
} from './kernels/layout.js';
import type { Mixer } from './mixer.js';
import type { Instant, Span } from './time.js';

/** Positions and rates are multiples of 1/GRID, so that sums of them are exact however time is divided. */
const GRID = 16_777_216;

/** A voice's place in its samples. The kernel moves its own copy in step, and is never asked. */
export class Playhead {
  address = 0;
  frames = 0;
  planes = 0;
  /** The node's input that is being recorded into the samples, or `NONE`. */
  input: number = NONE;
  /** For a live input: how many frames behind the newest one it reads. */
  delay: number = FLOAT;
  /** The engine's frame for which the position holds. */
  since: number = FLOAT;
  /** What `steer` heads for. */
  wanted: number = FLOAT;
  /** When a clip that does not loop will have run out, as of the last `advance`. */
  endsAt: number = FLOAT;
  private edge = 0;
  private loopStart = 0;
  private loopEnd = 0;
  private blend = 0;
  private position = FLOAT;
  private rate = FLOAT;
  private slope = FLOAT;
  private steeredRate = FLOAT;
  private rampLeft = FLOAT;

  load(play: Float64Array): void {
    this.address = play[PLAY_ADDRESS] | 0;
    this.frames = play[PLAY_FRAMES] | 0;
    this.planes = play[PLAY_PLANES] | 0;
    this.input = play[PLAY_INPUT] | 0;
    this.edge = play[PLAY_EDGE] | 0;
    this.loopStart = play[PLAY_LOOP_START] | 0;
    this.loopEnd = play[PLAY_LOOP_END] | 0;
    this.blend = play[PLAY_BLEND] | 0;
    this.position = play[PLAY_OFFSET];
    this.delay = 0;
  }

  /** Takes up the wanted rate with no ramp. */
  snap(): void {
    this.rate = this.steeredRate = Math.max(1, Math.round(this.wanted * GRID)) / GRID;
    this.slope = this.rampLeft = 0;
  }

  /** Ramps to the wanted rate over `span`. */
  steer(span: Span): void {
    if (this.wanted === this.rate) {
      this.slope = this.rampLeft = 0;
      this.steeredRate = this.rate;
      return;
    }
    this.rampLeft = span.end.frame - span.start.frame;
    this.steeredRate = Math.max(1, Math.round(this.wanted * GRID)) / GRID;
    this.slope = Math.trunc(((this.steeredRate - this.rate) * GRID) / this.rampLeft) / GRID;
  }

  /** `ringOut` is how many frames the mixer needs after the last sample. */
  advance(now: Instant, ringOut: number): void {
    const elapsed = now.frame - this.since;
    const ramped = Math.min(elapsed, Math.max(0, this.rampLeft));
    const travel =
      this.rate * ramped + (this.slope * ramped * (ramped - 1)) / 2 + this.steeredRate * (elapsed - ramped);
    this.since = now.frame;
    this.rampLeft -= elapsed;
    if (this.rampLeft > 0) {
      this.rate += this.slope * elapsed;
    } else {
      this.rate = this.steeredRate;
      this.slope = 0;
    }
    this.position += travel;
    this.endsAt = Infinity;
    if (this.input !== NONE) {
      this.delay += elapsed - travel;
    } else if (this.loopEnd === 0) {
      this.endsAt = now.frame + Math.ceil((this.frames - this.position) / this.rate) + ringOut;
    } else if (this.position >= this.loopEnd + TAPS / 2) {
      // As in the kernel: late, so that the taps behind the position are still inside the loop.
      const period = this.loopEnd - this.loopStart;
      this.position -= period * (Math.floor((this.position - this.loopEnd - TAPS / 2) / period) + 1);
    }
  }

  /** Tells a new row what to play. */
  describe(mixer: Mixer, row: number, plane: number): void {
    const { integers } = mixer;
    const wholeLoop = this.loopStart === 0 && this.loopEnd === this.frames;
    integers[row + ROW_SOURCE] = this.address + plane * (this.frames + 2 * this.edge);
    integers[row + ROW_FRAMES] = this.frames;
    integers[row + ROW_LOOP_START] = this.loopStart;
    integers[row + ROW_LOOP_END] = this.loopEnd;
    integers[row + ROW_EDGE] = wholeLoop ? this.edge : 0;
    integers[row + ROW_BLEND] = this.blend;
  }

  /** Tells a row where it is, and how fast it goes. */
  cue(mixer: Mixer, row: number): void {
    const { doubles } = mixer;
    if (this.input !== NONE) {
      this.position = (this.since % this.frames) - this.delay;
      if (this.position < TAPS / 2) this.position += this.frames;
    }
    doubles[(row + ROW_POSITION) >> 1] = this.position;
    doubles[(row + ROW_RATE) >> 1] = this.rate;
    doubles[(row + ROW_RATE_SLOPE) >> 1] = this.slope;
  }
}
