// Obstacles, rooms, groups and the limiter, in the outputs that have no tests of them elsewhere.

import { describe, expect, it } from 'vitest';
import { decayIn } from '../rooms/acoustics.js';
import { STUDY, tailOf } from '../rooms/listen.js';
import { stage } from '../support/hear.js';
import { correlation, decibels, deviation, peak, power, RATE, tone } from '../support/measure.js';
import { HISS, SPEAKERS, totalPower } from './listen.js';

describe.each(['mono', 'quad', '5.1', '7.1', 'ambisonic1', 'ambisonic2', 'ambisonic3'] as const)('%s', (output) => {
  /** The power that a listener gets. */
  const heard = (channels, by = output) => totalPower(by.startsWith('ambisonic') ? channels.slice(0, 1) : channels);
  const WIDE = { shape: { type: 'line', length: 6 }, position: [1, 0, -2] } as const;

  it("has a wall's loss as stereo has, in each band", async () => {
    for (const hertz of [125, 1000, 8000]) {
      const levels = [];
      for (const by of [output, 'stereo'] as const) {
        const { renderer, loop, clip } = await stage({ output: by });
        renderer.createObstacle({
          shape: { type: 'cuboid', width: 4, height: 40, depth: 0.2 },
          position: [-1.5, 0, -2],
        });
        loop({ position: [-1, 0, -4] }, await clip(tone(hertz)));
        renderer.render(0.3);
        levels.push(decibels(heard(renderer.render(0.2), by)));
      }
      expect(levels[0]).toBeLessThan(-20);
      expect(Math.abs(levels[0] - levels[1])).toBeLessThan(0.5);
    }
  });

  it('has a room ring all round, as loud and as long as in stereo', async () => {
    const build = ({ renderer }) => renderer.createRoom({ shape: STUDY, decay: 0.8 });
    const ring = async (by) =>
      (await tailOf({ position: [1, 0, 0] }, build, { seconds: 1, renderer: { output: by } })).tail;
    const tail = await ring(output);
    expect(Math.abs(decibels(heard(tail) / totalPower(await ring('stereo'))))).toBeLessThan(0.5);
    expect(decayIn(tail, 1000)).toBeCloseTo(0.8, 1);
    const sounding = tail.filter((_, channel) => SPEAKERS[output]?.[channel] !== null).slice(output === 'mono' ? 1 : 0);
    for (const [index, a] of sounding.entries()) {
      expect(power(a) / heard(tail)).toBeGreaterThan(0.1);
      for (const b of sounding.slice(0, index)) expect(Math.abs(correlation(a, b))).toBeLessThan(0.35);
    }
  });

  it("has a group's gain and filter reach every channel", async () => {
    const render = async (settings) => {
      const { renderer, loop, clip } = await stage({ output });
      const group = renderer.createGroup({ parent: renderer.createGroup(settings) });
      loop({ ...WIDE, position: [1, 1, -2], lfe: 1, group }, await clip(tone(1000)));
      renderer.render(0.3);
      return renderer.render(0.1);
    };
    const [plain, dull] = [await render({}), await render({ gain: 0.5, lowpass: 1000 })];
    for (const [index, channel] of dull.entries()) expect(power(channel) / power(plain[index])).toBeCloseTo(0.125, 3);
  });

  it('meters and ducks as stereo does', async () => {
    const run = async (by) => {
      const { renderer, loop, clip, dc } = await stage({ output: by });
      const [music, speech] = [renderer.createGroup(), renderer.createGroup()];
      renderer.play(dc, { group: music, loop: true });
      loop({ ...WIDE, group: speech }, await clip(HISS));
      music.duck({ by: speech });
      renderer.render(0.3);
      return [music.read().rms, speech.read().rms];
    };
    const [ours, stereo] = [await run(output), await run('stereo')];
    expect(ours[0]).toBeCloseTo(0.25 * Math.SQRT1_2, 4);
    expect(ours[1]).toBeCloseTo(stereo[1], 4);
  });

  it('limits all channels by one gain, and leaves quiet sound untouched', async () => {
    const render = async (limiter: boolean, gain: number) => {
      const { renderer, loop, clip } = await stage({ output, limiter });
      loop({ ...WIDE, position: [1, 0, 2], gain }, await clip(tone(300)));
      const late = Math.round(renderer.latency * RATE);
      return renderer.render(0.5).map((channel) => channel.subarray(late, late + 0.4 * RATE));
    };
    const [loud, limited] = [await render(false, 40), await render(true, 40)];
    expect(Math.max(...limited.map(peak))).toBeLessThanOrEqual(1);
    const scale = 1 / Math.max(...loud.map((channel) => peak(channel.subarray(0.3 * RATE))));
    for (const [index, channel] of limited.entries()) {
      expect(
        deviation(channel.subarray(0.35 * RATE), (frame) => scale * loud[index][0.35 * RATE + frame]),
      ).toBeLessThan(0.02);
    }
    const quiet = await render(false, 0.5);
    for (const [index, channel] of (await render(true, 0.5)).entries())
      expect(deviation(channel, quiet[index])).toBe(0);
  });
});
