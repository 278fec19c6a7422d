import { expect, test } from 'vitest';
import { nextTask } from '../../src/common/slices.js';
import { constant, createRig } from '../protocol/rig.js';
import { decibels, peak } from '../support/measure.js';
import { type Box, CORRIDOR, cuboid, triangles } from './levels.js';

const QUANTA_PER_FRAME = 6;

const crateAt = (index: number, height: number): Box => {
  const [x, z] = [40 + 3 * (index % 20), 3 * Math.floor(index / 20)];
  return [
    [x, height, z],
    [x + 1, height + 1, z + 1],
  ];
};

/** A sound at the far end of a corridor, whose level is prepared while the engine renders and takes messages between quanta. */
async function prepareLevel(cratesPerFrame: number) {
  const { renderer, session, block, holdMessages } = await createRig({ reflections: 0 });
  renderer.obstacleCode = () => import('../../src/main/obstacles/code.js');
  renderer.listener.setTransform({ position: [14, 1.5, 0.6] });
  const emitter = renderer.createEmitter({ position: [1, 1.5, 1], rolloffFactor: 0 });
  emitter.play(await constant(renderer, 1), { loop: true });

  // Each of these messages takes about half a millisecond of the audio thread's time.
  const links = [];
  const { post } = session.link;
  session.link.post = (message, transfer) => {
    if (message.kind === 'link') links[links.length - 1]++;
    post(message, transfer);
  };
  const heard = [];
  let crates = 0;
  const playFrame = async () => {
    for (let quantum = 0; quantum < QUANTA_PER_FRAME; quantum++) {
      links.push(0);
      holdMessages(true);
      for (let i = 0; quantum === 0 && i < cratesPerFrame; i++) renderer.createObstacle(cuboid(crateAt(crates++, 5)));
      await nextTask();
      holdMessages(false);
      heard.push(peak(block(128 * heard.length)));
    }
  };

  await playFrame();
  const yard = Array.from({ length: 200 }, (_, index) => crateAt(index, 0));
  const shape = { type: 'mesh', positions: triangles([...CORRIDOR, ...yard]) } as const;
  renderer.createObstacle({ shape, material: 'opaque' });
  let isReady = false;
  renderer.obstacles.settle().then(() => {
    isReady = true;
  });
  while (!isReady) await playFrame();
  for (let frame = 0; frame < 30; frame++) await playFrame();
  return { links, levels: heard.slice(-10 * QUANTA_PER_FRAME).map((sample) => decibels(sample ** 2)) };
}

test('a crate each frame, while a level is prepared, neither crowds the audio thread nor changes the sound', async () => {
  const [calm, busy] = [await prepareLevel(0), await prepareLevel(1)];
  expect(busy.links.filter((count) => count > 0).length).toBeGreaterThan(3 * QUANTA_PER_FRAME);
  expect(Math.max(...busy.links)).toBe(1);
  const settled = calm.levels.at(-1);
  expect(settled).toBeGreaterThan(-60);
  expect(settled).toBeLessThan(-20);
  for (const level of busy.levels) expect(Math.abs(level - settled)).toBeLessThan(0.5);
});
