/** The building: the obstacles that enclose it, its door, and the room that rings. */

import type { Keyframe, Shape } from 'volumetric-audio';
import { yaw } from './pose.js';

/** Metres, between the middles of the walls. The doorway is in the east wall. */
export const HALL = { x: 22, z: 14, width: 12, depth: 11, height: 4.4, thickness: 0.6 };
export const DOORWAY = { width: 2.6, height: 3.3 };

/** How far the door turns, in radians, and how long that takes. */
export const SWING = { angle: 1.75, seconds: 1.6 };

type Triple = [number, number, number];

function block([width, height, depth]: Triple, position: Triple) {
  return { shape: { type: 'cuboid', width, height, depth } as const, position };
}

const { width, depth, height, thickness } = HALL;
const wing = (depth - thickness - DOORWAY.width) / 2;
const lintel = height - DOORWAY.height;

/** They reach below the ground, which leaves no crack. */
const wall = (x: number, z: number, sizeX: number, sizeZ: number) =>
  block([sizeX, height + 0.4, sizeZ], [x, height / 2 - 0.2, z]);

export const walls = {
  type: 'union',
  parts: [
    wall(-width / 2, 0, thickness, depth - thickness),
    ...[-1, 1].flatMap((side) => [
      wall(0, (side * depth) / 2, width + thickness, thickness),
      wall(width / 2, (side * (DOORWAY.width + wing)) / 2, thickness, wing),
    ]),
    block([thickness, lintel, DOORWAY.width], [width / 2, height - lintel / 2, 0]),
  ],
} satisfies Shape;

export const interior = { type: 'cuboid', width: width - thickness, height, depth: depth - thickness } satisfies Shape;

export const ROOF = { span: depth + thickness, length: width + thickness, rise: 2.6 };

/** A prism, with its ridge along X. */
export const roof = {
  type: 'mesh',
  positions: [-ROOF.length / 2, ROOF.length / 2].flatMap((x) =>
    [
      [x, 0, -ROOF.span / 2],
      [x, 0, ROOF.span / 2],
      [x, ROOF.rise, 0],
    ].flat(),
  ),
  indices: [0, 1, 2, 3, 5, 4, 0, 3, 4, 0, 4, 1, 1, 4, 5, 1, 5, 2, 2, 5, 3, 2, 3, 0],
  solid: true,
} satisfies Shape;

/** Its origin is at its hinge. It is a little larger than the doorway, and so seals it. */
export const door = {
  type: 'union',
  parts: [block([0.16, DOORWAY.height + 0.3, DOORWAY.width + 0.1], [0, DOORWAY.height / 2, -DOORWAY.width / 2])],
} satisfies Shape;

/** The door opens and shuts at these seconds of a round of `period`. */
export function doorKeyframes(opens: number, shuts: number, period: number): Keyframe[] {
  const position = [HALL.x + width / 2, 0, HALL.z + DOORWAY.width / 2];
  const times = [0, opens, opens + SWING.seconds, shuts, shuts + SWING.seconds, period];
  return [0, 0, 1, 1, 0, 0].map((open, index) => ({ time: times[index], position, rotation: yaw(open * SWING.angle) }));
}
