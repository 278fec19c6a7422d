// What games do with their sounds and walls as a matter of course.
// biome-ignore-all format: a box to a line

import { describe, expect, test } from 'vitest';
import type { ObstacleOptions } from '../../src/main/types.js';
import { decibels, figure, noise, RATE, tone } from '../support/measure.js';
import { type Box, BUILDS, cuboid, HOUSE, HOUSE_WITH_DOORWAY, opaque, triangles, turnedOver } from './levels.js';
import { level, levelOf, losses, track } from './listen.js';

const mesh = (positions: number[]): ObstacleOptions[] => [{ shape: { type: 'mesh', positions } }];
const lossOf = async (obstacles: ObstacleOptions[], position: number[], listener: number[]) =>
  (await losses(obstacles, { position }, listener, [1000]))[0];

/** A room of single faces that look inwards. Mirroring turns them over. */
const drawnRoom = (y: number): number[] => triangles([[[-3, y, -3], [3, y + 3, 3]]]).map((value, i) => (i % 3 ? value : -value));
/** It lacks one triangle, high on a wall, so that it is no closed shell. */
const DRAWN = drawnRoom(0).toSpliced(9, 9);
const ROOMS: Record<string, ObstacleOptions[]> = {
  'separate cuboids': BUILDS['separate cuboids'](HOUSE),
  'a mesh of boxes': BUILDS['a mesh'](HOUSE),
  'single faces': mesh(DRAWN),
  'single faces, above another storey': mesh([...DRAWN, ...drawnRoom(-3.3)]),
};

describe.each(Object.keys(ROOMS))('in a room of %s', (name) => {
  test.each([
    ['a footstep 5 mm under the floor', [1, -0.005, 1]],
    ['a grenade 2 cm into both floor and wall', [3.02, -0.02, 1]],
    ['a grenade 2 cm into a corner', [3.02, -0.02, 3.02]],
  ])('%s is heard', async (_, position) => {
    expect(await lossOf(ROOMS[name], position, [-1, 1.6, -1])).toBeLessThan(3);
    expect(await lossOf(ROOMS[name], position, [-9, 1.6, -8])).toBeGreaterThan(20);
  });

  test('a probe on feet 2 cm into the ground hears the room', async () => {
    const { renderer, loop, render } = await level(ROOMS[name], [0, 2, 2]);
    renderer.createProbe({ position: [0, -0.02, 0] });
    const { emitter } = loop({ position: [2, 1, -2] });
    render(0.1);
    expect(-decibels(emitter.read().shadowGain ** 2)).toBeLessThan(3);
  });
});

test('a lamp just under a ceiling, and a listener close to the wall of a shell, stay inside', async () => {
  const outward = opaque(mesh(triangles([[[-3, 0, -3], [3, 3, 3]]])));
  expect(await lossOf(outward, [9, 1, 0], [2.95, 1.6, 0])).toBeGreaterThan(60);
  expect(await lossOf(opaque(mesh(drawnRoom(0))), [0, 2.98, 0], [1, 6, 0])).toBeGreaterThan(60);
});

const filling = (depth: number) => cuboid([[1, 0, 3.1 - depth / 2], [2, 2.1, 3.1 + depth / 2]]);

test('a listener in a door as it shuts hears both sides', async () => {
  const door = { ...filling(0.05), position: [2.6, 1.05, 3.1] };
  const { obstacles, loop, render } = await level([door, ...BUILDS['a mesh'](HOUSE_WITH_DOORWAY)], [1.5, 1.6, 3.11]);
  const emitters = [-2, 8].map((z) => loop({ position: [1.5, 1.5, z] }).emitter);
  obstacles[0].setTransform({ position: [1.5, 1.05, 3.1] }, { at: 0.5 });
  for (let step = 0; step < 20; step++) {
    render(0.05);
    for (const emitter of emitters) expect(-decibels(emitter.read().shadowGain ** 2)).toBeLessThan(3);
  }
});

test.each([
  ['cloth', 0.01],
  ['wood', 0.05],
  ['wood', 0.2],
] as const)('a doorway that is filled with %s, %d m thick, takes the loss of both', async (material, depth) => {
  const house = opaque(BUILDS['separate cuboids'](HOUSE_WITH_DOORWAY));
  const filled = [...house, { ...filling(depth), material }];
  const [aside, ahead, listener] = [[0, 1.5, 1.5], [1.5, 1.5, 1.5], [1.5, 1.5, 7]];
  const expected = (await lossOf(house, aside, listener)) + (await lossOf(filled, ahead, listener));
  const error = Math.abs((await lossOf(filled, aside, listener)) - expected);
  expect(figure(`${material} of ${depth} m in a doorway, error in dB`, error)).toBeLessThan(2);
});

