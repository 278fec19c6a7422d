// @module-tag long
import { OctahedronGeometry } from 'three';
import { expect, test } from 'vitest';
import { nearestPoint } from '../../src/main/nearest-point.js';
import { seededRandom } from './cloud.js';
import { directionOfCloud } from './tree-scenes.js';
import { apart, ask, formOf, MOST_WORK, meshOf, scaled, times } from './tree-support.js';

const octahedron = meshOf(new OctahedronGeometry(1), true);
const drawn = seededRandom(1);
const inside = times(600_000, () => times(3, () => 2 * drawn() - 1)).filter(
  ([x, y, z]) => Math.abs(x) + Math.abs(y) + Math.abs(z) < 1,
);

test.each([[[1, 30, 1]], [[1, 100, 1]], [[1, 1000, 0]], [[1000, 1, 1]], [[100, 0, 100]]])(
  'a solid scaled by %j has the direction of a dense cloud',
  (scale) => {
    const cloud = inside.map((point) => scaled(point, scale));
    const compiled = formOf(octahedron);
    for (const listener of [
      [-1, 0, 0],
      [0, 2, 2],
      [3, -10, 1],
      [20, 20, -5],
    ]) {
      expect(apart(ask(compiled, listener, scale).direction, directionOfCloud(cloud, listener))).toBeLessThan(0.1);
    }
  },
);

test.each([1e3, 1e4, 1e5])('a solid scaled to a needle of %d m sounds as an endless line does', (length) => {
  const compiled = formOf(octahedron);
  for (const y of [0, 0.013 * length, 0.3 * length]) {
    expect(apart(ask(compiled, [-1, y, 0], [1e-9, length, 0]).direction, [2 / Math.PI, 0, 0])).toBeLessThan(0.06);
  }
});

test('a needle too long to resolve is wide', () => {
  expect(ask(formOf(octahedron), [-1, 0, 0], [1e-9, 1e9, 0]).width).toBeGreaterThan(1 - 2 / Math.PI);
});

test.each([
  ['path', (draw) => ({ points: times(100_000, () => times(3, draw)) })],
  ['polygon', (draw) => ({ points: times(40_000, () => times(2, draw)) })],
  ['mesh', (draw) => ({ positions: times(9 * 40_000, draw), solid: true })],
])('a search of a tangled %s gives up early, near the listener', (type, make) => {
  const random = seededRandom(3);
  const shape = { type, ...make(() => 20 * random() - 10) };
  const { distance, work } = ask(formOf(shape), [1, 0, 2]);
  const exact = apart(nearestPoint(shape, {}, [1, 0, 2]), [1, 0, 2]);
  expect(work).toBeLessThan(MOST_WORK);
  expect(distance).toBeGreaterThan(exact - 1e-12);
  expect(distance).toBeLessThan(exact + 0.25);
});
