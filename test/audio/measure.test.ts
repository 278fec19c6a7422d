/** The other files are only as good as their instruments. */

import { expect, test } from 'vitest';
import { deviation, lag, largestSpur, noise, pitch, RATE, response, signal, spectrum } from '../support/measure.js';

const sine = (hertz, frame) => Math.sin((2 * Math.PI * hertz * frame) / RATE);

test('the spectrum agrees with the Fourier sum', () => {
  const samples = noise(256);
  expect(deviation(spectrum(samples), (bin) => response(samples, (bin * RATE) / 256).gain ** 2)).toBeLessThan(1e-9);
});

test('a tone gives its pitch, and a spur its level', () => {
  const spoiled = (level) => signal(16384, (frame) => sine(1095.8, frame) + level * sine(1470.7, frame));
  expect(pitch(spoiled(0))).toBeCloseTo(1095.8, 2);
  expect(largestSpur(spoiled(0))).toBeLessThan(-95);
  expect(Math.abs(largestSpur(spoiled(1e-3)) + 60)).toBeLessThan(1);
});

test('a delayed copy gives its lag', () => {
  const samples = noise(4096);
  expect(
    lag(
      samples,
      signal(4096, (frame) => samples[frame - 31] ?? 0),
    ),
  ).toBeCloseTo(31, 1);
});

test('a NaN is never within a bound', () => {
  expect(deviation(Float32Array.of(0, Number.NaN, 0), 0)).toBeNaN();
});
