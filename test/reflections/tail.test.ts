// The late sound, against an independent tracer, and what ears would catch in it.

import { describe, expect, it } from 'vitest';
import { echoDensity, fitDecay, levelled, octave } from '../rooms/acoustics.js';
import { levelOf, stretch } from '../rooms/listen.js';
import {
  between,
  correlation,
  decibels,
  figure,
  noise,
  peak,
  RATE,
  type Signal,
  signal,
  spectrum,
} from '../support/measure.js';
import {
  clickAfter,
  decayOf,
  degreesBetween,
  directionOf,
  enter,
  from,
  levelOfResponse,
  reflectedIn,
  responseOf,
} from './listen.js';
import { BOX, CORNER, COURTYARD, GROUND, HALL, HANGAR, obstaclesOf, room, STREET } from './spaces.js';
import { trace } from './tracer.js';

// biome-ignore format: a scene a line
describe.each([
  ['a box', BOX, [2, 1.5, 2], [7, 1.5, 4.5], 4000, 0.1],
  ['a corridor, round a corner', CORNER, [18.75, 1.5, 6], [2, 1.5, 1.25], 8000, 0.2],
  ['a hall', HALL, [6, 1.5, 8], [14, 1.5, 22], 10_000, 0.2],
  ['a hall, from its closet', HALL, [-3.9, 1.5, 14], [14, 1.5, 22], 40_000, 0.35],
  ['a closet, from its hall', HALL, [6, 1.5, 8], [-1.9, 1.5, 16], 25_000, 0.35],
  ['a hangar, far from every wall', HANGAR, [27, 32, 29], [33, 28.5, 34], 1_000_000, 0.2],
  ['a hangar, on a floor that reflects nothing', HANGAR.map((panel) => panel.high[1] > 0 ? panel : { ...panel, absorption: 1 }), [27, 1.5, 29], [33, 1.5, 34], 2_000_000, 0.2],
  ['a courtyard', COURTYARD, [5, 1.5, 6], [13, 1.5, 12], 150_000, 0.35],
  ['a street', STREET, [60, 1.5, 7], [40, 1.5, 4], 400_000, 0.35],
])('in %s', { tags: 'long' }, (name, panels, position, listener, particles, tolerance) => {
  it('has the level and the decay that the tracer finds, and so has a one-shot, even on the level\'s first frame', async () => {
    const traced = trace(panels, position, listener, particles);
    const setting = { obstacles: obstaclesOf(panels), listener, seconds: 1.1 * traced.decay };
    const heard = await responseOf(setting, { position }, 1.5);
    const shot = await reflectedIn(setting, async (scene) => {
      scene.renderer.render(0.3);
      scene.renderer.playOneShot(await clickAfter(scene, 0), { position });
    });
    expect.soft(Math.abs(figure(`${name}: dB`, levelOfResponse(heard) - traced.level))).toBeLessThan(1.5);
    expect.soft(Math.abs(figure(`${name}: T30`, decayOf(heard) / traced.decay - 1))).toBeLessThan(tolerance);
    expect.soft(Math.abs(figure(`${name}: a one-shot, dB`, levelOfResponse(shot) - traced.level))).toBeLessThan(3);
    const first = await responseOf(setting, { position }, 0);
    expect.soft(Math.abs(figure(`${name}: with the level, dB`, levelOfResponse(first) - traced.level))).toBeLessThan(3);
    expect.soft(Math.abs(figure(`${name}: with the level, T30`, decayOf(first) / traced.decay - 1))).toBeLessThan(0.3);
  });
});

it('keeps the decay of a hall for a click in its closet on the frame of a teleport', { tags: 'long' }, async () => {
  const [position, listener] = [
    [-3.9, 1.5, 14],
    [14, 1.5, 22],
  ];
  const traced = trace(HALL, position, listener, 20_000);
  for (const wait of [0.02, 0.04, 0.06, 0.08]) {
    const heard = await reflectedIn({ obstacles: obstaclesOf(HALL), listener: position, seconds: 4 }, async (scene) => {
      scene.renderer.render(wait);
      scene.listener.setTransform({ position: listener }, { teleport: true });
      scene.renderer.playOneShot(await clickAfter(scene, 0), { position });
    });
    expect.soft(Math.abs(figure('on a teleport, T30', decayOf(heard) / traced.decay - 1))).toBeLessThan(0.2);
    figure('on a teleport, dB', levelOfResponse(heard) - traced.level);
  }
});

