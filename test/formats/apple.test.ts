// Files with the habits of Apple's tools, which do not run here, and so are written by hand.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { planeWeights } from '../../src/main/clips/downmix.js';
import { decodeAudio } from '../../src/scene/audio/decode.js';
import { aiffChunk, bigEndian, chunk, SAW, wav } from '../scene/fixtures.js';
import { asFfmpegReads, byFfmpeg, concat, decode, expectSame, save } from './tools.js';

const FRAMES = 1280;
/** The compression type, its bits in the header, and the options with which ffmpeg writes such samples bare. */
const TYPES = [
  ['', 8, '-f s8'],
  ['', 16, '-f s16be'],
  ['', 24, '-f s24be'],
  ['NONE', 32, '-f s32be'],
  ['twos', 16, '-f s16be'],
  ['sowt', 16, '-f s16le'],
  ['raw ', 8, '-f u8'],
  ['in24', 24, '-f s24be'],
  ['in32', 32, '-f s32be'],
  ['fl32', 32, '-f f32be'],
  ['fl64', 64, '-f f64be'],
  ['ulaw', 16, '-f mulaw'],
  ['alaw', 16, '-f alaw'],
  ['ima4', 0, '-c:a adpcm_ima_qt -map 0 -f data'],
];

const bare = (options, channels) => readFileSync(byFfmpeg(`${options} a.bin`, { channels, frames: FRAMES }));

/** Plain AIFF if there is no `type`. As in afconvert's files, `FLLR` brings the samples to byte 4,096. */
function aiffOf(data, options) {
  const { type = '', bits = 16, channels = 2, frames = FRAMES, offset = 0, blockBytes = 0 } = options;
  const { extra = [], after = [], isFilled = true } = options;
  const fields = bigEndian(
    [2, channels],
    [4, type === 'ima4' ? frames / 64 : frames],
    [2, bits],
    [4, 0x400eac44],
    [6, 0],
  );
  const head = concat(
    ...(type ? ['AIFC', aiffChunk('FVER', bigEndian([4, 0xa2805140]))] : ['AIFF']),
    aiffChunk('COMM', concat(fields, type && `${type}\x0aLinear PCM\0`)),
    ...extra,
  );
  const filler = isFilled ? aiffChunk('FLLR', Buffer.alloc(4096 - 32 - head.length)) : '';
  const sound = aiffChunk('SSND', concat(bigEndian([4, offset], [4, blockBytes]), '!'.repeat(offset), data));
  return save('a.aiff', aiffChunk('FORM', concat(head, filler, sound, ...after)));
}

test.each(TYPES)(
  'AIFF of type "%s" and %d bits is read as ffmpeg reads it, wherever its samples lie',
  async (...row) => {
    const [type, bits, options] = row;
    const data = [1, 2].map((channels) => bare(options, channels));
    const layouts = fc.record({
      channels: fc.constantFrom(1, 2),
      offset: fc.oneof(fc.constant(0), fc.nat(9000)),
      blockBytes: fc.oneof(fc.constant(0), fc.nat(9000)),
      isFilled: fc.boolean(),
      extra: fc.subarray([
        aiffChunk('NAME', concat('odd')),
        aiffChunk('(c) ', concat('a')),
        aiffChunk('APPL', concat('')),
      ]),
      after: fc.subarray([aiffChunk('LGWV', Buffer.alloc(301, 9))]),
    });
    const agrees = async (layout) => {
      const path = aiffOf(data[layout.channels - 1], { type, bits, ...layout });
      const audio = await decode(path);
      expect([audio.sampleRate, audio.channels[0].length]).toEqual([44_100, FRAMES]);
      expectSame(audio.channels, asFfmpegReads(path, layout.channels));
    };
    await fc.assert(fc.asyncProperty(layouts, agrees), { seed: bits + type.length, numRuns: 5 });
  },
);

test('AIFF whose header states too few frames is whole, as ffmpeg reads it', async () => {
  const path = aiffOf(bare('-f s16be', 2), { frames: 100 });
  expectSame((await decode(path)).channels, asFfmpegReads(path, 2));
});

