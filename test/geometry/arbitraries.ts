import fc from 'fast-check';
import { Quaternion } from 'three';
import type { Shape } from '../../src/geometry/types.js';
import type { Triple } from './cloud.js';

export const SEEDED = { seed: 20, numRuns: 200 };

/** Evenly spread, where `fc.double` would crowd about zero. */
export const real = (low: number, high: number) =>
  fc.integer({ min: Math.round(low * 1000), max: Math.round(high * 1000) }).map((value) => value / 1000);

export const triple = (item: fc.Arbitrary<number>): fc.Arbitrary<Triple> => fc.tuple(item, item, item);
export const orZero = (item: fc.Arbitrary<number>) => fc.oneof({ arbitrary: item, weight: 5 }, fc.constant(0));

export const position = triple(real(-15, 15));
export const rotation = fc
  .tuple(real(-1, 1), real(-1, 1), real(-1, 1), real(-1, 1))
  .map((parts) => new Quaternion(...parts).normalize());
export const scale = triple(orZero(real(-4, 4)));

export function primitives(size: fc.Arbitrary<number>): Record<string, fc.Arbitrary<Shape>> {
  const sized = (type: string, ...names: string[]) =>
    fc.record({
      type: fc.constant(type),
      ...Object.fromEntries(names.map((name) => [name, size])),
    }) as fc.Arbitrary<Shape>;
  return {
    point: sized('point'),
    line: sized('line', 'length'),
    circle: sized('circle', 'radius'),
    rect: sized('rect', 'width', 'depth'),
    sphere: sized('sphere', 'radius'),
    cuboid: sized('cuboid', 'width', 'height', 'depth'),
    cylinder: sized('cylinder', 'radius', 'height'),
    capsule: sized('capsule', 'radius', 'height'),
  };
}
