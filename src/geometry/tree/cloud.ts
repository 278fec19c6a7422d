import { NEAR_FIELD, type Probe } from '../form.js';
import { AREA, AXES_AT, BOX_SIZE, LUMP_SIZE, MASS_AT, MAX_DEPTH, SECOND_AT, VOLUME } from './layout.js';

/**
 * A box's variance over its squared distance. Below `WHOLE` it sounds as one lump and above `SPLIT` as its halves.
 * Between them it is a blend of both, so that nothing jumps as the listener moves.
 */
const WHOLE = 0.15;
const SPLIT = 0.3;
/** No box is split below this share of the whole shape's variance, which bounds the work for any size. */
const FINEST = 1e-9;

/** A stack entry is a scaled box seen from the listener, and then these. */
const NODE = BOX_SIZE;
const MASS = BOX_SIZE + 1;
/** How much of the box its parents have left to it. */
const SHARE = BOX_SIZE + 2;
const ENTRY_SIZE = BOX_SIZE + 3;
const stack = new Float64Array(MAX_DEPTH * ENTRY_SIZE);
/** What scale does to each component of a mass. */
const stretch = new Float64Array(3);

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

  let sumX = 0;
  let sumY = 0;
  let sumZ = 0;
  let sumLengths = 0;
  let sumWeights = 0;
  let finest = 0;
  load(cloud, 0, 0, probe);
  stack[SHARE] = 1;
  for (let top = 0; top >= 0; ) {
    const x = stack[top];
    const y = stack[top + 1];
    const z = stack[top + 2];
    let variance = 0;
    let longest = 0;
    let longestAt = AXES_AT;
    for (let at = AXES_AT; at < BOX_SIZE; at += 3) {
      const squared =
        stack[top + at] * stack[top + at] +
        stack[top + at + 1] * stack[top + at + 1] +
        stack[top + at + 2] * stack[top + at + 2];
      variance += squared * (1 / 3);
      if (squared > longest) {
        longest = squared;
        longestAt = at;
      }
    }
    if (finest === 0) finest = NEAR_FIELD * NEAR_FIELD + FINEST * variance;
    const apart = x * x + y * y + z * z;
    const ratio = variance / (apart + finest);
    const split = ratio <= WHOLE ? 0 : ratio >= SPLIT ? 1 : (ratio - WHOLE) * (1 / (SPLIT - WHOLE));

    if (split < 1) {
      const distance = Math.sqrt(apart + variance);
      const inverse = 1 / (distance > NEAR_FIELD ? distance : NEAR_FIELD);
      const weight = stack[top + MASS] * stack[top + SHARE] * (1 - split) * inverse * inverse;
      sumX += weight * inverse * x;
      sumY += weight * inverse * y;
      sumZ += weight * inverse * z;
      sumLengths += weight * inverse * distance;
      sumWeights += weight;
    }
    if (split === 0) {
      top -= ENTRY_SIZE;
      continue;
    }

    const next = top + ENTRY_SIZE;
    const node = stack[top + NODE] | 0;
    stack[next + SHARE] = stack[top + SHARE] *= split;
    if (node >= 0) {
      load(cloud, node + LUMP_SIZE, top, probe);
      load(cloud, cloud[node + SECOND_AT] | 0, next, probe);
    } else halve(top, longestAt);
    top = next;
  }

  direction.x = sumX / sumWeights;
  direction.y = sumY / sumWeights;
  direction.z = sumZ / sumWeights;
  // The near field shortens the direction of a point too, so width is only what the parts cancel among themselves.
  probe.width = Math.max(0, (sumLengths - Math.sqrt(sumX * sumX + sumY * sumY + sumZ * sumZ)) / sumWeights);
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
  stack[entry + MASS] /= 2;
  for (let i = 0; i < SHARE; i++) stack[next + i] = stack[entry + i];
  for (let i = 0; i < 3; i++) {
    const half = stack[entry + axis + i] / 2;
    stack[entry + axis + i] = stack[next + axis + i] = half;
    stack[entry + i] -= half;
    stack[next + i] += half;
  }
}
