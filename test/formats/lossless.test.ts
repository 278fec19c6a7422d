import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeAudio } from '../../src/scene/audio/decode.js';
import { aiff, chunk, folder, SAW } from '../scene/fixtures.js';
import { noise, random } from '../support/measure.js';
import { oldFlac } from './flac-writer.js';
import {
  asFfmpegReads,
  asSoxReads,
  byFfmpeg,
  bySox,
  decode,
  expectSame,
  inMonoAndStereo,
  run,
  save,
  tones,
} from './tools.js';

const each = (names, form) => names.split(' ').map((name) => form.replace('%', name));

const EXACT = [
  ...each('u8 s16le s24le s32le f32le f64le alaw mulaw', '-c:a pcm_% a.wav'),
  ...each('s16le s24le f32le', '-c:a pcm_% -rf64 always a.wav'),
  ...each('s16le s24le f64le', '-c:a pcm_% a.w64'),
  ...each('s8 u8 s16be s16le s24be s32be f32be f64be alaw mulaw', '-c:a pcm_% a.aiff'),
  '-c:a adpcm_ima_qt a.aiff',
  '-write_bext 1 -write_peak on -metadata title=odd a.wav',
  '-write_id3v2 1 -metadata title=odd a.aiff',
  ...each('0 5 12', '-sample_fmt s16 -compression_level % a.flac'),
  ...each('indep left_side right_side mid_side', '-sample_fmt s32 -ch_mode % a.flac'),
  '-c:a flac a.oga',
];

test.each(inMonoAndStereo(EXACT))(
  'ffmpeg %s in %d channels is read exactly as ffmpeg reads it',
  async (options, channels) => {
    const path = byFfmpeg(options, { channels });
    const audio = await decode(path);
    expect(audio.sampleRate).toBe(44_100);
    expectSame(audio.channels, asFfmpegReads(path, channels));
  },
);

test.each(
  inMonoAndStereo([
    ...each('8 16 24 32', '-b % a.aiff'),
    '-b 24 a.aifc',
    '-e float a.aifc',
    '-b 16 -B a.wav',
    '-b 24 -B a.wav',
    '-b 24 a.wav',
    '-b 24 -t wavpcm a.wav',
    '-b 8 a.flac',
    '-b 16 a.w64',
  ]),
)('sox %s in %d channels is read as sox reads it', async (options, channels) => {
  const path = bySox(options, { channels });
  // Sox rounds a float to 25 bits.
  expectSame((await decode(path)).channels, asSoxReads(path, channels), 1e-7);
});

test.each(['wav', 'wav -rf64 always', 'w64', 'aiff', 'flac'])(
  '%s that ffmpeg streamed to a pipe is whole',
  async (format) => {
    const path = byFfmpeg('a.wav');
    const streamed = run('ffmpeg', ['-i', path, '-f', ...format.split(' '), '-']);
    expectSame((await decodeAudio(new Uint8Array(streamed))).channels, asFfmpegReads(path, 2));
  },
);

test.each(['wav', 'aiff'])('%s that sox streamed to a pipe is whole', async (format) => {
  const path = byFfmpeg('a.wav');
  const streamed = run('sox', `-t s16 -r 44100 -c 2 - -t ${format} -`.split(' '), run('sox', [path, '-t', 's16', '-']));
  expectSame((await decodeAudio(new Uint8Array(streamed))).channels, asFfmpegReads(path, 2));
});

test.each(['a.wav', 'a.aiff', 'a.flac'].flatMap((name) => [3000, 37_801, 768_000].map((rate) => [name, rate])))(
  '%s at %d Hz keeps its rate',
  async (name, rate) => {
    const wave = byFfmpeg('a.wav', { rate });
    const path = join(folder(), name);
    if (name === 'a.flac') run('flac', ['--lax', wave, '-o', path]);
    else run('ffmpeg', ['-i', wave, path]);
    const audio = await decode(path);
    expect(audio.sampleRate).toBe(rate);
    expectSame(audio.channels, asFfmpegReads(wave, 2));
  },
);

