import { BoxGeometry, CylinderGeometry, PlaneGeometry, SphereGeometry, TorusGeometry, Triangle, Vector3 } from 'three';
import { apart, isInRing, meshOf, plus, scaled, times, toSegment, trianglesOf } from './tree-support.js';

/** Each scene is a shape, a scale, and an independent way to draw even random points of the scaled shape. */

function pickBy(weights) {
  let total = 0;
  const sums = weights.map((weight) => {
    total += weight;
    return total;
  });
  return (random) => {
    const target = random() * total;
    let low = 0;
    for (let high = sums.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if (sums[middle] < target) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

function filled(shape, half, isInside, scale = [1, 1, 1]) {
  const draw = (random) => {
    for (;;) {
      const point = half.map((size) => size * (2 * random() - 1));
      if (isInside(...point)) return scaled(point, scale);
    }
  };
  return { shape, scale, draw };
}

function wire(points, scale = [1, 1, 1]) {
  const world = points.map((point) => scaled(point, scale));
  const pick = pickBy(world.slice(1).map((point, i) => apart(point, world[i])));
  const draw = (random) => {
    const i = pick(random);
    return plus(world[i], plus(world[i + 1], world[i], -1), random());
  };
  return { shape: { type: 'path', points }, scale, draw };
}

function tube(points, radius, half, scale) {
  const isInside = (...point) => points.slice(1).some((end, i) => toSegment(point, points[i], end) < radius);
  return filled({ type: 'path', points, radius }, half, isInside, scale);
}

function polygon(points, holes, height, half, scale) {
  const isInside = (x, _, z) => isInRing(points, x, z) && !holes.some((hole) => isInRing(hole, x, z));
  return filled({ type: 'polygon', points, holes, height }, [half, height / 2, half], isInside, scale);
}

function surface(geometry, scale = [1, 1, 1]) {
  const shape = meshOf(geometry);
  const world = trianglesOf(shape).map((corners) => corners.map((corner) => scaled(corner, scale)));
  const pick = pickBy(world.map((corners) => new Triangle(...corners.map((c) => new Vector3(...c))).getArea()));
  const draw = (random) => {
    const [a, b, c] = world[pick(random)];
    return plus(a, plus(plus(b, plus(c, b, -1), random()), a, -1), Math.sqrt(random()));
  };
  return { shape, scale, draw };
}

const pairs = (...numbers) => times(numbers.length / 2, (i) => numbers.slice(2 * i, 2 * i + 2));
const square = (half) => pairs(-half, -half, half, -half, half, half, -half, half);
const bend = pairs(-5, -10, -5, 10, 5, 10, 5, -10).map(([x, z]) => [x, 0, z]);
const river = times(400, (i) => [i / 2 - 100, 0, 15 * Math.sin(i / 20)]);
const helix = times(200, (i) => [3 * Math.cos(i / 8), i / 20, 3 * Math.sin(i / 8)]);
const horseshoe = pairs(-6, -10, -4, -10, -4, 8, 4, 8, 4, -10, 6, -10, 6, 10, -6, 10);
const shore = times(60, (i) => {
  const angle = (i * Math.PI) / 30;
  return [Math.cos(angle), Math.sin(angle)].map((x) => x * (40 + 10 * Math.sin(5 * angle)));
});
const ring = new TorusGeometry(5, 1, 24, 64);
const block = (x, y, z) => filled(meshOf(new BoxGeometry(x, y, z), true), [x / 2, y / 2, z / 2], () => true);

const walls = [10, 9.8].flatMap((size, i) =>
  trianglesOf(meshOf(new BoxGeometry(size, size, size))).map((corners) => (i ? corners.reverse() : corners)),
);

export const SCENES = {
  'U-shaped path': wire(bend),
  'winding river': wire(river),
  'stretched helix': wire(helix, [4, 1, -0.5]),
  'U-shaped tube': tube(bend, 1, [6, 1, 11]),
  'stubby tube': tube(
    [
      [-1, 0, 0],
      [1, 0, 0],
      [1, 0, 1],
    ],
    3,
    [4, 3, 4],
  ),
  'flattened tube': tube(bend, 2, [7, 2, 12], [2, 0.1, 1]),
  'U-shaped polygon': polygon(horseshoe, [], 0, 10),
  'lake with an island': polygon(shore, [square(8)], 0, 50),
  fence: polygon(square(10), [square(9.7)], 5, 10),
  tower: polygon(horseshoe, [], 100, 10),
  courtyard: polygon(square(8), [square(4)], 6, 8),
  'stretched horseshoe': polygon(horseshoe, [], 3, 10, [-3, 1, 0.5]),
  'hollow ball': surface(new SphereGeometry(5, 32, 16)),
  'hollow box': surface(new BoxGeometry(4, 3, 8)),
  'stretched hollow ring': surface(ring, [3, 1, 0.3]),
  'slanted sheet': surface(new PlaneGeometry(40, 20).rotateX(1).rotateY(0.5)),
  'tank of slivers': surface(new CylinderGeometry(3, 3, 10, 500)),
  'solid box': block(4, 3, 8),
  'thin wall': block(20, 5, 0.1),
  'thin-walled solid': filled({ type: 'mesh', positions: walls.flat(2), solid: true }, [5, 5, 5], (...point) =>
    point.some((x) => Math.abs(x) > 4.9),
  ),
  'solid ring': filled(meshOf(ring, true), [6, 6, 1], (x, y, z) => Math.hypot(Math.hypot(x, y) - 5, z) < 1),
};

/** The definition of the direction: every point a source, weighed by its inverse square distance. */
export function directionOfCloud(points, [x, y, z]) {
  const sum = [0, 0, 0];
  let weights = 0;
  for (const point of points) {
    const dx = point[0] - x;
    const dy = point[1] - y;
    const dz = point[2] - z;
    const reach = Math.max(Math.sqrt(dx * dx + dy * dy + dz * dz), 0.25);
    const weight = 1 / (reach * reach);
    sum[0] += (weight * dx) / reach;
    sum[1] += (weight * dy) / reach;
    sum[2] += (weight * dz) / reach;
    weights += weight;
  }
  return sum.map((value) => value / weights);
}

export function randomUnit(random) {
  const y = 2 * random() - 1;
  const angle = 2 * Math.PI * random();
  return [Math.sqrt(1 - y * y) * Math.cos(angle), y, Math.sqrt(1 - y * y) * Math.sin(angle)];
}
