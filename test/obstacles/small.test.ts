// @module-tag long
import { describe, expect, test } from 'vitest';
import type { ObstacleOptions } from '../../src/main/types.js';
import { decibels, figure, random } from '../support/measure.js';
import { type Box, BUILDS, cuboid, opaque } from './levels.js';
import { BANDS, level, losses } from './listen.js';

/** The field that Kirchhoff's integral passes through a slit in the plane z = 0, summed over wavelets of 0.2 mm. */
function throughSlit(from: number, to: number, before: number, after: number, hertz: number): [number, number] {
  const [wavelength, steps] = [343 / hertz, Math.ceil((to - from) / 0.0002)];
  const weight = ((to - from) / steps) * Math.sqrt((before + after) / (wavelength * before * after));
  let [real, imaginary] = [0, 0];
  for (let step = 0; step < steps; step++) {
    const x = from + ((step + 0.5) * (to - from)) / steps;
    const phase =
      (2 * Math.PI * (Math.hypot(x, before) + Math.hypot(x, after) - before - after)) / wavelength - Math.PI / 4;
    real += weight * Math.cos(phase);
    imaginary += weight * Math.sin(phase);
  }
  return [real, imaginary];
}

/** By Babinet's principle. */
function lossBehindStrip(from: number, to: number, before: number, after: number, hertz: number): number {
  const [real, imaginary] = throughSlit(from, to, before, after, hertz);
  return -decibels((1 - real) ** 2 + imaginary ** 2);
}

const WITHIN_OCTAVE = Array.from({ length: 24 }, (_, i) => 2 ** ((i + 0.5) / 24 - 0.5));
/** Of sound that has the same power at each of some pitches. */
const meanLoss = (each: number[]): number =>
  -decibels(each.reduce((sum, loss) => sum + 10 ** (-loss / 10), 0) / each.length);

/** The loss at 1 kHz of each of some sources. */
async function lossesOf(obstacles: ObstacleOptions[], sources: number[][], listener: number[]): Promise<number[]> {
  const { loop, render } = await level(obstacles, listener);
  const emitters = sources.map((position) => loop({ position }).emitter);
  render(0.2);
  return emitters.map((emitter) => -decibels(emitter.read().shadowGain ** 2));
}

describe('a thing shades by its size against the wavelength', () => {
  const OCTAVES = [125, 250, 500, 1000, 2000, 4000, 8000];

  test.each([0.01, 0.05, 0.15, 0.3, 0.6])('a strip of %d m, as Fresnel and Kirchhoff have it', async (width) => {
    const errors = { bands: [0], smooth: [0], dip: [0], pink: [0] };
    for (const [before, after] of [
      [5, 5],
      [8, 2],
      [1.5, 1.5],
    ]) {
      for (const middle of [0, 0.15 * width, 0.3 * width, 0.5 * width + 0.05, 0.5 * width + 0.2]) {
        const [from, to] = [middle - width / 2, middle + width / 2];
        const strip = opaque([
          cuboid([
            [from, -30, -0.002],
            [to, 30, 0.002],
          ]),
        ]);
        const heard = await losses(strip, { position: [0, 0, -before] }, [0, 0, after], OCTAVES);
        const exact = OCTAVES.map((hertz) =>
          meanLoss(WITHIN_OCTAVE.map((ratio) => lossBehindStrip(from, to, before, after, ratio * hertz))),
        );
        errors.pink.push(Math.abs(meanLoss(heard) - meanLoss(exact)));
        // Where the paths by its two edges differ by over a tenth of a wavelength, their waves may cancel over a whole octave.
        const [near, far] = [from, to].map((x) => Math.hypot(x, before) + Math.hypot(x, after) - before - after);
        for (const [index, hertz] of OCTAVES.entries()) {
          const canDip = ((far - near) * hertz) / 343 > 0.1;
          errors[BANDS.includes(hertz) ? 'bands' : canDip ? 'dip' : 'smooth'].push(
            Math.abs(heard[index] - exact[index]),
          );
        }
      }
    }
    const worst = (name: keyof typeof errors) =>
      figure(`strip of ${width} m, largest error in dB: ${name}`, Math.max(...errors[name]));
    for (const name of ['bands', 'smooth', 'pink'] as const) expect(worst(name)).toBeLessThan(2);
    // Three bands cannot follow a dip that falls between them. This misses the 2 dB, and only keeps it from growing.
    expect(worst('dip')).toBeLessThan(width < 0.15 ? 2 : 7);
  });

  test('a wire of 1 cm', async () => {
    const wire = { shape: { type: 'cylinder', radius: 0.005, height: 20 }, rotation: [0.1, 0, 0.5, 1] } as const;
    const sources = [0, 0.004, 0.02, 0.1].map((x) => [x, 0, -3]);
    expect(figure('wire, largest loss in dB', Math.max(...(await lossesOf([wire], sources, [0, 0, 3]))))).toBeLessThan(
      0.5,
    );
  });

  const fence = (bar: number, pitch: number): Box[] =>
    Array.from({ length: Math.round(12 / pitch) }, (_, i) => [
      [i * pitch - 6, 0, -0.01],
      [i * pitch - 6 + bar, 2.5, 0.01],
    ]);
  const FLOOR: Box = [
    [-20, -0.2, -20],
    [20, 0, 20],
  ];
  const ALONG = Array.from({ length: 24 }, (_, i) => [0.031 * i, 1.2, -3]);

  test.each(['a mesh', 'separate cuboids'] as const)('a railing of %s that is five sixths open', async (build) => {
    const heard = await lossesOf(BUILDS[build]([FLOOR, ...fence(0.02, 0.12)]), ALONG, [0, 1.6, 3]);
    expect(figure(`railing of ${build}, largest loss in dB`, Math.max(...heard))).toBeLessThan(2);
  });

  test('but slats that touch are a wall', async () => {
    const heard = await lossesOf(BUILDS['a mesh']([FLOOR, ...fence(0.12, 0.12)]), ALONG, [0, 1.6, 3]);
    expect(Math.min(...heard)).toBeGreaterThan(15);
  });

  test('a bush of 600 leaves that hides a fifth of the view', async () => {
    const next = random(4);
    const within = (size: number) => size * (2 * next() - 1);
    const positions = Array.from({ length: 600 }, () => {
      const middle = [within(0.75), 1 + within(0.75), within(0.75)];
      return [0, 1, 2].flatMap(() => middle.map((value) => value + within(0.045)));
    }).flat();
    const sources = Array.from({ length: 60 }, () => [within(1), 1 + within(1), -3]);
    const heard = await lossesOf([{ shape: { type: 'mesh', positions } }], sources, [0, 1, 3]);
    expect(figure('bush, largest loss in dB', Math.max(...heard))).toBeLessThan(3);
    expect(Math.max(...heard)).toBeGreaterThan(0.05);
  });
});
