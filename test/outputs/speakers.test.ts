import { describe, expect, it } from 'vitest';
import { stage } from '../support/hear.js';
import {
  correlation,
  decibels,
  deviation,
  figure,
  noise,
  peak,
  power,
  RATE,
  signal,
  tone,
} from '../support/measure.js';
import { gainsAt, HISS, hiss, SPEAKERS, totalPower, towards } from './listen.js';

const squared = (gains: number[]) => gains.reduce((sum, gain) => sum + gain * gain, 0);
const BALL = { shape: { type: 'sphere', radius: 5 } } as const;

describe.each(Object.entries(SPEAKERS))('%s', (output, angles) => {
  const real = angles.flatMap((angle, channel) => (angle === null ? [] : [channel]));
  const speakersOf = <Item>(channels: Item[]) => real.map((channel) => channels[channel]);

  it("plays a point at a speaker's angle from that speaker alone", async () => {
    const heard = await gainsAt(
      speakersOf(angles).map((angle) => towards(angle)),
      { output },
    );
    for (const [index, gains] of heard.entries())
      expect(gains[real[index]] ** 2 / squared(gains)).toBeGreaterThan(0.9999);
  });

  it('plays a point half way between two neighbours from both alike', async () => {
    const ring = speakersOf(angles).sort((a, b) => a - b);
    const ends = ring.map((angle, index) => [angle, ring[index + 1] ?? ring[0] + 360]);
    const heard = await gainsAt(
      ends.map(([from, to]) => towards((from + to) / 2)),
      { output },
    );
    for (const [index, gains] of heard.entries()) {
      for (const angle of [ring[index], ring[(index + 1) % ring.length]])
        expect(gains[angles.indexOf(angle)]).toBeCloseTo(Math.SQRT1_2, 4);
    }
  });

  it('keeps its power round the circle and overhead, where all speakers share it', async () => {
    const round = Array.from({ length: 360 }, (_, degrees) => towards(degrees));
    const over = Array.from({ length: 360 }, (_, degrees) => towards(20, degrees));
    const heard = await gainsAt([...round, ...over, [0, 0, 0], [0.1, 0, 0]], { output });
    const errors = heard.map((gains) => Math.abs(decibels(squared(gains))));
    expect(figure(`error of power in ${output}, dB`, Math.max(...errors))).toBeLessThan(0.001);
    for (const gain of speakersOf(heard[450])) expect(gain ** 2).toBeCloseTo(1 / real.length, 4);
  });

  it('shares a shape about the listener evenly among unrelated speakers', async () => {
    const speakers = speakersOf(await hiss(output, BALL));
    const shares = speakers.map((speaker) => Math.abs(decibels((real.length * power(speaker)) / power(HISS))));
    expect(figure(`unevenness in ${output}, dB`, Math.max(...shares))).toBeLessThan(0.5);
    const pairs = speakers.flatMap((a, index) => speakers.slice(0, index).map((b) => Math.abs(correlation(a, b))));
    expect(figure(`correlation in ${output}`, Math.max(...pairs))).toBeLessThan(0.2);
  });

  it('does so for a stereo source too, and for the deepest bass', async () => {
    const speakers = speakersOf(await hiss(output, BALL, [HISS, noise(RATE, 2)]));
    for (const [index, a] of speakers.entries()) {
      for (const b of speakers.slice(0, index)) expect(Math.abs(correlation(a, b))).toBeLessThan(0.5);
    }
    const deepest = speakersOf(await hiss(output, BALL, [tone(2)])).map((speaker) => decibels(power(speaker)));
    expect(Math.max(...deepest) - Math.min(...deepest)).toBeLessThan(0.5);
  });

  it('does not colour such a shape, in power or in the sum of its speakers', async () => {
    for (const hertz of [50, 333, 1234, 9000]) {
      const channels = await hiss(output, BALL, [tone(hertz)]);
      // The speakers' differences pass a Butterworth high-pass at 40 Hz.
      const kept = 1 / real.length + (1 - 1 / real.length) / (1 + (40 / hertz) ** 4);
      expect(decibels(totalPower(channels) / 0.5)).toBeCloseTo(decibels(kept), 1);
      expect(
        decibels(power(signal(RATE, (frame) => channels.reduce((sum, each) => sum + each[frame], 0))) / 0.5),
      ).toBeCloseTo(0, 2);
    }
  });

  it('keeps the power of a shape to one side, and most of it there', async () => {
    const channels = await hiss(output, {
      shape: { type: 'cuboid', width: 4, height: 4, depth: 30 },
      position: [3, 0, 0],
    });
    expect(Math.abs(decibels(totalPower(channels) / power(HISS)))).toBeLessThan(0.2);
    expect(totalPower(channels.filter((_, channel) => angles[channel] > 0)) / totalPower(channels)).toBeGreaterThan(
      0.7,
    );
  });

  it("opens a stereo source's image as it widens", async () => {
    const channels = await hiss(output, BALL, [HISS, HISS.map((sample) => -sample)]);
    for (const channel of real) {
      const heard = channels[channel].subarray(0, 0.5 * RATE);
      if (angles[channel] === 0) expect(peak(heard)).toBe(0);
      else
        expect(correlation(heard, HISS.subarray(0.2 * RATE, 0.7 * RATE))).toBeCloseTo(-Math.sign(angles[channel]), 3);
    }
  });

  it('plays sound that is not placed from the front pair, untouched', async () => {
    const { renderer, clip } = await stage({ output });
    const sides = [noise(256, 1), noise(256, 2)];
    renderer.play(await clip(...sides));
    for (const [channel, samples] of renderer.render(256 / RATE).entries())
      expect(deviation(samples, sides[channel] ?? 0)).toBeLessThan(1e-6);
  });

  it('adds lfe to the LFE channel alone, by the distance gain', async () => {
    const [[plain], [deep]] = [
      await gainsAt([[0, 0, 2]], { output }),
      await gainsAt([[0, 0, 2]], { output }, { lfe: 0.5 }),
    ];
    expect(deep).toEqual(plain.map((gain, channel) => (angles[channel] === null ? 0.25 : gain)));
    expect(plain[angles.indexOf(null)] ?? 0).toBe(0);
  });
});

describe('mono', () => {
  it('is the same in both channels, at the same power from every side', async () => {
    for (const [left, right] of await gainsAt([towards(0), towards(90), towards(-135, 30)], { output: 'mono' })) {
      expect(left).toBe(right);
      expect(left).toBeCloseTo(Math.SQRT1_2, 5);
    }
    const [left, right] = await hiss('mono', BALL);
    expect(deviation(left, right)).toBe(0);
    expect(totalPower([left, right]) / power(HISS)).toBeCloseTo(1, 4);
  });

  it.each([0, -1, 0.5])('loses neither side of music that is panned by %f', async (pan) => {
    const render = async (output) => {
      const { renderer, clip } = await stage({ output });
      renderer.play(await clip(noise(256, 1), noise(256, 2)), { pan });
      return renderer.render(256 / RATE);
    };
    const [left, right] = await render('stereo');
    for (const channel of await render('mono'))
      expect(deviation(channel, (frame) => (left[frame] + right[frame]) / 2)).toBeLessThan(1e-6);
  });
});
