/** Levels of boxes, and the ways in which people hand them over. */

import { Quaternion, Vector3 } from 'three';
import type { Shape } from '../../src/geometry/types.js';
import type { ObstacleOptions } from '../../src/main/types.js';

export type Point = number[];
/** The least and the greatest corner. */
export type Box = [low: Point, high: Point];

export function cuboid([low, high]: Box): { shape: Shape; position: Point } {
  const [width, height, depth] = high.map((value, axis) => value - low[axis]);
  return {
    shape: { type: 'cuboid', width, height, depth },
    position: high.map((value, axis) => (value + low[axis]) / 2),
  };
}

const FACES = [0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6];

/** Unindexed triangles, wound outwards. */
export function triangles(boxes: Box[]): number[] {
  return boxes.flatMap((box) =>
    [0, 4, 8, 12, 16, 20].flatMap((face) =>
      [0, 1, 2, 0, 2, 3].flatMap((corner) => [0, 1, 2].map((axis) => box[(FACES[face + corner] >> axis) & 1][axis])),
    ),
  );
}

/** The middle plane of each box, as one face. */
function sheets(boxes: Box[]): number[] {
  return boxes.flatMap(([low, high]) => {
    const sizes = high.map((value, axis) => value - low[axis]);
    const thin = sizes.indexOf(Math.min(...sizes));
    const flat = [low, high].map((corner) => corner.with(thin, (low[thin] + high[thin]) / 2)) as Box;
    return triangles([flat]).slice(36 * thin, 36 * thin + 18);
  });
}

export const BUILDS = {
  'separate cuboids': (boxes: Box[]): ObstacleOptions[] => boxes.map(cuboid),
  'a union': (boxes: Box[]): ObstacleOptions[] => [{ shape: { type: 'union', parts: boxes.map(cuboid) } }],
  'a mesh': (boxes: Box[]): ObstacleOptions[] => [{ shape: { type: 'mesh', positions: triangles(boxes) } }],
  'single faces': (boxes: Box[]): ObstacleOptions[] => [{ shape: { type: 'mesh', positions: sheets(boxes) } }],
};
export const BUILD_NAMES = Object.keys(BUILDS) as (keyof typeof BUILDS)[];

export const opaque = (obstacles: ObstacleOptions[]): ObstacleOptions[] =>
  obstacles.map((obstacle) => ({ ...obstacle, material: 'opaque' }));

/** Turns a whole scene about the origin, and then moves it. */
export function placing(rotation: number[], offset: Point) {
  const turn = new Quaternion().fromArray(rotation).normalize();
  const point = (at: Point = [0, 0, 0]): Point =>
    new Vector3().fromArray(at).applyQuaternion(turn).add(new Vector3().fromArray(offset)).toArray();
  const obstacle = (options: ObstacleOptions) =>
    ({ ...options, position: point(options.position as Point), rotation }) as ObstacleOptions;
  return { point, obstacle };
}

/** A room of 6 × 3 × 6 m about the Y axis, but for its wall at z = 3. Its boxes overlap at every joint. */
// biome-ignore format: a box to a line
const THREE_WALLS: Box[] = [
  [[-3.2, -0.2, -3.2], [3.2, 0, 3.2]],
  [[-3.2, 3, -3.2], [3.2, 3.2, 3.2]],
  [[-3.2, -0.2, -3.2], [-3, 3.2, 3.2]],
  [[3, -0.2, -3.2], [3.2, 3.2, 3.2]],
  [[-3.2, -0.2, -3.2], [3.2, 3.2, -3]],
];

// biome-ignore format: a box to a line
export const HOUSE: Box[] = [...THREE_WALLS, [[-3.2, -0.2, 3], [3.2, 3.2, 3.2]]];

/** The doorway is from x = 1 to 2, and 2.1 m high. */
// biome-ignore format: a box to a line
export const HOUSE_WITH_DOORWAY: Box[] = [
  ...THREE_WALLS,
  [[-3.2, -0.2, 3], [1, 3.2, 3.2]],
  [[2, -0.2, 3], [3.2, 3.2, 3.2]],
  [[0.5, 2.1, 3], [2.5, 3.2, 3.2]],
];

/** Walls 3 m high along a line of `[x, z]` corners, each of which shares one coordinate with the next. */
export function walls(corners: Point[]): Box[] {
  return corners.slice(1).map(([x, z], index) => {
    const [fromX, fromZ] = corners[index];
    return [
      [Math.min(x, fromX) - 0.1, -0.2, Math.min(z, fromZ) - 0.1],
      [Math.max(x, fromX) + 0.1, 3.2, Math.max(z, fromZ) + 0.1],
    ];
  });
}

/** A closed corridor 2 m wide, which bends four times between [1, 1] and [13, 1]. */
// biome-ignore format: a plan
export const CORRIDOR: Box[] = [
  ...walls([[0, 0], [5, 0], [5, 6], [9, 6], [9, 0], [16, 0], [16, 2], [11, 2], [11, 8], [3, 8], [3, 2], [0, 2], [0, 0]]),
  [[-1, -0.2, -1], [17, 0, 9]],
  [[-1, 3, -1], [17, 3.2, 9]],
];

/** Cuts every triangle in four. */
export function refine(positions: number[]): number[] {
  return Array.from({ length: positions.length / 9 }, (_, index) => {
    const between = (a: number, b: number) =>
      [0, 1, 2].map((axis) => (positions[9 * index + 3 * a + axis] + positions[9 * index + 3 * b + axis]) / 2);
    return ['00 01 02', '01 11 12', '02 12 22', '01 12 02'].flatMap((triangle) =>
      triangle.split(' ').flatMap(([a, b]) => between(Number(a), Number(b))),
    );
  }).flat();
}

/** Winds every triangle the other way. */
export const turnedOver = (positions: number[]): number[] =>
  positions.map((_, i) => positions[i - (i % 9) + 6 - 3 * Math.floor((i % 9) / 3) + (i % 3)]);