test('a radio in a car at 40 m/s sounds as when it is parked', async () => {
  const car = mesh(triangles([[[-0.9, 0, -2], [0.9, 1.4, 2]]]));
  const { obstacles, listener, clip, loop, render } = await level(car, [0.4, 1, 0.5]);
  const { emitter } = loop({ position: [0, 0.8, -1.8] }, await clip(tone(1000)));
  render(0.2);
  const parked = track(render(0.1), 1000)[0];
  for (const body of [obstacles[0], listener, emitter]) {
    const [x, y, z] = body.read().position;
    body.setTransform({ position: [x, y, z - 80] }, { at: 2.3 });
  }
  const worst = Math.max(...track(render(2), 1000).map((heard) => Math.abs(heard - parked)));
  expect(figure('radio in a car, largest change in dB', worst)).toBeLessThan(0.5);
});

test('rain about a sealed house does not ring its room as if it fell inside', async () => {
  const hear = async (hasRoom: boolean) => {
    const { renderer, clip, loop, render } = await level(BUILDS['a mesh'](HOUSE), [0.5, 1.6, 1]);
    if (hasRoom) renderer.createRoom({ ...cuboid([[-3, 0, -3], [3, 3, 3]]), decay: 1 });
    loop({ shape: { type: 'cuboid', width: 100, height: 100, depth: 100 } }, await clip(noise(RATE)));
    render(1);
    return levelOf(render(0.5));
  };
  expect(figure('rain, what the room adds in dB', (await hear(true)) - (await hear(false)))).toBeLessThan(8);
});

test.each(['first', 'last'])('voices go to what can be heard, when the fire starts %s', async (order) => {
  const { loop, render } = await level(BUILDS['a mesh'](HOUSE), [0, 1.6, 4], { maxVoices: 32 });
  const light = () => loop({ position: [0, 1, 30] }).emitter;
  let fire = order === 'first' ? light() : null;
  const machines = Array.from({ length: 40 }, (_, i) => loop({ position: [(i % 8) / 2 - 2, 1, i / 20] }).emitter);
  render(0.1);
  fire ??= light();
  for (let step = 0; step < 10; step++) {
    render(0.05);
    expect(fire.read().virtual).toBe(false);
  }
  expect(machines.filter((machine) => machine.read().virtual)).toHaveLength(9);
});

/** Rooms of 4 m, with a doorway in every inner wall. */
function rooms(count: number): Box[] {
  const size = 4 * count;
  const boxes: Box[] = [[[0, -0.2, 0], [size, 0, size]], [[0, 3, 0], [size, 3.2, size]]];
  for (let line = 0; line <= size; line += 4) {
    for (let start = 0; start < size; start += 4) {
      const door = start + 0.5 + ((7 * line + 3 * start) % 5) / 2;
      const spans = line % size ? [[start, door, 0], [door + 1, start + 4, 0], [door, door + 1, 2.1]] : [[start, start + 4, 0]];
      for (const [from, to, y] of spans) {
        boxes.push([[line - 0.1, y, from], [line + 0.1, 3, to]], [[from, y, line - 0.1], [to, 3, line + 0.1]]);
      }
    }
  }
  return boxes;
}

test('a crate that is replaced far outside has no effect on 14 × 14 rooms', async () => {
  const hear = async (churns: boolean) => {
    const { renderer, loop, render } = await level(opaque(BUILDS['a mesh'](rooms(14))), [2, 1.6, 2]);
    const emitters = Array.from({ length: 49 }, (_, i) => loop({ position: [8 * (i % 7) + 6, 1.5, 8 * Math.floor(i / 7) + 6] }).emitter);
    let crate = null;
    for (let step = 0; step < 5; step++) {
      crate?.dispose();
      if (churns) crate = renderer.createObstacle(cuboid([[-41, 0, step], [-40, 1, step + 1]]));
      render(0.2);
    }
    return emitters.map((emitter) => -decibels(emitter.read().shadowGain ** 2));
  };
  const [calm, churned] = [await hear(false), await hear(true)];
  expect(Math.max(...calm)).toBeLessThan(30);
  expect(Math.max(...calm.map((loss, i) => Math.abs(loss - churned[i])))).toBeLessThan(0.5);
});

test('14 × 14 rooms that are wound the other way are found as soon', async () => {
  const positions = triangles(rooms(14));
  const { loop, render } = await level(opaque(mesh(turnedOver(positions))), [2, 1.6, 2]);
  const emitters = [22, 38, 54].map((x) => loop({ position: [x, 1.5, x] }).emitter);
  render(0.5);
  for (const emitter of emitters) expect(-decibels(emitter.read().shadowGain ** 2)).toBeLessThan(30);
});
