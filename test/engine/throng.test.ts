// In a live context, the loops of a throng that starts together join the mix a few at a time.
import { describe, expect, test } from 'vitest';
import { createOfflineRenderer } from '../../src/offline/index.js';
import { deviation, join, peak, tone } from '../support/measure.js';
import { constant, createRig, RATE } from './rig.js';

const THRONG = 1280;
const AT_A_TIME = 32;
/** Blocks after which all have joined and faded in. */
const SETTLED = THRONG / AT_A_TIME + 4;
const OPTIONS = { maxEmitters: THRONG + 1 };
const BESIDE = { position: [1, 0, 0], gain: 1 / THRONG };

async function start({ voices = THRONG, play = {}, options = {}, samples = new Float32Array(RATE).fill(1) } = {}) {
  const rig = await createRig({ ...OPTIONS, ...options });
  const { renderer } = rig;
  const clip = await renderer.createClip({ sampleRate: RATE, channels: [samples] });
  const group = renderer.createGroup();
  const emitters = Array.from({ length: voices }, () => renderer.createEmitter({ ...BESIDE, group }));
  const playbacks = emitters.map((emitter) => emitter.play(clip, { loop: true, ...play }));
  let frame = -128;
  const render = (blocks) => {
    rig.commit();
    return join(
      Array.from({ length: blocks }, () => {
        frame += 128;
        rig.clock.frame = frame + 128;
        return rig.block(frame);
      }),
    );
  };
  return { renderer, clip, group, emitters, playbacks, render };
}

test('it swells without a step', async () => {
  const heard = (await start()).render(SETTLED);
  expect(heard[0]).toBe(0);
  expect(heard.at(-1)).toBeCloseTo(1, 4);
  expect(deviation(heard.subarray(1), heard.subarray(0, -1))).toBeLessThan((1.1 * AT_A_TIME) / THRONG / 128);
});

test('each loop joins where it would have been', async () => {
  const samples = tone(437);
  const heard = (await start({ samples })).render(2 * SETTLED).subarray(128 * SETTLED);
  expect(deviation(heard, samples.subarray(128 * SETTLED, 256 * SETTLED))).toBeLessThan(1e-4);
});

test.each([
  ['louder', { gain: 1 }, 1],
  ['of a higher priority', { gain: 0.5 / THRONG, priority: 1 }, 0.5 / THRONG],
])('one that is %s goes first', async (_, settings, level) => {
  const { renderer, render } = await start({ samples: new Float32Array(256) });
  renderer.createEmitter({ ...BESIDE, ...settings }).play(await constant(renderer, 1), { loop: true });
  expect(render(4).at(-1) / level).toBeCloseTo(1, 4);
});

describe('nothing waits', () => {
  test.each([
    ['among 1,024', { voices: 1024 }, 1024],
    ['with 1,024 seats', { options: { maxVoices: 1024 } }, 1024],
    ['that has a time', { play: { at: 0 } }, THRONG],
    ['that does not loop', { play: { loop: false } }, THRONG],
    ['that has a duration', { play: { duration: 0.1 } }, THRONG],
  ])('%s', async (_, scene, mixed) => {
    expect((await start(scene)).render(1)[0]).toBeCloseTo(mixed / THRONG, 4);
  });

  test('that is not placed', async () => {
    const { renderer, clip, render } = await start();
    renderer.play(clip, { loop: true });
    expect(render(1)[0]).toBeGreaterThan(0.7);
  });

  test('that starts by itself while the throng is joining', async () => {
    const { renderer, render } = await start();
    const loud = await constant(renderer, 10);
    render(2);
    renderer.createEmitter({ position: [1, 0, 0] }).play(loud, { loop: true });
    expect(render(1)[0]).toBeGreaterThan(10);
  });

  test('offline', async () => {
    const renderer = await createOfflineRenderer(OPTIONS);
    const clip = await constant(renderer, 1);
    for (let voice = 0; voice < THRONG; voice++) renderer.createEmitter(BESIDE).play(clip, { loop: true });
    expect(renderer.render(0.001)[1][0]).toBeCloseTo(1, 4);
  });
});

describe('those that are waiting', () => {
  test.each([
    ['their group', ({ group }) => [group]],
    ['their playbacks', ({ playbacks }) => playbacks],
  ])('pause and resume with %s', async (_, pick) => {
    const scene = await start();
    scene.render(3);
    for (const each of pick(scene)) each.pause();
    expect(peak(scene.render(SETTLED).subarray(512))).toBe(0);
    for (const each of pick(scene)) each.resume();
    expect(scene.render(SETTLED).at(-1)).toBeCloseTo(1, 4);
  });

  test.each([
    ['their group', ({ group }) => [group]],
    ['their playbacks', ({ playbacks }) => playbacks],
  ])('keep to the fade with which %s resumed', async (_, pick) => {
    const scene = await start();
    scene.render(1);
    for (const each of pick(scene)) each.pause({ fade: 0 });
    scene.render(1);
    for (const each of pick(scene)) each.resume({ fade: 0.5 });
    const heard = scene.render(190);
    expect(heard[0.125 * RATE]).toBeGreaterThan(0.1);
    expect(heard[0.125 * RATE]).toBeLessThanOrEqual(0.25);
    expect(heard[0.5 * RATE]).toBeCloseTo(1, 4);
  });

  test('take no seat once they have fallen silent', async () => {
    const { renderer, clip, render } = await start({ options: { maxVoices: THRONG, maxEmitters: 2 * THRONG } });
    render(SETTLED);
    const group = renderer.createGroup();
    for (let voice = 0; voice < THRONG; voice++) {
      renderer.createEmitter({ ...BESIDE, gain: 1, group }).play(clip, { loop: true });
    }
    render(1);
    group.set({ gain: 0 }, { fade: 0 });
    expect(deviation(render(SETTLED), new Float32Array(128 * SETTLED).fill(1))).toBeLessThan(1e-4);
  });

  test('end with their emitters', async () => {
    const { renderer, emitters, render } = await start();
    render(3);
    for (const emitter of emitters.slice(THRONG / 4)) emitter.dispose();
    expect(render(SETTLED).at(-1)).toBeCloseTo(0.25, 4);
    expect(renderer.stats).toMatchObject({ mixedVoices: THRONG / 4, virtualVoices: 0 });
  });

  test('keep to maxVoices, and win seats by their loudness', async () => {
    const { emitters, render } = await start({ options: { maxVoices: 1100 } });
    for (const emitter of emitters.slice(-100)) emitter.set({ gain: 2 / THRONG }, { fade: 0 });
    expect(render(2 * SETTLED).at(-1)).toBeCloseTo(1200 / THRONG, 4);
  });
});
