import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createOfflineRenderer } from '../../src/offline/index.js';
import { loadScene } from '../../src/scene/index.js';
import { folder, SAW, sceneOf, tones, wav } from './fixtures.js';

const AUDIO = { sampleRate: 48000, channels: [Float32Array.from(SAW, (code) => code / 32768)] };
const resolveClip = () => AUDIO;
const isSilent = (channels) => channels.every((samples) => samples.every((sample) => sample === 0));

async function hear(source, options = {}, seconds = 0.05) {
  const renderer = await createOfflineRenderer();
  await loadScene(renderer, source, options);
  const channels = renderer.render(seconds);
  expect(isSilent(channels)).toBe(false);
  return channels;
}

const reference = () => hear(sceneOf('saw'), { resolveClip });

test('a scene sounds as the same calls of the API do', async () => {
  const settings = {
    shape: { type: 'cuboid', width: 4, height: 1, depth: 2 },
    position: [3, 0, -3],
    rotation: [0, 1, 0, 3],
    scale: 1.5,
    gain: 0.9,
    distanceModel: 'tapered',
    refDistance: 0.5,
    maxDistance: 40,
    rolloffFactor: 0.8,
    spread: 0.7,
    coneInnerAngle: 40,
    coneOuterAngle: 300,
    coneOuterGain: 0.4,
    doppler: 0.5,
    airAbsorption: 1,
    occlusion: 0.2,
    send: 0.3,
    priority: 2,
  };
  const play = { fade: 0.01, offset: 0.002, loop: true, loopStart: 0.001, loopEnd: 0.009, gain: 0.8, rate: 1.2 };
  const keyframes = [
    { time: 0, position: [1, 0, 0] },
    { time: 0.1, position: [0, 1, 0] },
  ];
  const scene = {
    version: 1,
    clips: { saw: 'saw' },
    groups: { machines: { gain: 0.5, changes: [{ at: 0.2, gain: 1 }] } },
    listener: { rotation: [0, 1, 0, 9], animations: [{ keyframes, loop: true, interpolation: 'smooth' }] },
    emitters: {
      lift: {
        ...settings,
        group: 'machines',
        transforms: [
          { at: 0.15, position: [-5, 0, 0], teleport: true, fade: 0.02 },
          { at: 0.1, position: [4, 0, -3] },
        ],
        changes: [{ at: 0.05, fade: 0.1, occlusion: 0.6 }],
        playbacks: [
          { clip: 'saw', at: 0.02, ...play, changes: [{ at: 0.1, rate: 2 }], stop: { at: 0.25, fade: 0.03 } },
        ],
      },
    },
  };

  const renderer = await createOfflineRenderer();
  const clip = await renderer.createClip(AUDIO);
  const group = renderer.createGroup();
  group.set({ gain: 0.5 }, { fade: 0 });
  group.set({ gain: 1 }, { at: 0.2 });
  renderer.listener.setTransform({ rotation: [0, 1, 0, 9] });
  renderer.listener.animate(keyframes, { loop: true, interpolation: 'smooth' });
  const lift = renderer.createEmitter({ ...settings, group });
  lift.setTransform({ position: [4, 0, -3] }, { at: 0.1 });
  lift.setTransform({ position: [-5, 0, 0] }, { at: 0.15, teleport: true, fade: 0.02 });
  lift.set({ occlusion: 0.6 }, { at: 0.05, fade: 0.1 });
  const playback = lift.play(clip, { at: 0.02, ...play });
  playback.set({ rate: 2 }, { at: 0.1 });
  playback.stop({ at: 0.25, fade: 0.03 });

  expect(await hear(scene, { resolveClip }, 0.3)).toEqual(renderer.render(0.3));
});

test.each([
  { type: 'point' },
  { type: 'line', length: 3 },
  { type: 'circle', radius: 2 },
  { type: 'rect', width: 2, depth: 3 },
  { type: 'sphere', radius: 0.5 },
  { type: 'cylinder', radius: 0.5, height: 3 },
  { type: 'capsule', radius: 0.5, height: 3 },
  JSON.parse('{"type":"path","points":[[0,0,0],{"x":3,"y":0,"z":0},[3,0,3]],"radius":0.1,"closed":true,"smooth":true}'),
  JSON.parse('{"type":"polygon","points":[[0,0],[9,0],[0,9]],"holes":[[[1,1],[2,1],[1,2]]],"height":0.5}'),
  { type: 'mesh', positions: [0, 0, 0, 3, 0, 0, 0, 3, 0], indices: [0, 1, 2], solid: false },
  { type: 'union', parts: [{ shape: { type: 'line', length: 1 }, position: [2, 0, 0] }] },
])('a $type sounds as it does through the API', async (shape) => {
  const renderer = await createOfflineRenderer();
  const clip = await renderer.createClip(AUDIO);
  renderer.createEmitter({ shape, position: [0, 0, -1] }).play(clip, { loop: true });
  expect(await hear(sceneOf('saw', { shape }), { resolveClip })).toEqual(renderer.render(0.05));
});

