import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createOfflineRenderer } from '../../src/offline/index.js';
import { gameFrames, hearImpulse, RIGHT, stage } from '../support/hear.js';
import {
  decibels,
  deviation,
  figure,
  lag,
  largestKink,
  largestSpur,
  noise,
  pitch,
  power,
  RATE,
  response,
  signal,
  tone,
} from '../support/measure.js';
import { SPEED_OF_SOUND } from './oracle.js';

const to = (x: number) => ({ position: [x, 0, 0] });
const FAR = { ...to(2000), rolloffFactor: 0, doppler: 1 };
/** The speed of approach that raises pitch by `ratio`. */
const speedFor = (ratio: number) => SPEED_OF_SOUND * (1 - 1 / ratio);
/** In decibels over a full-scale tone. */
const level = (samples) => decibels(2 * power(samples));
const settled = (samples) => samples.subarray(-8192);

async function atRate(hertz, rate, sampleRate = RATE) {
  const { clip, loop, render } = await stage({ sampleRate });
  loop(RIGHT, await clip(tone(hertz, sampleRate)), { rate });
  return settled(render(0.3).right);
}

/** Each raises the pitch of a tone by `ratio`, and gives what is heard. */
const CAUSES = {
  async 'a step of rate'({ clip, loop, render }, hertz, ratio) {
    loop(RIGHT, await clip(tone(hertz))).playback.set({ rate: ratio }, { at: 0.0501, fade: 0 });
    return render(0.3).right;
  },
  async 'a fade of rate'({ clip, loop, render }, hertz, ratio) {
    loop(RIGHT, await clip(tone(hertz)), { rate: ratio }).playback.set({ rate: 2 * ratio }, { fade: 0.3 });
    return render(0.3).right;
  },
  async 'a one-shot'({ renderer, clip, render }, hertz, ratio) {
    renderer.playOneShot(await clip(tone(hertz)), { ...RIGHT, rate: ratio });
    return render(0.22).right;
  },
  async 'a short loop within a clip'({ clip, loop, render }, hertz, ratio) {
    loop(RIGHT, await clip(tone(hertz)), { rate: ratio, loopStart: 0.01, loopEnd: 0.011 });
    return render(0.3).right;
  },
  async 'a clip at 44.1 kHz'({ renderer, loop, render }, hertz, ratio) {
    loop(RIGHT, await renderer.createClip({ sampleRate: 44100, channels: [tone(hertz, 44100)] }), { rate: ratio });
    return render(0.3).right;
  },
  async "a stereo clip's image"({ clip, loop, render }, hertz, ratio) {
    const channels = [tone(hertz), tone(hertz).map((value) => -value)];
    loop({ shape: { type: 'sphere', radius: 5 } }, await clip(...channels), { rate: ratio });
    return render(0.3).right;
  },
  async 'the send'({ clip, loop, render }, hertz, ratio) {
    loop({ ...RIGHT, send: 1 }, await clip(tone(hertz)), { rate: ratio });
    return render(0.3).send;
  },
  async 'a playback that was virtual'({ clip, loop, render }, hertz, ratio) {
    loop({ ...RIGHT, gain: 0 }, await clip(tone(hertz)), { rate: ratio }).emitter.set({ gain: 1 }, { at: 0.1 });
    return render(0.3).right;
  },
  async 'Doppler from a timed move'({ clip, loop, render }, hertz, ratio) {
    loop(FAR, await clip(tone(hertz))).emitter.setTransform(to(2000 - speedFor(ratio)), { at: 1 });
    return render(0.5).right;
  },
  async "Doppler from the listener's live writes"({ listener, clip, loop, drive }, hertz, ratio) {
    loop(FAR, await clip(tone(hertz)));
    return drive(gameFrames(90), (time) => listener.setTransform(to(SPEED_OF_SOUND * (ratio - 1) * time))).right;
  },
  async 'rate and Doppler together'({ clip, loop, render }, hertz, ratio) {
    const { emitter } = loop(FAR, await clip(tone(hertz)), { rate: Math.sqrt(ratio) });
    emitter.setTransform(to(2000 - speedFor(Math.sqrt(ratio))), { at: 1 });
    return render(0.5).right;
  },
};

/** Rates from 1.07 to 64, evenly in pitch, each with a share from 0 to 1. */
const RATES = fc
  .sample(fc.tuple(fc.integer({ min: 10, max: 600 }), fc.nat(100)), { seed: 1, numRuns: 24, unbiased: true })
  .map(([pitch, percent]) => [Number((2 ** (pitch / 100)).toFixed(3)), percent / 100]);

