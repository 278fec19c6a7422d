import { describe, expect, test } from 'vitest';
import { hasResolved, hear, LEFT, RIGHT, stage, yaw } from '../support/hear.js';
import { constant, correlation, decibels, deviation, noise, peak, pitch, power, tone } from '../support/measure.js';
import { SHAPES } from './shapes.js';

const everyStage = { doppler: 1, airAbsorption: 1, occlusion: 0.3, send: 0.5, coneInnerAngle: 30, coneOuterGain: 0.4 };
const sphere = { type: 'sphere', radius: 3 } as const;

describe.each(['stereo', 'headphones'])('in %s', (output) => {
  test.each([Number.NaN, Infinity, -Infinity])('%d in one clip leaves the others as they were', async (bad) => {
    const play = async (poisoned, sampleRate) => {
      const { renderer, clip, loop, render } = await stage({ output });
      loop({ shape: sphere, ...LEFT, ...everyStage }, await clip(noise(999)));
      if (poisoned) {
        const channels = [new Float32Array(500).fill(bad, 100, 110), new Float32Array(500)];
        loop({ shape: sphere, ...RIGHT, ...everyStage }, await renderer.createClip({ sampleRate, channels }));
      }
      return Object.values(render(0.1));
    };
    const clean = await play(false, 48000);
    for (const sampleRate of [48000, 44100]) {
      for (const [index, channel] of (await play(true, sampleRate)).entries())
        expect(deviation(channel, clean[index])).toBeLessThan(1e-6);
    }
  });

  test('a clip loud enough to overflow leaves no trace once it is over', async () => {
    const { clip, loop, render } = await stage({ output });
    loop({ shape: sphere, ...everyStage }, await clip(noise(999)));
    const before = power(render(0.2).left);
    loop({ shape: sphere, ...everyStage, gain: 100 }, await clip(constant().fill(3e38)), { loop: false });
    expect(peak(render(4).left)).toBeLessThan(Infinity);
    expect(Math.abs(decibels(power(render(0.2).left) / before))).toBeLessThan(0.5);
  });

  test.each(SHAPES)('a $type 1,000 km from the origin sounds as it does at the origin', async (shape) => {
    const play = async (origin) => {
      const { listener, clip, loop, drive } = await stage({ output });
      const place = (x, y, z) => ({ position: [x + origin, y - origin, z + origin] });
      const { emitter } = loop({ shape, ...place(-3.1, 0.3, -2.7), ...everyStage }, await clip(tone(500)));
      emitter.setTransform({ ...place(3.3, 0.1, -1.1), rotation: yaw(70) }, { at: 0.3 });
      return drive(Array(15).fill(0.02), (time) => listener.setTransform(place(0.01 + time, 0.02, -time))).left;
    };
    const home = await play(0);
    expect(peak(home)).toBeGreaterThan(0.05);
    expect(deviation(await play(1e6), home)).toBeLessThan(1e-5);
  });

  test.each([8000, 11025, 22050, 44100, 96000, 192000])(
    'a sample rate of %d keeps pitch, level and width',
    async (sampleRate) => {
      const play = async (rate) => {
        const { renderer, loop, render } = await stage({ output, sampleRate: rate });
        const sound = await renderer.createClip({ sampleRate: 32000, channels: [tone(500, 32000)] });
        const { emitter } = loop({ position: [40, 0, -30], rolloffFactor: 0, ...everyStage }, sound);
        emitter.setTransform({ position: [16, 0, -12] }, { at: 1 });
        render(0.2);
        const { left, right } = render(0.2);
        return { hertz: pitch(right, rate), level: decibels(power(left) + power(right)) };
      };
      const [heard, usual] = [await play(sampleRate), await play(48000)];
      expect(Math.abs(heard.hertz - (500 * 343) / 313)).toBeLessThan(1);
      expect(Math.abs(heard.level - usual.level)).toBeLessThan(0.5);
      const { left, right } = await hear(
        { shape: sphere },
        { renderer: { output, sampleRate }, sound: [noise(32768)], frames: 32768 },
      );
      expect(Math.abs(correlation(left, right))).toBeLessThan(0.3);
    },
  );

  test.each([
    { position: [1e15, -1e15, 1e15], scale: 1e15 },
    { position: [1e-300, 0, 0], scale: 1e-300 },
    { scale: [1e-9, 1e9, 0], refDistance: 1e-300, rolloffFactor: 1000, distanceModel: 'exponential' },
  ])('every shape stays finite at %j', async (extreme) => {
    const { clip, loop, render } = await stage({ output });
    const sound = await clip(noise(99));
    for (const shape of SHAPES)
      loop({ shape, ...everyStage, ...extreme }, sound).emitter.setTransform({ ...RIGHT, scale: -1 }, { at: 0.01 });
    for (const channel of Object.values(render(0.03))) expect(peak(channel)).toBeLessThan(50);
    expect(peak(render(0.03).left)).toBeGreaterThan(0);
  });
});

describe('clip memory', () => {
  const options = { maxClipBytes: 1000000 };

  test('running out rejects that clip alone', async () => {
    const { clip, loop, render } = await stage(options);
    loop(RIGHT, await clip(constant(150000)));
    const [large, small] = await Promise.allSettled([clip(constant(150000)), clip(noise(4800))]);
    expect(large.reason).toBeInstanceOf(RangeError);
    expect(large.reason.message).toContain('maxClipBytes');
    loop(LEFT, small.value);
    const { left, right } = render(0.1);
    expect(deviation(left, noise(4800)) + deviation(right, 1)).toBe(0);
  });

  test("comes back when a disposed clip's last playback ends, in one piece", async () => {
    const { clip, loop, render } = await stage(options);
    const pieces = await Promise.all([1, 2, 3, 4].map(() => clip(constant(50000))));
    const { playback } = loop(RIGHT, pieces[1]);
    for (const piece of pieces) piece.dispose();
    render(0.01);
    await expect(clip(constant(220000))).rejects.toThrow(RangeError);
    playback.stop();
    render(0.01);
    expect(await hasResolved(playback.ended)).toBe(true);
    for (let round = 0; round < 10; round++) (await clip(constant(220000))).dispose();
  });

  test('grows for a long clip without disturbing what is playing', async () => {
    const { clip, loop, renderFrames } = await stage();
    const samples = noise(2000);
    loop(RIGHT, await clip(samples));
    renderFrames(1000);
    loop(LEFT, await clip(new Float32Array(48000 * 300).fill(0.5, -1000)), { offset: 300 - 1000 / 48000 });
    const { left, right } = renderFrames(1000);
    expect(deviation(right, samples.subarray(1000)) + deviation(left, 0.5)).toBe(0);
  });
});
