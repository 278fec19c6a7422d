import type { Shape } from '../../src/geometry/types.js';
import type { EmitterOptions, OfflineRendererOptions } from '../../src/main/types.js';
import { stage } from '../support/hear.js';
import { decibels, impulse, noise, power, RATE, type Signal, signal } from '../support/measure.js';

export const box = (width: number, height: number, depth: number): Shape => ({ type: 'cuboid', width, height, depth });
export const HALL = box(20, 9, 40);
export const STUDY = box(10, 3, 8);

export type Stage = Awaited<ReturnType<typeof stage>>;
export type Build = (scene: Stage) => void;

/** Frames in 50 ms. Noise that repeats so often has the same power in every such window, once a room has filled. */
export const WINDOW = RATE / 20;
export const HISS = noise(WINDOW);
/** Whole cycles of 200 Hz, against which a click stands out. */
export const HUM = signal(WINDOW, (frame) => Math.sin((2 * Math.PI * 200 * frame) / RATE));

export interface Sounding {
  /** Looped. Default: one impulse. */
  sound?: Float32Array;
  seconds: number;
  renderer?: OfflineRendererOptions;
}

export const less = (whole: Float32Array[], part: Float32Array[]): Float32Array[] =>
  whole.map((channel, index) => channel.map((sample, frame) => sample - part[index][frame]));

/** What rooms add to one source: the scene, less the same with a source that does not feed them. */
export async function tailOf(source: EmitterOptions, build: Build, { sound, seconds, renderer }: Sounding) {
  const render = async (reverb: number) => {
    const scene = await stage(renderer);
    build(scene);
    scene.loop({ ...source, reverb }, await scene.clip(sound ?? impulse()), { loop: sound !== undefined });
    return scene.renderer.render(seconds);
  };
  const [wet, dry] = [await render(source.reverb ?? 1), await render(0)];
  return { dry, tail: less(wet, dry) };
}

export const energy = (channels: Signal[]): number =>
  channels.reduce((sum, channel) => sum + power(channel) * channel.length, 0);

export const levelOf = (channels: Signal[]): number => decibels(energy(channels));

export const stretch = (channels: Signal[], from: number, to = Infinity): Signal[] =>
  channels.map((channel) => channel.subarray(Math.round(from * RATE), Math.min(channel.length, Math.round(to * RATE))));

/** The largest change in decibels from one window of 50 ms to the next, from a time on. */
export function steepestChange(channels: Signal[], from: number): number {
  const levelAt = (time: number) => levelOf(stretch(channels, time, time + 0.05));
  let steepest = 0;
  for (let time = from; time < channels[0].length / RATE - 0.11; time += 0.01) {
    steepest = Math.max(steepest, Math.abs(levelAt(time + 0.05) - levelAt(time)));
  }
  return steepest;
}
