import RAPIER from '@dimforge/rapier3d-compat';
import fc from 'fast-check';
import { Matrix4, Vector3 } from 'three';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Shape } from '../../src/geometry/types.js';
import { nearestPoint } from '../../src/main/nearest-point.js';
import { orZero, position, primitives, real, rotation, SEEDED, scale, triple } from './arbitraries.js';
import { asker } from './ask.js';
import { sampleShape, seededRandom } from './cloud.js';
import { randomDirection } from './specimens.js';

/** How far an unscaled primitive reaches along `way`, times the length of `way`: its support function. */
function reach(shape: Shape, way: Vector3): number {
  const { length = 0, width = 0, height = 0, depth = 0, radius = 0 } = shape as unknown as Record<string, number>;
  const round = shape.type === 'sphere' || shape.type === 'capsule' ? way.length() : Math.hypot(way.x, way.z);
  return ((length + width) * Math.abs(way.x) + height * Math.abs(way.y) + depth * Math.abs(way.z)) / 2 + radius * round;
}

describe.each(Object.entries(primitives(orZero(real(0, 8)))))('a %s', (_, shapes) => {
  test('has its nearest point on it and none nearer, under any scale', () => {
    const random = seededRandom(1);
    const property = fc.property(
      shapes,
      position,
      rotation,
      scale,
      position,
      (shape, position, rotation, scale, from) => {
        const toLocal = (point: number[]) =>
          new Vector3(...point).sub(new Vector3(...position)).applyQuaternion(rotation.clone().invert());
        const found = toLocal(nearestPoint(shape, { position, rotation, scale }, from));
        const listener = toLocal(from);
        const beyond = (way: Vector3) => found.dot(way) - reach(shape, way.clone().multiply(new Vector3(...scale)));

        // A point is in a convex shape if it is behind every plane that touches it...
        const ways = Array.from({ length: 200 }, () => randomDirection(random));
        for (let axis = 0; axis < 6; axis++) ways.push(new Vector3().setComponent(axis % 3, axis < 3 ? 1 : -1));
        expect(Math.max(...ways.map(beyond))).toBeLessThan(1e-9);
        // ...and nearest if the plane through it that faces the listener touches it.
        expect(Math.abs(beyond(listener.clone().sub(found)))).toBeLessThan(1e-8);

        const [cloud] = sampleShape(shape, scale, 200);
        const distances = Array.from({ length: cloud.length / 3 }, (_, index) =>
          new Vector3().fromArray(cloud, 3 * index).distanceTo(listener),
        );
        expect(Math.min(...distances)).toBeGreaterThan(found.distanceTo(listener) - 1e-9);
      },
    );
    fc.assert(property, SEEDED);
  });

  test('answers with finite numbers at the extremes of size, scale and place', () => {
    const extreme = fc.constantFrom(0, 5e-324, 1e-160, 1e-31, 1e-9, 0.25, 1, 1e9, 1e15);
    const signed = triple(fc.tuple(extreme, fc.constantFrom(1, -1)).map(([size, sign]) => size * sign));
    const property = fc.property(primitives(extreme)[_], signed, signed, (shape, scale, from) => {
      const { distance, nearest, direction, width } = asker(shape, scale)(from);
      expect(distance).toBeLessThanOrEqual(Math.hypot(...from) * (1 + 1e-9));
      expect(nearest.length()).toBeLessThan(Number.POSITIVE_INFINITY);
      expect(direction.length()).toBeLessThan(1.001);
      expect(width).toBeGreaterThanOrEqual(0);
      expect(width).toBeLessThanOrEqual(1);
    });
    fc.assert(property, { ...SEEDED, numRuns: 2000 });
  });
});

