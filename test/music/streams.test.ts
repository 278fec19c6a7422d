import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadClip, loadScene, renderScene } from '../../src/scene/index.js';
import { recordsOf } from '../mixer/desk.js';
import { createRig } from '../protocol/rig.js';
import { folder, tones } from '../scene/fixtures.js';
import { hasResolved, stage, TRANSPORTS } from '../support/hear.js';
import { deviation, join, largestStep, peak, RATE, signal } from '../support/measure.js';
import { damagedWav, noiseChannels, wavOf } from './files.js';

const repeated = (extension) => new Uint8Array(Buffer.concat(Array(16).fill(tones(extension))));

/** Loops, seeks, rates, a pause, a moved loop, a sound and a scatter. */
function perform(renderer, clip) {
  const music = renderer.play(clip, { loop: true, loopStart: 0.6001, loopEnd: 1.7, offset: 1.2 });
  music.set({ rate: 2.3 }, { at: 1.3, fade: 0.2 });
  music.seek(0.1, { at: 1.8, fade: 0.3 });
  music.pause({ at: 2.3 });
  music.resume({ at: 2.4 });
  music.set({ loopEnd: 2.9, rate: 0.7 }, { at: 2.6 });
  const emitter = renderer.createEmitter({ position: [2, 0, -1] });
  emitter.play(renderer.createSound({ clips: [clip], rate: [0.9, 1.1] }), { at: 0.5, offset: 2.5, duration: 1 });
  emitter.scatter(clip, { interval: 2 });
}

describe('a stream has the samples of the whole clip', () => {
  test.each([
    ['WAV', () => wavOf(noiseChannels(4))],
    ['WAV of two equal channels', () => wavOf(Array(2).fill(noiseChannels(4)[0]))],
    ['long WAV of another rate', () => wavOf(noiseChannels(21, 11_025), 11_025)],
    ...['ogg', 'opus', 'mp3', 'flac'].map((extension) => [extension, () => repeated(extension)]),
  ])('in %s, however the render is divided', async (_, make) => {
    const hear = async (stream, pieces, transport) => {
      const { renderer } = await stage({ transport });
      const clip = await loadClip(renderer, make(), { stream });
      expect(clip.streams).toBe(stream);
      perform(renderer, clip);
      return join(Array.from({ length: pieces }, () => renderer.render(3.5 / pieces)[1]));
    };
    const streamed = await hear(true, 1, TRANSPORTS[0]);
    expect(peak(streamed)).toBeGreaterThan(0.1);
    expect(deviation(streamed, await hear(false, 1, TRANSPORTS[0]))).toBeLessThan(1e-6);
    expect(deviation(streamed, await hear(true, 168, TRANSPORTS[1]))).toBe(0);
  });
});

test('stems stay on one frame, heard or not, and take little memory', async () => {
  const { renderer } = await stage({ sampleRate: 8000 });
  const [samples] = noiseChannels(100, 11_025, 1);
  const load = (sign) => loadClip(renderer, wavOf([samples.map((sample) => sign * sample)], 11_025), { stream: true });
  const clips = [await load(1), await load(-1)];
  const loaded = renderer.session.clipBytes;
  const [, late] = clips.map((clip, index) => renderer.play(clip, { loop: true, loopStart: 1.2345, gain: 1 - index }));
  late.set({ gain: 1 }, { at: 250 });
  const [left] = renderer.render(260);
  expect(peak(left.subarray(249 * 8000, 250 * 8000))).toBeGreaterThan(0.1);
  expect(peak(left.subarray(251 * 8000))).toBeLessThan(1e-3);
  expect(renderer.session.clipBytes - loaded).toBeLessThan(1e6);
});

