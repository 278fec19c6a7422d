import { NEAR_FIELD, type Probe } from '../form.js';
import { FLOAT } from '../vector.js';
import { AREA, AXES_AT, BOX_SIZE, LUMP_SIZE, MASS_AT, MAX_DEPTH, MAX_VISITS, SECOND_AT, VOLUME } from './layout.js';

/**
 * A box's variance over its squared distance. Below `WHOLE` it sounds as one lump and above `SPLIT` as its halves.
 * Between them it is a blend of both, so that nothing jumps as the listener moves.
 */
const WHOLE = 0.15;
const SPLIT = 0.3;
/** No box is split below this share of the whole shape's variance, which bounds the work for any size. */
const FINEST = 1e-9;
/** The share of a box's variance that counts as distance, so that its weight stays bounded at its centre. */
const SOFT = 0.5;
const NEAR_SQUARED = NEAR_FIELD * NEAR_FIELD;

/** A stack entry is a scaled box seen from the listener, and then these. */
const NODE = BOX_SIZE;
const MASS = BOX_SIZE + 1;
/** How much of the box its parents have left to it. */
const SHARE = BOX_SIZE + 2;
const ENTRY_SIZE = BOX_SIZE + 3;
const stack = new Float64Array(MAX_DEPTH * ENTRY_SIZE);
/** What scale does to each component of a mass. */
const stretch = new Float64Array(3);
/** The weighted sums of directions and of their lengths, and the squared distance within which nothing is finer. */
const sum = { x: FLOAT, y: FLOAT, z: FLOAT, lengths: FLOAT, weights: FLOAT, finest: FLOAT };
/** A branch with no more than `share` of the whole mass, which is `mass` once scaled, is taken for a leaf. */
const leaf = { share: FLOAT, mass: FLOAT };

/** Sets `probe.direction` and `probe.width` from a cloud that is uniform over `measure`. */
export function hearCloud(cloud: Float64Array, measure: number, probe: Probe): void {
  const { scale, direction } = probe;
  // A shape that is scaled flat keeps the masses that it has just before.
  const least = 1e-6 * (Math.abs(scale.x) + Math.abs(scale.y) + Math.abs(scale.z)) + 1e-30;
  const sx = Math.abs(scale.x) + least;
  const sy = Math.abs(scale.y) + least;
  const sz = Math.abs(scale.z) + least;
  stretch[0] = measure === VOLUME ? 1 : measure === AREA ? sy * sz : sx;
  stretch[1] = measure === VOLUME ? 1 : measure === AREA ? sz * sx : sy;
  stretch[2] = measure === VOLUME ? 1 : measure === AREA ? sx * sy : sz;

  // Uneven scale can press most leaves close to the listener. Then fewer, larger ones stand in, and at last the root.
  leaf.share = 0;
  while (!walk(cloud, probe) && leaf.share < 1) leaf.share = 32 * leaf.share || 1 / 32;

  const { x, y, z, lengths, weights } = sum;
  direction.x = x / weights;
  direction.y = y / weights;
  direction.z = z / weights;
  // The near field shortens the direction of a point too, so width is only what the parts cancel among themselves.
  probe.width = Math.max(0, (lengths - Math.sqrt(x * x + y * y + z * z)) / weights);
}

/** Fills `sum`. Returns false if that takes too many boxes. */
function walk(cloud: Float64Array, probe: Probe): boolean {
  sum.x = sum.y = sum.z = sum.lengths = sum.weights = sum.finest = 0;
  load(cloud, 0, 0, probe);
  leaf.mass = leaf.share * stack[MASS];
  stack[SHARE] = 1;
  for (let top = 0, visits = 0; top >= 0; ) {
    const next = top + ENTRY_SIZE;
    if (++visits > MAX_VISITS || next === stack.length) return false;
    const axis = hearBox(top);
    if (axis === 0) {
      top -= ENTRY_SIZE;
      continue;
    }
    const node = stack[top + NODE] | 0;
    stack[next + SHARE] = stack[top + SHARE];
    if (node >= 0 && stack[top + MASS] > leaf.mass) {
      load(cloud, node + LUMP_SIZE, top, probe);
      load(cloud, cloud[node + SECOND_AT] | 0, next, probe);
    } else halve(top, axis);
    top = next;
  }
  return true;
}

