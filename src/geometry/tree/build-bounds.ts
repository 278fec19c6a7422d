import { MAX_DEPTH, SECOND_AT } from './layout.js';
import { Moments } from './moments.js';

const LEAF_PIECES = 4;
/** From this depth on, nodes are halved by count, which ends any shape within `MAX_DEPTH`. */
const UNEVEN_DEPTH = MAX_DEPTH - 24;

/** Builds the tree of bounds over pieces of `stride` numbers, and reorders `corners` to match. */
export function buildBounds(corners: Float64Array, stride: number): Float64Array {
  const nodes: number[] = [];
  const build = (start: number, end: number, depth: number): void => {
    const node = nodes.length;
    nodes.push(...enclose(corners, start, end), 0, start, end);
    const count = (end - start) / stride;
    if (count <= LEAF_PIECES) return;
    let middle = partition(corners, stride, start, end);
    if (middle === start || middle === end || depth > UNEVEN_DEPTH) middle = start + (count >> 1) * stride;
    build(start, middle, depth + 1);
    nodes[node + SECOND_AT] = nodes.length;
    build(middle, end, depth + 1);
  };
  build(0, corners.length, 0);
  return new Float64Array(nodes);
}

/** A box around the corners, along their principal axes. */
function enclose(corners: Float64Array, start: number, end: number): number[] {
  const moments = new Moments();
  for (let at = start; at < end; at += 3) moments.add(corners, at, 1);
  const axes = moments.diagonalize();
  const [x, y, z] = moments.centre;
  const box = [x, y, z];
  for (let axis = 0; axis < 9; axis += 3) {
    let low = 0;
    let high = 0;
    for (let at = start; at < end; at += 3) {
      const along =
        (corners[at] - x) * axes[axis] +
        (corners[at + 1] - y) * axes[axis + 1] +
        (corners[at + 2] - z) * axes[axis + 2];
      if (along < low) low = along;
      if (along > high) high = along;
    }
    // The margin covers rounding, and gives a flat box three axes.
    const half = (high - low) / 2 + 1e-12 + 1e-14 * (high - low + Math.abs(x) + Math.abs(y) + Math.abs(z));
    for (let i = 0; i < 3; i++) {
      box[i] += (axes[axis + i] * (low + high)) / 2;
      box.push(axes[axis + i] * half);
    }
  }
  return box;
}

/** Moves the pieces on one side of their common centre to the front, and returns where the others start. */
function partition(corners: Float64Array, stride: number, start: number, end: number): number {
  const sum = (piece: number, axis: number): number =>
    corners[piece + axis] + corners[piece + axis + 3] + (stride > 6 ? corners[piece + axis + 6] : 0);
  const moments = new Moments();
  for (let at = start; at < end; at += stride) moments.add([sum(at, 0), sum(at, 1), sum(at, 2)], 0, 1);
  const axis = moments.widest();
  let middle = start;
  for (let at = start; at < end; at += stride) {
    if (sum(at, axis) >= moments.centre[axis]) continue;
    for (let i = 0; i < stride; i++) {
      const moved = corners[at + i];
      corners[at + i] = corners[middle + i];
      corners[middle + i] = moved;
    }
    middle += stride;
  }
  return middle;
}
