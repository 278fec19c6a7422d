import { checkKeys, checkNumber, MAX_COORDINATE, outOfRange, wrongType } from '../../common/check.js';
import type { Form, Probe } from '../form.js';
import { buildBounds } from '../tree/build-bounds.js';
import type { Triple } from '../tree/build-cloud.js';
import { hearCloud } from '../tree/cloud.js';
import { Crossings, SKEW } from '../tree/crossings.js';
import { cloudOfLength, cloudOfPrism } from '../tree/hatch.js';
import { MAX_PIECES, SEGMENT, type TreeData, VOLUME } from '../tree/layout.js';
import { checkPoints, join, withoutRepeats } from '../tree/points.js';
import { reachSegment } from '../tree/reach.js';
import { search } from '../tree/search.js';
import type { Shape } from '../types.js';

/** The pieces are the edges of the outline and of the holes, at y = 0. */
export interface PolygonData extends TreeData {
  type: 'polygon';
  height: number;
}

export function preparePolygon(field: string, shape: Extract<Shape, { type: 'polygon' }>, silent = false): PolygonData {
  checkKeys(field, shape, ['type', 'points', 'holes', 'height']);
  const height = shape.height === undefined ? 0 : checkNumber(`${field}.height`, shape.height, 0, MAX_COORDINATE);
  const { holes = [] } = shape;
  if (!Array.isArray(holes)) throw wrongType(`${field}.holes`, holes, 'an array of outlines');

  const edges: number[] = [];
  [shape.points, ...holes].forEach((ring, i) => {
    const name = i === 0 ? `${field}.points` : `${field}.holes[${i - 1}]`;
    checkPoints(name, ring, 3);
    const count = edges.length / SEGMENT + ring.length;
    if (count > MAX_PIECES) throw outOfRange(`${field}'s count of points, with holes,`, count, `at most ${MAX_PIECES}`);
    const points = Array.from(ring, (point, j) => readPoint(`${name}[${j}]`, point as ArrayLike<number>));
    join(withoutRepeats(points, true), true, edges);
  });

  const corners = new Float64Array(edges);
  const bounds = buildBounds(corners, SEGMENT);
  const cloud = silent
    ? new Float64Array()
    : (cloudOfPrism(corners, bounds, height) ?? cloudOfLength(corners, SEGMENT));
  return { type: 'polygon', height, corners, bounds, cloud };
}

function readPoint(field: string, point: ArrayLike<number>): Triple {
  if (point?.length !== 2) throw wrongType(field, point, 'a pair [x, z]');
  const [x, z] = [0, 1].map((i) => checkNumber(`${field}[${i}]`, point[i], -MAX_COORDINATE, MAX_COORDINATE));
  return [x, 0, z];
}

export class Polygon implements Form {
  readonly costly = true;
  private readonly crossings: Crossings;

  constructor(private readonly data: PolygonData) {
    this.crossings = new Crossings(data.corners, data.bounds, SEGMENT, SKEW);
  }

  findNearest(probe: Probe): void {
    const { data, crossings } = this;
    const { listener, scale } = probe;
    search.begin(probe);
    search.from.y = 0;
    if (!crossings.surround(search, probe.exact)) search.run(data, SEGMENT, reachSegment, probe.exact);
    const halfHeight = Math.abs(scale.y * data.height) / 2;
    search.offset.y = Math.min(Math.max(listener.y, -halfHeight), halfHeight) - listener.y;
    search.end(probe);
  }

  findDirection(probe: Probe): void {
    // Scale changes all of a flat area alike, as it does a volume.
    hearCloud(this.data.cloud, VOLUME, probe);
  }
}
