import type { Clock, Instant, Span, Timed } from './time.js';

const FROM = 0;
const TO = 1;
const START = 2;
const END = 3;
const FADE_SIZE = 4;

/** Two handy sources for `begin`: the number at index 0 is 0, and at index 1 is 1. */
export const LEVELS: Float64Array = Float64Array.of(0, 1);

/** A few numbers, each of which can be fading in a straight line. */
export class Fades {
  /** The numbers as of the last `seek`, and after them their fades. */
  readonly values: Float64Array;
  /** A bit for each number that is fading. */
  fading = 0;
  private readonly count: number;

  constructor(count: number) {
    this.count = count;
    this.values = new Float64Array(count * (1 + FADE_SIZE));
  }

  /** Where in `values` a number's destination is. */
  targetOf(index: number): number {
    return this.fading & (1 << index) ? this.count + index * FADE_SIZE + TO : index;
  }

  /** Fades a number from where it is at that time to `source[at]`. */
  begin(index: number, timed: Timed, source: Float64Array, at: number): void {
    const { values } = this;
    const fade = this.count + index * FADE_SIZE;
    if (this.fading & (1 << index)) {
      const share = Math.min(1, (timed.time - values[fade + START]) / (values[fade + END] - values[fade + START]));
      values[index] = values[fade + FROM] * (1 - share) + values[fade + TO] * share;
    }
    if (timed.fade === 0 || values[index] === source[at]) {
      this.jump(index, source, at);
      return;
    }
    values[fade + FROM] = values[index];
    values[fade + TO] = source[at];
    values[fade + START] = timed.time;
    values[fade + END] = timed.time + timed.fade;
    this.fading |= 1 << index;
  }

  jump(index: number, source: Float64Array, at: number): void {
    this.values[index] = source[at];
    this.fading &= ~(1 << index);
  }

  seek(instant: Instant, clock: Clock): void {
    const { values } = this;
    for (let index = 0, bits = this.fading; bits !== 0; index++, bits >>= 1) {
      if ((bits & 1) === 0) continue;
      const fade = this.count + index * FADE_SIZE;
      const elapsed = instant.frame - clock.lag - values[fade + START];
      const share = Math.min(1, elapsed / (values[fade + END] - values[fade + START]));
      values[index] = values[fade + FROM] * (1 - share) + values[fade + TO] * share;
    }
  }

  /** Retires the fades that are over, and ends `span` no later than the first of the others. */
  limit(span: Span, clock: Clock): void {
    const { values } = this;
    for (let index = 0, bits = this.fading; bits !== 0; index++, bits >>= 1) {
      if ((bits & 1) === 0) continue;
      const fade = this.count + index * FADE_SIZE;
      const end = values[fade + END] + clock.lag;
      if (end <= span.start.frame) this.jump(index, values, fade + TO);
      else if (end < span.end.frame) span.end.frame = end;
    }
  }
}