test('a long clip of another rate takes no more than its samples, and keeps its pitch and loop', async () => {
  const tone = signal(20 * 44_100, (frame) => Math.sin((2 * Math.PI * 1050 * frame) / 44_100));
  const { renderer } = await stage({ maxClipBytes: 4 * tone.length + 2000 });
  const clip = await renderer.createClip({ sampleRate: 44_100, channels: [tone] });
  renderer.play(clip, { pan: 1, loop: true, offset: 19.9, loopStart: 4242 / 44_100 });
  const heard = renderer.render(0.3)[1];
  expect(deviation(heard, (frame) => Math.sin((2 * Math.PI * 1050 * frame) / RATE))).toBeLessThan(2e-4);
});

test('maxClipBytes counts the own samples of a converted clip, and the file of a stream', async () => {
  const { renderer } = await stage({ maxClipBytes: 300_000 });
  await expect(renderer.createClip({ sampleRate: 44_100, channels: noiseChannels(1, 44_100, 1) })).rejects.toThrow(
    'maxClipBytes',
  );
  await expect(loadClip(renderer, wavOf(noiseChannels(2, RATE, 1)), { stream: true })).rejects.toThrow('maxClipBytes');
  expect(renderer.session.clipBytes).toBe(1024);
});

test('a disposed stream plays to its end, and then gives all its memory back', async () => {
  const { renderer } = await stage();
  const [records, bytes] = [recordsOf(renderer), renderer.session.clipBytes];
  const channels = noiseChannels(2);
  const clip = await loadClip(renderer, wavOf(channels), { stream: true });
  renderer.play(clip);
  clip.dispose();
  expect(deviation(renderer.render(2)[0], channels[0])).toBeLessThan(1e-6);
  renderer.render(0.1);
  expect([recordsOf(renderer), renderer.session.clipBytes]).toEqual([records, bytes]);
});

test.each(TRANSPORTS)('damage midway fades the playback out, and ends it with an error (%s)', async (transport) => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const { renderer } = await stage({ transport });
  const clip = await loadClip(renderer, new File([damagedWav(4, 2.2)], 'theme.wav'), { stream: true });
  const [playback, early] = [renderer.play(clip, { loop: true }), renderer.play(clip, { duration: 0.1 })];
  const [left] = renderer.render(3);
  expect(peak(left.subarray(1.9 * RATE, 2 * RATE))).toBeGreaterThan(0.1);
  expect(peak(left.subarray(2.1 * RATE))).toBe(0);
  expect(await hasResolved(playback.ended)).toBe(true);
  expect(playback.error.message).toMatch(/^theme.wav cannot be played past 2.0 s: the WAV file is cut off or damaged/);
  expect([clip.error, early.error]).toEqual([playback.error, null]);
  expect(logged).toHaveBeenCalledOnce();
});

test.each(TRANSPORTS)(
  'a stream that runs dry fades, is counted, and rejoins where it should be (%s)',
  async (transport) => {
    const { renderer, session, block, commit } = await createRig({ transport });
    const ramp = signal(12 * RATE, (frame) => 0.5 + frame / (32 * RATE));
    const clip = await loadClip(renderer, wavOf([ramp]), { stream: true });
    const feed = async () => {
      session.feeder.wake();
      while (session.feeder.working) await new Promise((resolve) => setTimeout(resolve));
    };
    renderer.play(clip, { pan: 1 });
    commit();
    await feed();
    const before = block(0, 9 * RATE);
    await feed();
    const heard = join([before, block(9 * RATE, RATE)]);
    await session.report(0);
    expect(deviation(heard.subarray(0, 7 * RATE), ramp.subarray(0, 7 * RATE))).toBeLessThan(1e-6);
    expect(peak(heard.subarray(8 * RATE, 9 * RATE))).toBe(0);
    expect(deviation(heard.subarray(9.01 * RATE), ramp.subarray(9.01 * RATE, 10 * RATE))).toBeLessThan(1e-6);
    expect(largestStep(heard)).toBeLessThan(1 / 240);
    expect(renderer.stats.streamUnderruns).toBe(1);
  },
);

