/** The truth about width: a shape as a dense cloud of independent sources. Nothing here uses the library's geometry. */

import { Line3, Matrix4, Quaternion, Triangle, Vector3 } from 'three';
import type { Shape } from '../../src/geometry/types.js';

export type Triple = [number, number, number];

/** Uniform numbers from 0 to 1. */
export function seededRandom(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (Math.imul(state ^ (state >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
  };
}

/** The `index`th of a sequence that fills the unit cube evenly. */
function even(index: number): Triple {
  const root = 1.2207440846057596;
  return [(0.5 + index / root) % 1, (0.5 + index / root ** 2) % 1, (0.5 + index / root ** 3) % 1];
}

function fill(count: number, low: Triple, high: Triple, contains: (point: Vector3) => boolean): Vector3[] {
  const points: Vector3[] = [];
  for (let index = 0; points.length < count; index++) {
    const point = new Vector3(...even(index).map((share, axis) => low[axis] + share * (high[axis] - low[axis])));
    if (contains(point)) points.push(point);
  }
  return points;
}

function fillCentred(count: number, [x, y, z]: Triple, contains = (_: Vector3): boolean => true): Vector3[] {
  return fill(count, [-x, -y, -z], [x, y, z], contains);
}

function fillAround(count: number, corners: Vector3[], margin: number, contains: (point: Vector3) => boolean) {
  const low = corners.reduce((least, corner) => least.min(corner), corners[0].clone()).subScalar(margin);
  const high = corners.reduce((most, corner) => most.max(corner), corners[0].clone()).addScalar(margin);
  return fill(count, low.toArray(), high.toArray(), contains);
}

/** Gives each piece its share of `count` points, by its measure. */
function scatter<Piece>(
  count: number,
  pieces: Piece[],
  measure: (piece: Piece) => number,
  place: (piece: Piece, u: number, v: number) => Vector3,
): Vector3[] {
  const step = pieces.reduce((sum, piece) => sum + measure(piece), 0) / count;
  const points: Vector3[] = [];
  let next = step / 2;
  for (const piece of pieces) {
    const size = measure(piece);
    for (; next < size; next += step) points.push(place(piece, next / size, (points.length * 0.6180339887) % 1));
    next -= size;
  }
  return points;
}

function encloses(ring: readonly (readonly [number, number])[], x: number, z: number): boolean {
  let inside = false;
  for (const [index, [ax, az]] of ring.entries()) {
    const [bx, bz] = ring[(index + 1) % ring.length];
    if (az > z !== bz > z && x < ax + ((z - az) * (bx - ax)) / (bz - az)) inside = !inside;
  }
  return inside;
}

function sampleMesh(shape: Extract<Shape, { type: 'mesh' }>, scale: Vector3, count: number): Vector3[] {
  const indices = shape.indices ?? Array.from({ length: shape.positions.length / 3 }, (_, index) => index);
  const corners = Array.from(indices, (index) => new Vector3().fromArray(shape.positions, 3 * index).multiply(scale));
  const triangles: Triangle[] = [];
  for (let at = 0; at < corners.length; at += 3) triangles.push(new Triangle(...corners.slice(at, at + 3)));
  if (!shape.solid) {
    return scatter(
      count,
      triangles,
      (triangle) => triangle.getArea(),
      ({ a, b, c }, u, v) => a.clone().lerp(b.clone().lerp(c, v), Math.sqrt(u)),
    );
  }
  // Inside is where an odd number of triangles lie overhead.
  return fillAround(count, corners, 0, ({ x, y, z }) => {
    let inside = false;
    for (const { a, b, c } of triangles) {
      const u = (b.x - x) * (c.z - z) - (b.z - z) * (c.x - x);
      const v = (c.x - x) * (a.z - z) - (c.z - z) * (a.x - x);
      if (u * v <= 0) continue;
      const w = (a.x - x) * (b.z - z) - (a.z - z) * (b.x - x);
      if (u * w > 0 && (u * a.y + v * b.y + w * c.y) / (u + v + w) > y) inside = !inside;
    }
    return inside;
  });
}

function samplePath(shape: Extract<Shape, { type: 'path' }>, scale: Vector3, count: number): Vector3[] {
  const { radius = 0, closed } = shape;
  const corners = shape.points.map((point) => new Vector3().fromArray(point as Triple));
  if (radius === 0) for (const corner of corners) corner.multiply(scale);
  const lines = corners.map((corner, index) => new Line3(corner, corners[(index + 1) % corners.length]));
  if (!closed) lines.pop();
  if (radius === 0) {
    return scatter(
      count,
      lines,
      (line) => line.distance(),
      (line, u) => line.at(u, new Vector3()),
    );
  }
  // Each segment fills its own box at one density, and keeps the points that no earlier segment has.
  const foot = new Vector3();
  const covers = (line: Line3, point: Vector3): boolean =>
    line.closestPointToPoint(point, true, foot).distanceToSquared(point) <= radius ** 2;
  const density = count / (Math.PI * radius ** 2 * lines.reduce((sum, line) => sum + line.distance(), radius));
  return lines.flatMap((line, index) => {
    const earlier = lines.slice(0, index).reverse();
    const turn = new Quaternion().setFromUnitVectors(new Vector3(1, 0, 0), line.delta(new Vector3()).normalize());
    const half = line.distance() / 2 + radius;
    return fillCentred(8 * half * radius ** 2 * density, [half, radius, radius])
      .map((point) => point.applyQuaternion(turn).add(line.getCenter(foot)))
      .filter((point) => covers(line, point) && !earlier.some((other) => covers(other, point)))
      .map((point) => point.multiply(scale));
  });
}

/** Points spread evenly over a shape that stays even under any scale. */
function sampleFilled(shape: Exclude<Shape, { type: 'path' | 'mesh' | 'union' }>, count: number): Vector3[] {
  switch (shape.type) {
    case 'point':
      return [new Vector3()];
    case 'line':
      return fillCentred(count, [shape.length / 2, 0, 0]);
    case 'rect':
      return fillCentred(count, [shape.width / 2, 0, shape.depth / 2]);
    case 'cuboid':
      return fillCentred(count, [shape.width / 2, shape.height / 2, shape.depth / 2]);
    case 'circle':
    case 'cylinder': {
      const { radius } = shape;
      const half = shape.type === 'circle' ? 0 : shape.height / 2;
      return fillCentred(count, [radius, half, radius], ({ x, z }) => x * x + z * z <= radius ** 2);
    }
    case 'sphere':
    case 'capsule': {
      const { radius } = shape;
      const half = shape.type === 'sphere' ? 0 : shape.height / 2;
      const contains = ({ x, y, z }: Vector3) => x * x + Math.max(0, Math.abs(y) - half) ** 2 + z * z <= radius ** 2;
      return fillCentred(count, [radius, half + radius, radius], contains);
    }
    case 'polygon': {
      const { points, holes = [], height = 0 } = shape;
      const corners = points.flatMap(([x, z]) => [new Vector3(x, -height / 2, z), new Vector3(x, height / 2, z)]);
      const contains = ({ x, z }: Vector3) => encloses(points, x, z) && !holes.some((hole) => encloses(hole, x, z));
      return fillAround(count, corners, 0, contains);
    }
  }
}

/** A scaled shape as clouds of about `count` points, packed as x, y, z: one cloud, or one for each part of a union. */
export function sampleShape(shape: Shape, scale: Triple, count: number): Float64Array[] {
  const stretch = new Vector3(...scale);
  if (shape.type === 'union') {
    return shape.parts.flatMap((part) => {
      const position = new Vector3().fromArray((part.position ?? [0, 0, 0]) as Triple);
      const rotation = new Quaternion().fromArray((part.rotation ?? [0, 0, 0, 1]) as number[]);
      const matrix = new Matrix4()
        .compose(position, rotation, new Vector3(1, 1, 1))
        .premultiply(new Matrix4().scale(stretch));
      const point = new Vector3();
      return sampleShape(part.shape, (part.scale ?? [1, 1, 1]) as Triple, count / shape.parts.length).map((cloud) => {
        for (let at = 0; at < cloud.length; at += 3) point.fromArray(cloud, at).applyMatrix4(matrix).toArray(cloud, at);
        return cloud;
      });
    });
  }
  let points: Vector3[];
  if (shape.type === 'mesh') points = sampleMesh(shape, stretch, count);
  else if (shape.type === 'path') points = samplePath(shape, stretch, count);
  else points = sampleFilled(shape, count).map((point) => point.multiply(stretch));
  const cloud = new Float64Array(3 * points.length);
  for (const [index, point] of points.entries()) point.toArray(cloud, 3 * index);
  return [cloud];
}

/** The mean direction of the clouds. Each counts by the square of its gain under the default distance model. */
export function hearClouds(clouds: Float64Array[], { x, y, z }: Vector3): Vector3 {
  const mean = new Vector3();
  let total = 0;
  for (const cloud of clouds) {
    let [sumX, sumY, sumZ, weight, least] = [0, 0, 0, 0, Number.POSITIVE_INFINITY];
    for (let at = 0; at < cloud.length; at += 3) {
      const dx = cloud[at] - x;
      const dy = cloud[at + 1] - y;
      const dz = cloud[at + 2] - z;
      const square = Math.max(dx * dx + dy * dy + dz * dz, 0.25 * 0.25);
      const pull = 1 / (square * Math.sqrt(square));
      sumX += dx * pull;
      sumY += dy * pull;
      sumZ += dz * pull;
      weight += 1 / square;
      if (square < least) least = square;
    }
    const power = 1 / Math.max(least, 1);
    mean.addScaledVector(new Vector3(sumX, sumY, sumZ), power / weight);
    total += power;
  }
  return mean.divideScalar(total);
}