/** Adds what is heard of a box as one lump. Returns where its longest axis is, or 0 if nothing is left to its halves. */
function hearBox(entry: number): number {
  const x = stack[entry];
  const y = stack[entry + 1];
  const z = stack[entry + 2];
  const ax = stack[entry + 3];
  const ay = stack[entry + 4];
  const az = stack[entry + 5];
  const bx = stack[entry + 6];
  const by = stack[entry + 7];
  const bz = stack[entry + 8];
  const cx = stack[entry + 9];
  const cy = stack[entry + 10];
  const cz = stack[entry + 11];
  const aa = ax * ax + ay * ay + az * az;
  const bb = bx * bx + by * by + bz * bz;
  const cc = cx * cx + cy * cy + cz * cz;
  const variance = (aa + bb + cc) * (1 / 3);
  if (sum.finest === 0) sum.finest = NEAR_SQUARED + FINEST * variance;
  const apart = x * x + y * y + z * z;
  const over = variance - WHOLE * (apart + sum.finest);
  const split = over > 0 ? Math.min(1, over / ((SPLIT - WHOLE) * (apart + sum.finest))) : 0;

  if (split < 1) {
    const distance = Math.sqrt(apart + SOFT * variance);
    const inverse = 1 / Math.max(distance, NEAR_FIELD);
    const falloff = inverse * inverse;
    const weight = stack[entry + MASS] * stack[entry + SHARE] * (1 - split) * falloff;
    // The near end of a box outweighs its far end. These are the terms of second order, faded out in the near field.
    const order = falloff * (1 - NEAR_SQUARED * falloff);
    const a = ax * x + ay * y + az * z;
    const b = bx * x + by * y + bz * z;
    const c = cx * x + cy * y + cz * z;
    const depth = (a * a + b * b + c * c) * falloff * order;
    const breadth = (1 - SOFT) * variance * order;
    const ahead = 1 + 2.5 * depth - 1.5 * breadth;
    const heavier = weight * (1 + (4 / 3) * depth - breadth);
    sum.x += weight * inverse * (x * ahead - (a * ax + b * bx + c * cx) * order);
    sum.y += weight * inverse * (y * ahead - (a * ay + b * by + c * cy) * order);
    sum.z += weight * inverse * (z * ahead - (a * az + b * bz + c * cz) * order);
    sum.lengths += heavier * inverse * distance;
    sum.weights += heavier;
  }
  if (split === 0) return 0;
  stack[entry + SHARE] *= split;
  return AXES_AT + (aa >= bb && aa >= cc ? 0 : bb >= cc ? 3 : 6);
}

function load(cloud: Float64Array, node: number, entry: number, probe: Probe): void {
  const { scale, listener } = probe;
  for (let i = 0; i < BOX_SIZE; i += 3) {
    stack[entry + i] = cloud[node + i] * scale.x;
    stack[entry + i + 1] = cloud[node + i + 1] * scale.y;
    stack[entry + i + 2] = cloud[node + i + 2] * scale.z;
  }
  stack[entry] -= listener.x;
  stack[entry + 1] -= listener.y;
  stack[entry + 2] -= listener.z;
  const x = cloud[node + MASS_AT] * stretch[0];
  const y = cloud[node + MASS_AT + 1] * stretch[1];
  const z = cloud[node + MASS_AT + 2] * stretch[2];
  stack[entry + MASS] = Math.sqrt(x * x + y * y + z * z);
  stack[entry + NODE] = cloud[node + SECOND_AT] > 0 ? node : -1;
}

/** Below the leaves, a box stands for an even piece of the shape, and its halves are made as they are needed. */
function halve(entry: number, axis: number): void {
  const next = entry + ENTRY_SIZE;
  for (let other = AXES_AT; other < BOX_SIZE; other += 3) if (other !== axis) gather(entry + axis, entry + other);
  stack[entry + NODE] = -1;
  stack[entry + MASS] /= 2;
  for (let i = 0; i < SHARE; i++) stack[next + i] = stack[entry + i];
  for (let i = 0; i < 3; i++) {
    const half = stack[entry + axis + i] / 2;
    stack[entry + axis + i] = stack[next + axis + i] = half;
    stack[entry + i] -= half;
    stack[next + i] += half;
  }
}

/**
 * Uneven scale leaves a box's axes nearly parallel, so that halving one would hardly shorten it.
 * This rotation moves all that axis `b` has along axis `a` into `a`, and keeps the box's covariance.
 */
function gather(a: number, b: number): void {
  let own = 0;
  let shared = 0;
  for (let i = 0; i < 3; i++) {
    own += stack[a + i] * stack[a + i];
    shared += stack[a + i] * stack[b + i];
  }
  const tangent = shared / own;
  const cosine = 1 / Math.sqrt(1 + tangent * tangent);
  for (let i = 0; i < 3; i++) {
    const along = stack[a + i];
    stack[a + i] = cosine * (along + tangent * stack[b + i]);
    stack[b + i] = cosine * (stack[b + i] - tangent * along);
  }
}
