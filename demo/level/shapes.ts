/** The outlines of the complex things, for both their sound and their picture. */

import { LatheGeometry, Vector2 } from 'three';
import type { Shape } from 'volumetric-audio';
import { yaw } from './pose.js';

export const ISLAND_RADIUS = 50;
export const TRACK_RADIUS = 45;

/** The wood in which the birds sing. */
export const GROVE = { x: 7, z: -4, radius: 10 };

/** Its axis is above the water, so that someone on the boardwalk is within the sound. */
export const river = {
  type: 'path',
  // biome-ignore format: one row
  points: [[0, 1, 24], [-3, 1, 15], [2.5, 1, 6], [-2.5, 1, -2], [1, 1, -10], [-4, 1, -16], [-8, 1, -21]],
  radius: 2,
  smooth: true,
} satisfies Shape;

function shore(radius: number, count: number): [x: number, z: number][] {
  return Array.from({ length: count }, (_, index) => {
    const angle = (2 * Math.PI * index) / count;
    const reach = radius * (1 + 0.1 * Math.sin(3 * angle + 1) + 0.06 * Math.sin(5 * angle));
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  });
}

export const lake = { type: 'polygon', points: shore(12.5, 48), holes: [shore(3.6, 20)], height: 5 } satisfies Shape;

/** Four carriages on the curve of the track. The train faces −Z, with the track's centre to its left. */
export const carriages = [1.5, 0.5, -0.5, -1.5].map((place) => {
  const angle = (place * 5.8) / TRACK_RADIUS;
  return {
    shape: { type: 'cuboid', width: 2.2, height: 2.4, depth: 5.2 } as const,
    position: [TRACK_RADIUS * (Math.cos(angle) - 1), 0, -TRACK_RADIUS * Math.sin(angle)],
    rotation: yaw(angle),
  };
});

export function bellGeometry(): LatheGeometry {
  // biome-ignore format: one row
  const profile = [[1.35, -1], [1.05, -0.7], [0.82, -0.2], [0.72, 0.45], [0.5, 0.88], [0, 1]];
  return new LatheGeometry(
    profile.map(([radius, y]) => new Vector2(radius, y)),
    16,
  );
}
