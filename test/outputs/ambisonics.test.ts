import { describe, expect, it } from 'vitest';
import type { Shape } from '../../src/geometry/types.js';
import { stage, yaw } from '../support/hear.js';
import { correlation, deviation, dot, figure, noise, power, RATE, random } from '../support/measure.js';
import { CHANNELS, gainsAt, HISS, harmonic, hiss, totalPower, towards } from './listen.js';

const ORDERS = ['ambisonic1', 'ambisonic2', 'ambisonic3'] as const;
const next = random(3);
const DIRECTIONS = [
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, -1],
  [1, 0, 0],
  ...Array.from({ length: 200 }, () => towards(360 * next(), 180 * next() - 90)),
];

describe.each(ORDERS)('%s', (output) => {
  it('encodes a point as AmbiX defines it', async () => {
    const heard = await gainsAt(DIRECTIONS, { output });
    expect(heard[0]).toHaveLength(CHANNELS[output]);
    const errors = heard.flatMap((gains, index) =>
      gains.map((gain, channel) => Math.abs(gain - harmonic(channel, DIRECTIONS[index]))),
    );
    expect(figure(`error of a point, ${output}`, Math.max(...errors))).toBeLessThan(1e-5);
  });

  it('puts sound that is not placed 30° to either side', async () => {
    const { renderer, clip } = await stage({ output });
    const [left, right] = [noise(256, 1), noise(256, 2)];
    renderer.play(await clip(left, right));
    for (const [channel, samples] of renderer.render(256 / RATE).entries()) {
      const wanted = (frame: number) =>
        left[frame] * harmonic(channel, towards(-30)) + right[frame] * harmonic(channel, towards(30));
      expect(deviation(samples, wanted)).toBeLessThan(1e-5);
    }
  });
});

it('is relative to the listener, in either handedness', async () => {
  const [mirrored] = await gainsAt([[0.6, 0, 0.8]], { output: 'ambisonic3', handedness: 'left' });
  const { renderer, loop } = await stage({ output: 'ambisonic3' });
  renderer.listener.setTransform({ position: [5, 0, 0], rotation: yaw(90) });
  loop({ position: [5 - 1.6, 0, -1.2] });
  const turned = renderer.render(0.001).map((channel) => 2 * channel[20]);
  for (const gains of [mirrored, turned]) {
    expect(deviation(Float64Array.from(gains), (channel) => harmonic(channel, [0.6, 0, -0.8]))).toBeLessThan(1e-5);
  }
});

/** The mean direction of a box's points, each weighed by the inverse square law, on AmbiX's axes. */
function meanOfCloud(size: number[], centre: number[]): number[] {
  const draw = random(5);
  const sums = [0, 0, 0, 0];
  for (let point = 0; point < 400_000; point++) {
    const [x, y, z] = size.map((length, axis) => centre[axis] + length * (draw() - 0.5));
    const distance = Math.hypot(x, y, z);
    const weight = 1 / Math.max(distance, 0.25) ** 2;
    for (const [axis, value] of [-z, -x, y, distance].entries()) sums[axis] += (weight * value) / distance;
  }
  return sums.slice(0, 3).map((sum) => sum / sums[3]);
}

// biome-ignore format: a shape a line
it.each<[string, Shape, number[], number[]]>([
  ['a river', { type: 'line', length: 60 }, [60, 0, 0], [10, -1, -4]],
  ['a lake', { type: 'rect', width: 40, depth: 40 }, [40, 0, 40], [-14, -1.7, 8]],
  ['a lorry', { type: 'cuboid', width: 8, height: 3, depth: 2.5 }, [8, 3, 2.5], [1, 1, 3]],
  ['rain, from within', { type: 'cuboid', width: 20, height: 10, depth: 20 }, [20, 10, 20], [6, 3, -2]],
])("gives %s the cloud's first moments, and every order the power of W", async (name, shape, size, position) => {
  const channels = await hiss('ambisonic3', { shape, position });
  const [w, y, z, x] = channels;
  const wanted = meanOfCloud(size, position);
  const errors = [x, y, z].map((axis, index) => Math.abs(dot(w, axis) / dot(w, w) - wanted[index]));
  expect(figure(`error of the moments, ${name}`, Math.max(...errors))).toBeLessThan(0.1);
  for (const order of [1, 2, 3]) expect(totalPower(channels.slice(order ** 2, (order + 1) ** 2)) / power(w)).toBeCloseTo(1, 1);
});

it('is a diffuse field in the middle of a shape: no two channels are related', async () => {
  const channels = await hiss('ambisonic3', { shape: { type: 'sphere', radius: 5 } });
  expect(deviation(channels[0], (frame) => HISS[(frame + 0.2 * RATE) % RATE])).toBeLessThan(1e-6);
  const pairs = channels.flatMap((a, index) => channels.slice(0, index).map((b) => Math.abs(correlation(a, b))));
  expect(figure('correlation of ambisonic channels', Math.max(...pairs))).toBeLessThan(0.25);
});
