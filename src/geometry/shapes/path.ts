import { checkFlag, checkKeys, checkNumber, MAX_COORDINATE } from '../../common/check.js';
import type { Form, Probe } from '../form.js';
import { requireVector } from '../transform.js';
import { buildBounds } from '../tree/build-bounds.js';
import { hearCloud } from '../tree/cloud.js';
import { cloudOfLength } from '../tree/hatch.js';
import { LENGTH, SEGMENT, type TreeData, VOLUME } from '../tree/layout.js';
import { checkPoints, join, withoutRepeats } from '../tree/points.js';
import { reachSegment, reachTube } from '../tree/reach.js';
import { search } from '../tree/search.js';
import { smoothen } from '../tree/smooth.js';
import type { Shape } from '../types.js';
import { Vector } from '../vector.js';

export interface PathData extends TreeData {
  type: 'path';
  radius: number;
}

export function preparePath(field: string, shape: Extract<Shape, { type: 'path' }>, silent = false): PathData {
  checkKeys(field, shape, ['type', 'points', 'radius', 'closed', 'smooth']);
  checkPoints(`${field}.points`, shape.points, 1);
  const radius = shape.radius === undefined ? 0 : checkNumber(`${field}.radius`, shape.radius, 0, MAX_COORDINATE);
  const closed = checkFlag(`${field}.closed`, shape.closed);
  const smooth = checkFlag(`${field}.smooth`, shape.smooth);

  const read = new Vector();
  const given = Array.from(shape.points, (point, i) => {
    requireVector(`${field}.points[${i}]`, point, read);
    return [read.x, read.y, read.z];
  });
  const points = withoutRepeats(given, closed);
  const corners = new Float64Array(join(smooth && points.length > 2 ? smoothen(points, closed) : points, closed, []));
  const bounds = buildBounds(corners, SEGMENT);
  const cloud = silent ? new Float64Array() : cloudOfLength(corners, SEGMENT, radius);
  return { type: 'path', radius, corners, bounds, cloud };
}

export class Path implements Form {
  readonly costly = true;

  constructor(private readonly data: PathData) {}

  findNearest(probe: Probe): void {
    const { data } = this;
    const { radii, offset } = search;
    search.begin(probe);
    const x = Math.abs(probe.scale.x) * data.radius;
    const y = Math.abs(probe.scale.y) * data.radius;
    const z = Math.abs(probe.scale.z) * data.radius;
    if (Math.abs(x - y) + Math.abs(x - z) > 1e-12) {
      radii.x = x;
      radii.y = y;
      radii.z = z;
      search.lambda = x * x + y * y + z * z;
      search.focus();
      search.run(data, SEGMENT, reachTube, probe.exact);
    } else {
      // A round tube is nearest where its axis is.
      search.run(data, SEGMENT, reachSegment, probe.exact);
      const toAxis = Math.sqrt(search.squared);
      const outside = toAxis > x ? 1 - x / toAxis : 0;
      offset.x *= outside;
      offset.y *= outside;
      offset.z *= outside;
    }
    search.end(probe);
  }

  findDirection(probe: Probe): void {
    hearCloud(this.data.cloud, this.data.radius > 0 ? VOLUME : LENGTH, probe);
  }
}
