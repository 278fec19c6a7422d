// biome-ignore-all format: a box to a line

import { describe, expect, test } from 'vitest';
import type { ObstacleOptions } from '../../src/main/types.js';
import { balance, decibels, noise, peak, RATE, tone } from '../support/measure.js';
import {
  type Box,
  BUILDS,
  CORRIDOR,
  cuboid,
  HOUSE,
  HOUSE_WITH_DOORWAY,
  opaque,
  placing,
  refine,
  triangles,
  turnedOver,
  walls,
} from './levels.js';
import { apart, level, levelAt, levelOf, losses, maekawa } from './listen.js';

const mesh = (positions: number[]): ObstacleOptions[] => [{ shape: { type: 'mesh', positions } }];

/** The loss at 1 kHz and the length of the way, 0.1 s after the start. */
async function wayOf(obstacles: ObstacleOptions[], position: number[], listener: number[]) {
  const { loop, render } = await level(opaque(obstacles), listener);
  const { emitter } = loop({ position, rolloffFactor: 0 });
  render(0.1);
  const { shadowGain, path } = emitter.read();
  const length = path.slice(1).reduce((sum, point, i) => sum + apart(point, path[i]), 0);
  return { loss: -decibels(shadowGain ** 2), length };
}

describe('the way round a corridor is found', () => {
  const tidy = triangles(CORRIDOR);
  const reversed = turnedOver(tidy);
  const LEVELS: Record<string, number[]> = {
    'finely divided': refine(refine(tidy)),
    'with T-junctions': tidy.flatMap((_, i) =>
      i % 9 ? [] : i % 27 ? tidy.slice(i, i + 9) : refine(tidy.slice(i, i + 9)),
    ),
    'with every corner up to 1 mm astray': tidy.map((value, i) => value + (((i * 7919) % 21) - 10) / 10_000),
    'with both sides drawn': [...tidy, ...reversed],
    'wound at random': tidy.map((value, i) => (Math.floor(i / 9) % 3 ? value : reversed[i])),
  };

  test.each(Object.keys(LEVELS))('%s', async (name) => {
    const { loss, length } = await wayOf(mesh(LEVELS[name]), [1, 1.5, 1], [14, 1.5, 0.6]);
    expect(loss).toBeCloseTo(25, 1);
    expect(length).toBeCloseTo(18.98, 1);
    expect((await wayOf(mesh(LEVELS[name]), [1, 1.5, 1], [7, 1.5, 1])).loss).toBe(Infinity);
  });

  test('turned, and far from the origin', async () => {
    const place = placing([0.3, 0.5, -0.2, 0.8], [4e6, -900, -7e5]);
    const obstacles = BUILDS['separate cuboids'](CORRIDOR).map(place.obstacle);
    expect((await wayOf(obstacles, place.point([1, 1.5, 1]), place.point([14, 1.5, 0.6]))).length).toBeCloseTo(
      18.98,
      1,
    );
  });

  test('far from the other obstacles', async () => {
    const place = placing([0, 0, 0, 1], [4e6, 0, 0]);
    const obstacles = [cuboid(HOUSE[0]), ...BUILDS['separate cuboids'](CORRIDOR).map(place.obstacle)];
    expect((await wayOf(obstacles, place.point([1, 1.5, 1]), place.point([14, 1.5, 0.6]))).length).toBeCloseTo(
      18.98,
      1,
    );
  });

  test('when it winds sixteen times', async () => {
    const baffles = Array.from({ length: 8 }, (_, i) =>
      walls([
        [2 * i + 2, i % 2 ? 6 : 0],
        [2 * i + 2, i % 2 ? 1.5 : 4.5],
      ]),
    );
    const boxes = [
      ...walls([
        [0, 0],
        [18, 0],
        [18, 6],
        [0, 6],
        [0, 0],
      ]),
      ...baffles.flat(),
    ];
    const slabs: Box[] = [
      [
        [-1, -0.2, -1],
        [19, 0, 7],
      ],
      [
        [-1, 3, -1],
        [19, 3.2, 7],
      ],
    ];
    const { length } = await wayOf(BUILDS['separate cuboids']([...boxes, ...slabs]), [1, 1, 3], [17, 2, 3]);
    expect(length).toBeCloseTo(Math.hypot(2 * Math.hypot(0.9, 1.6) + 1.6 + 7 * Math.hypot(1.8, 3.2), 1), 1);
  });
});

