import { describe, expect, test } from 'vitest';
import { hasResolved, LEFT, RIGHT, stage } from '../support/hear.js';
import { constant, deviation, figure, largestStep, noise, peak, RATE, steps, tone } from '../support/measure.js';

const to = (x: number) => ({ position: [x, 0, 0] });
const nearby = { distanceModel: 'linear', maxDistance: 50 } as const;

describe('an inaudible playback', () => {
  test.each([
    [2e-5, false],
    [0.5e-5, true],
    [0, true],
  ])('at gain %d is virtual: %s', async (gain, virtual) => {
    const { renderer, loop, render } = await stage();
    const { emitter } = loop({ ...RIGHT, gain });
    expect(deviation(render(0.1).right, virtual ? 0 : gain)).toBeLessThan(1e-10);
    expect(emitter.read()?.virtual).toBe(virtual);
    expect(renderer.stats).toMatchObject({ mixedVoices: Number(!virtual), virtualVoices: Number(virtual) });
  });

  test.each([
    {},
    { rate: 1.37 },
    { loopStart: 0.004, loopEnd: 0.011 },
    { rate: 0.61, loopStart: 0.004, offset: 0.002 },
  ])('comes back on the very sample it would have reached, with %j', async (options) => {
    const { renderer, clip, loop, render } = await stage();
    const sound = await clip(noise(1001));
    const [{ emitter }] = [RIGHT, LEFT].map((side) => loop({ ...side, ...nearby }, sound, options));
    emitter.setTransform(to(100), { at: 0.0503, teleport: true });
    emitter.setTransform(RIGHT, { at: 1.0007, teleport: true });
    render(1);
    expect(renderer.stats).toMatchObject({ mixedVoices: 1, virtualVoices: 1 });
    render(0.05);
    const { left, right } = render(0.1);
    expect(deviation(right, left)).toBeLessThan(1e-6);
  });

  test('follows a fade of its rate', async () => {
    const { clip, loop, render } = await stage();
    const sound = await clip(tone(100));
    const [hidden, heard] = [loop({ ...RIGHT, gain: 0 }, sound), loop(LEFT, sound)];
    for (const { playback } of [hidden, heard]) playback.set({ rate: 2 }, { at: 0.1, fade: 0.3 });
    hidden.emitter.set({ gain: 1 }, { at: 0.5 });
    render(0.6);
    const { left, right } = render(0.1);
    // One frame of this tone is 0.013.
    expect(deviation(right, left)).toBeLessThan(0.005);
  });

  test('ends on time', async () => {
    const { renderer, clip, loop, renderFrames } = await stage();
    const { playback } = loop({ gain: 0 }, await clip(constant(10000)), { loop: false, rate: 2 });
    renderFrames(4990);
    expect(await hasResolved(playback.ended)).toBe(false);
    renderFrames(140);
    expect(await hasResolved(playback.ended)).toBe(true);
    expect(renderer.stats.virtualVoices).toBe(0);
  });

  test('that is loud in the send alone is still mixed', async () => {
    const { loop, render } = await stage();
    loop({ ...to(1e6), send: 1 });
    expect(deviation(render(0.1).send, 1e-3)).toBeLessThan(1e-8);
  });

  test('does not flutter at the threshold', async () => {
    const { renderer, loop, render } = await stage();
    const { emitter } = loop({ ...RIGHT, gain: 1.05e-5 });
    const mixed = Float64Array.from({ length: 40 }, (_, step) => {
      emitter.set({ gain: step % 2 ? 1.05e-5 : 0.95e-5 });
      render(0.05);
      return renderer.stats.mixedVoices;
    });
    expect(steps(mixed).filter(Boolean).length).toBeLessThanOrEqual(1);
  });
});

