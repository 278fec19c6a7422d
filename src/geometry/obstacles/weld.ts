import type { Steps } from '../../common/slices.js';
import { forRanges } from '../chunks.js';
import type { Drawn } from '../read/source.js';
import { isMirror, type Triple } from '../triple.js';

/** Metres. Corners nearer each other than about this are one. */
export const WELD = 0.001;

/** Metres. A wider mesh is centred on the median of some of its corners, so that a stray one does not cost the rest their precision. */
const WIDEST = 2000;
const SAMPLES = 100;

/** Triangles to be welded. The matrix is an origin and then three columns. */
export interface Placed {
  drawn: Drawn;
  matrix: readonly number[];
  /** Whether they are known to enclose something filled. */
  solid: boolean;
}

export interface Mesh {
  /** Single precision is enough about the middle, wherever that is. */
  centre: Triple;
  half: Triple;
  points: Float32Array;
  /** The vertex at each corner of each triangle. A side of a triangle has the number of the corner that it leaves. */
  corners: Uint32Array;
  /** For each triangle: 1 if its part was `solid`. */
  solid: Uint8Array;
}

export const cornerCountOf = ({ positions, indices }: Drawn): number => indices?.length ?? positions.length / 3;

/** The cube of a grid that a coordinate is in. The odd offset keeps round numbers away from the borders. */
export const snap = (value: number, step: number): number => Math.floor(value / step + 0.4142) | 0;

/** Joins the triangles of each part at their corners, and drops those that so lose a side. */
export function* weld(parts: readonly Placed[]): Steps<Mesh> {
  const cornerCount = parts.reduce((sum, { drawn }) => sum + cornerCountOf(drawn), 0);
  const extent = new Extent(Math.ceil(cornerCount / SAMPLES));
  for (const part of parts) yield* forRanges(cornerCountOf(part.drawn), (from, to) => extent.include(part, from, to));
  const { low, high, centre } = extent;

  const vertices = new Vertices();
  const [corners, solid] = [new Uint32Array(cornerCount), new Uint8Array(cornerCount / 3)];
  let kept = 0;
  for (const part of parts) {
    const { positions, indices } = part.drawn;
    const m = Float64Array.from(part.matrix, (value, at) => (at < 3 ? value - centre[at] : value));
    /** One more than the vertex that each position has become. */
    const welded = indices && new Uint32Array(positions.length / 3);
    const mirrored = isMirror(part.matrix);
    vertices.first = vertices.count;
    const vertexAt = (index: number): number => {
      const x = positions[3 * index];
      const y = positions[3 * index + 1];
      const z = positions[3 * index + 2];
      return vertices.numberOf(
        Math.fround(m[0] + m[3] * x + m[6] * y + m[9] * z),
        Math.fround(m[1] + m[4] * x + m[7] * y + m[10] * z),
        Math.fround(m[2] + m[5] * x + m[8] * y + m[11] * z),
      );
    };
    const addTriangles = (from: number, to: number): void => {
      for (let corner = from; corner < to; corner += 3) {
        for (let k = 0; k < 3; k++) {
          const given = corner + (mirrored ? 2 - k : k);
          const index = indices ? indices[given] : given;
          if (welded) welded[index] ||= vertexAt(index) + 1;
          corners[kept + k] = welded ? welded[index] - 1 : vertexAt(index);
        }
        const a = corners[kept];
        const b = corners[kept + 1];
        const c = corners[kept + 2];
        solid[kept / 3] = +part.solid;
        if (a !== b && b !== c && c !== a) kept += 3;
      }
    };
    for (let from = 0, count = cornerCountOf(part.drawn); from < count; from += AT_A_TIME) {
      const to = Math.min(count, from + AT_A_TIME);
      yield* vertices.makeRoom(to - from);
      yield addTriangles(from, to);
    }
  }
  return {
    centre,
    half: centre.map((middle, axis) => Math.max(0, high[axis] - middle, middle - low[axis])),
    points: vertices.points.subarray(0, 3 * vertices.count),
    corners: corners.subarray(0, kept),
    solid,
  };
}

/** Corners. */
const AT_A_TIME = 3 * 256;

/** The box that holds some corners, and a sample of them. */
class Extent {
  readonly low = new Float64Array(3).fill(Infinity);
  readonly high = new Float64Array(3).fill(-Infinity);
  private readonly samples: number[][] = [[], [], []];
  private count = 0;

  constructor(private readonly stride: number) {}

  get centre(): Triple {
    const { low, high } = this;
    return this.samples.map((values, axis) =>
      high[axis] - low[axis] > WIDEST
        ? values.sort((a, b) => a - b)[values.length >> 1]
        : (low[axis] + high[axis]) / 2 || 0,
    );
  }

  include({ drawn, matrix }: Placed, from: number, to: number): void {
    const { positions, indices } = drawn;
    const { low, high } = this;
    for (let corner = from; corner < to; corner++) {
      const at = 3 * (indices ? indices[corner] : corner);
      const sampled = this.count++ % this.stride === 0;
      for (let axis = 0; axis < 3; axis++) {
        const value =
          matrix[axis] +
          matrix[3 + axis] * positions[at] +
          matrix[6 + axis] * positions[at + 1] +
          matrix[9 + axis] * positions[at + 2];
        if (value < low[axis]) low[axis] = value;
        if (value > high[axis]) high[axis] = value;
        if (sampled) this.samples[axis].push(value);
      }
    }
  }
}

/** Numbers points by the cube that they are in. It grows in steps, since few of a level's corners are new. */
class Vertices {
  count = 0;
  points = new Float32Array(0);
  /** One more than a number, or 0 where there is none. */
  private slots = new Uint32Array(0);
  /** The first vertex of the part at hand. Those of earlier parts are never matched, and give up their slots. */
  first = 0;

  *makeRoom(more: number): Steps<void> {
    if (3 * (this.count + more) <= this.points.length) return;
    const old = this.points;
    const capacity = 2 << (31 - Math.clz32(this.count + more));
    [this.points, this.slots] = [new Float32Array(3 * capacity), new Uint32Array(2 * capacity)];
    const known = this.count;
    this.points.set(old.subarray(0, 3 * this.first));
    this.count = this.first;
    yield* forRanges(known - this.first, (from, to) => {
      for (let at = 3 * (this.first + from); at < 3 * (this.first + to); at += 3)
        this.numberOf(old[at], old[at + 1], old[at + 2]);
    });
  }

  numberOf(x: number, y: number, z: number): number {
    const { points, slots, first } = this;
    const i = snap(x, WELD);
    const j = snap(y, WELD);
    const k = snap(z, WELD);
    const mixed = Math.imul(Math.imul(Math.imul(i, 0x9e3779b1) + j, 0x85ebca6b) + k, 0xc2b2ae35);
    for (let slot = mixed ^ (mixed >>> 15); ; slot++) {
      slot &= slots.length - 1;
      const vertex = slots[slot] - 1;
      if (vertex < first) {
        points[3 * this.count] = x;
        points[3 * this.count + 1] = y;
        points[3 * this.count + 2] = z;
        slots[slot] = ++this.count;
        return this.count - 1;
      }
      const at = 3 * vertex;
      if (snap(points[at], WELD) === i && snap(points[at + 1], WELD) === j && snap(points[at + 2], WELD) === k)
        return vertex;
    }
  }
}