/** A WAV file of `depth` bits at the top of words of `size` bytes, and the samples that it stands for. */
function narrowWav(floats, { depth, size, channels, extensible = true }) {
  const full = 2 ** (depth - 1);
  const codes = Array.from(floats, (sample) => Math.min(full - 1, Math.floor(sample * full)));
  const data = Buffer.alloc(codes.length * size);
  for (const [at, code] of codes.entries()) {
    const word = code * 2 ** (8 * size - depth);
    if (size === 1) data[at] = word + 128;
    else data.writeIntLE(word, at * size, size);
  }
  const rate = 48_000 * size * channels;
  const fields = [extensible ? 0xfffe : 1, channels, 48_000, 0, rate & 0xffff, rate >> 16, size * channels];
  fields.push(...(extensible ? [8 * size, 22, depth, 0, 0, 1, 0, 0, 0x10, 0x80, 0xaa00, 0x3800, 0x719b] : [depth]));
  const chunks = [
    chunk('fmt ', Buffer.from(Uint16Array.from(fields).buffer)),
    chunk('data', data),
    Buffer.alloc(data.length % 2),
  ];
  const path = save('a.wav', chunk('RIFF', Buffer.concat([Buffer.from('WAVE'), ...chunks])));
  const samples = Float32Array.from(codes, (code) => code / full);
  return { path, expected: Array.from({ length: channels }, (_, c) => samples.filter((_, at) => at % channels === c)) };
}

const floatTones = (channels, frames) => new Float32Array(tones(channels, frames, 48_000).buffer);

test.each([
  [12, 2, false],
  [12, 2, true],
  [20, 3, false],
  [20, 3, true],
  [20, 4, true],
  [20, 4, false],
  [24, 4, false],
  [4, 1, false],
])('WAV of %d bits in %d bytes (extensible: %s) holds its samples', async (depth, size, extensible) => {
  const { path, expected } = narrowWav(floatTones(2, 1001), { depth, size, channels: 2, extensible });
  expectSame((await decode(path)).channels, expected);
  // Ffmpeg takes the size of a word from the bits that it holds.
  if (extensible && size === Math.ceil(depth / 8)) expectSame(asFfmpegReads(path, 2), expected);
});

test('AIFF of 12 bits, with its samples ahead of its format, is read as ffmpeg reads it', async () => {
  const path = save(
    'a.aiff',
    aiff(
      SAW.map((code) => code & ~15),
      { bits: 12 },
    ),
  );
  expectSame((await decode(path)).channels, asFfmpegReads(path, 1));
});

describe('FLAC', () => {
  test.each([4, 8, 12, 15, 16, 20, 24, 31, 32])('of %d bits from the reference encoder is lossless', async (depth) => {
    const source = narrowWav(floatTones(2, 10_007), { depth, size: Math.ceil(depth / 8), channels: 2 });
    run('flac', ['--lax', '--channel-map=none', '-8', source.path, '-o', `${source.path}.flac`]);
    expectSame((await decode(`${source.path}.flac`)).channels, source.expected);
  });

  test('is lossless whatever the signal and the settings of the encoder', async () => {
    const shapes = {
      tones: (sample) => sample,
      coarse: (sample) => Math.round(sample * 8) / 8,
      gated: (sample, at) => (at % 9000 < 3000 ? sample : 0),
      extreme: (_sample, at, next) => (at % 2 ? -1 : 1) * (next() < 0.1 ? -1 : 1),
      white: (_sample, _at, next) => 2 * next() - 1,
    };
    const settings = fc.record({
      depth: fc.constantFrom(8, 12, 16, 20, 24, 32),
      channels: fc.constantFrom(1, 2, 2, 2, 3, 8),
      shape: fc.constantFrom(...Object.keys(shapes)),
      block: fc.constantFrom(33, 192, 256, 576, 1000, 4608, 16_384, 65_535),
      order: fc.constantFrom(0, 1, 8, 32),
      partitions: fc.constantFrom(0, 4, 15),
      container: fc.constantFrom('--no-ogg', '--ogg'),
    });
    const isLossless = async ({ depth, channels, shape, block, order, partitions, container }) => {
      const next = random(block);
      const floats = floatTones(channels, 9001).map((sample, at) => shapes[shape](sample, at, next));
      const { path, expected } = narrowWav(floats, { depth, size: Math.ceil(depth / 8), channels });
      const options = `--lax --channel-map=none -m -b ${block} -l ${order} -r ${partitions} ${container}`;
      run('flac', [...options.split(' '), path, '-o', `${path}.out`]);
      expectSame((await decode(`${path}.out`)).channels, expected);
    };
    await fc.assert(fc.asyncProperty(settings, isLossless), { seed: 1, numRuns: 80 });
  });

  test.each([12, 16])(
    'of %d bits with the old numbering of varying blocks is read as ffmpeg reads it',
    async (depth) => {
      const blocks = [4608, 1152, 2304, 300, 4608].map((size) =>
        Array.from(noise(size, size), (x) => Math.round(x * 2 ** (depth - 2))),
      );
      const path = save('a.flac', oldFlac(blocks, depth));
      const { channels } = await decode(path);
      expectSame(channels, [Float32Array.from(blocks.flat(), (code) => code / 2 ** (depth - 1))]);
      expectSame(channels, asFfmpegReads(path, 1));
    },
  );
});
