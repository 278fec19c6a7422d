import { describe, expect, test } from 'vitest';
import { hear, hearImpulse, stage, yaw } from '../support/hear.js';
import {
  balance,
  between,
  correlation,
  decibels,
  deviation,
  dot,
  figure,
  largestKink,
  noise,
  peak,
  power,
  spectrum,
  THIRD_OCTAVES,
  thirdOctave,
  tone,
} from '../support/measure.js';
import { pointGains } from './oracle.js';
import { SHAPES } from './shapes.js';

const sphere = { shape: { type: 'sphere', radius: 5 } } as const;
const PERIOD = 32768;

/** The second period of looping noise: the decorrelator has settled, and the spectrum needs no window. */
async function hearNoise(emitter, sound = [noise(PERIOD)]) {
  const { left, right, reading } = await hear(emitter, { sound, frames: 2 * PERIOD });
  return { left: left.subarray(PERIOD), right: right.subarray(PERIOD), reading };
}

function bandPowers({ left, right }) {
  const ears = [spectrum(left), spectrum(right)];
  return THIRD_OCTAVES.map((centre) => thirdOctave(ears[0], centre) + thirdOctave(ears[1], centre));
}

describe('at the centre of a sphere', () => {
  test('noise is decorrelated and centred', async () => {
    const { left, right, reading } = await hearNoise(sphere);
    expect(Math.abs(figure('centre of a sphere, correlation', correlation(left, right)))).toBeLessThan(0.3);
    expect(Math.abs(balance(left, right))).toBeLessThan(0.03);
    expect(reading?.width).toBeCloseTo(1, 2);
  });

  test("power is within 0.5 dB of a point's in each third octave from 630 Hz, and 2.5 dB below", async () => {
    const [wide, point] = [bandPowers(await hearNoise(sphere)), bandPowers(await hearNoise({}))];
    THIRD_OCTAVES.forEach((centre, band) => {
      const error = figure(`centre of a sphere, dB at ${Math.round(centre)} Hz`, decibels(wide[band] / point[band]));
      expect(Math.abs(error), `${centre} Hz`).toBeLessThan(centre > 600 ? 0.5 : 2.5);
    });
  });

  test('bass stays in both ears, while a high steady tone may lean to one', async () => {
    const { left, right } = await hearImpulse(sphere, { frames: PERIOD });
    const rights = spectrum(right);
    const leans = spectrum(left).map((bin, index) => Math.abs(decibels(bin / rights[index])));
    const lean = (low, high) =>
      figure(`tone lean from ${low} to ${high} Hz, most in dB`, peak(between(leans, low, high)));
    expect(lean(20, 60)).toBeLessThan(3);
    expect(lean(60, 120)).toBeLessThan(6);
    for (const [low, high] of [
      [120, 250],
      [250, 500],
      [500, 16000],
    ])
      expect(lean(low, high)).toBeLessThan(24);
    const high = between(leans, 500, 16000).sort();
    expect(figure('tone lean from 500 Hz up, median in dB', high[high.length >> 1])).toBeLessThan(12);
  });

  test('the sound starts on its own frame, and its tail dies away', async () => {
    const { left, right } = await hearImpulse(sphere, { frames: 96000 });
    expect(Math.min(left[0], right[0])).toBeGreaterThan(0.5);
    const tail = left.findLastIndex((sample) => Math.abs(sample) > 1e-3) / 48;
    expect(figure('decorrelator tail to −60 dB, in ms', tail)).toBeLessThan(200);
    expect(peak(left.subarray(90000))).toBeLessThan(1e-12);
  });

  test('less spread is more correlated, and spread 0 is mono', async () => {
    const correlations = [];
    for (const spread of [0, 0.25, 0.5, 0.75, 1]) {
      const { left, right } = await hearNoise({ ...sphere, spread });
      correlations.push(figure(`spread ${spread}, correlation`, correlation(left, right)));
    }
    expect(correlations[0]).toBeCloseTo(1, 9);
    for (let step = 1; step < 5; step++) expect(correlations[step]).toBeLessThan(correlations[step - 1] - 0.02);
  });
});

