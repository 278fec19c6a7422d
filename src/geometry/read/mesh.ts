import {
  checkFlag,
  checkInteger,
  checkKeys,
  checkNumber,
  MAX_COORDINATE,
  outOfRange,
  wrongType,
} from '../../common/check.js';
import type { Steps } from '../../common/slices.js';
import { COPIED, forEach, forRanges } from '../chunks.js';
import { AREA, MESH, VOLUME } from '../layout.js';
import { TRIANGLE } from '../pieces.js';
import { MAX_PIECES, type ShapeOf, type Single } from './source.js';

export function* readMesh(field: string, shape: ShapeOf<'mesh'>): Steps<Single> {
  const solid = checkMesh(field, shape, MAX_PIECES);
  const { positions, indices } = shape;

  // The checks are called only to throw, since naming every number would take longer than reading it.
  const vertices = new Float64Array(positions.length);
  yield* forRanges(vertices.length, (from, to) => copyPositions(field, positions, vertices, from, to));
  const last = vertices.length / 3 - 1;
  const corners = indices?.length ?? last + 1;
  const pieces = new Float64Array((TRIANGLE * corners) / 3);
  yield* forEach(corners, (i) => {
    const index = indices ? indices[i] : i;
    if (!Number.isInteger(index) || index < 0 || index > last) checkInteger(`${field}.indices[${i}]`, index, 0, last);
    const at = TRIANGLE * Math.floor(i / 3) + 3 * (i % 3);
    for (let axis = 0; axis < 3; axis++) pieces[at + axis] = vertices[3 * index + axis];
  });
  return { kind: MESH, measure: solid ? VOLUME : AREA, size: [0, 0, 0, 0, 0, 0], pieces };
}

/** Checks a mesh and copies it as it is drawn, in as little memory as keeps its numbers. */
export function* copyMesh(field: string, shape: ShapeOf<'mesh'>, maxTriangles: number): Steps<Single> {
  const solid = checkMesh(field, shape, maxTriangles);
  const positions = new (shape.positions instanceof Float32Array ? Float32Array : Float64Array)(shape.positions.length);
  const indices = shape.indices && new Uint32Array(shape.indices.length);
  if (!(yield* copyTyped(shape.positions, positions, -MAX_COORDINATE, MAX_COORDINATE)))
    yield* forRanges(positions.length, (from, to) => copyPositions(field, shape.positions, positions, from, to));
  const [given, last] = [shape.indices, positions.length / 3 - 1];
  if (given && indices && !(yield* copyTyped(given, indices, 0, last)))
    yield* forRanges(indices.length, (from, to) => copyIndices(field, given, indices, last, from, to));
  const drawn = { positions, indices };
  return { kind: MESH, measure: solid ? VOLUME : AREA, size: [0, 0, 0, 0, 0, 0], pieces: new Float64Array(0), drawn };
}

/**
 * The quick way for the arrays that games draw from, since an obstacle's mesh is copied within the call, by cold code.
 * Returns false for any other list, or if a number is out of range.
 */
function* copyTyped(
  given: ArrayLike<number>,
  copy: Float32Array | Float64Array | Uint32Array,
  least: number,
  most: number,
): Steps<boolean> {
  if (!(given instanceof copy.constructor || given instanceof Uint16Array)) return false;
  for (let from = 0; from < copy.length; from += COPIED) {
    copy.set((given as typeof copy).subarray(from, from + COPIED), from);
    if (!isWithin(copy.subarray(from, from + COPIED), least, most)) return false;
    yield;
  }
  return true;
}

function isWithin(numbers: ArrayLike<number>, least: number, most: number): boolean {
  for (let i = 0, { length } = numbers; i < length; i++) {
    const value = numbers[i];
    if (!(value >= least && value <= most)) return false;
  }
  return true;
}

function copyPositions(
  field: string,
  given: ArrayLike<number>,
  copy: Float32Array | Float64Array,
  from: number,
  to: number,
): void {
  for (let i = from; i < to; i++) {
    const value = given[i];
    if (typeof value === 'number' && Math.abs(value) <= MAX_COORDINATE) copy[i] = value;
    else checkNumber(`${field}.positions[${i}]`, value, -MAX_COORDINATE, MAX_COORDINATE);
  }
}

function copyIndices(
  field: string,
  given: ArrayLike<number>,
  copy: Uint32Array,
  last: number,
  from: number,
  to: number,
): void {
  for (let i = from; i < to; i++) {
    const index = given[i];
    if (Number.isInteger(index) && index >= 0 && index <= last) copy[i] = index;
    else checkInteger(`${field}.indices[${i}]`, index, 0, last);
  }
}

/** Checks all but the numbers, and returns whether it is solid. */
function checkMesh(field: string, shape: ShapeOf<'mesh'>, maxTriangles: number): boolean {
  checkKeys(field, shape, ['type', 'positions', 'indices', 'solid']);
  const solid = checkFlag(`${field}.solid`, shape.solid);
  if (shape.indices === undefined) checkGroups(`${field}.positions`, shape.positions, 9, maxTriangles, 'triangles');
  else {
    checkGroups(`${field}.positions`, shape.positions, 3, 3 * maxTriangles, 'vertices');
    checkGroups(`${field}.indices`, shape.indices, 3, maxTriangles, 'triangles');
  }
  return solid;
}

/** A flat list of 1 to `max` groups of `size` numbers. */
function checkGroups(field: string, list: ArrayLike<number>, size: number, max: number, groups: string): void {
  const allowed = `a flat list of ${size} numbers for each of 1 to ${max} ${groups}`;
  if (typeof list !== 'object' || typeof list?.length !== 'number') throw wrongType(field, list, allowed);
  const count = list.length / size;
  if (!Number.isInteger(count) || count < 1 || count > max) throw outOfRange(field, list, allowed);
}
