// Each filter against the textbook magnitude of its kind.
import { describe, expect, test } from 'vitest';
import { correlation, decibels, deviation, largestKink, noise, RATE, tone } from '../support/measure.js';
import { click, levelAt, parts, through, UNEVEN } from './parts.js';

const FREQUENCIES = [60, 250, 1000, 4000, 12000];
/** As the bilinear transform maps a frequency. */
const warp = (hertz) => Math.tan((Math.PI * hertz) / RATE);

function expectLevels(impulseResponse, expected, within) {
  for (const hertz of FREQUENCIES) {
    expect(Math.abs(levelAt(impulseResponse, hertz) - expected(hertz)), `at ${hertz} Hz`).toBeLessThan(within);
  }
}

describe('the low-pass', () => {
  test.each([300, 2000, 15000])('at %d Hz is a Butterworth filter of the second order', (corner) => {
    parts.tuneLowpass(corner, corner, 1);
    expectLevels(
      through(parts.lowpass, click(8192)),
      (hertz) => -decibels(1 + (warp(hertz) / warp(corner)) ** 4),
      0.02,
    );
  });

  test('passes every bit when it is off', () => {
    parts.tuneLowpass(Infinity, Infinity, 1);
    expect(deviation(through(parts.lowpass, noise(1000)), noise(1000))).toBe(0);
  });

  test('makes no click while its corner sweeps', () => {
    const input = tone(100).subarray(0, 4800);
    parts.tuneLowpass(8000, 200, input.length);
    expect(largestKink(through(parts.lowpass, input).subarray(100))).toBeLessThan(2 * largestKink(input));
  });
});

test.each([40, 200])('the high-pass at %d Hz is a Butterworth filter of the second order', (corner) => {
  const heard = through(parts.highpass, click(RATE), { settings: [corner] });
  expectLevels(heard, (hertz) => -decibels(1 + (warp(corner) / warp(hertz)) ** 4), 0.02);
});

test('the one-pole high-pass is of the first order', () => {
  const heard = through(parts.onePoleHighpass, click(4096), { settings: [1800] });
  expectLevels(heard, (hertz) => -decibels(1 + ((Math.PI * 1800) / RATE / warp(hertz)) ** 2), 0.01);
});

test.each([
  [0.2, 0.8],
  [0.2, 0],
  [0, 0.8],
  [0, 0],
])('the muffler is four low-passes with a pole of %d for the air, and two of %d for a wall', (air, wall) => {
  const loss = (pole, hertz) =>
    decibels((1 - 2 * pole * Math.cos((2 * Math.PI * hertz) / RATE) + pole * pole) / (1 - pole) ** 2);
  const heard = through(parts.muffle, click(4096), { settings: [air, wall] });
  expectLevels(heard, (hertz) => -4 * loss(air, hertz) - 2 * loss(wall, hertz), 0.01);
});

test.each([[[1, 1, 1]], [[0.5, 0.1, 0.01]], [[0.02, 0.2, 0.9]], [[0.3, 0.6, 0.2]], [[0.8, 0.2, 0.7]]])(
  'the shelves give the gains %j at 125 Hz, 1 kHz and 8 kHz',
  (gains) => {
    const level = parts.tuneShelves(...gains);
    const heard = through(parts.shelve, click(8192)).map((sample) => sample * level);
    for (const [band, hertz] of [125, 1000, 8000].entries()) {
      expect(Math.abs(levelAt(heard, hertz) - decibels(gains[band] ** 2))).toBeLessThan(0.2);
    }
  },
);

describe('the decorrelator', () => {
  const scrambled = (variant, input) => {
    parts.openDecorrelator(variant);
    return through(parts.decorrelate, input);
  };

  test('keeps the power of every frequency', () => {
    expectLevels(scrambled(0, click(16384)), () => 0, 0.01);
  });

  test('makes noise unrelated to itself, and to what other variants make of it', () => {
    const input = noise(RATE);
    const signals = [input, ...[0, 1, 2, 3].map((variant) => scrambled(variant, input))];
    for (const [index, one] of signals.entries()) {
      for (const other of signals.slice(0, index)) expect(Math.abs(correlation(one, other))).toBeLessThan(0.1);
    }
  });
});

test.each([
  ['lowpass', () => parts.tuneLowpass(5000, 500, 3000), []],
  ['highpass', () => {}, [200]],
  ['onePoleHighpass', () => {}, [200]],
  ['muffle', () => {}, [0.3, 0.6]],
  ['shelve', () => parts.tuneShelves(0.5, 0.1, 0.01), []],
  ['decorrelate', () => parts.openDecorrelator(5), []],
])('%s gives the same bits wherever its blocks end', (name, tune, settings) => {
  const [whole, cut] = [[128], UNEVEN].map((blocks) => {
    parts.reset();
    tune();
    return through(parts[name], noise(3000), { blocks, settings });
  });
  expect(deviation(cut, whole)).toBe(0);
});
