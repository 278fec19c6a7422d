// Four floats at a time. Comparisons give a mask for `pick`.

/** @inline */
export function all(value: f32): v128 {
  return f32x4.splat(value);
}

/** @inline */
export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

/** @inline */
export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

/** @inline */
export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

/** @inline */
export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

/** @inline */
export function root(a: v128): v128 {
  return f32x4.sqrt(a);
}

/** @inline */
export function magnitude(a: v128): v128 {
  return f32x4.abs(a);
}

/** @inline */
export function negate(a: v128): v128 {
  return f32x4.neg(a);
}

/** @inline */
export function square(a: v128): v128 {
  return mul(a, a);
}

/** Gives `a` if either is NaN. @inline */
export function least(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}

/** Gives `a` if either is NaN. @inline */
export function most(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

/** NaN becomes `low`. @inline */
export function clamp(value: v128, low: v128, high: v128): v128 {
  return least(high, most(low, value));
}

/** @inline */
export function saturate(value: v128): v128 {
  return clamp(value, all(0), all(1));
}

/** a × b + c, rounded twice: a fused one would differ between machines. @inline */
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return add(mul(a, b), c);
}

/** @inline */
export function blend(from: v128, to: v128, share: v128): v128 {
  return mulAdd(sub(to, from), share, from);
}

/** @inline */
export function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return add(add(mul(ax, bx), mul(ay, by)), mul(az, bz));
}

/** @inline */
export function lengthSquared(x: v128, y: v128, z: v128): v128 {
  return dot(x, y, z, x, y, z);
}

/** @inline */
export function below(a: v128, b: v128): v128 {
  return f32x4.lt(a, b);
}

/** @inline */
export function above(a: v128, b: v128): v128 {
  return f32x4.gt(a, b);
}

/** @inline */
export function equal(a: v128, b: v128): v128 {
  return f32x4.eq(a, b);
}

/** @inline */
export function pick(mask: v128, yes: v128, no: v128): v128 {
  return v128.bitselect(yes, no, mask);
}

/** Zero where the mask is off. @inline */
export function only(mask: v128, value: v128): v128 {
  return v128.and(mask, value);
}

/** @inline */
export function any(mask: v128): bool {
  return v128.any_true(mask);
}

/** Stores the columns of four vectors as rows, `stride` bytes apart. @inline */
export function transpose(a: v128, b: v128, c: v128, d: v128, to: usize, stride: usize = 16): void {
  const lowAb = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const lowCd = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const highAb = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const highCd = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<f64>(lowAb, lowCd, 0, 2));
  v128.store(to + stride, v128.shuffle<f64>(lowAb, lowCd, 1, 3));
  v128.store(to + 2 * stride, v128.shuffle<f64>(highAb, highCd, 0, 2));
  v128.store(to + 3 * stride, v128.shuffle<f64>(highAb, highCd, 1, 3));
}

/** @inline */
export function first(a: v128): f32 {
  return f32x4.extract_lane(a, 0);
}

const spilled: usize = memory.data(16, 16);

/** For a lane that is not known until run time. @inline */
export function laneOf(a: v128, lane: i32): f32 {
  v128.store(spilled, a);
  return load<f32>(spilled + 4 * lane);
}

/** @inline */
export function withLane(a: v128, lane: i32, value: f32): v128 {
  return pick(i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(lane)), all(value), a);
}

/** The sum of the first three lanes' squares. @inline */
export function squaredNorm(a: v128): f32 {
  const squares = square(a);
  return first(squares) + f32x4.extract_lane(squares, 1) + f32x4.extract_lane(squares, 2);
}

/** The largest power of two that each size reaches, or 0 for a denormal. @inline */
export function powerOfTwoIn(a: v128): v128 {
  return v128.and(a, i32x4.splat(0x7f800000));
}

export function largest(a: v128): f32 {
  const pairs = most(a, v128.shuffle<f32>(a, a, 2, 3, 0, 1));
  return max(first(pairs), f32x4.extract_lane(pairs, 1));
}

export function total(a: v128): f32 {
  const pairs = add(a, v128.shuffle<f32>(a, a, 2, 3, 0, 1));
  return first(pairs) + f32x4.extract_lane(pairs, 1);
}

/** The sum of each vector's lanes. @inline */
export function totals(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
  const cd = add(v128.shuffle<f32>(c, d, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 2, 6, 3, 7));
  return add(v128.shuffle<f64>(ab, cd, 0, 2), v128.shuffle<f64>(ab, cd, 1, 3));
}
