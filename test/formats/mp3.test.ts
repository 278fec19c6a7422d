import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeAudio } from '../../src/scene/audio/decode.js';
import { bigEndian } from '../scene/fixtures.js';
import { peak, random } from '../support/measure.js';
import {
  asFfmpegReads,
  asSndfileReads,
  byFfmpeg,
  byLame,
  bySox,
  concat,
  decode,
  expectSame,
  run,
  save,
} from './tools.js';

const RATES = [8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];
const sources = fc.record({
  channels: fc.constantFrom(1, 2),
  frames: fc.integer({ min: 2000, max: 30_000 }),
  rate: fc.constantFrom(...RATES),
});

function randomBytes(length, seed) {
  const next = random(seed);
  return Uint8Array.from({ length }, () => 256 * next());
}

test('whatever LAME writes is read as ffmpeg reads it', async () => {
  const modes = fc.constantFrom('-b 64', '-V0', '-V7', '--abr 48');
  const habits = fc.subarray(['-p', '-t', '--nores', '-m s']);
  const agrees = async (source, mode, flags) => {
    const options = flags.filter((flag) => source.channels === 2 || flag !== '-m s').join(' ');
    const path = byLame(`${mode} --resample ${source.rate / 1000} ${options}`, source);
    const audio = await decode(path);
    expect(audio.sampleRate).toBe(source.rate);
    expectSame(audio.channels, asFfmpegReads(path, source.channels), 1e-4);
  };
  await fc.assert(fc.asyncProperty(sources, modes, habits, agrees), { seed: 4, numRuns: 40 });
});

test('a file from LAME is refused wherever it is cut off', async () => {
  const file = new Uint8Array(readFileSync(byLame('-V2')));
  const isRefused = async (lost) => {
    await expect(decodeAudio(file.subarray(0, -lost))).rejects.toThrow(/cut off|no samples/);
  };
  await fc.assert(fc.asyncProperty(fc.integer({ min: 1, max: file.length - 4 }), isRefused), { seed: 8, numRuns: 200 });
});

test('tracks that LAME encoded without gaps are read as ffmpeg reads them', async () => {
  const waves = [30_011, 20_000].map((frames) => bySox('-b 16 a.wav', { frames }));
  run('lame', ['--nogaptags', '--nogap', ...waves]);
  for (const path of waves.map((wave) => wave.replace(/wav$/, 'mp3'))) {
    expectSame((await decode(path)).channels, asFfmpegReads(path, 2), 1e-4);
  }
});

describe('free format, which ffmpeg does not read,', () => {
  test('is read as libsndfile reads it', async () => {
    const agrees = async (source, share, flags) => {
      const kilobits = Math.round(share * (source.rate < 32_000 ? 160 : 320));
      const options = `--freeformat -b ${kilobits} --resample ${source.rate / 1000} ${flags.join(' ')}`;
      const path = byLame(options, source);
      const { channels } = await decode(path);
      // Sndfile-convert brings the peak of a lossy file to 1.
      const level = Math.max(...channels.map(peak));
      const expected = asSndfileReads(path, source.channels).map((samples) => samples.map((sample) => sample * level));
      expectSame(channels, expected, 1e-4);
    };
    const shares = fc.integer({ min: 15, max: 100 }).map((percent) => percent / 100);
    const habits = fc.subarray(['-p', '--add-id3v2 --tt a']);
    await fc.assert(fc.asyncProperty(sources, shares, habits, agrees), { seed: 5, numRuns: 30 });
  });

  test('is read with no header, as LAME reads it', async () => {
    const path = byLame('--freeformat -b 150 -t');
    const { channels } = await decode(path);
    expect(channels[0]).toHaveLength(10 * 1152);
    run('lame', ['--decode', path, `${path}.wav`]);
    // LAME leaves out its decoder's delay.
    const late = channels.map((samples) => samples.subarray(529));
    expectSame(late, asFfmpegReads(`${path}.wav`, 2), 1e-4);
  });

  test.each([330, 400, 640])('is refused at %d kbit/s', async (kilobits) => {
    const path = byLame(`--freeformat -b ${kilobits}`);
    await expect(decode(path)).rejects.toThrow(`free format at ${kilobits} kbit/s`);
  });
});

