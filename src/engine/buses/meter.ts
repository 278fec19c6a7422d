import { add, all, largest, most, mulAdd, only, square, total } from '../../common/simd/lanes';
import { CELL } from '../../protocol/constants';
import { framesIn } from '../records/state';
import { LEFT, RIGHT, WIDE } from './bus';

/** Seconds. A reading covers four whole periods and the one that is under way. */
const PERIOD = 0.011;

let cellsPerPeriod = 1;
let cells = 0;

/** Call at the start of each cell. Says whether a period starts too. */
export function countCell(): bool {
  cellsPerPeriod = max(1, i32(nearest(framesIn(PERIOD) / CELL)));
  cells = (cells + 1) % cellsPerPeriod;
  return cells === 0;
}

/** A bus's level. Its numbers are powers, in which each ear counts the wide feed too. */
@unmanaged
export class Meter {
  /** Of the last four periods, a lane each. */
  peaks: v128;
  sums: v128;
  /** Of this period, and of this cell. */
  peak: f32;
  sum: f32;
  cellPeak: f32;

  measure(feeds: usize, frames: i32): void {
    let peak = all(0);
    let sum = all(0);
    let left = i32x4.splat(frames);
    for (let at = feeds; at < feeds + 4 * frames; at += 16) {
      const real = i32x4.gt_s(left, i32x4(0, 1, 2, 3));
      const wide = square(v128.load(at, WIDE));
      const inLeft = only(real, mulAdd(v128.load(at, LEFT), v128.load(at, LEFT), wide));
      const inRight = only(real, mulAdd(v128.load(at, RIGHT), v128.load(at, RIGHT), wide));
      peak = most(peak, most(inLeft, inRight));
      sum = add(sum, add(inLeft, inRight));
      left = i32x4.sub(left, i32x4.splat(4));
    }
    this.cellPeak = max(this.cellPeak, largest(peak));
    this.peak = max(this.peak, this.cellPeak);
    this.sum += total(sum);
  }

  startPeriod(): void {
    this.peaks = v128.shuffle<f32>(this.peaks, all(this.peak), 1, 2, 3, 4);
    this.sums = v128.shuffle<f32>(this.sums, all(this.sum), 1, 2, 3, 4);
    this.peak = 0;
    this.sum = 0;
  }

  get amplitude(): f32 {
    return sqrt(max(this.peak, largest(this.peaks)));
  }

  /** Over both ears. `ahead` is the frames of this cell that are yet to be mixed. */
  rootMeanSquare(ahead: f64): f64 {
    return sqrt((this.sum + total(this.sums)) / (2 * (f64(CELL * (4 * cellsPerPeriod + cells + 1)) - ahead)));
  }
}
