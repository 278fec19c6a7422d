// The mixer takes strips in twos and fours, by what each needs. No sound may depend on its neighbours.

import { describe, expect, test } from 'vitest';
import { RIGHT, stage, through, yaw } from '../support/hear.js';
import { constant, deviation, join, noise, peak, RATE, random, steps, tone } from '../support/measure.js';

const CUBOID = { type: 'cuboid', width: 4, height: 2, depth: 3 };
const VOICES = 11;
const FRAMES = 4000;

/** Voices of every kind, in a seeded order, round a listener who turns quickly. Only those that are `heard` play. */
async function medley(output, seed, { heard = () => true, blocks = [FRAMES] } = {}) {
  const { listener, clip, loop, renderFrames } = await stage({ output });
  listener.animate([0, 1].map((turn) => ({ time: 0.1 * turn, rotation: yaw(170 * turn) })));
  const next = random(seed);
  const oneOf = (...choices) => choices[Math.floor(next() * choices.length)];
  const clips = [await clip(noise(3000, 1)), await clip(noise(3000, 2), noise(3000, 3))];
  for (let voice = 0; voice < VOICES; voice++) {
    const options = {
      shape: oneOf(CUBOID, CUBOID, undefined),
      position: [16 * next() - 8, 0, 16 * next() - 8],
      airAbsorption: oneOf(0, 5),
      occlusion: oneOf(0, 0, 0.4),
      send: oneOf(0, 0.3),
    };
    const [sound, rate] = [oneOf(...clips), oneOf(1, 1, 0.9, 1.7, 5)];
    if (heard(voice)) loop(options, sound, { rate });
  }
  const pieces = [];
  for (let done = 0; done < FRAMES; done += pieces.at(-1).left.length) {
    pieces.push(renderFrames(Math.min(blocks[pieces.length % blocks.length], FRAMES - done)));
  }
  return join(['left', 'right', 'send'].flatMap((channel) => pieces.map((piece) => piece[channel])));
}

describe.each(['stereo', 'headphones'])('in %s', (output) => {
  test.each([1, 2, 3])('a mix of mono and stereo voices is the sum of each alone (seed %d)', async (seed) => {
    const solos = [];
    for (let solo = 0; solo < VOICES; solo++) solos.push(await medley(output, seed, { heard: (one) => one === solo }));
    const sum = (frame) => solos.reduce((total, solo) => total + solo[frame], 0);
    expect(Math.min(...solos.map(peak))).toBeGreaterThan(0.01);
    expect(deviation(await medley(output, seed), sum)).toBeLessThan(2e-6);
  });

  test.each([1, 2, 3])('it has the same bits wherever its blocks end (seed %d)', async (seed) => {
    const cut = await medley(output, seed, { blocks: [1, 126, 3, 64, 128, 37, 2] });
    expect(deviation(cut, await medley(output, seed))).toBe(0);
  });
});

test('on headphones, the side of a stereo clip reaches each ear as its mid does, in opposite phase', async () => {
  // The wide share of a tone this low is filtered away.
  const low = tone(20);
  const ears = async (right) => {
    const { listener, clip, loop, render } = await stage({ output: 'headphones' });
    listener.animate([0, 1].map((time) => ({ time, rotation: yaw(170 * time) })));
    loop({ shape: CUBOID, position: [4, 0, 0], spread: 1 }, await clip(low, right));
    return render(0.5);
  };
  const [mid, side] = [await ears(low), await ears(low.map((sample) => -sample))];
  const share = peak(side.left) / peak(mid.left);
  expect(share).toBeGreaterThan(0.2);
  expect(deviation(side.left, (frame) => share * mid.left[frame])).toBeLessThan(0.02 * peak(side.left));
  expect(deviation(side.right, (frame) => -share * mid.right[frame])).toBeLessThan(0.02 * peak(side.right));
});

test.each([0.05, 2, 30, 3000])('a fade of %d s keeps to its line, and never turns back', async (fade) => {
  const { loop, render } = await stage();
  loop({ ...RIGHT, gain: 0.9 }).emitter.set({ gain: 0.3 }, { fade });
  const { right } = render(0.2);
  expect(deviation(right, through([0, 0.9], [fade, 0.3]))).toBeLessThan(4e-6);
  expect(Math.max(...steps(right))).toBeLessThan(1e-7);
});

describe('a clip whose two channels are the same', () => {
  const FRAMES = 100_000;

  test('takes the memory of one, unless a single sample differs', async () => {
    const { clip } = await stage({ maxClipBytes: 6 * FRAMES });
    await expect(clip(constant(FRAMES), constant(FRAMES).fill(0.5, -1))).rejects.toThrow(`needs ${8 * FRAMES} bytes`);
    await expect(clip(constant(FRAMES), constant(FRAMES))).resolves.toMatchObject({ duration: FRAMES / RATE });
  });

  test('is looked for in the channels that the call was given', async () => {
    const { renderer, renderFrames } = await stage();
    const audio = { sampleRate: RATE, channels: [constant(), constant().fill(-0.25)] };
    const clip = renderer.createClip(audio);
    audio.channels.pop();
    renderer.play(await clip);
    const { left, right } = renderFrames(1);
    expect([left[0], right[0]]).toEqual([1, -0.25]);
  });

  test.each([
    [0, 1, 1],
    [0.5, Math.SQRT1_2, 1 + Math.SQRT1_2],
    [-1, 2, 0],
  ])("keeps StereoPannerNode's law for stereo at a pan of %d", async (pan, toLeft, toRight) => {
    const { renderer, clip, renderFrames } = await stage();
    const samples = noise(256);
    renderer.play(await clip(samples, samples), { pan });
    const { left, right } = renderFrames(256);
    expect(deviation(left, (frame) => toLeft * samples[frame])).toBeLessThan(1e-6);
    expect(deviation(right, (frame) => toRight * samples[frame])).toBeLessThan(1e-6);
  });
});