describe('against Rapier', () => {
  beforeAll(() => RAPIER.init());

  const size = real(0.2, 8);
  test.each<[string, (a: number, b: number, c: number) => [Shape, RAPIER.Shape]]>([
    ['sphere', (radius) => [{ type: 'sphere', radius }, new RAPIER.Ball(radius)]],
    [
      'cuboid',
      (x, y, z) => [{ type: 'cuboid', width: x, height: y, depth: z }, new RAPIER.Cuboid(x / 2, y / 2, z / 2)],
    ],
    ['rect', (width, depth) => [{ type: 'rect', width, depth }, new RAPIER.Cuboid(width / 2, 0, depth / 2)]],
    ['line', (length) => [{ type: 'line', length }, new RAPIER.Cuboid(length / 2, 0, 0)]],
    ['circle', (radius) => [{ type: 'circle', radius }, new RAPIER.Cylinder(0, radius)]],
    ['cylinder', (radius, height) => [{ type: 'cylinder', radius, height }, new RAPIER.Cylinder(height / 2, radius)]],
    ['capsule', (radius, height) => [{ type: 'capsule', radius, height }, new RAPIER.Capsule(height / 2, radius)]],
  ])('a %s', (_, make) => {
    const property = fc.property(triple(size), position, rotation, position, (sizes, position, rotation, from) => {
      const [shape, peer] = make(...sizes);
      const { point } = peer.projectPoint(new Vector3(...position), rotation, new Vector3(...from), true);
      // Rapier works in single precision.
      expect(new Vector3(...nearestPoint(shape, { position, rotation }, from)).distanceTo(point)).toBeLessThan(1e-4);
    });
    fc.assert(property, SEEDED);
  });
});

test('a stretched disc is solved as an ellipse', () => {
  const found = nearestPoint({ type: 'circle', radius: 1 }, { scale: [10, 1, 1] }, [5, 0, 3]);
  expect(new Vector3(...found).distanceTo(new Vector3(5, 0, 3))).toBeCloseTo(2.13, 2);
});

test('a point inside comes back unchanged, at a distance of exactly 0', () => {
  const capsule: Shape = { type: 'capsule', radius: 1, height: 3 };
  const transform = { position: [0.1, 0.2, 0.3], rotation: [1, 2, 3, 4], scale: [2, 3, -4] };
  expect(nearestPoint(capsule, transform, { x: 0.7, y: 0.1, z: -0.3 })).toEqual([0.7, 0.1, -0.3]);
  expect(asker(capsule, [2, 3, -4])([0.7, 5.1, -0.3]).distance).toBe(0);
});

describe('a union', () => {
  const anyShape = fc.oneof(...Object.values(primitives(real(0, 4))));
  const parts = fc.array(fc.record({ shape: anyShape, position, rotation, scale }), { minLength: 1, maxLength: 4 });
  const even = fc.record({ position, rotation, scale: real(-3, 3) });
  const matrixOf = ({ position, rotation, scale }) =>
    new Matrix4().compose(
      new Vector3(...position),
      rotation,
      Array.isArray(scale) ? new Vector3(...scale) : new Vector3().setScalar(scale),
    );

  test('is as near as its nearest part, through nested transforms', () => {
    const property = fc.property(parts, even, even, position, (parts, inner, outer, from) => {
      const distanceTo = (point: number[]) => new Vector3(...point).distanceTo(new Vector3(...from));
      const union: Shape = { type: 'union', parts: [{ shape: { type: 'union', parts }, ...inner }] };
      const each = parts.map((part) => {
        const matrix = matrixOf(outer).multiply(matrixOf(inner)).multiply(matrixOf(part));
        return distanceTo(nearestPoint(part.shape, { matrix }, from));
      });
      expect(distanceTo(nearestPoint(union, outer, from))).toBeCloseTo(Math.min(...each), 7);
    });
    fc.assert(property, SEEDED);
  });

  test('stretches a part that is turned by a right angle along the right axis', () => {
    const upright = { shape: { type: 'line', length: 2 }, rotation: [0, 0, 1, 1], position: [1, 0, 0] } as const;
    const [x, y, z] = nearestPoint({ type: 'union', parts: [upright] }, { scale: [3, 5, 7] }, [0, 100, 0]);
    expect(new Vector3(x, y, z).distanceTo(new Vector3(3, 5, 0))).toBeLessThan(1e-12);
  });
});
