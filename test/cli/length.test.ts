import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decodeAudio } from '../../src/scene/audio/decode.js';
import { balance, correlation, decibels, peak, power } from '../support/measure.js';
import { project } from './project.js';

/** The saw lasts 0.01 s. */
const sceneWith = (emitter, rest = {}) => ({
  version: 1,
  clips: { saw: 'saw.wav' },
  emitters: { buzzer: { position: [1, 0, -1], playbacks: [{ clip: 'saw' }], ...emitter } },
  ...rest,
});
const playing = (playback, rest = {}) => sceneWith({ playbacks: [{ clip: 'saw', ...playback }] }, rest);
const inGroup = (world, emitter = {}) => sceneWith({ group: 'world', ...emitter }, { groups: { world } });

test.each([
  ['one clip', playing({}), 0.01],
  ['a clip after a long silence', playing({ at: 100 }), 100.01],
  ['a loop that is stopped', playing({ loop: true, stop: { at: 2, fade: 0.5 } }), 2.5],
  ['a loop that is left', playing({ loop: true, changes: [{ at: 0.995, loop: false }] }), 1],
  ['a loop with a duration', playing({ loop: true, duration: 1.5 }), 1.5],
  ['a scatter', sceneWith({ scatters: [{ clip: 'saw', interval: 0.01, stop: { at: 1 } }] }), 1],
  // It decays at 2π × 20 / √2 a second, from about 0.1 to 2⁻²⁴.
  ['a filter that rings', inGroup({ lowpass: 20 }), 0.01 + Math.log(0.1 * 2 ** 24) / 88.9],
  [
    'a clip that a pause puts off',
    inGroup({ pauses: [{ at: 1, resume: { at: 91 } }] }, { playbacks: [{ clip: 'saw', at: 80 }] }),
    170.01,
  ],
  [
    'a loop that comes into earshot late',
    sceneWith({
      distanceModel: 'linear',
      maxDistance: 10,
      animations: [{ keyframes: [0, 100].map((time) => ({ time, position: [101 - time, 0, 0] })) }],
      playbacks: [{ clip: 'saw', loop: true, duration: 95 }],
    }),
    95,
  ],
  ['the limiter', playing({ at: 1, gain: 10 }, { renderer: { limiter: true } }), 1.01],
])('with no duration, %s ends where a longer render falls silent', async (_, scene, seconds) => {
  const { render, output } = project(scene);
  const said = await render('out.wav', '-r', '8000');
  const { channels } = await decodeAudio(output());
  const frames = channels[0].length;
  expect(frames / 8000).toBeCloseTo(seconds, 1);
  expect(said).toContain(`: ${Number((frames / 8000).toFixed(3))} s,`);
  expect(channels.some((samples) => samples.at(-1) !== 0)).toBe(true);

  await render('out.wav', '-r', '8000', '-d', `${seconds + 5}`);
  for (const [side, longer] of (await decodeAudio(output())).channels.entries()) {
    expect(longer.subarray(0, frames).every((sample, frame) => sample === channels[side][frame])).toBe(true);
    expect(peak(longer.subarray(frames))).toBe(0);
  }
});

test.each([
  ['emitters.buzzer.playbacks[0] loops for ever', playing({ loop: true })],
  ['playbacks[0] loops for ever', sceneWith({}, { playbacks: [{ clip: 'saw', loop: true }] })],
  ['emitters.buzzer.scatters[0] never stops', sceneWith({ scatters: [{ clip: 'saw', interval: 1 }] })],
  ['the scene goes on for more than an hour', playing({ at: 3601 })],
  ['a sound is still playing or paused after an hour', playing({ pauses: [{ at: 0.005 }] })],
  ['the scene is silent', playing({ gain: 0 })],
])('with no duration, "%s" asks for one and changes no file', async (reason, scene) => {
  const { render, snapshot } = project(scene);
  const before = snapshot();
  await expect(render('out.wav', '-r', '8000')).rejects.toThrow(
    `scene.json: there is no "duration", and ${reason}; add one, or pass --duration`,
  );
  expect(snapshot()).toEqual(before);
});

test('the example of a hall is heard from its door, then all round, and to the end of its tail', async () => {
  const example = (name) => readFileSync(new URL(`../../examples/${name}`, import.meta.url));
  const { render, output } = project(JSON.parse(example('hall.json')), { 'chime.wav': example('chime.wav') });
  expect(await render('out.wav')).not.toContain('warning');
  const { channels } = await decodeAudio(output());
  const during = (from, to) => channels.map((samples) => samples.subarray(from * 48000, to * 48000));
  // The chimes have ended at these times, and only the hall sounds.
  const [outside, inside] = [during(0.8, 1.4), during(7.05, 7.65)];
  expect(balance(...outside)).toBeLessThan(-0.3);
  expect(correlation(...outside)).toBeGreaterThan(0.7);
  // The same chime's tail from about 3 m outside the door, where the inverse of distance takes 9.5 dB.
  const loudness = ([left, right]) => decibels(power(left) + power(right));
  expect(Math.abs(loudness(inside) - loudness(during(3.05, 3.65)) - 9.5)).toBeLessThan(4);
  // The last chime ends at 9.5 s, and its tail takes a decay to fall the first 60 dB.
  expect(channels[0].length / 48000).toBeGreaterThan(9.5 + 2.4);
  expect(peak(channels[0].subarray(-4800))).toBeLessThanOrEqual(2 ** -22);
});

test('with no duration, the slowest tail is whole, even after it has rung unheard', async () => {
  const shape = { type: 'cuboid', width: 20, height: 9, depth: 40 };
  const changes = [
    { at: 0.5, gain: 0 },
    { at: 8, gain: 1 },
  ];
  const { render, output } = project(sceneWith({}, { rooms: { hall: { shape, decay: 20, gain: 1, changes } } }));
  await render('out.wav', '-r', '8000');
  const [left] = (await decodeAudio(output())).channels;
  await render('out.wav', '-r', '8000', '-d', '70');
  const [longer] = (await decodeAudio(output())).channels;
  expect([peak(left.subarray(8000, 7 * 8000)), peak(longer.subarray(left.length))]).toEqual([0, 0]);
  expect(left.length / 8000).toBeGreaterThan(20);
});