describe.each(SHAPES)('a $type', (shape) => {
  const places = [
    [0, 0, 0],
    [1, 0.3, -0.5],
    [-2.5, 0, 0.2],
    [1, -2.5, 3],
    [9, 1, -9],
  ];

  test('has the power of its nearest point and a flat mono sum, wherever it is heard from', async () => {
    for (const position of places) {
      const { left, right, reading } = await hearImpulse({ shape, position, rotation: yaw(25), gain: 0.5 });
      const gain = 0.5 / Math.max(1, reading?.distance);
      expect(Math.abs(decibels((dot(left, left) + dot(right, right)) / gain ** 2)), `${position}`).toBeLessThan(0.1);
      const mono = spectrum(left.map((sample, frame) => sample + right[frame]));
      expect(decibels(Math.max(...mono) / Math.min(...mono)), `${position}`).toBeLessThan(0.01);
    }
  });

  test('converges on a point far away', async () => {
    const errors = [];
    for (const far of [10, 100, 1000]) {
      const position = [0.6 * far, 0, -0.8 * far];
      const { left, right } = await hearImpulse({ shape, position, rolloffFactor: 0 }, { frames: 4096 });
      const gains = pointGains(position, { rolloffFactor: 0 });
      errors.push(Math.max(...[left, right].map((ear, side) => deviation(ear, (frame) => (frame ? 0 : gains[side])))));
    }
    expect(errors[1]).toBeLessThan(errors[0] / 3);
    expect(figure(`${shape.type} at 1 km, largest difference from a point`, errors[2])).toBeLessThan(2e-3);
  });

  test('can be swapped in and out while playing, without a click', async () => {
    const { clip, loop, render } = await stage();
    const { emitter } = loop({ position: [1.5, 0, -0.5] }, await clip(tone(300)), { fade: 0.05 });
    render(0.2);
    emitter.set({ shape }, { at: 0.2008 });
    emitter.set({ shape: sphere.shape }, { at: 0.3025 });
    emitter.set({ shape }, { at: 0.31 });
    emitter.set({ shape: { type: 'point' } }, { at: 0.4008 });
    const { left, right } = render(0.6);
    expect(Math.max(largestKink(left), largestKink(right))).toBeLessThan(0.005);
    expect(power(left.subarray(2400, 4800)) + power(right.subarray(2400, 4800))).toBeGreaterThan(0.3);
    expect(Math.sqrt(2 * power(right.subarray(-2400)))).toBeCloseTo(pointGains([1.5, 0, -0.5])[1], 3);
  });
});

test('a lake beside the listener has the balance of a cloud of sources, and is wider than its shore', async () => {
  const lake = { shape: { type: 'circle', radius: 30 }, position: [32, -1.7, 0] } as const;
  let [weights, rightward] = [0, 0];
  for (let x = -29.9; x < 30; x += 0.2) {
    for (let z = -29.9; z < 30; z += 0.2) {
      if (Math.hypot(x, z) > 30) continue;
      const distance = Math.hypot(x + 32, 1.7, z);
      weights += 1 / distance ** 2;
      rightward += (x + 32) / distance ** 3;
    }
  }
  const [whole, shore] = [await hearNoise(lake), await hearNoise({ ...lake, spread: 0 })];
  expect(Math.abs(balance(whole.left, whole.right) - rightward / weights)).toBeLessThan(0.06);
  expect(correlation(shore.left, shore.right)).toBeCloseTo(1, 6);
  expect(correlation(whole.left, whole.right)).toBeLessThan(0.99);
});

test.each([
  ['a new shape', { position: [2, 0, 0] }, (emitter) => emitter.set(sphere, { fade: 0 })],
  [
    'a teleport',
    { ...sphere, position: [-40, 0, 0] },
    (emitter) => emitter.setTransform({ position: [2, 0, 0] }, { teleport: true }),
  ],
])('a playback after %s has its width from the first frame', async (_, before, change) => {
  const { renderer, dc, renderFrames } = await stage();
  const emitter = renderer.createEmitter(before);
  renderFrames(1000);
  change(emitter);
  emitter.play(dc, { loop: true });
  expect(deviation(renderFrames(256).right, (await hear({ ...sphere, position: [2, 0, 0] })).right)).toBeLessThan(1e-6);
});

describe('a stereo clip', () => {
  const [a, b, silence] = [noise(PERIOD, 1), noise(PERIOD, 2), new Float32Array(PERIOD)];

  test('is mono from a point, or with spread 0', async () => {
    for (const emitter of [{}, { ...sphere, spread: 0 }]) {
      const { left, right } = await hearNoise(emitter, [a, b]);
      expect(deviation(left, (frame) => (Math.SQRT1_2 * (a[frame] + b[frame])) / 2)).toBeLessThan(1e-6);
      expect(deviation(right, left)).toBe(0);
    }
  });

  test('has its difference fade in as it widens', async () => {
    const heard = [];
    for (const z of [500, 12, 6, 3, 0]) {
      const { left, right } = await hearNoise({ ...sphere, position: [0, 0, -z], rolloffFactor: 0 }, [
        a,
        a.map((sample) => -sample),
      ]);
      expect(correlation(left, right)).toBeCloseTo(-1, 6);
      heard.push((power(left) + power(right)) / power(a));
    }
    expect(heard[0]).toBeLessThan(0.001);
    for (let step = 1; step < 5; step++) expect(heard[step]).toBeGreaterThan(heard[step - 1]);
    expect(heard[4]).toBeCloseTo(1, 2);
  });

  test('keeps its own image at full width', async () => {
    const [onLeft, onRight] = [await hearNoise(sphere, [a, silence]), await hearNoise(sphere, [silence, a])];
    expect(figure('left-only clip at full width, balance', balance(onLeft.left, onLeft.right))).toBeLessThan(-0.7);
    expect(balance(onRight.left, onRight.right)).toBeGreaterThan(0.7);
  });

  test('with equal channels sounds as the mono clip does', async () => {
    const near = { ...sphere, position: [3, 0, 0] };
    expect(deviation((await hearNoise(near, [a, a])).left, (await hearNoise(near, [a])).left)).toBeLessThan(1e-6);
  });
});