describe('past maxVoices', () => {
  test('priority decides, and then loudness, from the first frame', async () => {
    const { renderer, dc, loop, render } = await stage({ maxVoices: 3 });
    const voices = [
      loop(to(8)),
      loop(to(2)),
      loop({ ...to(64), priority: 1 }),
      loop({ ...to(1), priority: -1 }),
      loop(to(4)),
      loop(to(1), dc, { gain: 1 / 16 }),
    ];
    expect(deviation(render(0.1).right, 1 / 64 + 1 / 2 + 1 / 4)).toBeLessThan(1e-6);
    expect(voices.map(({ emitter }) => emitter.read()?.virtual)).toEqual([true, false, false, true, false, true]);
    expect(renderer.stats).toMatchObject({ mixedVoices: 3, virtualVoices: 3 });
  });

  test('an inaudible playback of high priority takes no voice', async () => {
    const { loop, render } = await stage({ maxVoices: 1 });
    loop({ gain: 0, priority: 9 });
    loop(RIGHT);
    expect(deviation(render(0.1).right, 1)).toBe(0);
  });

  test('a louder playback starts on its frame, and the one it displaces fades out and later back in', async () => {
    const { renderer, clip, loop, render } = await stage({ maxVoices: 1 });
    loop(to(-2));
    loop(RIGHT, await clip(constant(4800)), { at: 0.0501, loop: false });
    const { left, right } = render(0.25);
    expect(deviation(right, (frame) => Number(frame >= 2405 && frame < 7205))).toBe(0);
    expect(peak(left.subarray(2405 + 960, 7205))).toBe(0);
    expect(deviation(left.subarray(7205 + 1440), 0.5)).toBe(0);
    expect(largestStep(left)).toBeLessThan(0.005);
    expect(renderer.stats).toMatchObject({ mixedVoices: 1, virtualVoices: 0 });
  });

  test('a change of priority hands the voice over, in step with the clip', async () => {
    const { clip, loop, render } = await stage({ maxVoices: 1 });
    const samples = noise(1001);
    loop(LEFT);
    loop(to(4), await clip(samples)).emitter.set({ priority: 1 }, { at: 0.1, fade: 0 });
    expect(peak(render(0.1).right)).toBe(0);
    render(0.05);
    const { left, right } = render(0.05);
    expect(deviation(right, (frame) => samples[(frame + 7200) % 1001] / 4)).toBe(0);
    expect(peak(left)).toBe(0);
  });

  test('two playbacks of nearly equal loudness do not trade places', async () => {
    const { loop, render } = await stage({ maxVoices: 1 });
    loop(to(-10));
    const sway = [
      { time: 0, ...to(10.2) },
      { time: 0.1, ...to(9.8) },
      { time: 0.2, ...to(10.2) },
    ];
    loop(to(10.2)).emitter.animate(sway, { loop: true });
    const holder = Float64Array.from(render(2).left, (sample) => Number(sample > 0.05));
    expect(steps(holder).filter(Boolean).length).toBeLessThanOrEqual(1);
  });

  test.each(['moves', 'teleports', 'is reached by the listener'])(
    'among 10,000 emitters, one that %s into earshot is heard within 20 ms',
    async (way) => {
      const { renderer, listener, loop, render } = await stage({ maxEmitters: 16384, maxVoices: 128 });
      for (let index = 0; index < 10000; index++) loop(to(-100 - index));
      render(0.02);
      let slowest = 0;
      for (let trial = 0; trial < 4; trial++) {
        const { emitter } = loop({ ...to(60), ...nearby });
        render(0.0231);
        expect(emitter.read()?.virtual).toBe(true);
        const now = renderer.currentTime;
        if (way === 'moves') emitter.setTransform(to(2), { at: now + 0.002 });
        else if (way === 'teleports') emitter.setTransform(to(2), { teleport: true });
        else listener.setTransform(to(58), { teleport: true });
        const heardAt = render(0.03).right.findIndex((sample) => sample > 0.5);
        slowest = Math.max(slowest, heardAt < 0 ? Infinity : (1000 * heardAt) / RATE);
        emitter.dispose();
        listener.setTransform(to(0), { teleport: true });
      }
      expect(figure(`one of 10,000 that ${way} into earshot, ms to half gain`, slowest)).toBeLessThan(20);
      render(0.05);
      expect(renderer.stats).toMatchObject({ emitters: 10000, mixedVoices: 128, virtualVoices: 9872 });
    },
  );
});
