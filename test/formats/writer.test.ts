import { describe, expect, test } from 'vitest';
import { toWav } from '../../src/scene/audio/write-wav.js';
import { noise } from '../support/measure.js';
import { asFfmpegReads, asSoxReads, expectSame, probe, run, save } from './tools.js';

const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());

/** An odd number of frames, which every depth holds exactly. */
const blockOf = (channels) =>
  Array.from({ length: channels }, (_, seed) => noise(1001, seed + 1).map((x) => Math.round(x * 9000) / 32768));

describe.each([16, 24, 32])('in %d bits', (bitDepth) => {
  // Ffprobe takes a layout from the mask alone, and plain mono and stereo files have none.
  const ifMasked = (layout) => (bitDepth === 24 ? layout : 'unknown');

  test.each([
    [1, false, ifMasked('mono')],
    [2, false, ifMasked('stereo')],
    [4, false, 'quad'],
    [6, false, '5.1'],
    [8, false, '7.1'],
    [4, true, 'unknown'],
    [9, true, 'unknown'],
    [16, true, 'unknown'],
  ])(
    '%d channels (ambisonic: %s) are "%s" to ffprobe, and whole to ffmpeg and sox',
    async (count, ambisonic, layout) => {
      const channels = blockOf(count);
      const file = await bytesOf(toWav({ sampleRate: 768_000, channels }, { bitDepth, ambisonic }));
      expect([file.length % 2, file.readUInt32LE(4)]).toEqual([0, file.length - 8]);
      const path = save('a.wav', file);
      expect(probe(path)).toEqual({ sampleRate: 768_000, channels: count, layout, frames: 1001 });
      expectSame(asFfmpegReads(path, count), channels);
      expectSame(asSoxReads(path, count), channels);
    },
  );
});

test.each([
  ['quad', 'FL FR BL BR'],
  ['5.1', 'FL FR FC LFE BL BR'],
  ['7.1', 'FL FR FC LFE BL BR SL SR'],
])('ffmpeg finds the speakers of %s in the order %s', async (_, order) => {
  const speakers = order.split(' ');
  const channels = blockOf(speakers.length);
  const path = save('a.wav', await bytesOf(toWav({ sampleRate: 48_000, channels })));
  for (const [index, speaker] of speakers.entries()) {
    expectSame(asFfmpegReads(path, 1, `-af pan=mono|c0=${speaker}`), [channels[index]]);
  }
});

test('a whole file is audio/wav of 16 bits unless told, and clamps', async () => {
  const blob = toWav({ sampleRate: 48_000, channels: [Float32Array.of(2, 1, 0, -1, -2)] });
  const codes = run('sox', [save('a.wav', await bytesOf(blob)), '-t', 's16', '-']);
  expect([blob.type, blob.size]).toEqual(['audio/wav', 44 + 2 * 5]);
  expect([...new Int16Array(new Uint8Array(codes).buffer)]).toEqual([32767, 32767, 0, -32768, -32768]);
});
