// Many brief sounds have rung the tails, and then a door shuts.

import { expect, it } from 'vitest';
import { levelOf, stretch } from '../rooms/listen.js';
import { decibels, figure, noise, RATE, random } from '../support/measure.js';
import { enter } from './listen.js';
import { HALL, obstaclesOf, type Panel, type Point, room } from './spaces.js';

interface Range {
  panels: Panel[];
  listener: Point;
  /** Of the doorway at x = 0, z = 15. */
  height: number;
  depth: number;
  /** A shot, from three numbers between 0 and 1. */
  shot(x: number, z: number, kind: number): { position: Point; gain?: number };
}

const DOORWAY = { panels: HALL, height: 2, depth: 1 };
const IN_HALL: Range = {
  ...DOORWAY,
  listener: [-3, 1.5, 15],
  shot: (x, z) => ({ position: [2 + 16 * x, 1.5, 2 + 26 * z] }),
};
const IN_CLOSET: Range = {
  ...DOORWAY,
  listener: [10, 1.5, 15],
  shot: (x, z) => ({ position: [-4.5 + 4 * x, 1.5, 13.5 + 3 * z] }),
};

/** The level 0.5 s after 1.7 s of shots at random times, `rate` to the second. */
async function levelAfter({ panels, listener, height, depth, shot }: Range, rate: number, shuts: boolean) {
  const { renderer, clip } = await enter({ obstacles: obstaclesOf(panels), listener, renderer: { maxEmitters: 256 } });
  const [sound, next] = [await clip(noise(RATE / 20)), random(1)];
  const shape = { type: 'cuboid', width: 0.06, height: height + 0.2, depth: depth + 0.2 } as const;
  const door = renderer.createObstacle({ shape, position: [0, 30, 15] });
  renderer.render(0.3);
  while (renderer.currentTime < 2) {
    renderer.playOneShot(sound, shot(next(), next(), next()));
    renderer.render((0.5 + next()) / rate);
  }
  renderer.render(0.1);
  if (shuts) door.setTransform({ position: [0, height / 2, 15] }, { teleport: true });
  return levelOf(stretch(renderer.render(0.7).slice(0, 1), 0.5));
}

it.each([
  [10, 'hall', IN_HALL],
  [100, 'hall', IN_HALL],
  [10, 'closet', IN_CLOSET],
  [100, 'closet', IN_CLOSET],
])('a door shuts out the tail of %i shots a second in a %s', async (rate, name, range) => {
  const left = (await levelAfter(range, rate, true)) - (await levelAfter(range, rate, false));
  expect(figure(`${rate} shots a second in a ${name}, behind a door, dB`, left)).toBeLessThan(-25);
});

it('it leaves the tail of the shots on this side of it', async () => {
  const wall = [
    { low: [0, 0, 0], high: [0, 10, 11] },
    { low: [0, 0, 19], high: [0, 10, 30] },
    { low: [0, 6, 11], high: [0, 10, 19] },
  ];
  const panels = [...room([-20, 0, 0], [20, 10, 30], 0.06), ...wall.map((part) => ({ ...part, absorption: 0.06 }))];
  const twins = (beyond: number): Range => ({
    panels,
    listener: [10, 1.5, 15],
    height: 6,
    depth: 8,
    shot: (x, z, kind) => ({
      position: [(2 + 16 * x) * (kind < 0.2 ? 1 : -1), 1.5, 2 + 26 * z],
      gain: kind < 0.2 ? 0.3 : beyond,
    }),
  });
  const left = (await levelAfter(twins(1), 100, true)) - (await levelAfter(twins(0), 100, true));
  expect(Math.abs(figure('shots on both sides of a door, dB', left))).toBeLessThan(2);
});

it('300 shots a second ring ten times as much as 30', async () => {
  const ratio = (await levelAfter(IN_HALL, 300, false)) - (await levelAfter(IN_HALL, 30, false));
  expect(Math.abs(figure('300 shots a second, dB', ratio - decibels(10)))).toBeLessThan(2);
});
