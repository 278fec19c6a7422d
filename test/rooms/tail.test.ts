// The tail itself: its decay, its level, and what ears would catch in it.

import { describe, expect, it } from 'vitest';
import type { Shape } from '../../src/geometry/types.js';
import type { RoomOptions } from '../../src/main/types.js';
import { airLoss } from '../audio/oracle.js';
import { cuboid, triangles } from '../obstacles/levels.js';
import { between, correlation, decibels, figure, noise, peak, RATE, spectrum } from '../support/measure.js';
import {
  criticalDistance,
  decayIn,
  echoDensity,
  fitDecay,
  levelled,
  octave,
  sabine,
  strongestMode,
} from './acoustics.js';
import { box, energy, HALL, levelOf, STUDY, stretch, tailOf } from './listen.js';

const BANDS = [125, 1000, 8000];
const ring = async (room: RoomOptions, seconds: number, renderer = {}) =>
  (await tailOf({ position: [0.5, 0, -0.5] }, (scene) => scene.renderer.createRoom(room), { seconds, renderer })).tail;
const error = (measured: number, wanted: number) => Math.abs(measured / wanted - 1);

describe('decay', () => {
  it.each([
    [STUDY, 0.3],
    [STUDY, 1],
    [STUDY, 6],
    [HALL, 0.5],
    [HALL, 2.4],
    [HALL, 20],
    [box(2, 2, 2), 3],
    [HALL, [3, 2, 1]],
    [HALL, [4, 1.5, 0.5]],
    [STUDY, [0.6, 1.2, 0.6]],
    [STUDY, [1, 1.5, 2.2]],
  ] as const)('is as given in each band, in %j: %j s', async (shape, decay) => {
    const decays = typeof decay === 'number' ? [decay, decay, decay] : decay;
    const tail = await ring({ shape, decay }, 0.2 + Math.max(...decays));
    for (const [band, hertz] of BANDS.entries()) {
      expect(figure(`decay error, ${decay} s at ${hertz} Hz`, error(decayIn(tail, hertz), decays[band]))).toBeLessThan(
        0.15,
      );
    }
  });

  it('is as given at its shortest, above the bass, where a filter rings longer than that', async () => {
    const tail = await ring({ shape: HALL, decay: 0.1 }, 0.4);
    for (const hertz of [1000, 8000]) expect(error(decayIn(tail, hertz), 0.1)).toBeLessThan(0.15);
  });

  it.each([22_050, 44_100, 96_000, 192_000])('is as given at a rate of %i', async (sampleRate) => {
    const decay = [2, 1.4, 0.8] as const;
    const tail = await ring({ shape: HALL, decay }, 2, { sampleRate });
    for (const [band, hertz] of [125, 1000, 7500].entries()) {
      expect(error(decayIn(tail, hertz, sampleRate), decay[band])).toBeLessThan(0.15);
    }
  });

  // biome-ignore format: a shape a line
  const WING: Shape = { type: 'union', parts: [cuboid([[-2, -2, -2], [12, 2, 2]]), cuboid([[-2, -2, -2], [2, 2, 12]])] };
  // biome-ignore format: a shape a line
  it.each<[string, RoomOptions, number, number]>([
    ['a cuboid', { shape: STUDY }, 240, 268],
    ['a hall', { shape: HALL }, 7200, 2680],
    ['a scaled cube', { shape: box(1, 1, 1), scale: [10, -3, 8], rotation: [0, 1, 0, 3] }, 240, 268],
    ['a sphere', { shape: { type: 'sphere', radius: 6 } }, 288 * Math.PI, 144 * Math.PI],
    ['a cylinder', { shape: { type: 'cylinder', radius: 4, height: 10 } }, 160 * Math.PI, 112 * Math.PI],
    ['a tunnel', { shape: { type: 'path', points: [[-20, 0, -20], [0, 0, 0], [20, 0, 20]], radius: 3 } }, 9 * Math.PI * 56.57 + 36 * Math.PI, 6 * Math.PI * 56.57 + 36 * Math.PI],
    ['a floor plan', { shape: { type: 'polygon', height: 4, points: [[-2, -2], [12, -2], [12, 2], [2, 2], [2, 12], [-2, 12]] } }, 384, 416],
    ['the same as two boxes that overlap', { shape: WING }, 384, 416],
    ['a mesh', { shape: { type: 'mesh', solid: true, positions: triangles([[[-5, -1, -4], [5, 2, 4]]]) } }, 240, 268],
  ])("is Sabine's by default, in %s", async (name, room, volume, area) => {
    const middle = sabine(volume, area);
    const tail = await ring(room, 0.2 + middle);
    const treble = (0.161 * volume) / (0.2 * area + (4 * volume * airLoss(8000)) / decibels(Math.E));
    for (const [band, wanted] of [middle, middle, treble].entries()) {
      expect(figure(`Sabine error, ${name} at ${BANDS[band]} Hz`, error(decayIn(tail, BANDS[band]), wanted))).toBeLessThan(0.15);
    }
  });
});

