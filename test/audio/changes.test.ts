import { describe, expect, test } from 'vitest';
import { stage } from '../support/hear.js';
import { deviation, largestKink, noise, peak, tone } from '../support/measure.js';

const base = {
  shape: { type: 'cuboid', width: 2, height: 2, depth: 2 },
  position: [2.5, 0, -1.5],
  gain: 1,
  distanceModel: 'linear',
  refDistance: 1,
  maxDistance: 20,
  rolloffFactor: 1,
  spread: 1,
  coneInnerAngle: 20,
  coneOuterAngle: 340,
  coneOuterGain: 0.5,
  doppler: 0,
  airAbsorption: 0,
  occlusion: 0,
  send: 0,
} as const;

const CHANGES = Object.entries({
  gain: 0,
  distanceModel: 'inverse',
  refDistance: 5,
  maxDistance: 4,
  rolloffFactor: 0,
  spread: 0,
  coneInnerAngle: 330,
  coneOuterAngle: 30,
  coneOuterGain: 0,
  doppler: 1,
  airAbsorption: 50,
  occlusion: 1,
  send: 1,
});

describe.each(['stereo', 'headphones'])('in %s', (output) => {
  async function play(sound, change) {
    const { clip, loop, render } = await stage({ output });
    const { emitter, playback } = loop(base, await clip(...sound), { fade: 0.05 });
    emitter.setTransform({ position: [3.5, 0, -1.5] }, { at: 0.5 });
    change(emitter, playback);
    return Object.values(render(0.5));
  }

  // The tone itself bends by 0.0015 a frame, and the corner of a 0.02 s fade by 0.001.
  test.each(CHANGES)('%s goes to %j and back without a click', async (name, value) => {
    for (const sound of [[tone(300)], [tone(300), tone(200)]]) {
      const changed = await play(sound, (emitter) => {
        for (const at of [0.1008, 0.2021, 0.3042]) {
          emitter.set({ [name]: value }, { at });
          emitter.set({ [name]: base[name] }, { at: at + 0.05 });
        }
      });
      const unchanged = await play(sound, () => {});
      expect(Math.max(...changed.map(largestKink))).toBeLessThan(0.005);
      expect(Math.max(...changed.map((channel, index) => deviation(channel, unchanged[index])))).toBeGreaterThan(0.01);
    }
  });

  test('rate goes to 1.5 and back without a click', async () => {
    const channels = await play([tone(300)], (_, playback) => {
      playback.set({ rate: 1.5 }, { at: 0.1008 });
      playback.set({ rate: 1 }, { at: 0.2021 });
    });
    expect(Math.max(...channels.map(largestKink))).toBeLessThan(0.005);
    expect(Math.max(...channels.map(peak))).toBeGreaterThan(0.3);
  });
});

test('a stage that has been switched off again changes no bit', async () => {
  const play = async (settings) => {
    const { clip, loop, render } = await stage();
    const { emitter } = loop({ position: [30, 0, -40], ...settings }, await clip(noise(999)));
    emitter.set({ airAbsorption: 0, occlusion: 0, send: 0, doppler: 0 }, { at: 0.05 });
    render(0.2);
    return render(0.05);
  };
  expect(await play({ airAbsorption: 1, occlusion: 0.5, send: 1, doppler: 1 })).toEqual(await play({}));
});
