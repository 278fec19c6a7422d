/** Random shapes at everyday sizes and aspect ratios, and random listeners about them. */

import { BoxGeometry, type BufferGeometry, PlaneGeometry, Quaternion, TorusGeometry, Vector3 } from 'three';
import type { Shape } from '../../src/geometry/types.js';
import { hearClouds, sampleShape, seededRandom, type Triple } from './cloud.js';

type Random = () => number;

/** Evenly on a logarithmic scale. */
const between = (random: Random, low: number, high: number): number => low * (high / low) ** random();

export function randomRotation(random: Random): Quaternion {
  const [share, a, b] = [random(), 2 * Math.PI * random(), 2 * Math.PI * random()];
  const [r, s] = [Math.sqrt(share), Math.sqrt(1 - share)];
  return new Quaternion(r * Math.sin(a), r * Math.cos(a), s * Math.sin(b), s * Math.cos(b));
}

export const randomDirection = (random: Random): Vector3 =>
  new Vector3(1, 0, 0).applyQuaternion(randomRotation(random));

function star(random: Random, corners: number, least: number, most: number): [number, number][] {
  return Array.from({ length: corners }, (_, index) => {
    const [angle, radius] = [(2 * Math.PI * index) / corners, between(random, least, most)];
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
}

/** A river or a ring road, every other one with a radius. */
function path(random: Random, turn: number): Shape {
  const radius = turn % 2 ? between(random, 0.2, 2) : 0;
  const size = between(random, 5, 40);
  if (turn % 3 === 2) {
    const points = star(random, 12, 0.6 * size, size).map(([x, z]) => [x, 0, z]);
    return { type: 'path', points, radius, closed: true };
  }
  const [bends, swing] = [between(random, 3, 12), between(random, 0.1, 0.5) * size];
  const points = Array.from({ length: 25 }, (_, index) => {
    const along = index / 12 - 1;
    return [along * size, along, swing * Math.sin(along * bends)];
  });
  return { type: 'path', points, radius };
}

/** A lake with bays, with or without an island and a depth. */
function polygon(random: Random, turn: number): Shape {
  const size = between(random, 3, 30);
  const holes = turn % 3 ? [star(random, 6, 0.2 * size, 0.35 * size)] : [];
  const height = turn % 2 ? between(random, 0.5, 6) : 0;
  return { type: 'polygon', points: star(random, 14, 0.4 * size, size), holes, height };
}

/** Hills, or a ring or a room, as a surface or a solid. */
function mesh(random: Random, turn: number): Shape {
  const size = between(random, 2, 15);
  let geometry: BufferGeometry = new PlaneGeometry(2 * size, size, 12, 8);
  if (turn % 5 === 4) {
    const { position } = geometry.attributes;
    for (let index = 0; index < position.count; index++) {
      position.setZ(index, 0.15 * size * Math.sin((5 * position.getX(index)) / size));
    }
  } else if (turn % 5 < 2) geometry = new TorusGeometry(size / 2, size * between(random, 0.08, 0.25), 8, 16);
  else geometry = new BoxGeometry(size, between(random, 1, 6), between(random, 2, 15));
  const { attributes, index } = geometry;
  return {
    type: 'mesh',
    positions: attributes.position.array,
    indices: index?.array,
    solid: turn % 5 === 1 || turn % 5 === 3,
  };
}

function union(random: Random, turn: number): Shape {
  const kinds = ['cuboid', 'sphere', 'line', 'cylinder', 'rect', 'capsule', 'point'] as const;
  const parts = Array.from({ length: 2 + (turn % 4) }, () => ({
    shape: MAKERS[kinds[Math.floor(random() * kinds.length)]](random, 0),
    position: randomDirection(random)
      .multiplyScalar(between(random, 1, 15))
      .toArray(),
    rotation: randomRotation(random).toArray(),
    scale: [0.5, 0.5, 0.5],
  }));
  return { type: 'union', parts };
}

const MAKERS: Record<Shape['type'], (random: Random, turn: number) => Shape> = {
  point: () => ({ type: 'point' }),
  line: (random) => ({ type: 'line', length: between(random, 1, 100) }),
  circle: (random) => ({ type: 'circle', radius: between(random, 0.5, 30) }),
  rect: (random) => ({ type: 'rect', width: between(random, 1, 50), depth: between(random, 1, 50) }),
  sphere: (random) => ({ type: 'sphere', radius: between(random, 0.3, 10) }),
  cuboid: (random) => ({
    type: 'cuboid',
    width: between(random, 0.5, 20),
    height: between(random, 0.5, 10),
    depth: between(random, 0.5, 20),
  }),
  cylinder: (random) => ({ type: 'cylinder', radius: between(random, 0.3, 10), height: between(random, 0.5, 20) }),
  capsule: (random) => ({ type: 'capsule', radius: between(random, 0.3, 5), height: between(random, 0.5, 20) }),
  path,
  polygon,
  mesh,
  union,
};

export const KINDS = Object.keys(MAKERS) as Shape['type'][];

export interface Specimen {
  shape: Shape;
  scale: Triple;
  clouds: Float64Array[];
  random: Random;
}

/** The `turn`th shape of its kind. Half are stretched by 0.5 to 2 on each axis, and mirrored. */
export function makeSpecimen(kind: Shape['type'], turn: number, points: number): Specimen {
  const random = seededRandom(1000 * KINDS.indexOf(kind) + turn);
  const shape = MAKERS[kind](random, turn);
  const stretch = (): number => between(random, 0.5, 2);
  let scale: Triple = turn % 4 < 2 ? [1, 1, 1] : [-stretch(), stretch(), stretch()];
  // An uneven scale would shear a union's turned parts, which the library only approximates.
  if (kind === 'union') scale = [scale[0], Math.abs(scale[0]), Math.abs(scale[0])];
  return { shape, scale, clouds: sampleShape(shape, scale, points), random };
}

export function randomPointOf({ clouds, random }: Specimen): Vector3 {
  const cloud = clouds[Math.floor(random() * clouds.length)];
  return new Vector3().fromArray(cloud, 3 * Math.floor((random() * cloud.length) / 3));
}

export interface Trial {
  position: Vector3;
  rotation: Quaternion;
  /** (R² − L²) / (R² + L²) of the cloud. */
  balance: number;
}

/** A listener in any orientation, 0.2 m to 50 m from a random point of the shape. */
export function makeTrial(specimen: Specimen): Trial {
  const { clouds, random } = specimen;
  const position = randomPointOf(specimen).addScaledVector(randomDirection(random), between(random, 0.2, 50));
  const rotation = randomRotation(random);
  return {
    position,
    rotation,
    balance: hearClouds(clouds, position).dot(new Vector3(1, 0, 0).applyQuaternion(rotation)),
  };
}

export function summarize(errors: number[]): { mean: number; p95: number } {
  const sorted = errors.map(Math.abs).sort((a, b) => a - b);
  return {
    mean: sorted.reduce((sum, error) => sum + error) / sorted.length,
    p95: sorted[Math.floor(0.95 * sorted.length)],
  };
}