test.each([0.3, 0.6, 1])('a hatch of %d m, left between long planks that overlap, lets sound out', async (size) => {
  const [x, y] = [0.7, 1.3];
  const planks: Box[] = [
    [
      [-3.2, -0.2, 3],
      [x, 3.2, 3.2],
    ],
    [
      [x + size, -0.2, 3],
      [3.2, 3.2, 3.2],
    ],
    [
      [-3.2, -0.2, 3],
      [3.2, y, 3.2],
    ],
    [
      [-3.2, y + size, 3],
      [3.2, 3.2, 3.2],
    ],
  ];
  for (const build of ['a mesh', 'separate cuboids'] as const) {
    const { length } = await wayOf(
      BUILDS[build]([...HOUSE.slice(0, 5), ...planks]),
      [-2, y + 0.1, 0],
      [-3, y + 0.1, 7],
    );
    expect(length).toBeCloseTo(Math.hypot(2.7, 3) + 0.2 + Math.hypot(3.7, 3.8), 1);
  }
});

test('a smooth hill has the shadow of its crest', async () => {
  const heightAt = (z: number) => 3 - z ** 2 / 100;
  const positions = Array.from({ length: 1600 }, (_, cell) => [
    2 * (cell % 40) - 40,
    Math.floor(cell / 40) - 20,
  ]).flatMap(([x, z]) =>
    [
      [0, 0],
      [0, 1],
      [2, 1],
      [0, 0],
      [2, 1],
      [2, 0],
    ].flatMap(([dx, dz]) => [x + dx, heightAt(z + dz), z + dz]),
  );
  // Each end sees the parabola up to 5 m from its top.
  const detour = 2 * Math.hypot(10, 1) + 10.0166 - 30;
  const { loss } = await wayOf(mesh(positions), [0.3, 1.75, -15], [0.3, 1.75, 15]);
  expect(Math.abs(loss - maekawa(detour, 1000))).toBeLessThan(0.5);
});

test('a barrier of 2 km is found from 300 m away', async () => {
  const { loss } = await wayOf(
    [
      cuboid([
        [-1000, -500, -0.01],
        [1000, 12, 0.01],
      ]),
    ],
    [40, 2, -300],
    [40, 2, 300],
  );
  expect(loss).toBeCloseTo(maekawa(2 * Math.hypot(300, 10) - 600, 1000), 0);
});

describe('obstacles also act on', () => {
  const house = BUILDS['a mesh'](HOUSE).map((part) => ({ ...part, material: 'metal' as const }));

  test.each(['stereo', 'headphones'] as const)('a stereo clip and its send, in %s', async (output) => {
    const hear = async (obstacles: ObstacleOptions[]) => {
      const { clip, loop, render } = await level(obstacles, [2, 1, 5], { output });
      loop({ shape: { type: 'line', length: 5 }, position: [0, 1, 2], send: 1 }, await clip(tone(1000), tone(8000)));
      render(0.1);
      const { send, ...ears } = render(0.1);
      return [levelAt(ears, 1000), levelAt(ears, 8000), levelAt({ left: send, right: send }, 1000)];
    };
    const [open, shut] = [await hear([]), await hear(house)];
    for (const [i, gain] of [0.028, 0.0073, 0.028].entries())
      expect(shut[i] - open[i]).toBeCloseTo(decibels(gain ** 2), 0);
  });

  test('each sounding of a scatter, where it falls', async () => {
    const { renderer, clip, render } = await level(opaque(house), [0, 1, 8]);
    const field = renderer.createEmitter({
      shape: { type: 'line', length: 12 },
      position: [0, 1, 0],
      rolloffFactor: 0,
    });
    field.scatter(await clip(tone(1000).subarray(0, 480)), { interval: 0.05 });
    const peaks = Array.from({ length: 60 }, () => peak(render(0.05).left));
    expect(peaks.filter((value) => value < 1e-3).length).toBeGreaterThan(20);
    expect(peaks.filter((value) => value > 0.01).length).toBeGreaterThan(15);
  });

  test('the way to a probe, heard from where the listener is', async () => {
    const { renderer, clip, loop, render } = await level(opaque(BUILDS['a mesh'](HOUSE_WITH_DOORWAY)), [6, 1.5, 3.1]);
    const probe = renderer.createProbe({ position: [0, 1.5, 2] });
    loop({ position: [-2, 1.5, 0], rolloffFactor: 0 }, await clip(noise(RATE)));
    expect(levelOf(render(0.2))).toBeCloseTo(decibels(1 / 3), 0);
    probe.setTransform({ position: [-4, 1.5, 6] }, { teleport: true });
    render(0.1);
    const { left, right } = render(0.2);
    expect(levelOf({ left, right })).toBeCloseTo(decibels(1 / 3) - 25, 0);
    expect(balance(left, right)).toBeLessThan(-0.95);
  });
});