test('AIFF leaves out the padding that fills its last block', async () => {
  const data = bare('-f s16be', 2);
  const padded = aiffOf(concat(data, '!'.repeat(8192 - data.length)), { blockBytes: 4096 });
  expectSame((await decode(padded)).channels, asFfmpegReads(aiffOf(data, {}), 2));
});

test('WAV with a FLLR chunk is read as ffmpeg reads it', async () => {
  const path = save('a.wav', wav(SAW, { before: [chunk('FLLR', Buffer.alloc(4044))] }));
  expectSame((await decode(path)).channels, asFfmpegReads(path, 1));
});

describe("Core Audio's channel layout", () => {
  const H = Math.SQRT1_2;
  const GAINS = { L: [1, 0], R: [0, 1], C: [H, H], LFE: [0, 0], Ls: [H, 0], Rs: [0, H], Cs: [0.5, 0.5] };
  Object.assign(GAINS, { W: [1, 1], X: [0, 0] });
  const tagged = (tag, count) => bigEndian([2, tag], [2, count], [8, 0]);
  const labelled = (...labels) =>
    concat(bigEndian([8, 0], [4, labels.length]), ...labels.map((label) => bigEndian([4, label], [16, 0])));

  /** Each channel has a level of a half in one frame, its own. */
  function impulses(layout, channels) {
    const data = Buffer.alloc(2 * channels * channels);
    for (let channel = 0; channel < channels; channel++) data[2 * (channels + 1) * channel] = 0x40;
    return aiffOf(data, { channels, frames: channels, extra: [aiffChunk('CHAN', layout)] });
  }

  test.each([
    ['L R Ls Rs C', tagged(109, 5)],
    ['L R Ls Rs C Cs', tagged(110, 6)],
    ['C L R Ls Rs LFE', tagged(124, 6)],
    ['C L R L R Ls Rs LFE', tagged(127, 8)],
    ['L R Ls Rs C LFE L R', tagged(129, 8)],
    ['L R Ls Rs C Ls Rs', tagged(140, 7)],
    ['C L R Ls Rs Cs LFE', tagged(142, 7)],
    ['L C R', tagged(150, 3)],
    ['W X X X', tagged(107, 4)],
    ['W X X X X X X X X', tagged(190, 9)],
    ['L R C LFE Ls Rs', tagged(147, 6)],
    ['L R LFE', bigEndian([4, 1 << 16], [4, 0b1011], [4, 0])],
    ['Ls Rs C LFE L R', labelled(33, 34, 3, 4, 1, 2)],
    ['W X X X', labelled(200, 201, 202, 203)],
  ])('%s sends each channel to its side', async (order, layout) => {
    const names = order.split(' ');
    const audio = await decode(impulses(layout, names.length));
    const [mid, side = [0]] = planeWeights(audio);
    for (const [frame, name] of names.entries()) {
      for (const [ear, sign] of [1, -1].entries()) {
        const mix = audio.channels.reduce((sum, samples, at) => sum + (mid[at] + sign * side[at]) * samples[frame], 0);
        expect(2 * mix).toBeCloseTo(GAINS[name][ear], 5);
      }
    }
  });

  test('that is not known is refused', async () => {
    await expect(decode(impulses(tagged(999, 6), 6))).rejects.toThrow('channel layout 999');
  });
});

test("an MP3 from iTunes, with an ID3v2.2 tag and no LAME header, has the stretch of ffmpeg's samples that it states", async () => {
  const text = '\0engiTunSMPB\0 00000000 00000210 000003D9 0000000000002717 00000000 00000000\0';
  const tag = concat('ID3\x02\0\0\0\0\x10\0', 'COM', bigEndian([3, text.length]), text.padEnd(2048 - 6, '\0'));
  const path = byFfmpeg('-write_xing 0 -id3v2_version 0 a.mp3');
  // The comment counts from the end of the decoder's own delay.
  const start = 0x210 + 529;
  const stated = asFfmpegReads(path, 2).map((samples) => samples.subarray(start, start + 0x2717));
  expectSame((await decodeAudio(concat(tag, readFileSync(path)))).channels, stated, 1e-4);
});