test.each([
  [
    'a new loop and a seek into it',
    (music, at) => [music.set({ loopStart: 9, loopEnd: 11 }, at), music.seek(9, at)],
    9,
  ],
  ['a seek out of a loop that it leaves', (music, at) => [music.set({ loop: false }, at), music.seek(9, at)], 9],
  ['the end of slow motion', (_, at, group) => group.set({ rate: 1 }, { ...at, fade: 0 }), 0.6025],
])('a live stream is ready for %s', async (name, act, position) => {
  const { renderer, session, block, commit } = await createRig();
  const ramp = signal(12 * RATE, (frame) => frame / (16 * RATE));
  const clip = await loadClip(renderer, wavOf([ramp]), { stream: true });
  const group = renderer.createGroup({ rate: name.includes('slow') ? 0.01 : 1 });
  act(renderer.play(clip, { pan: 1, group, offset: 0.6, loop: true, loopEnd: 3 }), { at: 0.25 }, group);
  commit();
  while (session.feeder.working) await new Promise((resolve) => setTimeout(resolve));
  const heard = block(0, RATE).subarray(0.26 * RATE);
  expect(deviation(heard, (frame) => (position + 0.01 + frame / RATE) / 16)).toBeLessThan(1e-4);
});

test.each([false, true])(
  'progress rises to 1, and a listener that throws leaves no clip (stream: %s)',
  async (stream) => {
    const { renderer } = await stage();
    const [file, bytes, shares] = [wavOf(noiseChannels(3)), renderer.session.clipBytes, []];
    const onProgress = (share) => {
      if (share > 0.8) throw new Error('no bar');
    };
    await expect(loadClip(renderer, file, { stream, onProgress })).rejects.toThrow('no bar');
    expect(renderer.session.clipBytes).toBe(bytes);
    await loadClip(renderer, file, { stream, onProgress: (share) => shares.push(share) });
    expect(shares).toEqual([...new Set(shares)].sort((a, b) => a - b));
    expect(shares.at(-1)).toBe(1);
    expect(shares.length).toBeGreaterThan(stream ? 0 : 20);
    await expect(loadClip(renderer, file, { stream: 'yes' })).rejects.toThrow('options.stream');
    await expect(loadClip(renderer, file, { onProgress: 1 })).rejects.toThrow('options.onProgress');
  },
);

test('rendering a scene to a file fails at damage in a stream', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const scene = {
    version: 1,
    duration: 2,
    clips: { theme: { url: 'a.wav', stream: true } },
    playbacks: [{ clip: 'theme' }],
  };
  const baseUrl = `${folder({ 'a.wav': damagedWav(2, 1) })}/`;
  await expect(renderScene(scene, { baseUrl })).rejects.toThrow('theme cannot be played past 0.7 s');
});

test('a scene streams a clip', async () => {
  const { renderer } = await stage();
  const channels = noiseChannels(2);
  const scene = { version: 1, clips: { theme: { url: 'a.wav', stream: true } }, playbacks: [{ clip: 'theme' }] };
  const { clips } = await loadScene(renderer, scene, { baseUrl: `${folder({ 'a.wav': wavOf(channels) })}/` });
  expect(clips.theme.streams).toBe(true);
  expect(deviation(renderer.render(2)[1], channels[1])).toBeLessThan(1e-6);
});

test('a cancelled move of the loop does not limit the next', async () => {
  const { renderer } = await stage();
  const channels = noiseChannels(2);
  const music = renderer.play(await loadClip(renderer, wavOf(channels), { stream: true }), { loop: true });
  music.set({ loopEnd: 1.5 }, { at: 0.1 });
  music.set({ loopEnd: 0.2 }, { at: 5 });
  music.cancel({ at: 1 });
  expect(() => music.set({ loopStart: 1.6 })).toThrow('at 1.5 s');
  music.set({ loopStart: 0.5 });
  expect(deviation(renderer.render(2)[0].subarray(1.6 * RATE), channels[0].subarray(0.6 * RATE, RATE))).toBeLessThan(
    1e-6,
  );
});