test.each([0, 0.0001, 0.002, 0.02])('a house of faces that are drawn on both sides, %d m apart, is one wall', async (gap) => {
  const shell = (more: number) => triangles([[[-3 - more, -more, -3 - more], [3 + more, 3 + more, 3 + more]]]);
  const house = mesh([...shell(gap), ...turnedOver(shell(0))]);
  for (const listener of [[7, 1.6, 1], [6, 6, 6], [3.3, 1, 0]]) {
    const [loss] = await losses(house, { position: [0.5, 1, 0] }, listener, [1000]);
    expect(loss).toBeCloseTo(-decibels(0.0045 ** 2), 0);
  }
});

describe('a barrier has the same shadow, and the same fringe beside that', () => {
  const turn = placing([0, 0.3, 0, 1], [0, 0, 0]);
  const corners = triangles([[[-40, -40, -0.1], [40, 2, 0.1]]]);
  const barrier = corners.flatMap((_, i) => (i % 3 ? [] : turn.point(corners.slice(i, i + 3))));
  const hear = (positions: number[]) =>
    Promise.all([1, 1.9, 2.05].map(async (y) => (await wayOf(mesh(positions), [0, y, -4], [0, y, 4])).loss));
  /** A triangle on each side of each face, whose third corner lies on that side. */
  const slivers = barrier.flatMap((_, i) => {
    const [a, b] = [i, i % 9 === 6 ? i - 6 : i + 3].map((at) => barrier.slice(at, at + 3));
    return i % 3 ? [] : [...a, ...b, ...a.map((value, axis) => 0.3 * value + 0.7 * b[axis])];
  });

  test.each([
    ['with triangles that have no area', slivers],
    ['with every triangle twice', barrier],
    ['with a stray triangle 10,000 km away', [1e7, 1e7, 0, 1e7, 1e7 + 9, 0, 1e7, 1e7, 9]],
  ])('%s', async (_, more) => {
    const [tidy, untidy] = [await hear(barrier), await hear([...barrier, ...more])];
    expect(Math.min(...tidy)).toBeGreaterThan(3);
    for (const [i, loss] of tidy.entries()) expect(untidy[i]).toBeCloseTo(loss, 1);
  });
});

describe('a footstep 5 mm into a thick platform is heard, when that is mirrored', () => {
  const shape = { type: 'mesh', positions: refine(triangles([[[-9, -4, -9], [9, 0, 9]]])) } as const;
  const scale = [-1, 1, 1];

  test.each([
    ['as an obstacle', { shape, scale }],
    ['as a part', { shape: { type: 'union', parts: [{ shape, scale }] } }],
    ['as a copy', { shape: { type: 'union', parts: [{ shape, scale }, { shape, position: [50, 0, 0] }] } }],
  ] as [string, ObstacleOptions][])('%s', async (_, obstacle) => {
    expect((await wayOf([obstacle], [1, -0.005, 2], [-2, 1.6, 0])).loss).toBeLessThan(3);
  });
});