describe('level', () => {
  it.each([
    [STUDY, 240, 0.72, {}],
    [STUDY, 240, 0.2, {}],
    [STUDY, 240, 4, { refDistance: 0.1 }],
    [HALL, 7200, 2.4, {}],
    [HALL, 7200, 0.5, { refDistance: 2 }],
    [HALL, 7200, 2.4, { distanceModel: 'exponential', rolloffFactor: 2 }],
  ] as const)(
    'at gain 1 is the direct sound at the critical distance: %j, %i m³, %f s, %j',
    async (shape, volume, decay, settings) => {
      const source = { position: [0, 0, -criticalDistance(volume, decay)], ...settings };
      const build = ({ renderer }) => renderer.createRoom({ shape, decay, gain: 1 });
      const { tail, dry } = await tailOf(source, build, { seconds: decay });
      expect(figure('tail over direct, dB', Math.abs(levelOf(tail) - levelOf(dry)))).toBeLessThan(1);
    },
  );

  it('is the same wherever the source and the listener are in the room, and 0.3 by default', async () => {
    const level = async (position: number[], listener: number[], gain?: number) => {
      const build = ({ renderer }) => {
        renderer.createRoom({ shape: HALL, decay: 0.5, gain });
        renderer.listener.setTransform({ position: listener });
      };
      return levelOf((await tailOf({ position }, build, { seconds: 0.6 })).tail);
    };
    const near = await level([0, 0, -1], [0, 0, 0], 1);
    expect(await level([9, 4, -19], [-9.9, -4.4, 19.9], 1)).toBeCloseTo(near, 1);
    expect(await level([0, 0, -1], [0, 0, 0])).toBeCloseTo(near + decibels(0.09), 1);
  });

  it('follows the setting reverb, and the power that a cone lets out, even from behind it', async () => {
    const level = async (settings) => {
      const build = ({ renderer }) => renderer.createRoom({ shape: STUDY, decay: 0.3 });
      return levelOf((await tailOf({ position: [0, 0, -2], ...settings }, build, { seconds: 0.4 })).tail);
    };
    const plain = await level({});
    expect(await level({ reverb: 0.5 })).toBeCloseTo(plain + decibels(0.25), 1);
    expect(await level({ coneInnerAngle: 180, coneOuterAngle: 180 })).toBeCloseTo(plain + decibels(0.5), 1);
    expect(await level({ airAbsorption: 1000 })).toBeCloseTo(plain, 1);
  });
});

describe.each([
  ['a study', STUDY, 0.72],
  ['a hall', HALL, 2.4],
  ['a cavern', box(100, 40, 100), 8],
  ['a tiled closet', box(2, 2.5, 2), 1.5],
] as const)('the tail of %s', (name, shape, decay) => {
  it.each(['stereo', 'headphones'])('differs between the ears in %s', async (output) => {
    const [left, right] = await ring({ shape, decay }, decay / 2, { output });
    expect(figure(`correlation, ${name}`, Math.abs(correlation(left, right)))).toBeLessThan(0.35);
  });

  it('is as dense as noise from 150 ms on', async () => {
    const tail = await ring({ shape, decay }, 0.62);
    const times = Array.from({ length: 45 }, (_, step) => 0.15 + step / 100);
    const least = Math.min(...tail.flatMap((ear) => times.map((time) => echoDensity(ear, time))));
    expect(figure(`least echo density, ${name}`, least)).toBeGreaterThan(0.8);
  });

  it('is white, falls evenly, and has no mode that stands out more than in noise', async () => {
    const tail = await ring({ shape, decay }, 1.6 + decay);
    expect(figure(`stray from a straight decay, ${name}`, fitDecay(tail).stray)).toBeLessThan(0.5);
    const steady = tail.map((ear) => levelled(ear, decay).subarray(0.2 * RATE, 0.2 * RATE + 32_768));
    const spectra = steady.map(spectrum);
    const bands = [125, 250, 500, 1000, 2000, 4000, 8000, 16_000].map((hertz) => {
      const bins = spectra.flatMap((bins) => [...between(bins, hertz / Math.SQRT2, hertz * Math.SQRT2)]);
      return decibels(bins.reduce((sum, bin) => sum + bin) / bins.length);
    });
    expect(figure(`range of octaves, ${name}`, Math.max(...bands) - Math.min(...bands))).toBeLessThan(3);
    const ofNoise = strongestMode(noise(8192));
    const mode = Math.max(...steady.map((ear) => strongestMode(ear.subarray(-8192))));
    expect(figure(`strongest mode over noise's, ${name}`, mode - ofNoise)).toBeLessThan(3);
  });
});

it('leans to neither side in the bass, but as chance has it in any one room', async () => {
  const leans = [];
  for (const decay of [0.5, 0.7, 0.9, 1.1, 1.3, 1.5, 1.7, 1.9]) {
    const [left, right] = (await ring({ shape: STUDY, decay }, decay)).map((ear) =>
      [63, 125].map((hertz) => octave(ear, hertz)),
    );
    leans.push(levelOf(left) - levelOf(right));
  }
  expect(Math.abs(figure('lean of the bass, dB', leans.reduce((sum, lean) => sum + lean) / leans.length))).toBeLessThan(
    1,
  );
});

it('starts after the direct sound, later in a larger room', async () => {
  const onset = async (shape: Shape) =>
    (await ring({ shape }, 0.2))[0].findIndex((sample) => Math.abs(sample) > 1e-6) / RATE;
  for (const [shape, freePath] of [
    [STUDY, 960 / 268],
    [HALL, 28_800 / 2680],
  ] as const) {
    expect(await onset(shape)).toBeGreaterThanOrEqual(freePath / 343 - 1e-4);
    expect(await onset(shape)).toBeLessThan(freePath / 343 + 0.01);
  }
});

it('ends in true silence, and not before it has fallen 80 dB', async () => {
  const tail = await ring({ shape: STUDY, decay: 0.5 }, 2);
  expect(energy(stretch(tail, 0.65, 0.7))).toBeGreaterThan(0);
  for (const ear of stretch(tail, 1.5)) expect(peak(ear)).toBe(0);
});
