import { describe, expect, test } from 'vitest';
import { hear, hearImpulse, RIGHT, stage, yaw } from '../support/hear.js';
import { decibels, deviation, figure, noise, peak, response } from '../support/measure.js';
import { airLoss } from './oracle.js';

const level = (samples, hertz, rate?) => decibels(response(samples, hertz, rate).gain ** 2);

async function throughAir(metres, airAbsorption = 1, sampleRate = 48000) {
  const emitter = { position: [metres, 0, 0], rolloffFactor: 0, airAbsorption };
  const { right } = await hearImpulse(emitter, { frames: 2048, renderer: { sampleRate } });
  return (hertz) => level(right, hertz, sampleRate) + airAbsorption * metres * airLoss(hertz);
}

describe('air absorption', () => {
  const SPEECH = [500, 707, 1000, 1414, 2000, 2828, 4000];

  test('the reference matches the table of ISO 9613-1', () => {
    const table = { 500: 2.73, 1000: 4.66, 1995: 9.86, 3981: 29.4, 7943: 104 };
    for (const [hertz, loss] of Object.entries(table)) expect((1000 * airLoss(Number(hertz))) / loss).toBeCloseTo(1, 2);
  });

  test.each([1, 10, 25, 50, 100, 150, 200])('at %d m is within 1.5 dB from 500 Hz to 4 kHz', async (metres) => {
    const error = await throughAir(metres);
    const worst = peak(Float64Array.from(SPEECH, error));
    expect(figure(`air at ${metres} m, largest error from 500 Hz to 4 kHz in dB`, worst)).toBeLessThan(1.5);
    // At 8 kHz no accuracy is promised, but it must take at least a third of what air does.
    const loss = metres * airLoss(8000);
    const name = `air at ${metres} m, error at 8 kHz in dB, of a loss of ${loss.toFixed(1)}`;
    expect(Math.abs(figure(name, error(8000)))).toBeLessThan((2 / 3) * loss);
  });

  test.each([16000, 22050, 44100, 96000, 192000])('is as accurate at a sample rate of %d', async (sampleRate) => {
    for (const metres of [50, 200]) {
      expect(peak(Float64Array.from(SPEECH, await throughAir(metres, 1, sampleRate)))).toBeLessThan(1.5);
    }
  });

  test('scales with its setting', async () => {
    expect(peak(Float64Array.from(SPEECH, await throughAir(50, 4)))).toBeLessThan(1.5);
    expect(peak(Float64Array.from(SPEECH, await throughAir(400, 0.5)))).toBeLessThan(1.5);
  });

  test('is measured to the nearest point', async () => {
    const lake = {
      shape: { type: 'circle', radius: 500 },
      position: [501, 0, 0],
      spread: 0,
      airAbsorption: 1,
    } as const;
    expect(level((await hearImpulse(lake)).right, 4000)).toBeGreaterThan(-0.2);
  });

  test('only gets duller with distance, however far', async () => {
    let before = 0;
    for (const metres of [300, 1000, 1e4, 1e7]) {
      const { right } = await hearImpulse({ position: [metres, 0, 0], rolloffFactor: 0, airAbsorption: 1 });
      expect(level(right, 50)).toBeLessThan(0.01);
      expect(level(right, 4000)).toBeLessThan(before + 0.01);
      before = level(right, 4000);
    }
  });
});

test('more occlusion is quieter and duller, and read() reports its gain', async () => {
  let [bassBefore, tiltBefore] = [0, 0];
  for (const occlusion of [0.1, 0.25, 0.5, 0.75, 1]) {
    const { right, reading } = await hearImpulse({ ...RIGHT, occlusion });
    const [bass, , treble] = [100, 1000, 4000].map((hertz) =>
      figure(`occlusion ${occlusion}, dB at ${hertz} Hz`, level(right, hertz)),
    );
    expect(bass).toBeLessThan(bassBefore);
    expect(treble - bass).toBeLessThan(tiltBefore);
    expect(reading?.gain).toBeCloseTo(response(right, 0).gain, 3);
    [bassBefore, tiltBefore] = [bass, treble - bass];
  }
  expect(bassBefore).toBeLessThan(-6);
  expect(tiltBefore).toBeLessThan(-10);
});

describe('the reverb send', () => {
  const sound = [noise(256)];

  test('is silent by default, and leaves the result of render() alone', async () => {
    expect(peak((await hear(RIGHT)).send)).toBe(0);
    const { renderer, clip, loop } = await stage();
    loop({ position: [3, 0, -4], send: 1 }, await clip(...sound));
    const { left, right } = await hear({ position: [3, 0, -4] }, { sound });
    expect(renderer.render(256 / 48000)).toEqual([left, right]);
  });

  test.each(['stereo', 'headphones'])('follows gain, cone and the root of the distance gain, in %s', async (output) => {
    const cone = { coneInnerAngle: 0, coneOuterAngle: 10, coneOuterGain: 0.5, rotation: yaw(-90) };
    const emitter = { position: [16, 0, 0], gain: 0.8, send: 0.5, ...cone };
    const { send } = await hear(emitter, { sound, play: { gain: 0.5 }, renderer: { output } });
    expect(deviation(send, (frame) => (sound[0][frame] * 0.5 * 0.8 * 0.5 * 0.5) / 4)).toBeLessThan(1e-6);
  });

  test('comes after occlusion', async () => {
    const { right, send } = await hear({ ...RIGHT, send: 1, occlusion: 0.7 }, { sound });
    expect(deviation(send, right)).toBeLessThan(1e-6);
  });

  test('is the plain mono of a wide stereo clip', async () => {
    const [a, b] = [noise(256, 1), noise(256, 2)];
    const { send } = await hear({ shape: { type: 'sphere', radius: 5 }, send: 1 }, { sound: [a, b] });
    expect(deviation(send, (frame) => (a[frame] + b[frame]) / 2)).toBeLessThan(1e-6);
  });
});
