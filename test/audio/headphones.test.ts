import { describe, expect, test } from 'vitest';
import { hear, hearImpulse, stage, yaw } from '../support/hear.js';
import {
  balance,
  between,
  correlation,
  decibels,
  deviation,
  figure,
  lag,
  largestKink,
  noise,
  peak,
  power,
  RATE,
  response,
  spectrum,
  tone,
} from '../support/measure.js';
import { headShadow } from './oracle.js';

const renderer = { output: 'headphones' } as const;

/** One metre away, `degrees` to the right of straight ahead. */
function bearing(degrees: number) {
  const angle = (degrees * Math.PI) / 180;
  return { position: [Math.sin(angle), 0, -Math.cos(angle)] };
}

const ears = (emitter) => hearImpulse(emitter, { renderer, frames: 2048 });
const level = (samples, hertz) => decibels(response(samples, hertz).gain ** 2);

async function delayInMs(emitter, sampleRate = RATE) {
  const { left, right } = await hear(emitter, {
    renderer: { ...renderer, sampleRate },
    sound: [noise(8192)],
    frames: 8192,
  });
  return (1000 * lag(right, left)) / sampleRate;
}

describe('headphones', () => {
  test.each([22050, 44100, 48000, 192000])('delay the far ear by 0.6 to 0.75 ms at 90°, at %d Hz', async (rate) => {
    const delay = figure(`interaural delay at 90° and ${rate} Hz, ms`, await delayInMs(bearing(90), rate));
    expect(delay).toBeGreaterThan(0.6);
    expect(delay).toBeLessThan(0.75);
    expect(await delayInMs(bearing(-90), rate)).toBeCloseTo(-delay, 3);
  });

  test.each([0, 15, 30, 60, 120, 180])("delay it as Woodworth's sphere does at %d°", async (degrees) => {
    const side = Math.asin(Math.sin((degrees * Math.PI) / 180));
    const delay = figure(`interaural delay at ${degrees}°, ms`, await delayInMs(bearing(degrees)));
    expect(Math.abs(delay - (87.5 / 343) * (side + Math.sin(side)))).toBeLessThan(0.07);
  });

  test.each([0, 30, 60, 90])("shadow the far ear as Brown and Duda's head does at %d°", async (degrees) => {
    const { left, right } = await ears(bearing(degrees));
    for (const hertz of [100, 1000, 4000]) {
      const expected = decibels((headShadow(hertz, 90 - degrees) / headShadow(hertz, 90 + degrees)) ** 2);
      const heard = figure(
        `level difference at ${degrees}° and ${hertz} Hz, dB`,
        level(right, hertz) - level(left, hertz),
      );
      expect(Math.abs(heard - expected), `${hertz} Hz`).toBeLessThan(1.5);
    }
  });

  test('keep the bass at the level it has in stereo', async () => {
    for (const degrees of [0, 90, 180]) {
      const { left, right } = await ears(bearing(degrees));
      expect(Math.abs(decibels(response(left, 50).gain ** 2 + response(right, 50).gain ** 2))).toBeLessThan(0.5);
    }
  });

  test('make what is behind gently duller', async () => {
    const [ahead, behind] = [await ears(bearing(0)), await ears(bearing(180))];
    const cue = (hertz) =>
      figure(`behind against ahead at ${hertz} Hz, dB`, level(behind.left, hertz) - level(ahead.left, hertz));
    expect(Math.abs(cue(100))).toBeLessThan(0.5);
    expect(cue(6000)).toBeLessThan(-1.5);
    expect(cue(12000)).toBeGreaterThan(-12);
    expect(deviation(behind.left, behind.right)).toBeLessThan(1e-6);
  });

  test('have no comb at any bearing', async () => {
    let deepest = 0;
    for (let degrees = 0; degrees < 360; degrees += 7) {
      const { left, right } = await ears(bearing(degrees));
      for (const ear of [left, right]) {
        // A notch is a bin lower than something on each side of it.
        const levels = between(spectrum(ear), 20, 18000).map(decibels);
        const rims = (bins) => {
          let highest = -Infinity;
          return bins.map((bin) => {
            highest = Math.max(highest, bin);
            return highest;
          });
        };
        const [below, above] = [rims(levels), rims(levels.toReversed()).reverse()];
        deepest = Math.max(
          deepest,
          deviation(levels, (bin) => Math.min(below[bin], above[bin])),
        );
      }
    }
    expect(figure('headphones, deepest notch in dB', deepest)).toBeLessThan(1);
  });

  test('have no click in a full turn of the head', async () => {
    const { listener, clip, loop, render } = await stage(renderer);
    loop(bearing(0), await clip(tone(300)));
    listener.animate([0, 1, 2, 3, 4].map((quarter) => ({ time: quarter / 2, rotation: yaw(90 * quarter) })));
    const { left, right } = render(2.1);
    // The tone itself bends by 0.0015 a frame.
    for (const ear of [left, right]) expect(largestKink(ear.subarray(480))).toBeLessThan(0.002);
    // A quarter of the way round, the tone is on the right.
    expect(lag(right.subarray(23000, 25000), left.subarray(23000, 25000), 70) / RATE).toBeGreaterThan(0.0006);
  });

  test.each([0, 0.005])('cross over on a teleport from ear to ear, with fade %d, and arrive', async (fade) => {
    const { clip, loop, render } = await stage(renderer);
    loop(bearing(90), await clip(tone(300))).emitter.setTransform(bearing(-90), { at: 0.101, teleport: true, fade });
    const { left, right } = render(0.2);
    if (fade > 0) for (const ear of [left, right]) expect(largestKink(ear.subarray(480))).toBeLessThan(0.02);
    expect(deviation(left.subarray(7200, 9600), right.subarray(2400))).toBeLessThan(1e-4);
  });

  test('narrow every cue to nothing as a source surrounds the listener', async () => {
    const shape = { type: 'sphere', radius: 5 } as const;
    const delays = [];
    for (const x of [50, 6, 3, 0]) delays.push(await delayInMs({ shape, position: [x, 0, 0] }));
    for (let step = 1; step < 4; step++) expect(delays[step]).toBeLessThan(delays[step - 1]);
    expect(delays[3]).toBeCloseTo(0, 2);

    const inside = (z) => hear({ shape, position: [0, 0, z] }, { renderer, sound: [noise(32768)], frames: 32768 });
    const [ahead, behind] = [await inside(-0.01), await inside(0.01)];
    expect(Math.abs(decibels(power(behind.left) / power(ahead.left)))).toBeLessThan(0.1);
    expect(Math.abs(balance(ahead.left, ahead.right))).toBeLessThan(0.03);
    expect(
      Math.abs(figure('headphones, correlation at the centre', correlation(ahead.left, ahead.right))),
    ).toBeLessThan(0.3);
  });

  test("let the far ear hear a clip's last frame", async () => {
    const click = (frames) =>
      hear(bearing(90), {
        renderer,
        sound: [Float32Array.from({ length: frames }, (_, frame) => Number(frame === 127))],
        play: { loop: false },
        frames: 512,
      });
    const [cut, padded] = [await click(128), await click(512)];
    expect(peak(padded.left)).toBeGreaterThan(0.02);
    expect(deviation(cut.left, padded.left)).toBeLessThan(0.1 * peak(padded.left));
  });
});
