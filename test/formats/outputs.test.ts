import { expect, test } from 'vitest';
import { createOfflineRenderer } from '../../src/offline/index.js';
import { loadScene } from '../../src/scene/index.js';
import { project } from '../cli/project.js';
import { sceneOf } from '../scene/fixtures.js';
import { deviation, dot, peak, power } from '../support/measure.js';
import { asFfmpegReads, probe } from './tools.js';

/** An odd number, so that one and nine channels of 24 bits need padding. */
const FRAMES = 4801;

/** A point a metre away, `degrees` to the right of ahead. */
function pointAt(degrees, settings = {}) {
  const angle = (degrees * Math.PI) / 180;
  const position = [Math.sin(angle), 0, -Math.cos(angle)];
  return { ...sceneOf('saw.wav', { position, ...settings }), duration: FRAMES / 48000 };
}

test.each([
  ['stereo', 2, 'stereo'],
  ['headphones', 2, 'stereo'],
  ['mono', 1, 'mono'],
  ['quad', 4, 'quad'],
  ['5.1', 6, '5.1'],
  ['7.1', 8, '7.1'],
  ['ambisonic1', 4, 'unknown'],
  ['ambisonic2', 9, 'unknown'],
  ['ambisonic3', 16, 'unknown'],
])(
  '--mode %s writes %d channels that ffprobe calls %s, with what the renderer gives',
  async (mode, channels, layout) => {
    const { render, path, output } = project(pointAt(70, { shape: { type: 'sphere', radius: 0.5 }, lfe: 1 }));
    await render('out.wav', '--mode', mode);
    expect(probe(path('out.wav'))).toEqual({ sampleRate: 48000, channels, layout, frames: FRAMES });
    expect(Buffer.from(output()).readUInt32LE(4)).toBe(output().length - 8);

    const renderer = await createOfflineRenderer({ output: mode });
    await loadScene(renderer, path('scene.json'));
    const expected = renderer.render(FRAMES / 48000);
    expect(Math.max(...expected.map(peak))).toBeGreaterThan(0.1);
    for (const [index, samples] of asFfmpegReads(path('out.wav'), channels).entries()) {
      expect(deviation(samples, expected[index])).toBeLessThanOrEqual(2 ** -24);
    }
  },
);

test.each([
  ['quad', 4, { FL: -45, FR: 45, BL: -135, BR: 135 }],
  ['5.1', 6, { FL: -30, FR: 30, FC: 0, BL: -110, BR: 110 }],
  ['7.1', 8, { FL: -30, FR: 30, FC: 0, BL: -150, BR: 150, SL: -90, SR: 90 }],
])('in %s, ffmpeg finds a point in the speaker at its angle', async (mode, count, angles) => {
  for (const [speaker, degrees] of Object.entries(angles)) {
    const { render, path } = project(pointAt(degrees));
    await render('out.wav', '-m', mode, '-b', '16');
    const whole = asFfmpegReads(path('out.wav'), count).reduce((sum, samples) => sum + power(samples), 0);
    const [own] = asFfmpegReads(path('out.wav'), 1, `-af pan=mono|c0=${speaker}`);
    expect(power(own) / whole, speaker).toBeGreaterThan(0.95);
  }
});

test.each(['5.1', '7.1'])("in %s, ffmpeg's LFE sounds only with the setting lfe", async (mode) => {
  const peaks = [];
  for (const settings of [{}, { lfe: 1 }]) {
    const { render, path } = project(pointAt(0, settings));
    await render('out.wav', '-m', mode);
    peaks.push(peak(asFfmpegReads(path('out.wav'), 1, '-af pan=mono|c0=LFE')[0]));
  }
  expect([peaks[0], peaks[1] > 0.05]).toEqual([0, true]);
});

test('an ambisonic file holds W, Y, Z and X, with Y to the left', async () => {
  const { render, path } = project(pointAt(-60));
  await render('out.wav', '-m', 'ambisonic1', '-b', '32');
  const [w, ...rest] = asFfmpegReads(path('out.wav'), 4);
  expect(rest.map((samples) => dot(samples, w) / dot(w, w))).toEqual(
    [Math.sqrt(0.75), 0, 0.5].map((gain) => expect.closeTo(gain, 3)),
  );
});