test.each([undefined, 0.5])('in a renderer that has run, all starts on one frame (at: %s)', async (at) => {
  const scene = { ...sceneOf('saw', { position: [7, 0, -1] }), listener: { position: [7, 0, 0] } };
  const renderer = await createOfflineRenderer();
  renderer.render(0.123);
  const { startTime } = await loadScene(renderer, scene, { resolveClip, at });
  expect(startTime).toBe(at ?? 0.123);
  expect(isSilent(renderer.render(startTime - 0.123))).toBe(true);
  expect(renderer.render(0.05)).toEqual(await reference());
  expect(renderer.stats.lateEvents).toBe(0);
});

test('the handles come by name, and dispose ends them', async () => {
  const renderer = await createOfflineRenderer();
  const { clips, emitters, playbacks, dispose } = await loadScene(renderer, sceneOf('saw'), { resolveClip });
  renderer.render(0.01);
  expect([clips.saw.duration, emitters.buzzer.read().distance]).toEqual([0.01, 1]);
  dispose();
  renderer.render(0.02);
  await playbacks.buzzer[0].ended;
  expect(isSilent(renderer.render(0.02))).toBe(true);
  expect(renderer.stats.emitters).toBe(0);
});

describe('a failed load leaves the renderer as it was', () => {
  const good = { ...sceneOf('saw'), listener: { position: [9, 9, 9] } };
  const withEmitters = (more) => ({ ...good, emitters: { ...good.emitters, ...more } });
  const backwards = [{ keyframes: [{ time: 1 }, { time: 0 }] }];
  const mesh = { type: 'mesh', positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 7] };

  async function listenAround(load) {
    // Room for the standing clip and one more: a leaked clip would leave none.
    const renderer = await createOfflineRenderer({ maxEmitters: 4, maxClipBytes: 1_000_000 });
    const big = { sampleRate: 48000, channels: [new Float32Array(150_000).fill(0.5)] };
    renderer.createEmitter({ position: [1, 0, 0] }).play(await renderer.createClip(AUDIO), { loop: true });
    renderer.listener.setTransform({ position: [0, 0, 5] }, { at: 1 });
    renderer.render(0.01);
    await load(renderer, (url) => (url === 'saw' ? big : undefined));
    const channels = renderer.render(0.05);
    await renderer.createClip(big);
    return { channels, stats: { ...renderer.stats } };
  }

  test.each([
    ['clips.gone ("gone.wav"): there is no file', { ...good, clips: { saw: 'saw', gone: 'gone.wav' } }],
    ['emitters.bad: ', withEmitters({ bad: { shape: mesh } })],
    ['maxEmitters', withEmitters({ a: {}, b: {}, c: {} })],
    ['emitters.bad.animations[0]: ', withEmitters({ bad: { animations: backwards } })],
    ['emitters.bad.playbacks[0]: ', withEmitters({ bad: { playbacks: [{ clip: 'saw', rate: 1000 }] } })],
    ['listener.transforms[0]: ', { ...good, listener: { transforms: [{ at: 1, rotation: [0, 0, 0, 0] }] } }],
    ['listener.animations[0]: ', { ...good, listener: { ...good.listener, animations: backwards } }],
  ])('%s', async (message, scene) => {
    const after = await listenAround((renderer, resolveClip) =>
      expect(loadScene(renderer, scene, { resolveClip })).rejects.toThrow(message),
    );
    expect(after).toEqual(await listenAround(() => {}));
  });

  test('aborted midway', async () => {
    const after = await listenAround((renderer, resolveClip) => {
      const controller = new AbortController();
      const loading = loadScene(renderer, good, { resolveClip, signal: controller.signal });
      controller.abort();
      return expect(loading).rejects.toMatchObject({ name: 'AbortError' });
    });
    expect(after).toEqual(await listenAround(() => {}));
  });
});

