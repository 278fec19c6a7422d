import { describe, expect, test } from 'vitest';
import { hasResolved, hear, RIGHT, stage } from '../support/hear.js';
import {
  constant,
  decibels,
  deviation,
  figure,
  largestSpur,
  noise,
  peak,
  pitch,
  power,
  RATE,
  signal,
  tone,
} from '../support/measure.js';

async function playAt(sampleRate, samples, { rendererRate = RATE, frames = 16384, ...options } = {}) {
  const { renderer, loop, renderFrames } = await stage({ sampleRate: rendererRate });
  loop(RIGHT, await renderer.createClip({ sampleRate, channels: [samples] }), options);
  return renderFrames(frames).right;
}

describe('a clip', () => {
  test('comes out as it went in, with no latency, and then stops', async () => {
    const samples = noise(1001);
    const { left, right } = await hear(RIGHT, { sound: [samples], play: { loop: false }, frames: 1500 });
    expect(right.subarray(0, 1001)).toEqual(samples);
    expect(peak(right.subarray(1001)) + peak(left)).toBe(0);
  });

  test('can come from an AudioBuffer, which stays intact and is free to change afterwards', async () => {
    const { renderer, loop, renderFrames } = await stage();
    const samples = noise(2400);
    const clip = await renderer.createClip({ sampleRate: RATE, numberOfChannels: 1, getChannelData: () => samples });
    expect(clip.duration).toBe(0.05);
    expect(samples).toEqual(noise(2400));
    samples.fill(0);
    loop(RIGHT, clip);
    expect(renderFrames(2400).right).toEqual(noise(2400));
  });

  test.each([
    ['stereo', [0.5, 0.5]],
    ['quad', [0.25, 0.25, 0.25, 0.25]],
    ['5.1', [0.5, 0.5, Math.SQRT1_2, 0, Math.SQRT1_2 / 2, Math.SQRT1_2 / 2]],
  ])("in %s is mixed down by Web Audio's rules, and a point plays half of left plus right", async (_, weights) => {
    const sound = weights.map((_, channel) => noise(256, channel));
    const { right } = await hear(RIGHT, { sound });
    const mix = (frame) => weights.reduce((sum, weight, channel) => sum + weight * sound[channel][frame], 0);
    expect(deviation(right, mix)).toBeLessThan(1e-6);
  });

  test('starts from its offset', async () => {
    const samples = noise(1000);
    const right = await playAt(RATE, samples, { loop: false, offset: 333 / RATE });
    expect(deviation(right, (frame) => samples[frame + 333] ?? 0)).toBe(0);
  });

  test('with an offset past its end is silent, and ends', async () => {
    const { dc, loop, render } = await stage();
    const { playback } = loop(RIGHT, dc, { loop: false, offset: 5 });
    expect(peak(render(0.01).right)).toBe(0);
    expect(await hasResolved(playback.ended)).toBe(true);
  });
});

