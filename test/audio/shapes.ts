import type { Shape } from '../../src/geometry/types.js';

const corners = [2, 0, 0, -2, 0, 0, 0, 2, 0, 0, -2, 0, 0, 0, 2, 0, 0, -2];
const faces = [0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5];

/** One of each kind that has a size. All are centred, and from far along +X their nearest point is (2, 0, 0). */
// biome-ignore format: a shape a line
export const SHAPES: Shape[] = [
  { type: 'line', length: 4 },
  { type: 'circle', radius: 2 },
  { type: 'rect', width: 4, depth: 3 },
  { type: 'sphere', radius: 2 },
  { type: 'cuboid', width: 4, height: 2, depth: 3 },
  { type: 'cylinder', radius: 2, height: 3 },
  { type: 'capsule', radius: 2, height: 1 },
  { type: 'path', points: [[-2, 0, 0], [0, 0, 1], [2, 0, 0], [0, 0, -1]], closed: true },
  { type: 'polygon', points: [[-2, -1], [2, -1], [2, 1], [-2, 1]], height: 1 },
  { type: 'mesh', positions: corners, indices: faces, solid: true },
  { type: 'union', parts: [-1, 1].map((x) => ({ shape: { type: 'sphere', radius: 1 }, position: [x, 0, 0] })) },
];
