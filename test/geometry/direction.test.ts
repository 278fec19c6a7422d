// @module-tag long
import fc from 'fast-check';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import type { Shape } from '../../src/geometry/types.js';
import { primitives, real, SEEDED, triple } from './arbitraries.js';
import { asker } from './ask.js';
import { KINDS, makeSpecimen, randomDirection, randomPointOf } from './specimens.js';

const CENTIMETRE = 0.01;

/** The largest change per centimetre of the direction, which bounds that of the balance, and of the width. */
function walk(ask: ReturnType<typeof asker>, through: Vector3, way: Vector3, metres: number) {
  const steepest = { direction: 0, width: 0 };
  let last = ask(through.clone().addScaledVector(way, -metres / 2));
  for (let along = CENTIMETRE - metres / 2; along < metres / 2; along += CENTIMETRE) {
    const next = ask(through.clone().addScaledVector(way, along));
    steepest.direction = Math.max(steepest.direction, next.direction.distanceTo(last.direction));
    steepest.width = Math.max(steepest.width, Math.abs(next.width - last.width));
    last = next;
  }
  return steepest;
}

test.each(KINDS)('a walk through a %s changes direction and width by at most 0.1 per centimetre', (kind) => {
  for (let turn = 0; turn < 10; turn++) {
    const specimen = makeSpecimen(kind, turn, 100);
    const ask = asker(specimen.shape, specimen.scale);
    for (let index = 0; index < 4; index++) {
      const { direction, width } = walk(ask, randomPointOf(specimen), randomDirection(specimen.random), 8);
      expect(direction).toBeLessThan(0.1);
      expect(width).toBeLessThan(0.1);
    }
  }
});

test('so does a walk by a primitive that is tiny, huge, flat or needle-thin', () => {
  const size = fc.constantFrom(0, 0.001, 0.05, 0.1, 0.3, 1, 1000);
  const shapes = fc.oneof(...Object.values(primitives(size)));
  const scale = triple(fc.constantFrom(1, 1, -1, 0, 0.01, 20));
  const property = fc.property(shapes, scale, triple(real(-1, 1)), triple(real(-1, 1)), (shape, scale, from, way) => {
    const ask = asker(shape, scale);
    const { direction, width } = walk(ask, ask(from).nearest, new Vector3(...way).normalize(), 1.5);
    expect(Math.max(direction, width)).toBeLessThan(0.1);
  });
  fc.assert(property, { ...SEEDED, numRuns: 1000 });
});

test('a shape of no size has no width, and the direction of a point', () => {
  const shapes = fc.oneof(...Object.values(primitives(fc.constant(0))));
  const property = fc.property(shapes, triple(real(-0.5, 0.5)), (shape, from) => {
    const expected = new Vector3(...from).divideScalar(-Math.max(0.25, Math.hypot(...from)));
    const twice: Shape = { type: 'union', parts: [{ shape, rotation: [1, 2, 3, 4] }, { shape }] };
    for (const ask of [asker(shape), asker(twice), asker({ type: 'sphere', radius: 3 }, [0, 0, 0])]) {
      expect(ask(from).width).toBe(0);
      expect(ask(from).direction.distanceTo(expected)).toBeLessThan(1e-12);
    }
  });
  fc.assert(property, SEEDED);
});

test.each<[number, number, number]>([
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [0.6, 0.48, 0.64],
])('a sphere is all around at its centre, and narrows to a point along (%d, %d, %d)', (...way) => {
  const ask = asker({ type: 'sphere', radius: 2 });
  const widths = [0, 1, 2, 4, 8, 16, 64, 1000].map((metres) => ask(new Vector3(...way).multiplyScalar(metres)).width);
  expect(widths[0]).toBeCloseTo(1, 12);
  for (let index = 1; index < widths.length; index++) expect(widths[index]).toBeLessThan(widths[index - 1]);
  expect(widths.at(-1)).toBeLessThan(1e-5);
});

test('rounding in the scale of a cube does not move its direction', () => {
  const cube: Shape = { type: 'cuboid', width: 4, height: 4, depth: 4 };
  const [first, ...others] = [0, 1, 2].map(
    (axis) => asker(cube, new Vector3(1, 1, 1).setComponent(axis, 1 + 1e-7).toArray())([1, 2.5, 0.3]).direction,
  );
  for (const other of others) expect(other.distanceTo(first)).toBeLessThan(1e-6);
});

describe('a union of two points', () => {
  const pair: Shape = { type: 'union', parts: [-5, 5].map((x) => ({ shape: { type: 'point' }, position: [x, 0, 0] })) };

  test('weighs them by the square of their gain', () => {
    const { direction, width } = asker(pair, [1, 1, 1], 10)([2, 0, 0]);
    expect(direction.x).toBeCloseTo((0.7 ** 2 - 0.3 ** 2) / (0.7 ** 2 + 0.3 ** 2), 9);
    expect(width).toBeCloseTo(1 - direction.x, 9);
  });

  test('is centred and wide midway, and continuous there, even when both are silent', () => {
    const ask = asker(pair, [1, 1, 1], 2);
    expect(ask([0, 0, 0])).toMatchObject({ direction: { x: 0, y: 0, z: 0 }, width: 1 });
    expect(walk(ask, new Vector3(), new Vector3(1, 0, 0), 5).direction).toBeLessThan(0.01);
  });
});

test.each<[Shape, [number, number, number]]>([
  [{ type: 'sphere', radius: 3 }, [0.6, 0.48, 0.64]],
  [{ type: 'circle', radius: 3 }, [0, 1, 0]],
  [{ type: 'cylinder', radius: 3, height: 2 }, [0, 1, 0]],
  [{ type: 'capsule', radius: 3, height: 2 }, [0, 1, 0]],
])('%j sounds the same however it spins about %j', (shape, axis) => {
  const ask = asker(shape);
  const spin = (vector: Vector3) => vector.clone().applyAxisAngle(new Vector3(...axis), 1);
  const property = fc.property(triple(real(-5, 5)), (from) => {
    expect(ask(spin(new Vector3(...from))).direction.distanceTo(spin(ask(from).direction))).toBeLessThan(1e-9);
  });
  fc.assert(property, SEEDED);
});