describe('a loop', () => {
  test.each([1, 2, 3, 5, 127, 128, 129, 1001])('of %d frames is seamless', async (length) => {
    const samples = noise(length);
    expect(deviation(await playAt(RATE, samples, { frames: 4000 }), (frame) => samples[frame % length])).toBe(0);
  });

  test.each([
    [300, 700],
    [300, 303],
    [0, 450],
  ])('plays its lead-in, and then frames %d to %d', async (start, end) => {
    const samples = noise(1000);
    const right = await playAt(RATE, samples, { loopStart: start / RATE, loopEnd: end / RATE });
    expect(deviation(right, (frame) => samples[frame < end ? frame : start + ((frame - start) % (end - start))])).toBe(
      0,
    );
  });

  test.each([0.37, 1.5, 7.3])('is seamless at rate %d, whole or between loop points', async (rate) => {
    const cycle = (frame) => Math.sin((2 * Math.PI * frame) / 200);
    const whole = await playAt(RATE, signal(200, cycle), { rate });
    // The first frames are interpolated against the silence before the start.
    expect(deviation(whole.subarray(50), (frame) => cycle((frame + 50) * rate))).toBeLessThan(1e-3);
    const withTail = signal(600, (frame) => (frame < 450 ? cycle(frame) : -1));
    const part = await playAt(RATE, withTail, { rate, loopStart: 250 / RATE, loopEnd: 450 / RATE });
    expect(deviation(part.subarray(50), (frame) => cycle((frame + 50) * rate))).toBeLessThan(1e-3);
  });

  test.each([7, 100, 1001])('of %d frames at 44.1 kHz has no seam after conversion', async (length) => {
    expect(deviation(await playAt(44100, constant(length)), 1)).toBeLessThan(1e-3);
  });

  test('whose length does not convert to whole frames stays a pure tone', async () => {
    const samples = signal(1003, (frame) => Math.cos((2 * Math.PI * 50 * frame) / 1003));
    expect(largestSpur(await playAt(44100, samples))).toBeLessThan(-70);
  });

  test('does not leak its end into the start of a playback that does not loop', async () => {
    const endsLoud = signal(2000, (frame) => (frame < 1000 ? 0 : 1));
    expect(peak(await playAt(44100, endsLoud, { loop: false, frames: 500 }))).toBeLessThan(1e-6);
    const startsLoud = await playAt(44100, endsLoud.reverse(), { loop: false, rate: 0.9, frames: 3000 });
    expect(peak(startsLoud.subarray(1800))).toBeLessThan(1e-6);
  });
});

describe('rate conversion', () => {
  test.each([
    [10000, 44100, 48000, -84],
    [18000, 44100, 48000, -77],
    [10000, 48000, 44100, -84],
    [3000, 8000, 48000, -77],
    [10000, 192000, 48000, -84],
    [5000, 22050, 96000, -84],
  ])('keeps a %d Hz tone pure from %d to %d Hz', async (hertz, from, rendererRate, spur) => {
    const right = await playAt(from, tone(hertz, from), { rendererRate });
    expect(pitch(right, rendererRate)).toBeCloseTo(hertz, 0);
    const name = `${hertz} Hz converted from ${from} to ${rendererRate}`;
    expect(Math.abs(figure(`${name}, level in dB`, decibels(2 * power(right))))).toBeLessThan(0.1);
    expect(figure(`${name}, spur in dB`, largestSpur(right))).toBeLessThan(spur);
  });

  test('removes what the lower rate cannot hold', async () => {
    const alias = decibels(2 * power(await playAt(96000, tone(30000, 96000))));
    expect(figure('30 kHz converted from 96000 to 48000, alias in dB', alias)).toBeLessThan(-70);
  });

  test('adds no delay', async () => {
    const right = await playAt(
      44100,
      signal(4410, (frame) => (frame === 441 ? 1 : 0)),
      { frames: 1000 },
    );
    expect(right.indexOf(peak(right))).toBe(480);
  });
});

describe('rate', () => {
  test.each([0.25, 0.77, 1.1, 2, 5.3])('%d changes pitch and length together', async (rate) => {
    const right = await playAt(RATE, tone(1000).subarray(0, 24010), { loop: false, rate, frames: 100000 });
    expect(pitch(right.subarray(100, 4196))).toBeCloseTo(1000 * rate, 0);
    expect(figure(`1 kHz at rate ${rate}, spur in dB`, largestSpur(right.subarray(100, 4196)))).toBeLessThan(-77);
    const last = right.findLastIndex((sample) => Math.abs(sample) > 0.5);
    expect(Math.abs(last * rate - 24010)).toBeLessThan(2 + 2 * rate);
  });

  test('fades linearly', async () => {
    const { clip, loop, render } = await stage();
    loop(RIGHT, await clip(tone(1000))).playback.set({ rate: 2 }, { at: 0.1, fade: 0.4 });
    const pitches = Array.from({ length: 6 }, () => pitch(render(0.1).right));
    expect(deviation(Float64Array.from(pitches), Float64Array.of(1000, 1125, 1375, 1625, 1875, 2000))).toBeLessThan(5);
  });
});
