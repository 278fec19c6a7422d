// What cannot be heard takes nothing from what can.

import { expect, test } from 'vitest';
import { deviation, peak, RATE } from '../support/measure.js';
import { desk, frameAt, onsets, span } from './desk.js';

const at = (x) => ({ position: [x, 0, 0], distanceModel: 'linear', maxDistance: 50 });
const states = (playbacks) => playbacks.map((playback) => playback.read().state);

test.each([0, 0.01])('plays out of range, %d s apart, displace nothing and are displaced first', async (gap) => {
  const { renderer, listener, level, render } = await desk();
  const sound = renderer.createSound({ clips: [await level(1, RATE)], maxInstances: 4 });
  const play = (x) => {
    const playback = renderer.playOneShot(sound, at(x));
    if (gap > 0) render(gap);
    return playback;
  };
  // Without a gap, this write reaches the engine after the plays.
  listener.setTransform({ position: [1000, 0, 0] });
  const playbacks = [1001, 0, 0, 0, 0].map(play);
  expect(deviation(render(0.05).right, 1)).toBeLessThan(1e-6);
  playbacks.push(play(1001));
  expect(deviation(render(0.05).right, 2)).toBeLessThan(1e-6);
  expect(states(playbacks)).toEqual(['playing', 'ended', 'playing', 'playing', 'ended', 'playing']);
});

test('plays 5 km away, which the default distance model never silences, leave a near one alone', async () => {
  const { renderer, level, render } = await desk();
  const sound = renderer.createSound({ clips: [await level(1, RATE)], maxInstances: 4 });
  const [near] = [1, 5000, 5000, 5000, 5000].map((x) => renderer.playOneShot(sound, { position: [x, 0, 0] }));
  expect(render(0.05).right.at(-1)).toBeCloseTo(1, 2);
  expect(near.read().state).toBe('playing');
});

async function besideVault(limits) {
  const { renderer, level, render } = await desk();
  for (const axis of [0, 1, 2]) {
    const [width, height, depth] = [4.2, 4.2, 4.2].with(axis, 0.2);
    for (const side of [-2, 2]) {
      const position = [-5, 0, 0].map((middle, each) => (each === axis ? middle + side : middle));
      renderer.createObstacle({ shape: { type: 'cuboid', width, height, depth }, position, material: 'opaque' });
    }
  }
  await renderer.flush();
  const sound = renderer.createSound({ clips: [await level(1, RATE)], ...limits });
  return { render, play: (x) => renderer.playOneShot(sound, { position: [x, 0, 0] }) };
}

test.each([0, 0.01])('plays that are sealed in, %d s apart, displace nothing and are displaced first', async (gap) => {
  const { render, play } = await besideVault({ maxInstances: 4 });
  // The one in the open is much the farthest.
  const playbacks = [40, -5, -5, -5, -5, 40].map((x) => {
    const playback = play(x);
    if (gap > 0) render(gap);
    return playback;
  });
  expect(render(0.1).right.at(-1)).toBeCloseTo(2 / 40, 2);
  expect(states(playbacks)).toEqual(['playing', 'ended', 'playing', 'playing', 'ended', 'playing']);
});

test('a play that is sealed in starts no cooldown', async () => {
  const { render, play } = await besideVault({ cooldown: 0.5 });
  play(-5);
  render(0.05);
  play(1);
  expect(render(0.1).right.at(-1)).toBeCloseTo(1, 1);
});

test('a play in a paused or muted group displaces nothing', async () => {
  const { renderer, dc, onRight, render } = await desk();
  const sound = renderer.createSound({ clips: [dc], maxInstances: 1 });
  const [paused, muted] = [renderer.createGroup(), renderer.createGroup({ gain: 0 })];
  paused.pause();
  for (const group of [undefined, paused, muted]) onRight(group, {}, sound);
  expect(deviation(render(0.05).right, 1)).toBe(0);
});

test('a play out of range starts no cooldown', async () => {
  const { renderer, click, render } = await desk();
  const sound = renderer.createSound({ clips: [click], cooldown: 0.1 });
  for (const [index, x] of [99, 1, 1].entries()) renderer.playOneShot(sound, { ...at(x), at: index / 100 });
  expect(onsets(render(0.05).right)).toEqual([frameAt(0.01)]);
});

test("a scatter's sounds out of range leave those in range their room", async () => {
  const { renderer, level, render } = await desk();
  const emitter = renderer.createEmitter({
    distanceModel: [
      [10, 1],
      [10.01, 0],
    ],
    shape: { type: 'cuboid', width: 100, height: 0, depth: 0 },
    position: [51, 0, 0],
    spread: 0,
  });
  emitter.scatter(await level(1, RATE), { interval: 0.001, radius: 200 });
  const { right } = render(0.95);
  // Nine in a hundred are in range, and none has had time to end.
  expect(right.at(-1)).toBeGreaterThan(60);
  expect(peak(span(right, 0.3).map((sample, frame, all) => Math.min(0, sample - (all[frame - 1] ?? 0))))).toBeLessThan(
    1e-3,
  );
});

test('a limited sound that is played late in a long pause waits, and sounds on resuming', async () => {
  const { renderer, level, render } = await desk();
  const sound = renderer.createSound({ clips: [await level(1, RATE / 10)], maxInstances: 2 });
  const group = renderer.createGroup();
  group.pause();
  render(1);
  renderer.playOneShot(sound, { group, position: [1, 0, 0] });
  expect(peak(render(0.5).right)).toBe(0);
  group.resume();
  expect(peak(render(0.05).right)).toBeCloseTo(1, 5);
});
