// Finds how a mesh's triangles are joined: the pieces that they make, what those enclose, and the edges that sound bends round.

import type { Steps } from '../../common/slices.js';
import { discard, forEach, forRanges } from '../chunks.js';
import { FIRST_RIM, PIECE_SHIFT, SHEET, SHELL, SOLID } from './layout.js';
import { type Mesh, WELD } from './weld.js';

/** A shell that faces inwards is a room if twice its volume over its area passes this, and else a wall turned over. */
const LEAST_ROOM = 0.6;
/** The cosines of the widest wedge that sound bends round, 179°, and of the widest that is a rim, 174°. */
const FLATTEST = -0.99985;
const BLUNTEST = -0.9945;
/** Metres. A face that is narrower is a line but for rounding, and its normal may point anywhere. */
const NARROWEST = WELD / 20;
/** Of the faces that share an edge, so many are looked at. */
const MOST_FACES = 64;

/** Beside a face's tag: whether it must be turned over to face out of what it encloses, and whether it has no area. */
export const INSIDE_OUT = 1;
export const COLLAPSED = 2;

export interface Topology {
  tags: Uint32Array;
  flags: Uint8Array;
  /** One side on each edge that sound bends round. */
  wedges: Uint32Array;
  /** For each wedge, in 127ths: the direction that leads straight out of it, and the cosine of the angle between its faces. */
  facings: Int8Array;
  /** For each wedge: 1 if it is a fold that sticks out only behind its faces, as the corner of a room does. */
  backs: Uint8Array;
}

/** The corner that follows this one in its triangle. */
export const after = (corner: number): number => corner + (corner % 3 < 2 ? 1 : -2);

export function* findTopology(mesh: Mesh): Steps<Topology> {
  const { points, corners } = mesh;
  const [vertexCount, triangleCount] = [points.length / 3, corners.length / 3];
  const [tags, flags] = [new Uint32Array(triangleCount), new Uint8Array(triangleCount)];

  // Each side is listed at the lower of its two vertices. Lists hold one more than a side, and end in 0.
  const [firstSide, nextSide] = [new Uint32Array(vertexCount), new Uint32Array(corners.length)];
  const pieces = new Pieces(vertexCount);
  yield* forRanges(corners.length, (from, to) => {
    for (let side = from; side < to; side++) {
      const start = corners[side];
      const end = corners[after(side)];
      nextSide[side] = firstSide[Math.min(start, end)];
      firstSide[Math.min(start, end)] = side + 1;
      pieces.join(start, end);
    }
  });

  // By the root vertex of each piece: twice its area, twice its volume, and whether a side has none that runs against it.
  const [areas, volumes] = [new Float64Array(vertexCount), new Float64Array(vertexCount)];
  const open = new Uint8Array(vertexCount);
  const normal = new Float64Array(3);
  yield* forRanges(triangleCount, (from, to) => {
    for (let triangle = from; triangle < to; triangle++) {
      const first = 3 * corners[3 * triangle];
      const root = pieces.rootOf(corners[3 * triangle]);
      const area = findNormal(mesh, triangle, normal);
      if (!(area > NARROWEST * lengthOf(mesh, triangle))) flags[triangle] = COLLAPSED;
      areas[root] += area;
      for (let k = 0; k < 3; k++) volumes[root] += ((points[first + k] - points[3 * root + k]) * normal[k]) / 3;
    }
  });

  const wedges = new Wedges(mesh, tags);
  /** For the vertex at hand: the list of the sides that lead to each other vertex. */
  const sidesTo = new Uint32Array(vertexCount);
  const neighbours: number[] = [];
  yield* forEach(vertexCount, (vertex) => {
    let count = 0;
    for (let entry = firstSide[vertex]; entry; ) {
      const side = entry - 1;
      const other = corners[side] + corners[after(side)] - vertex;
      if (!sidesTo[other]) neighbours[count++] = other;
      entry = nextSide[side];
      nextSide[side] = sidesTo[other];
      sidesTo[other] = side + 1;
    }
    for (let i = 0; i < count; i++) {
      let balance = 0;
      let kept = 0;
      // Faces with no area may close a shell, but have no part in a wedge, so they leave the list.
      for (let entry = sidesTo[neighbours[i]]; entry; ) {
        const side = entry - 1;
        balance += corners[side] === vertex ? 1 : -1;
        entry = nextSide[side];
        if (flags[(side / 3) | 0] & COLLAPSED) continue;
        nextSide[side] = kept;
        kept = side + 1;
      }
      if (balance !== 0) open[pieces.rootOf(vertex)] = 1;
      if (kept) wedges.consider(kept - 1, nextSide);
      sidesTo[neighbours[i]] = 0;
    }
  });

  yield* forRanges(triangleCount, (from, to) => {
    for (let triangle = from; triangle < to; triangle++) {
      const root = pieces.rootOf(corners[3 * triangle]);
      const thickness = (2 * volumes[root]) / areas[root];
      const solid = mesh.solid[triangle] === 1;
      const closed = (solid || !open[root]) && Math.abs(thickness) > WELD / 2;
      if (closed && thickness < 0 && (solid || thickness > -LEAST_ROOM)) flags[triangle] |= INSIDE_OUT;
      tags[triangle] |= (root << PIECE_SHIFT) | (!closed ? SHEET : solid ? SOLID : SHELL);
    }
  });
  discard(firstSide, nextSide, areas, volumes, sidesTo);
  return { tags, flags, wedges: wedges.sides.subarray(0, wedges.count), facings: wedges.facings, backs: wedges.backs };
}