test('tags, pictures and padding change no sample', async () => {
  const files = ['-V2', '-t'].map((options) => readFileSync(byLame(options)));
  const clean = await Promise.all(files.map((file) => decodeAudio(new Uint8Array(file))));
  // A picture may hold anything, even packets.
  const picture = (seed) => concat(randomBytes(20_000, seed), files[1]);
  const id3 = (body, version) => {
    const size = [21, 14, 7, 0].map((shift) => (body.length >> shift) & 0x7f);
    const fields = [version, 0, version === 4 ? 0x10 : 0, ...size];
    return concat('ID3', fields, body, ...(version === 4 ? ['3DI', fields] : []));
  };
  const ape = (body, hasHeader) => {
    const fields = (flags) => new Uint8Array(Uint32Array.of(2000, body.length + 32, 1, flags, 0, 0).buffer);
    return concat(...(hasHeader ? ['APETAGEX', fields(0xa000_0000)] : []), body, 'APETAGEX', fields(0));
  };
  const agrees = async (which, seed, before, after) => {
    const extras = {
      id3v23: id3(picture(seed), 3),
      id3v24: id3(picture(seed), 4),
      ape: ape(picture(seed), true),
      footerOnlyApe: ape(randomBytes(20_000, seed), false),
      lyrics: 'LYRICSBEGININD0000200000021LYRICS200',
      zeros: new Uint8Array(seed % 3000),
      junk: randomBytes(seed % 3000, seed),
      id3v1: concat('TAG', randomBytes(125, seed)),
    };
    const [head, tail] = [before, after].map((names) => names.map((name) => extras[name]));
    expectSame((await decodeAudio(concat(...head, files[which], ...tail))).channels, clean[which].channels);
  };
  const before = fc.tuple(fc.subarray(['id3v23', 'id3v24', 'ape']), fc.constantFrom([], ['zeros'], ['junk']));
  const after = fc.subarray(['id3v24', 'ape', 'zeros', 'footerOnlyApe', 'lyrics', 'id3v1']);
  const lists = [before.map((names) => names.flat()), after];
  await fc.assert(fc.asyncProperty(fc.nat(1), fc.nat(1e6), ...lists, agrees), { seed: 6, numRuns: 150 });
});

describe.each([
  ['Xing', (packets) => concat('Xing', bigEndian([4, 1], [4, packets]))],
  ['VBRI', (packets) => concat('VBRI', bigEndian([2, 1], [2, 1105], [2, 75], [4, 384 * (packets + 1)], [4, packets]))],
])("a %s header without LAME's extension", (_name, header) => {
  function file() {
    const sound = readFileSync(byLame('-b 128 -t', { rate: 48_000, frames: 30_011 }));
    const packet = new Uint8Array(384);
    packet.set(sound.subarray(0, 4));
    packet.set(header(sound.length / 384), 36);
    return concat(packet, sound);
  }

  test('is read as ffmpeg reads it', async () => {
    const path = save('a.mp3', file());
    expectSame((await decode(path)).channels, asFfmpegReads(path, 2), 1e-4);
  });

  test('shows that a file is cut off', async () => {
    await expect(decodeAudio(file().subarray(0, 5000))).rejects.toThrow('holds 12 of 28 frames');
  });
});

