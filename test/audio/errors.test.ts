import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createOfflineRenderer } from '../../src/offline/index.js';
import { LEFT, RIGHT, stage } from '../support/hear.js';
import { constant, deviation, peak } from '../support/measure.js';

/** The call throws that kind of error, with each of the words in its message. */
async function refuses(call, kind, ...words) {
  const error = await (async () => call())().then(
    () => undefined,
    (reason) => reason,
  );
  expect(error).toBeInstanceOf(kind);
  for (const word of words) expect(error.message).toContain(word);
}

/** As `refuses`, at the call itself and in a playing scene that must go on as it was. */
async function changesNothing(call, kind, ...words) {
  const scene = await stage({ maxEmitters: 2 });
  const handles = { ...scene, group: scene.renderer.createGroup() };
  Object.assign(handles, scene.loop({ ...RIGHT, group: handles.group }));
  scene.render(0.01);
  expect(() => call(handles)).toThrow(kind);
  await refuses(() => call(handles), kind, ...words);
  const { left, right } = scene.render(0.05);
  expect(deviation(right, 1) + peak(left)).toBe(0);
  expect(scene.renderer.stats).toMatchObject({ emitters: 1, mixedVoices: 1, virtualVoices: 0 });
  scene.renderer.createEmitter();
}

// biome-ignore format: a case a line
describe('a bad option names the field, the value and what is allowed, and changes nothing', () => {
  test.each([
    [{ gain: -1 }, RangeError, 'gain', '-1', '0'],
    [{ gain: Number.NaN }, RangeError, 'gain', 'NaN'],
    [{ gain: '1' }, TypeError, 'gain', '"1"', 'number'],
    [{ gian: 1 }, TypeError, 'gian', 'gain'],
    [{ distanceModel: 'log' }, TypeError, 'distanceModel', 'log', 'inverse'],
    [{ distanceModel: 'tapered' }, Error, 'tapered', 'maxDistance'],
    [{ distanceModel: [] }, Error, 'distanceModel'],
    [{ distanceModel: [[5, 1], [2, 0]] }, RangeError, 'distanceModel', '2'],
    [{ distanceModel: [[0, Number.NaN]] }, RangeError, 'distanceModel', 'NaN'],
    [{ refDistance: -2 }, RangeError, 'refDistance', '-2'],
    [{ maxDistance: 0 }, RangeError, 'maxDistance', '0'],
    [{ rolloffFactor: -1 }, RangeError, 'rolloffFactor', '-1'],
    [{ spread: 1.5 }, RangeError, 'spread', '1.5', '0 to 1'],
    [{ coneInnerAngle: Infinity }, RangeError, 'coneInnerAngle', 'Infinity'],
    [{ coneOuterGain: 2 }, RangeError, 'coneOuterGain', '2', '0 to 1'],
    [{ doppler: -1 }, RangeError, 'doppler', '-1'],
    [{ airAbsorption: true }, TypeError, 'airAbsorption', 'true'],
    [{ occlusion: 2 }, RangeError, 'occlusion', '2', '0 to 1'],
    [{ send: -1 }, RangeError, 'send', '-1'],
    [{ priority: 'high' }, TypeError, 'priority', 'high'],
    [{ shape: { type: 'box' } }, TypeError, 'type', 'box', 'cuboid'],
    [{ shape: { type: 'sphere', radius: -3 } }, RangeError, 'radius', '-3'],
    [{ shape: { type: 'cuboid', width: 1, height: 1 } }, TypeError, 'depth', 'undefined'],
    [{ shape: { type: 'mesh', positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 7] } }, RangeError, 'indices', '7'],
  ])('emitter setting %j', async (bad, kind, ...words) => {
    await changesNothing(({ emitter }) => emitter.set({ gain: 0.5, ...bad }), kind, ...words);
    await changesNothing(({ renderer }) => renderer.createEmitter(bad), kind, ...words);
    await changesNothing(({ renderer, dc }) => renderer.playOneShot(dc, bad), kind, ...words);
  });

  test.each([
    [{ rate: 0 }, RangeError, 'rate', '0'],
    [{ rate: 65 }, RangeError, 'rate', '65', '64'],
    [{ gain: -1 }, RangeError, 'gain', '-1'],
    [{ at: Number.NaN }, RangeError, 'at', 'NaN'],
    [{ fade: -1 }, RangeError, 'fade', '-1'],
    [{ offset: -1 }, RangeError, 'offset', '-1'],
    [{ loop: 'yes' }, TypeError, 'loop', 'yes'],
    [{ loop: true, loopStart: 0.004, loopEnd: 0.002 }, RangeError, 'loop'],
    [{ volume: 1 }, TypeError, 'volume', 'gain'],
  ])('play option %j', async (bad, kind, ...words) => {
    await changesNothing(({ emitter, dc }) => emitter.play(dc, bad), kind, ...words);
    await changesNothing(({ renderer, dc }) => renderer.playOneShot(dc, bad), kind, ...words);
  });

  test.each([
    ['a short position', ({ emitter }) => emitter.setTransform({ position: [1, 2] }), TypeError, 'position', '[1, 2]'],
    ['a matrix with a position', ({ emitter }) => emitter.setTransform({ ...LEFT, matrix: Array(16).fill(1) }), TypeError, 'matrix'],
    ['a 3×3 matrix', ({ listener }) => listener.setTransform({ matrix: Array(9).fill(1) }), TypeError, 'matrix', '16'],
    ['a bad time on a transform', ({ emitter }) => emitter.setTransform(LEFT, { at: '1' }), TypeError, 'at', '"1"'],
    ['a bad fade on a teleport', ({ emitter }) => emitter.setTransform(LEFT, { teleport: true, fade: -1 }), RangeError, 'fade'],
    ['a new emitter at NaN', ({ renderer }) => renderer.createEmitter({ position: [Number.NaN, 0, 0] }), RangeError, 'position', 'NaN'],
    ['no keyframes', ({ emitter }) => emitter.animate([]), Error, 'keyframes'],
    ['keyframes out of order', ({ emitter }) => emitter.animate([{ time: 2, ...LEFT }, { time: 1 }]), RangeError, 'keyframes[1].time'],
    ['a keyframe at NaN', ({ emitter }) => emitter.animate([{ time: 0, ...LEFT }, { time: 1, position: [0, Number.NaN, 0] }]), RangeError, 'keyframes[1]', 'NaN'],
    ['an unknown interpolation', ({ emitter }) => emitter.animate([{ time: 0, ...LEFT }], { interpolation: 'cubic' }), TypeError, 'cubic', 'smooth'],
    ['a bad time to cancel', ({ emitter }) => emitter.cancelMotion({ at: Infinity }), RangeError, 'at', 'Infinity'],
    ['a bad fade on a setting', ({ emitter }) => emitter.set({ gain: 0 }, { fade: Number.NaN }), RangeError, 'fade'],
    ['a bad rate beside a good gain', ({ playback }) => playback.set({ gain: 0, rate: -1 }), RangeError, 'rate', '-1'],
    ['a bad fade on a stop', ({ playback }) => playback.stop({ fade: -1 }), RangeError, 'fade', '-1'],
    ['a bare time on a stop', ({ playback }) => playback.stop(2), TypeError, '2'],
    ['a bad group gain', ({ group }) => group.set({ gain: -1 }), RangeError, 'gain', '-1'],
    ['a group by name', ({ renderer }) => renderer.createEmitter({ group: 'music' }), TypeError, 'group', 'music'],
    ['a clip that was not awaited', ({ emitter, dc }) => emitter.play(Promise.resolve(dc)), TypeError, 'clip', 'await'],
    ['a negative length to render', ({ renderer }) => renderer.render(-1), RangeError, 'seconds', '-1'],
  ])('%s', (_, call, kind, ...words) => changesNothing(call, kind, ...words));

  test.each([
    [{ maxEmitters: 0 }, RangeError, 'maxEmitters', '0'],
    [{ maxEmitters: 1.5 }, RangeError, 'maxEmitters', '1.5'],
    [{ maxInputs: -1 }, RangeError, 'maxInputs', '-1'],
    [{ maxVoices: -1 }, RangeError, 'maxVoices', '-1'],
    [{ output: 'hrtf' }, TypeError, 'output', 'hrtf', 'headphones'],
    [{ handedness: 'Left' }, TypeError, 'handedness', 'Left', 'right'],
    [{ transport: 'sab' }, TypeError, 'transport', 'sab', 'shared-memory'],
    [{ sampleRate: 48 }, RangeError, 'sampleRate', '48'],
    [{ maxEmiters: 8 }, TypeError, 'maxEmiters', 'maxEmitters'],
  ])('renderer option %j', (bad, kind, ...words) => refuses(() => createOfflineRenderer(bad), kind, ...words));

  test.each([
    ['a URL', 'hum.wav', TypeError, 'hum.wav', 'AudioBuffer'],
    ['no channels', { sampleRate: 48000, channels: [] }, Error, 'channel'],
    ['a rate of 0', { sampleRate: 0, channels: [constant()] }, RangeError, 'sampleRate', '0'],
    ['channels of two lengths', { sampleRate: 48000, channels: [constant(5), constant(6)] }, Error, 'channels'],
    ['16-bit samples', { sampleRate: 48000, channels: [new Int16Array(9)] }, TypeError, 'Float32Array'],
  ])('a clip from %s', async (_, bad, kind, ...words) => {
    const { renderer } = await stage();
    await refuses(() => renderer.createClip(bad), kind, ...words);
  });
});

