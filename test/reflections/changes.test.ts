// How the reflected level follows the listener and the doors. The noise repeats every 50 ms, so its level is steady.

import { describe, expect, it } from 'vitest';
import type { BaseRenderer, Clip, Emitter, EmitterOptions } from '../../src/main/types.js';
import { HISS, levelOf, steepestChange, stretch } from '../rooms/listen.js';
import { figure, noise, peak, RATE, signal } from '../support/measure.js';
import { enter, reflectedIn, type Script } from './listen.js';
import { BOX, HALL, obstaclesOf, type Point } from './spaces.js';

const IN_HALL = { position: [6, 1.5, 8] };
const [HALL_SPOT, CLOSET_SPOT] = [
  [10, 1.5, 15],
  [-3, 1.5, 15],
];
const LONG_NOISE = noise(3 * RATE);
const levelIn = ([w]: Float32Array[], start: number, seconds: number) => levelOf(stretch([w], start, start + seconds));

const inHall = (listener: Point, seconds: number, script: Script, sound = LONG_NOISE) =>
  reflectedIn({ obstacles: obstaclesOf(HALL), listener, seconds }, async (scene) => {
    scene.loop(IN_HALL, await scene.clip(sound));
    await script(scene);
  });

it('standing still, the level wanders by under 1 dB', async () => {
  const heard = await reflectedIn({ obstacles: obstaclesOf(BOX), listener: [7, 1.5, 4.5], seconds: 4 }, async (scene) =>
    scene.loop({ position: [2, 1.5, 2] }, await scene.clip(HISS)),
  );
  const levels = Array.from({ length: 60 }, (_, index) => levelIn(heard, 1 + index / 20, 0.05));
  expect(figure('wander, dB', Math.max(...levels) - Math.min(...levels))).toBeLessThan(1);
});

it('nor does it wander while an obstacle moves that changes nothing', { tags: 'long' }, async () => {
  const crate: Script = async ({ renderer }) => {
    const shape = { type: 'cuboid', width: 0.5, height: 0.5, depth: 0.5 } as const;
    renderer.createObstacle({ shape, position: [16, 0.3, 3] }).setTransform({ position: [16, 0.3, 9] }, { at: 6 });
  };
  const heard = await inHall(HALL_SPOT, 6, crate, HISS);
  const levels = Array.from({ length: 60 }, (_, index) => levelIn(heard, 3 + index / 20, 0.05));
  expect(figure('wander beside a crate that moves, dB', Math.max(...levels) - Math.min(...levels))).toBeLessThan(1);
});

it('it follows a door that slides most of the way shut', { tags: 'long' }, async () => {
  const withDoor = (from: number) =>
    inHall(CLOSET_SPOT, 4, async ({ renderer }) => {
      const shape = { type: 'cuboid', width: 0.06, height: 2.2, depth: 1.2 } as const;
      const door = renderer.createObstacle({ shape, position: [0, 1, from] });
      door.setTransform({ position: [0, 1, from] }, { at: 2 });
      door.setTransform({ position: [0, 1, 15.35] }, { at: 3 });
    });
  const [slid, stood] = [await withDoor(16.2), await withDoor(15.35)];
  expect(levelIn(slid, 1.7, 0.3) - levelIn(stood, 1.7, 0.3)).toBeGreaterThan(3);
  const lag = levelIn(slid, 3.5, 0.3) - levelIn(stood, 3.5, 0.3);
  expect(Math.abs(figure('0.5 s after a door slides, dB', lag))).toBeLessThan(2);
});

it.each([
  ['into a closet', HALL_SPOT, CLOSET_SPOT],
  ['out of it', CLOSET_SPOT, HALL_SPOT],
])('it settles within 0.5 s of a teleport %s', { tags: 'long' }, async (name, start, position) => {
  const heard = await inHall(start, 5, async ({ listener }) =>
    listener.setTransform({ position }, { at: 2, teleport: true }),
  );
  const settled = levelIn(heard, 4.5, 0.2);
  expect(Math.abs(levelIn(heard, 1.7, 0.2) - settled)).toBeGreaterThan(6);
  expect(Math.abs(figure(`0.5 s after a teleport ${name}, dB`, levelIn(heard, 2.5, 0.2) - settled))).toBeLessThan(1.5);
});

it('it settles within 0.5 s of a door that shuts, and of one that opens', { tags: 'long' }, async () => {
  const heard = await inHall(CLOSET_SPOT, 6, async ({ renderer }) => {
    const shape = { type: 'cuboid', width: 0.06, height: 2.2, depth: 1.2 } as const;
    const door = renderer.createObstacle({ shape, position: [0, 1, 16.2] });
    door.setTransform({ position: [0, 1, 15] }, { at: 2, teleport: true });
    door.setTransform({ position: [0, 1, 16.2] }, { at: 3, teleport: true });
  });
  const open = levelIn(heard, 1.7, 0.2);
  expect(figure('0.5 s after a door shuts, dB', levelIn(heard, 2.5, 0.2) - open)).toBeLessThan(-40);
  expect(
    Math.abs(figure('0.5 s after it opens, dB', levelIn(heard, 3.5, 0.2) - levelIn(heard, 5.5, 0.2))),
  ).toBeLessThan(2);
});

