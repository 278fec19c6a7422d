// The listener, the walls and the sounds all move as one, as in a train or when a game shifts its origin.

import { expect, it } from 'vitest';
import type { Transform } from '../../src/geometry/types.js';
import type { Body } from '../../src/main/types.js';
import { levelOf, stretch } from '../rooms/listen.js';
import { yaw } from '../support/hear.js';
import { figure, noise, RATE } from '../support/measure.js';
import { enter } from './listen.js';
import { HALL, obstaclesOf, type Point, STREET } from './spaces.js';

/** Sets the course of a body that starts at `place`. */
type Course = (body: Body, place: Point) => void;

const plus = (place: Point, offset: Point): Point => place.map((value, axis) => value + offset[axis]);
const still: Course = () => {};
const train =
  (speed: number): Course =>
  (body, place) =>
    body.setTransform({ position: plus(place, [2 * speed, 0, 0]) }, { at: 2 });
const shift =
  (offset: Point, at: number): Course =>
  (body, place) =>
    body.setTransform({ position: plus(place, offset) }, { at, teleport: true });

/** At 30 m/s round a point 150 m away. */
const bend: Course = (body, [x, y, z]) => {
  for (let step = 1; step <= 40; step++) {
    const [cos, sin] = [Math.cos(step / 100), Math.sin(step / 100)];
    const position = [x * cos + (z + 150) * sin, y, (z + 150) * cos - x * sin - 150];
    const transform: Transform = { position, rotation: yaw((1.8 * step) / Math.PI) };
    body.setTransform(transform, { at: step / 20 });
  }
};

const IN_HALL = { panels: HALL, listener: [10, 1.5, 15], position: [6, 1.5, 8] };
const IN_STREET = { panels: STREET, listener: [60, 1.5, 7], position: [40, 1.5, 4] };

/** A shot sounds from 0.5 s to 0.6 s. Each panel is an obstacle of its own. */
async function shoot({ panels, listener, position }: typeof IN_HALL, course: Course) {
  const scene = await enter({ obstacles: panels.flatMap((panel) => obstaclesOf([panel])), listener });
  const emitter = scene.renderer.createEmitter({ position });
  course(scene.listener, listener);
  course(emitter, position);
  for (const obstacle of scene.obstacles) course(obstacle, [0, 0, 0]);
  emitter.play(await scene.clip(noise(RATE / 10)), { at: 0.5 });
  scene.renderer.render(0.62);
  emitter.dispose();
  return scene;
}

/** Just after the shot, and half a second later. */
async function tailOf(place: typeof IN_HALL, course: Course): Promise<number[]> {
  const [w] = (await shoot(place, course)).renderer.render(0.7);
  return [levelOf(stretch([w], 0, 0.2)), levelOf(stretch([w], 0.4))];
}

it.each([
  ['in a train', IN_HALL, train(30)],
  ['in a very fast one', IN_HALL, train(-80)],
  ['round a bend', IN_HALL, bend],
  ['across a shift of the origin', IN_HALL, shift([-500, 0, 200], 0.7001)],
  ['across one while it sounds', IN_HALL, shift([-500, 0, 200], 0.5501)],
  ['across one of 100 km, under the open sky', IN_STREET, shift([0, 0, 1e5], 0.7)],
])('a shot rings on %s', async (name, place, course) => {
  const [stood, rode] = [await tailOf(place, still), await tailOf(place, course)];
  const error = Math.max(...rode.map((level, index) => Math.abs(level - stood[index])));
  expect(figure(`a tail ${name}, dB`, error)).toBeLessThan(1.5);
});

it('a door in a train still shuts a tail out', async () => {
  const { renderer } = await shoot({ ...IN_HALL, listener: [-3, 1.5, 15] }, train(30));
  const shape = { type: 'cuboid', width: 0.06, height: 2.2, depth: 1.2 } as const;
  const position = [30 * renderer.currentTime, 1, 15];
  renderer.createObstacle({ shape, position }).setTransform({ position: [60, 1, 15] }, { at: 2 });
  const [w] = renderer.render(0.7);
  expect(levelOf(stretch([w], 0.5)) - levelOf(stretch([w], 0, 0.1))).toBeLessThan(-40);
});

it('a tail stays in a train that the listener teleports out of, or that is taken away', async () => {
  for (const leaves of [true, false]) {
    const { renderer, listener, obstacles } = await shoot(IN_HALL, train(30));
    renderer.createObstacle({ ...obstaclesOf(HALL)[0], position: [0, 0, 100] });
    if (!leaves) for (const obstacle of obstacles) obstacle.dispose();
    else listener.setTransform({ position: [10, 1.5, 115] }, { teleport: true });
    const [w] = renderer.render(0.7);
    expect(levelOf(stretch([w], 0.5)) - levelOf(stretch([w], 0, 0.1))).toBeLessThan(-40);
  }
});

it('a lone wall that moves does not take a shot along', async () => {
  const echoOf = async (speed: number) => {
    const wall = [{ low: [-200, -200, -60], high: [200, 200, -60], absorption: 0.1 }];
    const { renderer, obstacles, clip } = await enter({ obstacles: obstaclesOf(wall), listener: [0, 0, 0] });
    train(speed)(obstacles[0], [0, 0, 0]);
    renderer.playOneShot(await clip(noise(RATE / 50)), { position: [0, 0, -2], at: 0.5 });
    return levelOf(stretch(renderer.render(0.9), 0.83, 0.87));
  };
  expect(Math.abs((await echoOf(80)) - (await echoOf(0)))).toBeLessThan(1);
});