// Few paths leave by the door and come back, and each click meets another few.
it('rings alike for every click in a closet that opens on a hall', { tags: 'long' }, async () => {
  const [position, listener] = [
    [-3.9, 1.5, 14],
    [-2, 1.5, 15.9],
  ];
  const decays: number[] = [];
  for (let click = 0; click < 15; click++) {
    const setting = { obstacles: obstaclesOf(HALL), listener: listener.with(0, -2 + click / 200), seconds: 2 };
    const heard = await reflectedIn(setting, async (scene) => {
      scene.renderer.render(1);
      scene.renderer.playOneShot(await clickAfter(scene, 0), { position });
    });
    decays.push(decayOf(heard));
  }
  decays.sort((a, b) => a - b);
  expect(figure('in a closet, the longest T30 over the shortest', decays[14] / decays[0])).toBeLessThan(2);
  const error = decays[7] / trace(HALL, position, listener, 200_000).decay - 1;
  expect(Math.abs(figure('in a closet, the median T30', error))).toBeLessThan(0.35);
});

it('is right for a sound that a crowd drowns', { tags: 'long' }, async () => {
  const [position, listener] = [
    [18.75, 1.5, 6],
    [2, 1.5, 1.25],
  ];
  const traced = trace(CORNER, position, listener, 8000);
  const setting = { obstacles: obstaclesOf(CORNER), listener, seconds: 1.2 };
  const heard = await reflectedIn(setting, async (scene) => {
    // The crowd whistles far above the octave that is measured.
    const whistle = await scene.clip(signal(4800, (frame) => 0.05 * Math.sin(0.375 * Math.PI * frame)));
    for (let voice = 0; voice < 40; voice++) scene.loop({ position: [3 + voice / 3, 1.5, 1] }, whistle);
    scene.renderer.createEmitter({ position }).play(await clickAfter(scene, 1.5));
    scene.renderer.render(1.4);
  });
  const faded = heard[0].map((sample, frame) => sample * Math.min(1, frame / (0.1 * RATE)));
  const response = stretch([octave(faded, 1000)], 0.1);
  expect(Math.abs(figure('in a crowd, dB', levelOfResponse([faded]) - traced.level))).toBeLessThan(2);
  expect(Math.abs(figure('in a crowd, T30', fitDecay(response).seconds / traced.decay - 1))).toBeLessThan(0.25);
});

const IN_BOX = { obstacles: obstaclesOf(BOX), listener: [7, 1.5, 4.5], seconds: 2 };
const SOURCE = { position: [2, 1.5, 2] };

it('is as loud for a footstep on the floor as the tracer finds', async () => {
  const traced = trace(BOX, [2, 0.01, 2], IN_BOX.listener, 3000);
  const heard = await responseOf(IN_BOX, { position: [2, 0, 2] });
  expect(Math.abs(figure('a footstep, dB', levelOfResponse(heard) - traced.level))).toBeLessThan(1.5);
});

it('has a shorter treble among carpets, and a shorter bass among plasterboard', async () => {
  const [carpet, plaster] = await Promise.all(
    (['carpet', 'plaster'] as const).map((material) =>
      responseOf({ ...IN_BOX, obstacles: obstaclesOf(BOX, material), seconds: 4 }, SOURCE),
    ),
  );
  expect(figure('carpet: T30 at 8 kHz over 1 kHz', decayOf(carpet, 8000) / decayOf(carpet))).toBeLessThan(0.7);
  expect(figure('carpet: T30 at 125 Hz over 1 kHz', decayOf(carpet, 125) / decayOf(carpet))).toBeGreaterThan(2);
  expect(decayOf(plaster, 125)).toBeLessThan(0.5 * decayOf(plaster));
});

