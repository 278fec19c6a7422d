import type { EmitterOptions, OfflineRendererOptions, Output } from '../../src/main/types.js';
import { stage } from '../support/hear.js';
import { noise, power, RATE, type Signal } from '../support/measure.js';

export const CHANNELS = {
  stereo: 2,
  headphones: 2,
  mono: 2,
  quad: 4,
  '5.1': 6,
  '7.1': 8,
  ambisonic1: 4,
  ambisonic2: 9,
  ambisonic3: 16,
};
export const OUTPUTS = Object.keys(CHANNELS) as Output[];

/** Degrees to the right of ahead, by channel. The LFE has none. */
export const SPEAKERS = {
  quad: [-45, 45, -135, 135],
  '5.1': [-30, 30, 0, null, -110, 110],
  '7.1': [-30, 30, 0, null, -150, 150, -90, 90],
};

export const HISS = noise(RATE);

/** A metre from a listener who faces −Z. */
export function towards(right: number, up = 0): number[] {
  const [azimuth, elevation] = [right, up].map((degrees) => (degrees * Math.PI) / 180);
  return [Math.sin(azimuth) * Math.cos(elevation), Math.sin(elevation), -Math.cos(azimuth) * Math.cos(elevation)];
}

/** The gain in each channel of a point at each position. */
export async function gainsAt(positions: number[][], options: OfflineRendererOptions, settings: EmitterOptions = {}) {
  const { renderer, loop } = await stage(options);
  const { emitter } = loop(settings);
  return positions.map((position) => {
    emitter.setTransform({ position }, { teleport: true, fade: 0 });
    return renderer.render(0.001).map((channel) => channel[20]);
  });
}

/** A second of noise from an emitter, once the decorrelators have filled. */
export async function hiss(output: Output, settings: EmitterOptions, channels = [HISS]) {
  const { renderer, loop, clip } = await stage({ output });
  loop(settings, await clip(...channels));
  renderer.render(0.2);
  return renderer.render(1);
}

export const totalPower = (channels: Signal[]): number => channels.reduce((sum, channel) => sum + power(channel), 0);

const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);

/** The associated Legendre function, without the Condon–Shortley phase. */
function legendre(degree: number, order: number, x: number): number {
  if (degree < order) return 0;
  if (degree === order)
    return order === 0 ? 1 : (2 * order - 1) * Math.sqrt(1 - x * x) * legendre(order - 1, order - 1, x);
  return (
    ((2 * degree - 1) * x * legendre(degree - 1, order, x) - (degree + order - 1) * legendre(degree - 2, order, x)) /
    (degree - order)
  );
}

/** AmbiX's definition: the SN3D harmonic of an ACN channel, for a direction in the listener's space. */
export function harmonic(channel: number, [x, y, z]: number[]): number {
  const degree = Math.floor(Math.sqrt(channel));
  const signed = channel - degree * degree - degree;
  const order = Math.abs(signed);
  const azimuth = Math.atan2(-x, -z);
  const weight = Math.sqrt(((order === 0 ? 1 : 2) * factorial(degree - order)) / factorial(degree + order));
  return (
    weight * legendre(degree, order, y / Math.hypot(x, y, z)) * (signed < 0 ? Math.sin : Math.cos)(order * azimuth)
  );
}
