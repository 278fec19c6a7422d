import { describe, expect, test } from 'vitest';
import { deviation, figure, peak } from '../support/measure.js';
import { usePage } from './suite.js';

const run = usePage('panner');

const SHAPES = [
  { type: 'point' },
  { type: 'line', length: 3 },
  { type: 'circle', radius: 1.2 },
  { type: 'rect', width: 3, depth: 1 },
  { type: 'sphere', radius: 1.2 },
  { type: 'cuboid', width: 3, height: 2, depth: 1 },
  { type: 'cylinder', radius: 1.2, height: 2 },
  { type: 'capsule', radius: 1.2, height: 2 },
];
const LISTENER = { position: [1, 0, -2], turn: 0.4 };

/** A spiral about the listener, from inside `refDistance` to past `maxDistance`. */
const PLACES = Array.from({ length: 48 }, (_, i) => {
  const radius = 2.6 + 0.012 * i * i;
  return {
    position: [1 + radius * Math.sin(2.4 * i), 0, -2 + radius * Math.cos(2.4 * i)],
    turn: 0.9 * i,
    scale: [1 + (i % 3) / 4, 1, 1 - (i % 2) / 2],
  };
});

async function expectParity(shape, settings) {
  const { ours, native, points, frames } = await run('compare', shape, settings, LISTENER, PLACES);
  expect(peak(native[0])).toBeGreaterThan(0.1);
  let largest = 0;
  for (const [i, [x, , z]] of points.entries()) {
    const [dx, dz] = [x - LISTENER.position[0], z - LISTENER.position[2]];
    expect(Math.hypot(dx, dz)).toBeGreaterThan(0.25);
    // Within 0.1° of the side, Chromium's own rounding reaches 5e-5.
    const ahead = (dx * Math.sin(LISTENER.turn) + dz * Math.cos(LISTENER.turn)) / Math.hypot(dx, dz);
    const bound = Math.abs(ahead) < Math.sin(Math.PI / 1800) ? 6e-5 : 1e-5;
    for (const ear of [0, 1]) {
      const [a, b] = [ours, native].map((channels) => channels[ear].subarray(i * frames, (i + 1) * frames));
      expect(deviation(a, b), `place ${i}`).toBeLessThan(bound);
      largest = Math.max(largest, deviation(a, b));
    }
  }
  figure('largest difference from a PannerNode', largest);
}

describe.each(['inverse', 'linear', 'exponential'])('the %s model matches a PannerNode', (distanceModel) => {
  test.each(SHAPES)('at the nearest point of a $type', (shape) =>
    expectParity(shape, { distanceModel, refDistance: 3, maxDistance: 20, rolloffFactor: 0.8 }),
  );
});

test.each([
  [60, 200, 0.1],
  [0, 360, 0],
  [90, 90, 0.5],
  [200, 100, 0.25],
])(
  'a cone of %d° to %d° with outer gain %d matches a PannerNode',
  async (coneInnerAngle, coneOuterAngle, coneOuterGain) => {
    const cone = { coneInnerAngle, coneOuterAngle, coneOuterGain, refDistance: 10 };
    for (const shape of [SHAPES[0], SHAPES[5]]) await expectParity(shape, cone);
  },
);