it('walking from a hall into a closet makes no step over 1.5 dB in 50 ms', { tags: 'long' }, async () => {
  const walk: Script = async ({ listener }) => {
    listener.setTransform({ position: [3, 1.5, 15] }, { at: 2 });
    listener.setTransform({ position: CLOSET_SPOT }, { at: 6 });
  };
  const heard = await inHall([3, 1.5, 15], 6.5, walk, HISS);
  expect(levelIn(heard, 1.8, 0.2) - levelIn(heard, 6.2, 0.2)).toBeGreaterThan(6);
  expect(figure('largest step on a walk, dB', steepestChange([heard[0]], 2))).toBeLessThan(1.5);
});

it('the tail of a sound that has ended stays behind when the listener goes', async () => {
  const tailAfter = async (position: Point) => {
    const { renderer, listener, clip } = await enter({ obstacles: obstaclesOf(HALL), listener: HALL_SPOT });
    renderer.playOneShot(await clip(noise(RATE / 10)), IN_HALL);
    listener.setTransform({ position }, { at: 0.5, teleport: true });
    return levelIn(renderer.render(1.3), 1, 0.3);
  };
  const stayed = await tailAfter(HALL_SPOT);
  expect(Math.abs((await tailAfter([14, 1.5, 22])) - stayed)).toBeLessThan(2);
  expect(await tailAfter([-30, 1.5, 15])).toBeLessThan(stayed - 40);
});

describe('an emitter that moves while it plays', () => {
  const OUTSIDE = { position: [37, 1.5, 15] };
  const BY_THE_DOOR = { position: [17, 1.5, 15] };
  const SHOT = signal(2 * RATE, (frame) => (frame < RATE / 10 ? LONG_NOISE[frame] : 0));
  const shotFrom = (start: EmitterOptions, then: (emitter: Emitter, clip: Clip, renderer: BaseRenderer) => void) =>
    reflectedIn({ obstacles: obstaclesOf(HALL), listener: HALL_SPOT, seconds: 1.5 }, async ({ renderer, clip }) => {
      const [emitter, shot] = [renderer.createEmitter(start), await clip(SHOT)];
      emitter.play(shot);
      then(emitter, shot, renderer);
    });

  it.each([
    ['teleports out', BY_THE_DOOR, OUTSIDE, { at: 0.3, teleport: true }],
    ['teleports in', { position: CLOSET_SPOT }, IN_HALL, { at: 0.3, teleport: true }],
    ['runs out', BY_THE_DOOR, OUTSIDE, { at: 2 }],
  ])('leaves its tail as it was when it %s', async (_, start, end, timing) => {
    const moved = await shotFrom(start, (emitter) => emitter.setTransform(end, timing));
    const stayed = await shotFrom(start, () => {});
    expect(Math.abs(levelIn(moved, 1.1, 0.4) - levelIn(stayed, 1.1, 0.4))).toBeLessThan(1.5);
  });

  it('rings its new place at once when it is used again', async () => {
    const reused = await shotFrom({ position: [-30, 1.5, 3] }, (emitter, shot) => {
      emitter.setTransform(IN_HALL, { at: 0.5, teleport: true });
      emitter.play(shot, { at: 0.5 });
    });
    expect(Math.abs(levelIn(reused, 0.5, 1) - levelIn(await shotFrom(IN_HALL, () => {}), 0, 1))).toBeLessThan(1);
  });

  it('is still shut out by a door', async () => {
    const heard = await shotFrom({ position: CLOSET_SPOT }, (emitter, _, renderer) => {
      emitter.setTransform({ position: [-1, 1.5, 14] }, { at: 1.5 });
      const shape = { type: 'cuboid', width: 0.06, height: 2.2, depth: 1.2 } as const;
      const door = renderer.createObstacle({ shape, position: [0, 1, 16.2] });
      door.setTransform({ position: [0, 1, 15] }, { at: 0.6, teleport: true });
    });
    expect(levelIn(heard, 1.1, 0.2) - levelIn(heard, 0.4, 0.2)).toBeLessThan(-40);
  });

  it('makes no click as it teleports', async () => {
    const tone = signal(RATE, (frame) => Math.sin((2 * Math.PI * 200 * frame) / RATE));
    const setting = { obstacles: obstaclesOf(BOX), listener: [7, 1.5, 4.5], seconds: 1 };
    const [w] = await reflectedIn(setting, async (scene) => {
      const { emitter } = scene.loop({ position: [2, 1.5, 2] }, await scene.clip(tone), { fade: 0.1 });
      emitter.setTransform({ position: [8, 1, 1] }, { at: 0.6012, teleport: true });
    });
    const bends = signal(
      RATE / 4,
      (frame) => w[RATE / 2 + frame] - 2 * w[RATE / 2 + frame + 1] + w[RATE / 2 + frame + 2],
    );
    expect(figure('the sharpest bend at a teleport', peak(bends))).toBeLessThan(0.01);
  });
});