const NAMES = [
  ['my saw.wav', 'my saw.wav'],
  ['my%20saw.wav', 'my saw.wav'],
  ['take #2.wav', 'take #2.wav'],
  ['100% saw.wav', '100% saw.wav'],
  ['пила 鋸 🪚.wav', 'пила 鋸 🪚.wav'],
  ['sounds\\saw.wav', 'sounds/saw.wav'],
  ['./sounds/../saw.mp3', 'saw.mp3'],
];

test.each([
  ...NAMES,
  ['a%20b.wav', 'a%20b.wav'],
  ['50%ab.wav', '50%ab.wav'],
  ['why?.wav', 'why?.wav'],
  ['caf\u00E9.wav', 'cafe\u0301.wav'],
])('on disk, %s finds %s', async (url, name) => {
  const root = folder({ 'scene 100%.json': JSON.stringify(sceneOf(url)), [name]: wav(SAW) });
  expect(await hear(join(root, 'scene 100%.json'))).toEqual(await reference());
});

test('absolute paths, file URLs, data URLs and a base all find a clip', async () => {
  const root = folder({ 'saw.wav': wav(SAW) });
  const path = join(root, 'saw.wav');
  for (const url of [path, pathToFileURL(path).href, `data:audio/wav;base64,${readFileSync(path, 'base64')}`]) {
    expect(await hear(sceneOf(url))).toEqual(await reference());
  }
  for (const baseUrl of [`${root}/`, pathToFileURL(join(root, 'scene.json'))]) {
    expect(await hear(JSON.stringify(sceneOf('saw.wav')), { baseUrl })).toEqual(await reference());
  }
});

describe('over HTTP', () => {
  async function serve(files) {
    const server = createServer((request, response) => {
      const file = files[decodeURIComponent(request.url.slice(1))];
      if (typeof file === 'function') file(response);
      else response.writeHead(file ? 200 : 404).end(file);
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => {
      server.close();
      server.closeAllConnections();
    });
    return `http://127.0.0.1:${server.address().port}/`;
  }

  test.each([...NAMES, ['saw.wav?v=2', 'saw.wav?v=2']])(
    '%s finds %s, beside a scene that has moved',
    async (url, name) => {
      const site = await serve({
        'old.json': (response) => response.writeHead(302, { location: '/level/scene.json' }).end(),
        'level/scene.json': JSON.stringify(sceneOf(url)),
        [`level/${name}`]: wav(SAW),
      });
      expect(await hear(`${site}old.json`)).toEqual(await reference());
    },
  );

  test.each([
    ['answered 404', undefined],
    ['cut off', tones('ogg').slice(0, 4000)],
    ['could not fetch', (response) => response.destroy()],
    ['limit of 1024 MiB', (response) => response.writeHead(200, { 'content-length': 2 ** 31 }).write('RIFF')],
  ])('a clip fails with "%s", while another is still on its way', async (cause, bad) => {
    const baseUrl = await serve({ bad, slow: () => {} });
    await expect(hear({ version: 1, clips: { slow: 'slow', bad: 'bad' } }, { baseUrl })).rejects.toThrow(cause);
  });

  test('a scene from a server cannot read the disk', async () => {
    const clip = pathToFileURL(join(folder({ 'saw.wav': wav(SAW) }), 'saw.wav')).href;
    const site = await serve({ 'scene.json': JSON.stringify(sceneOf(clip)) });
    await expect(hear(`${site}scene.json`)).rejects.toThrow('cannot name a file on disk');
  });
});

test.each([
  ['moves', { listener: { transforms: Array(20).fill({ at: 0, position: [9, 0, 0] }) } }],
  ['changes', { changes: Array(20).fill({ output: 'mono', fade: 0 }) }],
])('a scene with more %s than can wait leaves the listener and the output alone', async (_, timed) => {
  const renderer = await createOfflineRenderer();
  const emitter = renderer.createEmitter({ position: [1, 0, 0], spread: 0 });
  emitter.play(await renderer.createClip({ sampleRate: 48000, channels: [new Float32Array(256).fill(1)] }), {
    loop: true,
  });
  for (let event = 0; event < 262_144 - 10; event++) emitter.set({ gain: 1 }, { at: 100 + event });
  await expect(loadScene(renderer, { version: 1, ...timed })).rejects.toThrow('events are waiting');
  const [left, right] = renderer.render(0.1);
  expect([left.at(-1), right.at(-1)]).toEqual([expect.closeTo(0), expect.closeTo(1)]);
});
