/** One shape from all that a host draws for a node. */

import { checkFlag, checkKeys, checkNumber, outOfRange } from '../common/check.js';
import { MAX_PIECES } from '../geometry/read/source.js';
import { isMirror } from '../geometry/triple.js';
import type { Shape } from '../geometry/types.js';
import { chain } from './lines.js';

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const CORNERS = { triangles: 3, lines: 2, points: 1 };

/** One draw call. */
export interface Piece {
  kind: 'triangles' | 'lines' | 'points';
  positions: ArrayLike<number>;
  /** Three vertices to a triangle, two to a line, and one to a point. */
  indices: ArrayLike<number>;
  /** Into the node's space, column-major. */
  matrix: ArrayLike<number>;
}

/** How what is drawn becomes a shape. */
export interface ShapeOptions {
  /** Whether the faces have an inside. Default: if they are closed. */
  solid?: boolean;
  /** Of lines and points. Default 0. */
  radius?: number;
}

export function checkShapeOptions(options: ShapeOptions): void {
  checkKeys('options', options, ['solid', 'radius']);
  checkFlag('options.solid', options.solid);
  if (options.radius !== undefined) checkNumber('options.radius', options.radius, 0);
}

export function shapeOf(pieces: Piece[], { solid, radius = 0 }: ShapeOptions): Shape {
  const ofKind = (kind: Piece['kind']): Piece[] => {
    const chosen = pieces.filter((piece) => piece.kind === kind);
    // Instances can come to millions, which would fill the memory before the renderer could refuse them.
    const count = chosen.reduce((sum, { indices }) => sum + indices.length / CORNERS[kind], 0);
    if (count > MAX_PIECES) throw outOfRange(`the number of ${kind}`, count, `at most ${MAX_PIECES}`);
    return chosen;
  };
  const faces = gather(ofKind('triangles'), solid === undefined);
  const [lines, dots] = [gather(ofKind('lines'), true), gather(ofKind('points'), true)];
  const parts: { shape: Shape; position?: number[] }[] = [
    ...chain(lines.points, lines.indices).map((points) => ({ shape: { type: 'path', points, radius } as const })),
    ...dots.points.map((position) => ({ shape: { type: 'sphere', radius } as const, position })),
  ];
  if (faces.indices.length > 0) {
    const [positions, indices] = [Float64Array.from(faces.points.flat()), Uint32Array.from(faces.indices)];
    parts.push({ shape: { type: 'mesh', positions, indices, solid: solid ?? isClosed(faces) } });
  }
  if (parts.length === 0) throw new RangeError('there is no geometry to take a shape from');
  return parts.length === 1 && !parts[0].position ? parts[0].shape : { type: 'union', parts };
}

export function facesOf(pieces: Piece[]): Piece[] {
  const faces = pieces.filter(({ kind, indices }) => kind === 'triangles' && indices.length > 0);
  if (faces.length === 0) throw new RangeError('there are no faces to take a shape from');
  return faces;
}

/** What rings: all that the faces enclose, even with a door left open. */
export const volumeOf = (pieces: Piece[]): Shape => shapeOf(facesOf(pieces), { solid: true });

/** Two triangles to a side, of corners whose bits are x, y and z. */
// biome-ignore format: a table
const BOX = [
  0, 4, 6, 0, 6, 2,  1, 3, 7, 1, 7, 5,
  0, 1, 5, 0, 5, 4,  2, 6, 7, 2, 7, 3,
  0, 2, 3, 0, 3, 1,  4, 5, 7, 4, 7, 6,
];

/** The box that holds them, along the node's axes. With none it is Blender's cube empty, from −1 to 1. */
export function boundsOf(pieces: Piece[]): Piece {
  const { points } = gather(pieces, false);
  const ends = [Math.min, Math.max].map((pick, side) =>
    [0, 1, 2].map((axis) => points.reduce((end, point) => pick(end, point[axis]), points[0]?.[axis] ?? 2 * side - 1)),
  );
  const positions = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) =>
    [0, 1, 2].map((axis) => ends[(corner >> axis) & 1][axis]),
  );
  return { kind: 'triangles', positions, indices: BOX, matrix: IDENTITY };
}

interface Gathered {
  points: number[][];
  indices: number[];
}

/** Into the node's space. `welds` numbers each place once, since files repeat a vertex for each normal and material. */
function gather(pieces: Piece[], welds: boolean): Gathered {
  const gathered: Gathered = { points: [], indices: [] };
  const numbers = new Map<string, number>();
  for (const { kind, positions, indices, matrix: m } of pieces) {
    const mirrored = kind === 'triangles' && isMirror([0, 0, 0, m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10]]);
    const renumbered = new Int32Array(positions.length / 3).fill(-1);
    for (let i = 0; i < indices.length; i++) {
      const vertex = indices[mirrored ? i + 2 - 2 * (i % 3) : i];
      if (!(vertex < renumbered.length)) throw outOfRange('an index', vertex, `below ${renumbered.length} vertices`);
      if (renumbered[vertex] < 0) {
        const [x, y, z] = [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]];
        const point = [0, 1, 2].map((axis) => m[axis] * x + m[4 + axis] * y + m[8 + axis] * z + m[12 + axis]);
        // The seam of a sphere differs by rounding.
        const place = welds ? point.map((value) => Math.round(value * 1e6)).join() : '';
        renumbered[vertex] = numbers.get(place) ?? gathered.points.push(point) - 1;
        if (welds) numbers.set(place, renumbered[vertex]);
      }
      gathered.indices.push(renumbered[vertex]);
    }
  }
  return gathered;
}

/** Whether no edge is a rim, with only one face. */
function isClosed({ points, indices }: Gathered): boolean {
  const faces = new Map<number, number>();
  const counted = new Set<string>();
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = indices.slice(i, i + 3).sort((first, second) => first - second);
    const face = `${a},${b},${c}`;
    // A double-sided mesh has each face twice.
    if (a === b || b === c || counted.has(face)) continue;
    counted.add(face);
    for (const edge of [a * points.length + b, b * points.length + c, a * points.length + c]) {
      faces.set(edge, (faces.get(edge) ?? 0) + 1);
    }
  }
  return faces.size > 0 && ![...faces.values()].includes(1);
}
