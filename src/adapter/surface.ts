/** An obstacle's shape from all that a host draws for a node. Instances and clones of a geometry are built and stored once. */

import { MAX_COORDINATE, outOfRange } from '../common/check.js';
import { runAtOnce } from '../common/slices.js';
import { IDENTITY, LEAST_INSTANCED, MAX_INSTANCES, MAX_TRIANGLES } from '../geometry/obstacles/read.js';
import { copyMesh } from '../geometry/read/mesh.js';
import { type Drawn, type Part, preparedSurfaces, type Single } from '../geometry/read/source.js';
import { isMirror } from '../geometry/triple.js';
import type { Shape } from '../geometry/types.js';
import { facesOf, type Piece } from './shape.js';

/** The meshes that obstacles have, by a hash of their numbers. A geometry may be changed in place, so it cannot stand for them. */
const meshes = new Map<number, WeakRef<Single>>();
const forgetting = /* @__PURE__ */ new FinalizationRegistry<number>(
  (key) => meshes.get(key)?.deref() || meshes.delete(key),
);

/** What blocks sound: faces alone, and with no inside unless told, since the level's sounds may be within them. */
export function surfaceOf(pieces: Piece[], solid = false): Shape {
  const parts: Part[] = [];
  const single: Piece[] = [];
  for (const copies of groupByGeometry(facesOf(pieces))) {
    if (copies.length === 1 || copies[0].indices.length < 3 * LEAST_INSTANCED) {
      for (const piece of copies) single.push(piece);
      continue;
    }
    const source = shareMesh(merge([copies[0]], false), solid);
    for (const { matrix } of copies) parts.push({ source, matrix: affineOf(matrix) });
  }
  if (parts.length > MAX_INSTANCES)
    throw outOfRange('the number of instances', parts.length, `at most ${MAX_INSTANCES}`);
  // These are welded together, since a house may be drawn in a piece for each material.
  const rest = single.length > 0 ? shareMesh(merge(single, true), solid) : null;
  if (rest && parts.length === 0) return shapeFor(rest, solid);
  if (rest) parts.push({ source: rest, matrix: IDENTITY });

  const shapes = new Map(
    Array.from(new Set(parts.map(({ source }) => source)), (source) => [source, shapeFor(source, solid)]),
  );
  const listed = parts.map(({ source, matrix: m }) => ({
    shape: shapes.get(source) as Shape,
    matrix: [m[3], m[4], m[5], 0, m[6], m[7], m[8], 0, m[9], m[10], m[11], 0, m[0], m[1], m[2], 1],
  }));
  const union: Shape = Object.freeze({ type: 'union', parts: listed });
  preparedSurfaces.set(union, { parts });
  return union;
}

function shapeFor(source: Single, solid: boolean): Shape {
  const shape: Shape = Object.freeze({ type: 'mesh', ...(source.drawn as Drawn), solid });
  preparedSurfaces.set(shape, source);
  return shape;
}

/** A column-major 4 × 4 matrix as an origin and three columns. */
function affineOf(m: ArrayLike<number>): number[] {
  const affine = [m[12], m[13], m[14], m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10]];
  const wrong = affine.find((element) => !(Math.abs(element) <= MAX_COORDINATE));
  if (wrong !== undefined) throw outOfRange("an instance's matrix", wrong, 'made of finite numbers');
  return affine;
}

function groupByGeometry(pieces: Piece[]): Piece[][] {
  // The instances of one draw call share their arrays, which are then read only once.
  const byArray = new Map<ArrayLike<number>, Piece[]>();
  const byHash = new Map<number, Piece[]>();
  const groups: Piece[][] = [];
  for (const piece of pieces) {
    let group = byArray.get(piece.indices);
    if (!group || group[group.length - 1].positions !== piece.positions) {
      const key = hashOf(piece);
      group = byHash.get(key);
      if (!group || !areAlike(group[0], piece)) {
        group = [];
        groups.push(group);
      }
      byHash.set(key, group);
      byArray.set(piece.indices, group);
    }
    group.push(piece);
  }
  return groups;
}

/** One mesh of the vertices that the pieces use. With `placed`, each goes through its matrix. */
function merge(pieces: Piece[], placed: boolean): Required<Drawn> {
  const corners = pieces.reduce((sum, piece) => sum + piece.indices.length, 0);
  if (corners > 3 * MAX_TRIANGLES) throw outOfRange('the number of triangles', corners / 3, `at most ${MAX_TRIANGLES}`);
  const positions = new Float64Array(
    pieces.reduce((sum, piece) => sum + Math.min(piece.positions.length, 3 * piece.indices.length), 0),
  );
  const indices = new Uint32Array(corners);
  let [vertices, corner] = [0, 0];
  for (const piece of pieces) {
    const m = placed ? affineOf(piece.matrix) : IDENTITY;
    const mirrored = isMirror(m);
    /** One more than each vertex's new number. */
    const numbers = new Uint32Array(piece.positions.length / 3);
    for (let i = 0; i < piece.indices.length; i++) {
      const vertex = piece.indices[mirrored ? i + 2 - 2 * (i % 3) : i];
      if (!(vertex < numbers.length)) throw outOfRange('an index', vertex, `below ${numbers.length} vertices`);
      if (!numbers[vertex]) {
        const [x, y, z] = [
          piece.positions[3 * vertex],
          piece.positions[3 * vertex + 1],
          piece.positions[3 * vertex + 2],
        ];
        for (let axis = 0; axis < 3; axis++)
          positions[3 * vertices + axis] = m[3 + axis] * x + m[6 + axis] * y + m[9 + axis] * z + m[axis];
        numbers[vertex] = ++vertices;
      }
      indices[corner++] = numbers[vertex] - 1;
    }
  }
  return { positions: positions.subarray(0, 3 * vertices), indices };
}

/** The checked mesh that has these numbers, which is made only if no obstacle has it yet. */
function shareMesh(drawn: Required<Drawn>, solid: boolean): Single {
  const key = 2 * hashOf(drawn) + +solid;
  const known = meshes.get(key)?.deref();
  if (known && areAlike(known.drawn as Required<Drawn>, drawn)) return known;
  const source = runAtOnce(copyMesh('shape', { type: 'mesh', ...drawn, solid }, MAX_TRIANGLES));
  source.shared = true;
  meshes.set(key, new WeakRef(source));
  forgetting.register(source, key);
  return source;
}

function hashOf({ positions, indices }: Required<Drawn>): number {
  let hash = indices.length;
  for (let i = 0; i < positions.length; i++) hash = Math.imul(hash, 31) + ((positions[i] * 4096) | 0);
  for (let i = 0; i < indices.length; i++) hash = Math.imul(hash, 31) + indices[i];
  return hash >>> 0;
}

function areAlike(a: Required<Drawn>, b: Required<Drawn>): boolean {
  return areEqual(a.positions, b.positions) && areEqual(a.indices, b.indices);
}

function areEqual(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  return same === a.length && same === b.length;
}