it('comes through a doorway from the doorway', async () => {
  const listener = [26, 1.5, 20];
  const heard = await responseOf({ obstacles: obstaclesOf(HALL), listener, seconds: 1 }, { position: [6, 1.5, 20] });
  const direction = directionOf(stretch(heard, 0.15));
  expect(figure('off the doorway, °', degreesBetween(direction, from(listener, [20, 1.5, 15])))).toBeLessThan(15);
  expect(Math.hypot(...direction)).toBeGreaterThan(0.8);
});

it.each([
  ['heard from outside', [2, 1.5, 2], [10.3, 1.5, 3]],
  ['rung from outside', [10.1, 1.5, 3], [9.8, 1.5, 3]],
])('is not %s a sealed room', async (_, position, listener) => {
  const obstacles = obstaclesOf([...BOX, ...room([-10, 0, -10], [20, 8, 20], 0.1)]);
  expect(peak((await responseOf({ obstacles, listener, seconds: 1 }, { position }, 2))[0])).toBeLessThan(1e-7);
});

it.each(['opaque', { transmission: [1, 1, 1] }] as const)('is nothing among walls of %j', async (material) => {
  expect(peak((await responseOf({ ...IN_BOX, obstacles: obstaclesOf(BOX, material) }, SOURCE))[0])).toBe(0);
});

it('is next to nothing on open ground', async () => {
  const setting = { obstacles: obstaclesOf(GROUND), listener: [0, 1.5, 0], seconds: 1 };
  const heard = await responseOf(setting, { position: [0, 1.5, -5] });
  expect(figure('open ground after 0.15 s, dB', levelOfResponse(stretch(heard, 0.15)))).toBeLessThan(-60);
});

/** Decibels by which the strongest bin stands above the mean of its own 500 Hz, since the air tilts the spectrum. */
function strongestMode(samples: Signal): number {
  const windowed = Float64Array.from(
    samples,
    (sample, frame) => sample * Math.sin((Math.PI * frame) / samples.length) ** 2,
  );
  const whole = spectrum(windowed);
  const bands = Array.from({ length: 32 }, (_, band) => between(whole, 50 + 500 * band, 550 + 500 * band));
  return decibels(
    Math.max(...bands.map((bins) => (Math.max(...bins) * bins.length) / bins.reduce((sum, bin) => sum + bin))),
  );
}

it('is dense, has no ringing mode, and differs between the ears', async () => {
  const heard = await responseOf({ ...IN_BOX, renderer: { output: 'stereo' } }, SOURCE);
  const [left, right] = heard.map((channel) => levelled(channel, decayOf(heard)));
  const densities = [0.15, 0.2, 0.3, 0.5, 0.8].map((seconds) => echoDensity(left, seconds));
  expect(figure('echo density', Math.min(...densities))).toBeGreaterThan(0.85);
  const late = [left, right].map((channel) => channel.subarray(0.2 * RATE).subarray(0, 32_768));
  const standsOut = strongestMode(late[0]) - strongestMode(noise(32_768));
  expect(figure('strongest mode over that of noise, dB', standsOut)).toBeLessThan(3);
  expect(Math.abs(figure('correlation', correlation(late[0], late[1])))).toBeLessThan(0.3);
});

it('stays bounded between walls that absorb nothing', { tags: 'long' }, async () => {
  const obstacles = obstaclesOf(BOX, { transmission: [0, 0, 0], absorption: 0, scattering: 0 });
  const { renderer, clip, loop } = await enter({ ...IN_BOX, obstacles });
  loop(SOURCE, await clip(noise(RATE)));
  const [w] = renderer.render(16);
  expect(levelOf(stretch([w], 14)) - levelOf(stretch([w], 8, 10))).toBeLessThan(2);
});

it('rings on after its emitter has gone, and ends in true silence', async () => {
  const { renderer, clip, loop } = await enter(IN_BOX);
  const { emitter } = loop(SOURCE, await clip(noise(RATE)));
  const before = levelOfResponse(stretch(renderer.render(1), 0.9));
  emitter.dispose();
  const after = renderer.render(6);
  expect(before - levelOfResponse(stretch(after, 0.45, 0.55))).toBeCloseTo(20, -1);
  expect(peak(stretch(after, 5.5)[0])).toBe(0);
  expect(renderer.stats.emitters).toBe(0);
});
