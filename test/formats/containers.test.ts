import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { planeWeights } from '../../src/main/clips/downmix.js';
import { decodeAudio } from '../../src/scene/audio/decode.js';
import { peak, signal } from '../support/measure.js';
import { asFfmpegReads, byFfmpeg, decode, expectSame, LIBOPUS } from './tools.js';

describe('a channel layout', () => {
  const USUAL = { '3.0': 3, '5.0': 5, 5.1: 6, 6.1: 7, 7.1: 8 };
  const OTHERS = {
    2.1: 3,
    '3.0(back)': 3,
    '4.0': 4,
    3.1: 4,
    4.1: 5,
    '5.1(side)': 6,
    '6.0': 6,
    '7.0': 7,
    '7.1(wide)': 8,
  };
  const rows = (layouts, files) => Object.entries(layouts).flatMap((layout) => files.map((file) => [file, ...layout]));

  test.each([
    ...rows(USUAL, ['a.wav', 'a.flac', 'a.aiff', 'a.ogg', 'a.opus']),
    ...rows(OTHERS, ['a.wav', 'a.flac', 'a.aiff']),
  ])('of %s in %s is mixed down as ffmpeg mixes it', async (file, layout, channels) => {
    const path = byFfmpeg(file, { layout, channels, rate: 48_000, frames: 60_000 });
    const audio = await decode(path);
    const [mid, side] = planeWeights(audio);
    const stereo = [1, -1].map((sign) =>
      signal(60_000, (frame) =>
        audio.channels.reduce((sum, samples, at) => sum + (mid[at] + sign * side[at]) * samples[frame], 0),
      ),
    );
    const expected = asFfmpegReads(
      path,
      2,
      '-af aresample=osf=flt:tsf=fltp:rematrix_maxval=100 -ac 2',
      file === 'a.opus' ? LIBOPUS : '',
    );
    expectSame(
      stereo,
      expected.map((samples) => samples.subarray(0, 60_000)),
      1e-4,
    );
  });
});

test.each(['a.ogg', 'a.opus', 'a.flac', '-c:a flac a.oga'])(
  '%s gives the loop in its comments, after a long one',
  async (file) => {
    const comments = `-metadata lyrics=${'la'.repeat(40_000)} -metadata LOOPSTART=1200 -metadata LOOPLENGTH=4800`;
    const audio = await decode(byFfmpeg(`${comments} ${file}`, { rate: 48_000 }));
    expect([audio.loop, audio.channels[0].length]).toEqual([{ start: 0.025, end: 0.125 }, 10_007]);
  },
);

test.each([
  'a.wav',
  '-c:a pcm_f32le -rf64 always a.wav',
  '-c:a adpcm_ms a.wav',
  '-c:a adpcm_ima_wav a.wav',
  'a.w64',
  '-c:a pcm_f32be a.aiff',
  '-c:a adpcm_ima_qt a.aiff',
  '-metadata_header_padding 0 a.flac',
  'a.mp3',
  'a.ogg',
  'a.opus',
])('%s, damaged or cut anywhere, gives finite samples or says what is wrong', async (options) => {
  const file = readFileSync(byFfmpeg(options, { frames: 3000 }));
  const place = fc.oneof(fc.nat(130), fc.nat(file.length - 1));
  const damage = fc.record({ at: place, value: fc.oneof(fc.constantFrom(0, 255), fc.nat(255)), cut: fc.boolean() });
  const isHonest = async ({ at, value, cut }) => {
    const bytes = new Uint8Array(cut ? file.subarray(0, at) : file.with(at, value));
    const result = await decodeAudio(bytes).catch((error) => error);
    if (result instanceof Error) {
      expect(result.message).toMatch(/^the (\w+ ){0,2}file /);
      return;
    }
    expect(result.channels.every((samples) => samples.every(Number.isFinite))).toBe(true);
    expect(Math.max(...result.channels.map(peak))).toBeGreaterThan(0);
  };
  await fc.assert(fc.asyncProperty(damage, isHonest), { seed: 2, numRuns: 400 });
});
