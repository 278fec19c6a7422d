/** Spaces made of upright rectangles, which both the renderer and the tracer are given. */

import type { Material, ObstacleOptions } from '../../src/main/types.js';

export type Point = number[];

/** Its two corners agree on one axis. */
export interface Panel {
  low: Point;
  high: Point;
  absorption: number;
}

export const SCATTERING = 0.3;

export const axisOf = ({ low, high }: Panel): number => low.findIndex((value, axis) => value === high[axis]);

/** The sides of a box, but for those that `open` names, such as `'+y'`. */
export function room(low: Point, high: Point, absorption: number, open = ''): Panel[] {
  return [0, 1, 2].flatMap((axis) =>
    [low, high]
      .filter((_, side) => !open.includes('-+'[side] + 'xyz'[axis]))
      .map((corner) => ({ low: low.with(axis, corner[axis]), high: high.with(axis, corner[axis]), absorption })),
  );
}

/** A wall across x, 10 m high and 30 m long, with a doorway. */
function wallWithDoorway(x: number, from: number, to: number, height: number, absorption: number): Panel[] {
  return [
    { low: [x, 0, 0], high: [x, 10, from], absorption },
    { low: [x, 0, to], high: [x, 10, 30], absorption },
    { low: [x, height, from], high: [x, 10, to], absorption },
  ];
}

export const BOX = room([0, 0, 0], [10, 4, 7], 0.1);
export const GROUND: Panel[] = [{ low: [-300, 0, -300], high: [300, 0, 300], absorption: 0.2 }];

/** A corridor along x, which turns along z at its far end. */
export const CORNER: Panel[] = [
  ...room([0, 0, 0], [17.5, 3, 2.5], 0.1, '+x'),
  ...room([17.5, 0, 0], [20, 3, 20], 0.1, '-x'),
  { low: [17.5, 0, 2.5], high: [17.5, 3, 20], absorption: 0.1 },
];

/** With a closet through a doorway at x = 0, z = 15, and the open air through another at x = 20. */
export const HALL: Panel[] = [
  ...room([0, 0, 0], [20, 10, 30], 0.08, '-x+x'),
  ...wallWithDoorway(0, 14.5, 15.5, 2, 0.08),
  ...wallWithDoorway(20, 14, 16, 3, 0.08),
  ...room([-5, 0, 13], [0, 3, 17], 0.35, '+x'),
];

/** From its middle, nothing comes back for 0.15 s. */
export const HANGAR = room([0, 0, 0], [60, 60, 60], 0.4);
export const COURTYARD = room([0, 0, 0], [20, 10, 20], 0.1, '+y');
export const STREET = room([0, 0, 0], [120, 15, 12], 0.1, '+y-x+x');

function triangles(panel: Panel): number[] {
  const { low, high } = panel;
  const [u, v] = [0, 1, 2].filter((axis) => axis !== axisOf(panel));
  return [low, low.with(u, high[u]), high, low, high, low.with(v, high[v])].flat();
}

/** Nothing comes through them, unless they are of another `material`. */
export function obstaclesOf(panels: Panel[], material?: Material): ObstacleOptions[] {
  return [...new Set(panels.map(({ absorption }) => absorption))].map((absorption) => ({
    shape: { type: 'mesh', positions: panels.filter((panel) => panel.absorption === absorption).flatMap(triangles) },
    material: material ?? { transmission: [0, 0, 0], absorption, scattering: SCATTERING },
  }));
}