describe('a tone that is raised past half the sample rate', () => {
  test.each([
    [18000, 2],
    [9000, 4],
  ])('is gone, from %d Hz at rate %d', async (hertz, rate) => {
    expect(figure(`alias of ${hertz} Hz at rate ${rate}, dB`, level(await atRate(hertz, rate)))).toBeLessThan(-60);
  });

  // From 28 kHz up, it would fold to where it can be heard.
  test.each(
    [...RATES, [1.4, 0], [2, 0], [3, 0], [64, 0], [64, 1]]
      .filter(([rate]) => rate >= 1.4)
      .map(([rate, share]) => [Math.ceil(28000 / rate + share ** 2 * (20000 - 28000 / rate)), rate]),
  )('leaves no alias from %d Hz at rate %d', async (hertz, rate) => {
    expect(level(await atRate(hertz, rate))).toBeLessThan(-60);
  });

  test.each([16000, 44100, 96000])('leaves no alias at a sample rate of %d Hz', async (sampleRate) => {
    const { clip, loop, renderFrames } = await stage({ sampleRate });
    loop(RIGHT, await clip(tone(0.3 * sampleRate, sampleRate)), { rate: 2.3 });
    expect(level(settled(renderFrames(12000).right))).toBeLessThan(-60);
  });

  describe.each([
    [19000, 1.6],
    [11000, 3.3],
  ])('from %d Hz by %d', (hertz, ratio) => {
    test.each(Object.keys(CAUSES))('leaves no alias in %s', async (cause) => {
      expect(level(settled(await CAUSES[cause](await stage(), hertz, ratio)))).toBeLessThan(-60);
    });
  });

  test('leaves no alias at the highest rate with the most Doppler', async () => {
    const { clip, loop, render } = await stage();
    loop(FAR, await clip(tone(1000)), { rate: 64 }).emitter.setTransform(to(1700), { at: 1 });
    expect(level(settled(render(0.5).right))).toBeLessThan(-60);
  });
});

describe('a tone that is raised to 15 kHz or less', () => {
  test.each(RATES.map(([rate, share]) => [Math.floor((1000 + 14000 * share) / rate), rate]))(
    'keeps its level, and stays pure, from %d Hz at rate %d',
    async (hertz, rate) => {
      const heard = await atRate(hertz, rate);
      expect.soft(Math.abs(level(heard))).toBeLessThan(1);
      expect.soft(largestSpur(heard)).toBeLessThan(-60);
    },
  );

  test.each([1.03, 1.1, 2, 3.7, 16])('is not delayed at rate %d', async (rate) => {
    const { clip, loop, render } = await stage();
    loop(RIGHT, await clip(tone(300)), { rate });
    const expected = (frame) => Math.sin((2 * Math.PI * 300 * rate * (frame + 100)) / RATE);
    expect(deviation(render(0.1).right.subarray(100), expected)).toBeLessThan(0.01);
  });

  test.each([
    [0.9, 9],
    [9, 0.9],
  ])('has no click while its rate fades from %d to %d', async (from, rate) => {
    const { clip, loop, render } = await stage();
    loop(RIGHT, await clip(tone(20)), { rate: from }).playback.set({ rate }, { at: 0.05, fade: 1 });
    // The tone's own is 0.0006 at the most.
    expect(largestKink(render(1.1).right.subarray(100))).toBeLessThan(0.002);
  });
});