test('a recording that starts and ends within packets has the samples of those that are whole', async () => {
  const path = byLame('-b 128 -t', { rate: 48_000, frames: 60_000 });
  const { channels } = await decodeAudio(new Uint8Array(readFileSync(path).subarray(5 * 384 - 100, 40 * 384 + 100)));
  expect(channels[0]).toHaveLength(35 * 1152);
  // The first packets lack what they borrowed from earlier ones.
  const settled = channels.map((samples) => samples.subarray(4 * 1152));
  const whole = asFfmpegReads(path, 2).map((samples) => samples.subarray(9 * 1152, 40 * 1152));
  expectSame(settled, whole, 1e-4);
});

test('files that ffmpeg joined, under one header that leaves those of the parts, lose nothing', async () => {
  const parts = save('a.mp3', concat(readFileSync(byLame('-V2')), readFileSync(byLame('-V2'))));
  run('ffmpeg', ['-i', parts, '-c', 'copy', `${parts}.mp3`]);
  const [left] = (await decode(`${parts}.mp3`)).channels;
  expect(left.length).toBeGreaterThanOrEqual(2 * 10_007);
  expectSame([left.subarray(-10_007)], [asFfmpegReads(byLame('-V2'), 2)[0]], 1e-4);
});

test.each([
  ['-c:a libtwolame -b:a 192k a.mp2', 44_100],
  ['-b:a 64k a.mp2', 22_050],
  ['-c:a mp2 a.wav', 32_000],
])('%s at %d Hz is read as ffmpeg reads it', async (options, rate) => {
  const path = byFfmpeg(options, { rate });
  expectSame((await decode(path)).channels, asFfmpegReads(path, 2, '', '-c:a mp2float'), 1e-4);
});

test('layer I is read as ffmpeg reads it', async () => {
  // Mono at 48 kHz and 128 kbit/s, with four bits a sample in the two lowest bands.
  const packet = (seed) => concat('\xff\xff\x44\xc0\x33', new Uint8Array(15), '\x20\x80', Buffer.alloc(106, seed));
  const path = save('a.mp1', concat(...Array.from({ length: 30 }, (_, index) => packet(0x11 * (index % 14)))));
  expectSame((await decode(path)).channels, asFfmpegReads(path, 1, '', '-f mp3 -c:a mp1float'), 1e-4);
});

test('a video with MP3 in it is not taken for MP3', async () => {
  await expect(decode(byFfmpeg('-c:a libmp3lame -b:a 32k a.mpg'))).rejects.toThrow('the file is a video');
});

describe.each(['latin1', 'utf16le'])("Apple's comment of gaps, in %s behind cover art,", (encoding) => {
  const frames = 10_007;
  const frame = (name, body) => concat(name, bigEndian([4, body.length]), '\0\0', body);

  /** A file with no LAME header. Its comment states LAME's delay of 576 frames, and `length`. */
  function tagged(length) {
    const path = byLame('-b 128 -t', { frames });
    const padding = asFfmpegReads(path, 2)[0].length - 576 - frames;
    const hex = (number, digits = 8) => number.toString(16).toUpperCase().padStart(digits, '0');
    const mark = encoding === 'latin1' ? '' : '\ufeff';
    const text = `${mark}iTunSMPB\0${mark} ${hex(0)} ${hex(576)} ${hex(padding)} ${hex(length, 16)} ${hex(0)}`;
    const comment = concat(mark ? '\x01eng' : '\0eng', Buffer.from(text, encoding));
    const body = concat(frame('APIC', randomBytes(8150, 1)), frame('COMM', comment));
    const size = [21, 14, 7, 0].map((shift) => (body.length >> shift) & 127);
    return { path, file: concat('ID3\x03\0\0', size, body, readFileSync(path)) };
  }

  test("trims as LAME's header does", async () => {
    const { channels } = await decodeAudio(tagged(frames).file);
    expectSame(channels, asFfmpegReads(byLame('-b 128', { frames }), 2), 1e-4);
  });

  test('is ignored if it was copied from another file', async () => {
    const { path, file } = tagged(frames - 100);
    expectSame((await decodeAudio(file)).channels, asFfmpegReads(path, 2), 1e-4);
  });
});