/** Writes a triangle's normal, as long as twice its area, and returns that length. */
export function findNormal({ points, corners }: Mesh, triangle: number, normal: Float64Array): number {
  const a = 3 * corners[3 * triangle];
  const b = 3 * corners[3 * triangle + 1];
  const c = 3 * corners[3 * triangle + 2];
  for (let axis = 0; axis < 3; axis++) {
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    normal[axis] =
      (points[b + u] - points[a + u]) * (points[c + v] - points[a + v]) -
      (points[b + v] - points[a + v]) * (points[c + u] - points[a + u]);
  }
  return Math.sqrt(dotAt(normal, 0, 0));
}

/** A triangle's greatest extent along an axis. */
function lengthOf({ points, corners }: Mesh, triangle: number): number {
  let length = 0;
  for (let side = 3 * triangle; side < 3 * triangle + 3; side++) {
    const start = 3 * corners[side];
    const end = 3 * corners[after(side)];
    for (let k = 0; k < 3; k++) length = Math.max(length, Math.abs(points[end + k] - points[start + k]));
  }
  return length;
}

function dotAt(vectors: Float64Array, a: number, b: number): number {
  return vectors[a] * vectors[b] + vectors[a + 1] * vectors[b + 1] + vectors[a + 2] * vectors[b + 2];
}

/** Union–find over vertices. */
class Pieces {
  /** One more than each one's parent, or 0 for a root. */
  private readonly parents: Uint32Array;

  constructor(count: number) {
    this.parents = new Uint32Array(count);
  }

  rootOf(start: number): number {
    const { parents } = this;
    let vertex = start;
    while (parents[vertex]) {
      parents[vertex] = parents[parents[vertex] - 1] || parents[vertex];
      vertex = parents[vertex] - 1;
    }
    return vertex;
  }

  join(a: number, b: number): void {
    const first = this.rootOf(a);
    const second = this.rootOf(b);
    if (first !== second) this.parents[Math.max(first, second)] = Math.min(first, second) + 1;
  }
}

/** Collects the edges whose faces all lie within a wedge, and marks the sharp ones as rims in `tags`. */
class Wedges {
  count = 0;
  readonly sides: Uint32Array;
  readonly facings: Int8Array;
  readonly backs: Uint8Array;
  private readonly normal = new Float64Array(3);
  /** The edge's span, and then the unit direction from it into each face. */
  private readonly vectors = new Float64Array(3 + 3 * MOST_FACES);

  constructor(
    private readonly mesh: Mesh,
    private readonly tags: Uint32Array,
  ) {
    this.sides = new Uint32Array(mesh.corners.length);
    this.facings = new Int8Array(4 * mesh.corners.length);
    this.backs = new Uint8Array(mesh.corners.length);
  }

  /** `first` and those that follow it in `nextSide` lie on one edge. */
  consider(first: number, nextSide: Uint32Array): void {
    const { vectors } = this;
    const { points, corners } = this.mesh;
    const start = 3 * corners[first];
    for (let k = 0; k < 3; k++) vectors[k] = points[3 * corners[after(first)] + k] - points[start + k];
    let end = 3;
    for (let side = first; side >= 0 && end < vectors.length; side = nextSide[side] - 1, end += 3) {
      const apex = 3 * corners[after(after(side))];
      for (let k = 0; k < 3; k++) vectors[end + k] = points[apex + k] - points[start + k];
      const along = dotAt(vectors, end, 0) / dotAt(vectors, 0, 0);
      for (let k = 0; k < 3; k++) vectors[end + k] -= along * vectors[k];
      const length = Math.sqrt(dotAt(vectors, end, end));
      for (let k = 0; k < 3; k++) vectors[end + k] /= length;
    }
    const a = this.farthestFrom(3, end);
    const b = this.farthestFrom(a, end);
    const cosine = dotAt(vectors, a, b);
    if (!(cosine > FLATTEST)) return;
    for (let face = 3; face < end; face += 3) {
      if (dotAt(vectors, face, a) + dotAt(vectors, face, b) < 1 + cosine - 1e-6) return;
    }
    const length = Math.sqrt(2 + 2 * cosine);
    for (let k = 0; k < 3; k++)
      this.facings[4 * this.count + k] = Math.round((-127 * (vectors[a + k] + vectors[b + k])) / length);
    this.facings[4 * this.count + 3] = Math.round(127 * cosine);
    // The second face of a fold rises before the first.
    if (end === 9) findNormal(this.mesh, (first / 3) | 0, this.normal);
    const { normal } = this;
    this.backs[this.count] = +(
      end === 9 &&
      cosine < 0.99 &&
      normal[0] * vectors[6] + normal[1] * vectors[7] + normal[2] * vectors[8] > 0
    );
    this.sides[this.count++] = first;
    if (cosine > BLUNTEST) this.tags[(first / 3) | 0] |= FIRST_RIM << (first % 3);
  }

  private farthestFrom(face: number, end: number): number {
    let farthest = face;
    for (let other = 3; other < end; other += 3) {
      if (dotAt(this.vectors, other, face) < dotAt(this.vectors, farthest, face)) farthest = other;
    }
    return farthest;
  }
}