describe('a renderer at 768 kHz', () => {
  const sampleRate = 768_000;

  test('plays a clip at its pitch and level, and fades it out in 5 ms', async () => {
    const { renderer, loop, render } = await stage({ sampleRate });
    const clip = await renderer.createClip({ sampleRate: RATE, channels: [tone(1000).subarray(0, 4800)] });
    loop(RIGHT, clip).playback.stop({ at: 0.05 });
    const { right } = render(0.06);
    const envelope = (frame) => Math.max(0, Math.min(1, (0.055 - frame / sampleRate) / 0.005));
    const expected = signal(right.length, (frame) => envelope(frame) * Math.sin((2000 * Math.PI * frame) / sampleRate));
    expect(deviation(right.subarray(1000), expected.subarray(1000))).toBeLessThan(1e-3);
  });

  test('delays the far ear by 0.6 to 0.75 ms', async () => {
    const { clip, loop, renderFrames } = await stage({ sampleRate, output: 'headphones' });
    loop(RIGHT, await clip(noise(20000)));
    const { left, right } = renderFrames(20000);
    const delay = lag(right, left, 800) / sampleRate;
    expect(delay).toBeGreaterThan(0.0006);
    expect(delay).toBeLessThan(0.00075);
  });

  test.each([{ occlusion: 0.5 }, { airAbsorption: 1 }])('filters as at 48 kHz, with %j', async (settings) => {
    const gainAt = async (sampleRate) => {
      const { right } = await hearImpulse({ ...to(100), rolloffFactor: 0, ...settings }, { renderer: { sampleRate } });
      return response(right, 4000, sampleRate).gain;
    };
    expect(Math.abs(2 * decibels((await gainAt(sampleRate)) / (await gainAt(RATE))))).toBeLessThan(1);
  });

  test('widens a sphere, at the power of a point', async () => {
    const { clip, loop, render } = await stage({ sampleRate });
    const samples = noise(100_000);
    loop({ shape: { type: 'sphere', radius: 5 } }, await clip(samples));
    const { left, right } = render(0.3);
    const [inLeft, inRight] = [left, right].map((ear) => ear.subarray(-100_000));
    expect(Math.abs(decibels((power(inLeft) + power(inRight)) / power(samples)))).toBeLessThan(0.5);
    expect(deviation(inLeft, inRight)).toBeGreaterThan(0.1);
  });

  test('shifts pitch by Doppler', async () => {
    const { clip, loop, render } = await stage({ sampleRate });
    loop(FAR, await clip(tone(1000, sampleRate))).emitter.setTransform(to(1970), { at: 1 });
    expect(Math.abs(pitch(render(0.3).right.subarray(-76800), sampleRate) - 1096)).toBeLessThan(2);
  });

  test('is the fastest', async () => {
    await expect(createOfflineRenderer({ sampleRate: sampleRate + 1 })).rejects.toThrow(/sampleRate.*768/);
  });
});

describe.each([44100, 48000])('at every rate, in a renderer at %d Hz', (sampleRate) => {
  /** Two thirds of a semitone apart, which meets every filter, and then the top of some filters' bands. */
  const rates = [...Array.from({ length: 73 }, (_, step) => 0.25 * 2 ** (step / 18)), 1.06, 1.125, 1.5, 2.25, 3];

  /** Calls `measure` with what is heard of a tone at each rate for which `hertzFor` gives one. */
  async function worst(hertzFor, measure) {
    const { clip, loop, renderFrames } = await stage({ sampleRate, maxEmitters: rates.length });
    const results = [];
    for (const rate of rates.filter(hertzFor)) {
      const samples = signal(18000, (frame) => Math.sin((2 * Math.PI * hertzFor(rate) * frame) / sampleRate));
      const { playback } = loop(RIGHT, await clip(samples), { rate });
      results.push(measure(renderFrames(4400).right.subarray(-4096)));
      playback.stop({ fade: 0 });
    }
    return Math.max(...results);
  }

  test('a tone up to 10 kHz stays pure', async () => {
    const spur = await worst((rate) => Math.min(10000, 16000 / rate), largestSpur);
    expect(figure(`largest spur at ${sampleRate} Hz, dB`, spur)).toBeLessThan(-60);
  });

  test.each([16000, 22050, 32000, 44100, 48000, 96000])(
    'a tone stays pure in a long clip, which keeps its own %d Hz',
    async (clipRate) => {
      const hertz = Math.min(10000, 0.36 * clipRate);
      const { renderer, loop, renderFrames } = await stage({ sampleRate, maxEmitters: 100 });
      const samples = signal(20 * clipRate, (frame) => Math.sin((2 * Math.PI * hertz * frame) / clipRate));
      const clip = await renderer.createClip({ sampleRate: clipRate, channels: [samples] });
      // Where it is read at about one sample a frame, the filter changes.
      const edges = [1, 1.001, 1.03, 1.06, 1.062].map((samplesPerFrame) => (samplesPerFrame * sampleRate) / clipRate);
      for (const rate of [...rates, ...edges].filter((rate) => hertz * rate < 19000)) {
        const { playback } = loop(RIGHT, clip, { rate });
        const heard = renderFrames(4400).right.subarray(-4096);
        expect.soft(level(heard) + largestSpur(heard), `at rate ${rate}`).toBeLessThan(-60);
        playback.stop({ fade: 0 });
      }
    },
  );

  test('a tone that would fold back to 20 kHz is gone', async () => {
    const hertzFor = (rate) => (sampleRate - 20000) / rate;
    const alias = await worst((rate) => (hertzFor(rate) < 20000 ? hertzFor(rate) : 0), level);
    expect(figure(`largest alias at ${sampleRate} Hz, dB`, alias)).toBeLessThan(-60);
  });

  test('a tone that is raised to 16 kHz keeps its level', async () => {
    const loss = await worst(
      (rate) => (rate > 1 ? 16000 / rate : 0),
      (heard) => Math.abs(level(heard)),
    );
    expect(figure(`largest loss at 16 kHz at ${sampleRate} Hz, dB`, loss)).toBeLessThan(1);
  });
});
