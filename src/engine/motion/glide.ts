import { FLOAT } from '../../geometry/vector.js';
import type { Instant } from '../time.js';

/** Seconds. A longer gap between writes is a pause, not a frame rate. */
const LONGEST_INTERVAL = 0.15;
const LONGEST_GLIDE = 0.1;
/** A glide outlasts the expected interval, so that a late write finds the body still moving. */
const OVERLAP = 1.25;

/** How long one thread's live writes take to arrive. It follows that thread's frame rate. */
export class Glide {
  frames: number = FLOAT;
  private interval = FLOAT;
  private lastWrite = FLOAT;
  private readonly sampleRate: number;

  constructor(sampleRate: number) {
    this.sampleRate = sampleRate;
    this.interval = sampleRate / 60;
    this.lastWrite = -Infinity;
  }

  /** Notes a write, and sets `frames`. Writes on the same frame count as one. */
  notice(now: Instant): void {
    const gap = now.frame - this.lastWrite;
    if (gap === 0) return;
    this.lastWrite = now.frame;
    if (gap < LONGEST_INTERVAL * this.sampleRate) {
      this.interval += (gap - this.interval) / (gap > this.interval ? 2 : 8);
    }
    this.frames = Math.ceil(Math.min(OVERLAP * this.interval, LONGEST_GLIDE * this.sampleRate));
  }
}