test('the documented capacities are accepted, and the defaults are as documented', async () => {
  const { renderer, loop, render } = await stage({ maxEmitters: 16384, maxInputs: 512 });
  loop({ ...RIGHT, gain: undefined, shape: undefined });
  expect(deviation(render(0.01).right, 1)).toBe(0);
  expect(renderer).toMatchObject({ sampleRate: 48000, transport: 'shared-memory' });
});

test("'tapered' may rely on a maxDistance that was given earlier", async () => {
  const { loop, render } = await stage();
  loop({ position: [6, 0, 0], maxDistance: 5 }).emitter.set({ distanceModel: 'tapered' }, { fade: 0 });
  expect(peak(render(0.01).right)).toBe(0);
});

test.each([{}, { at: 0.02 }, { teleport: true }])(
  'a non-finite transform with %j is counted, and warned of once',
  async (options) => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const { renderer, listener, loop, render } = await stage();
    const { emitter } = loop(RIGHT);
    emitter.setTransform({ ...LEFT, rotation: [0, Number.NaN, 0, 1] }, options);
    emitter.setTransform({ ...LEFT, scale: Infinity }, options);
    listener.setTransform({ position: { x: 5, y: -Infinity, z: 0 } }, options);
    expect(deviation(render(0.05).right, 1)).toBe(0);
    expect(renderer.stats.ignoredTransforms).toBe(3);
    expect(warn).toHaveBeenCalledTimes(1);
  },
);
