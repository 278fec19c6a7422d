import { add, all, div, magnitude, most, mul, mulAdd, powerOfTwoIn, transpose } from '../../common/simd/lanes';
import { addressOf } from '../../common/simd/record';

/** The float just under 2⁻²³, so that a ramp to or from exactly 1 has the finer grain of the floats below 1. */
const LAST_BIT: f32 = 1.1920928e-7;

/** What the last bit is worth in the largest float between the two. @inline */
function grainOf(a: v128, b: v128): v128 {
  const largest = most(all(1e-20), most(magnitude(a), magnitude(b)));
  return powerOfTwoIn(mul(largest, all(LAST_BIT)));
}

/** Four numbers, each start + slope × age, whatever the sizes of the blocks that led to that age. */
@unmanaged
export class Ramp {
  start: v128;
  slope: v128;
  end: v128;
  /** What it gains in four frames, rounded towards zero so that adding it is exact, and a slow ramp never overshoots. */
  step: v128;

  /** @inline */
  at(age: f32): v128 {
    return mulAdd(this.slope, all(age), this.start);
  }

  /** `pace` is one over the frames that it takes. */
  retarget(end: v128, pace: v128): void {
    this.slope = f32x4.mul(f32x4.sub(end, this.start), pace);
    this.end = end;
    const grain = grainOf(this.start, end);
    this.step = mul(f32x4.trunc(div(mul(this.slope, all(4)), grain)), grain);
  }

  /** Makes the present its start. @inline */
  rebase(age: f32, arrived: bool): void {
    this.start = arrived ? this.end : this.at(age);
  }

  /** One of the four, in every lane. @inline */
  startOf(lane: usize): v128 {
    return v128.load32_splat(addressOf(this) + 4 * lane);
  }

  /** @inline */
  slopeOf(lane: usize): v128 {
    return v128.load32_splat(addressOf(this) + 4 * lane, offsetof<Ramp>('slope'));
  }

  /** @inline */
  stepOf(lane: usize): v128 {
    return v128.load32_splat(addressOf(this) + 4 * lane, offsetof<Ramp>('step'));
  }

  /** A bit for each lane that is anything but zero. @inline */
  get lanesOn(): i32 {
    return i32x4.bitmask(f32x4.ne(v128.or(this.start, this.end), all(0)));
  }
}

/** Four ramps side by side, for a filter that runs on four signals: a vector for each of their numbers, and a lane for each ramp. */
@unmanaged
export class FourRamps {
  start: InlineArray<v128, 4>;
  slope: InlineArray<v128, 4>;
  end: InlineArray<v128, 4>;
  age: v128;

  /** @inline */
  gather(a: Ramp, b: Ramp, c: Ramp, d: Ramp): void {
    transpose(a.start, b.start, c.start, d.start, addressOf(this.start));
    transpose(a.slope, b.slope, c.slope, d.slope, addressOf(this.slope));
    transpose(a.end, b.end, c.end, d.end, addressOf(this.end));
  }
}

const FOUR: usize = memory.data<f32>([4]);

/** Loaded before a loop, it stays in a register; a literal would be rebuilt on every turn. @inline */
export function four(): v128 {
  return v128.load32_splat(FOUR);
}

/** A ramp's age on each of the next four frames. @inline */
export function agesFrom(age: f32): v128 {
  return add(all(age), f32x4(0, 1, 2, 3));
}
