import { CELL } from '../../protocol/constants';

const silence: usize = memory.data(4 * CELL, 16);

/** A delay line that is written a cell at a time. `clock` counts the frames since it was laid out. */
@unmanaged
export class Line {
  samples: usize;
  /** Whole cells. A copy of the first follows them, so that reading never wraps. */
  frames: i32;
  head: i32;
  /** The delay that it is read at. */
  delay: i32;

  /** Returns where the next may start. Only the cell before the first is cleared: what is older is never read. */
  layOut(samples: usize, delay: i32): usize {
    this.samples = samples;
    this.delay = delay;
    this.frames = CELL * (delay / CELL + 2);
    this.head = 0;
    memory.fill(samples + 4 * (this.frames - CELL), 0, 4 * CELL);
    return samples + 4 * (this.frames + CELL);
  }

  /** Where this cell is to be written. @inline */
  get input(): usize {
    return this.samples + 4 * this.head;
  }

  /** Call once it has been. */
  close(): void {
    if (this.head === 0) memory.copy(this.samples + 4 * this.frames, this.samples, 4 * CELL);
  }

  /** This cell, so many frames late. Unless that is a cell or more, it must have been closed. */
  tap(delay: i32, clock: i32): usize {
    assert(delay <= this.delay);
    if (delay >= clock + CELL) return silence;
    return this.samples + 4 * (this.head - delay + (this.head < delay ? this.frames : 0));
  }

  /** @inline */
  advance(): void {
    this.head = this.head + CELL < this.frames ? this.head + CELL : 0;
  }
}
