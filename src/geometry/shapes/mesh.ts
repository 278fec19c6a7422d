import {
  checkFlag,
  checkInteger,
  checkKeys,
  checkNumber,
  MAX_COORDINATE,
  outOfRange,
  wrongType,
} from '../../common/check.js';
import type { Form, Probe } from '../form.js';
import { buildBounds } from '../tree/build-bounds.js';
import { hearCloud } from '../tree/cloud.js';
import { Crossings, SKEW } from '../tree/crossings.js';
import { cloudOfArea, cloudOfLength, cloudOfVolume } from '../tree/hatch.js';
import { AREA, MAX_PIECES, TRIANGLE, type TreeData, VOLUME } from '../tree/layout.js';
import { reachTriangle } from '../tree/reach.js';
import { search } from '../tree/search.js';
import { isWoundAlike } from '../tree/winding.js';
import type { Shape } from '../types.js';

type MeshShape = Extract<Shape, { type: 'mesh' }>;

export interface MeshData extends TreeData {
  type: 'mesh';
  solid: boolean;
  woundAlike: boolean;
}

export function prepareMesh(field: string, shape: MeshShape, silent = false): MeshData {
  checkKeys(field, shape, ['type', 'positions', 'indices', 'solid']);
  const solid = checkFlag(`${field}.solid`, shape.solid);
  const corners = readTriangles(field, shape);
  const bounds = buildBounds(corners, TRIANGLE);
  const woundAlike = solid && isWoundAlike(corners);
  // A solid with thin walls sounds as its surface does.
  const cloud = silent
    ? new Float64Array()
    : ((solid ? cloudOfVolume(corners, bounds, woundAlike) : null) ??
      cloudOfArea(corners) ??
      cloudOfLength(corners, TRIANGLE));
  return { type: 'mesh', solid, woundAlike, corners, bounds, cloud };
}

function readTriangles(field: string, { positions, indices }: MeshShape): Float64Array {
  if (indices === undefined) checkGroups(`${field}.positions`, positions, 9, MAX_PIECES, 'triangles');
  else {
    checkGroups(`${field}.positions`, positions, 3, 3 * MAX_PIECES, 'vertices');
    checkGroups(`${field}.indices`, indices, 3, MAX_PIECES, 'triangles');
  }
  // The checks are called only to throw, since naming every number would take longer than reading it.
  for (let i = 0; i < positions.length; i++) {
    if (typeof positions[i] === 'number' && Math.abs(positions[i]) <= MAX_COORDINATE) continue;
    checkNumber(`${field}.positions[${i}]`, positions[i], -MAX_COORDINATE, MAX_COORDINATE);
  }
  if (indices === undefined) return new Float64Array(positions);

  const last = positions.length / 3 - 1;
  const corners = new Float64Array(3 * indices.length);
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i];
    if (!Number.isInteger(index) || index < 0 || index > last) checkInteger(`${field}.indices[${i}]`, index, 0, last);
    for (let axis = 0; axis < 3; axis++) corners[3 * i + axis] = positions[3 * index + axis];
  }
  return corners;
}

/** A flat list of 1 to `max` groups of `size` numbers. */
function checkGroups(field: string, list: ArrayLike<number>, size: number, max: number, groups: string): void {
  const allowed = `a flat list of ${size} numbers for each of 1 to ${max} ${groups}`;
  if (typeof list !== 'object' || typeof list?.length !== 'number') throw wrongType(field, list, allowed);
  const count = list.length / size;
  if (!Number.isInteger(count) || count < 1 || count > max) throw outOfRange(field, list, allowed);
}

export class Mesh implements Form {
  readonly costly = true;
  private readonly crossings: Crossings;

  constructor(private readonly data: MeshData) {
    this.crossings = new Crossings(data.corners, data.bounds, TRIANGLE, SKEW, data.woundAlike);
  }

  findNearest(probe: Probe): void {
    const { data, crossings } = this;
    search.begin(probe);
    if (!(data.solid && crossings.surround(search, probe.exact)))
      search.run(data, TRIANGLE, reachTriangle, probe.exact);
    search.end(probe);
  }

  findDirection(probe: Probe): void {
    hearCloud(this.data.cloud, this.data.solid ? VOLUME : AREA, probe);
  }
}
