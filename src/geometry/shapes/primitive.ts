/** Point, line, circle, rect, sphere, cuboid, cylinder and capsule: each is a box, swollen by an ellipsoid. */

import { checkKeys, checkNumber, MAX_COORDINATE } from '../../common/check.js';
import { clampToEllipsoid } from '../ellipsoid.js';
import { type Form, NEAR_FIELD, Probe } from '../form.js';
import { sumRods } from '../rods.js';
import type { Shape } from '../types.js';
import { Vector } from '../vector.js';

type Size = 'length' | 'width' | 'height' | 'depth' | 'radius';
type PerAxis = readonly [x?: Size | null, y?: Size | null, z?: Size | null];

/** Which of its fields gives each shape's full box size, and its radius, along each axis. */
export const PRIMITIVES: Record<PrimitiveShape['type'], { box?: PerAxis; radii?: PerAxis }> = {
  point: {},
  line: { box: ['length'] },
  circle: { radii: ['radius', null, 'radius'] },
  rect: { box: ['width', null, 'depth'] },
  sphere: { radii: ['radius', 'radius', 'radius'] },
  cuboid: { box: ['width', 'height', 'depth'] },
  cylinder: { radii: ['radius', null, 'radius'], box: [null, 'height'] },
  capsule: { radii: ['radius', 'radius', 'radius'], box: [null, 'height'] },
};

export type PrimitiveShape = Exclude<Shape, { type: 'path' | 'polygon' | 'mesh' | 'union' }>;

export interface PrimitiveData {
  type: 'primitive';
  /** Full sizes along X, Y and Z. */
  box: number[];
  radii: number[];
}

export function preparePrimitive(field: string, shape: PrimitiveShape): PrimitiveData {
  const { box = [], radii = [] } = PRIMITIVES[shape.type];
  checkKeys(field, shape, [...new Set(['type', ...radii, ...box].filter((name) => typeof name === 'string'))]);
  const sizes = shape as Partial<Record<Size, unknown>>;
  const read = (name?: Size | null): number =>
    name ? checkNumber(`${field}.${name}`, sizes[name], 0, MAX_COORDINATE) : 0;
  return {
    type: 'primitive',
    radii: [read(radii[0]), read(radii[1]), read(radii[2])],
    box: [read(box[0]), read(box[1]), read(box[2])],
  };
}

const outside = new Vector();
const bulge = new Vector();
const scaledRadii = new Vector();
const turned = new Probe();

export class Primitive implements Form {
  readonly costly = false;
  private readonly rounded: boolean;
  /** Half sizes of the box alone, and of the whole shape. Public only to be read ahead. */
  readonly core: Vector;
  readonly half: Vector;
  private readonly radii: Vector;
  private readonly roundness: Vector;

  constructor({ box, radii }: PrimitiveData) {
    const half = radii.map((radius, axis) => radius + box[axis] / 2);
    this.rounded = radii.some((radius) => radius > 0);
    this.core = new Vector(box[0] / 2, box[1] / 2, box[2] / 2);
    this.half = new Vector(...half);
    this.radii = new Vector(...radii);
    this.roundness = new Vector(...radii.map((radius, axis) => radius && radius / half[axis]));
  }

  findNearest(probe: Probe): void {
    const { listener, scale, nearest } = probe;
    const { core } = this;
    const halfX = Math.abs(core.x * scale.x);
    const halfY = Math.abs(core.y * scale.y);
    const halfZ = Math.abs(core.z * scale.z);
    const { x, y, z } = listener;
    nearest.x = Math.max(-halfX, Math.min(halfX, x));
    nearest.y = Math.max(-halfY, Math.min(halfY, y));
    nearest.z = Math.max(-halfZ, Math.min(halfZ, z));
    if (this.rounded) {
      this.swell(probe);
      return;
    }
    const dx = x - nearest.x;
    const dy = y - nearest.y;
    const dz = z - nearest.z;
    probe.distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
  }

  findDirection(probe: Probe): void {
    const { listener, scale, direction } = probe;
    const { half } = this;
    const x = half.x * scale.x;
    const y = half.y * scale.y;
    const z = half.z * scale.z;
    const radius = Math.sqrt(x * x + y * y + z * z);
    if (radius === 0) {
      const norm = -1 / Math.max(probe.distance, NEAR_FIELD);
      direction.x = listener.x * norm;
      direction.y = listener.y * norm;
      direction.z = listener.z * norm;
      probe.width = 0;
      return;
    }
    // Equal radii, give or take the rounding of a matrix.
    const tolerance = 1e-5 * Math.abs(x);
    if (this.rounded && Math.abs(Math.abs(x) - Math.abs(z)) < tolerance) {
      this.sumTurned(probe, this.core.y === 0 && Math.abs(Math.abs(x) - Math.abs(y)) < tolerance);
    } else {
      sumRods(probe, half, this.roundness);
    }
    // What the near field takes from the direction of a small shape is not width.
    const farthest = Math.sqrt(listener.x * listener.x + listener.y * listener.y + listener.z * listener.z) + radius;
    const focus = Math.sqrt(direction.x * direction.x + direction.y * direction.y + direction.z * direction.z);
    probe.width = Math.max(0, Math.min(1, farthest / NEAR_FIELD) - focus);
  }

  /** Hears a round shape always from its +X side, so that spinning it changes nothing. */
  private sumTurned(probe: Probe, ball: boolean): void {
    const { listener, nearest, direction } = probe;
    const y = ball ? listener.y : 0;
    const reach = Math.sqrt(listener.x * listener.x + y * y + listener.z * listener.z);
    const norm = 1 / Math.max(reach, 1e-100);
    turned.listener.x = reach;
    turned.listener.y = ball ? 0 : listener.y;
    turned.nearest.x = (nearest.x * listener.x + nearest.y * y + nearest.z * listener.z) * norm;
    turned.nearest.y = ball ? 0 : nearest.y;
    turned.distance = probe.distance;
    turned.scale.copy(probe.scale);
    sumRods(turned, this.half, this.roundness);
    const outward = turned.direction.x * norm;
    direction.x = outward * listener.x;
    direction.y = ball ? outward * y : turned.direction.y;
    direction.z = outward * listener.z;
  }

  /** Goes on from the nearest point of the box to that of the ellipsoid about it. */
  private swell(probe: Probe): void {
    const { listener, scale, nearest } = probe;
    const { radii } = this;
    scaledRadii.x = Math.abs(radii.x * scale.x);
    scaledRadii.y = Math.abs(radii.y * scale.y);
    scaledRadii.z = Math.abs(radii.z * scale.z);
    outside.copy(listener);
    outside.add(nearest, -1);
    bulge.copy(outside);
    clampToEllipsoid(bulge, scaledRadii);
    nearest.add(bulge, 1);
    outside.add(bulge, -1);
    probe.distance = Math.sqrt(outside.x * outside.x + outside.y * outside.y + outside.z * outside.z);
  }
}
