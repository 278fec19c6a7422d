import { expect, test } from 'vitest';
import { createOfflineRenderer } from '../../src/offline/index.js';
import { loadScene, parseScene } from '../../src/scene/index.js';
import { sceneJsonSchema } from '../../src/scene/json-schema.js';
import { decibels, noise, peak, power, RATE } from '../support/measure.js';

const BURST = { sampleRate: RATE, channels: [noise(2400)] };
const resolveClip = () => BURST;
const HALL = { type: 'cuboid', width: 10, height: 6, depth: 14 };

const sceneWith = (room, emitter = {}, rest = {}) => ({
  version: 1,
  clips: { burst: 'burst' },
  rooms: { hall: { shape: HALL, ...room } },
  emitters: { shot: { position: [1, 0, -2], playbacks: [{ clip: 'burst' }], ...emitter } },
  ...rest,
});

async function hear(scene, seconds) {
  const renderer = await createOfflineRenderer();
  await loadScene(renderer, scene, { resolveClip });
  return renderer.render(seconds);
}

/** Decibels, over the 0.2 s from `time`. */
const levelAt = ([left], time) => decibels(power(left.subarray(time * RATE, (time + 0.2) * RATE)));

test('rooms and obstacles sound as the same calls of the API do, from a later start', async () => {
  const keyframes = [
    { time: 0, position: [0, 0, 0] },
    { time: 0.4, position: [9, 0, 0] },
  ];
  const screen = { shape: { type: 'cuboid', width: 3, height: 3, depth: 0.1 }, position: [0, 0, -1], material: 'wood' };
  const hall = { shape: HALL, decay: [2, 1, 0.5], gain: 0.8, rotation: [0, 1, 0, 4], scale: 1.2 };
  const timed = {
    group: 'world',
    animations: [{ at: 0.1, keyframes }],
    transforms: [{ at: 0.7, position: [0, 1, 0], teleport: true }],
  };
  const scene = sceneWith(
    { ...hall, ...timed, changes: [{ at: 0.3, fade: 0.1, decay: 3, gain: 0.4 }] },
    { reverb: 0.5, changes: [{ at: 0.02, reverb: 2 }] },
    {
      groups: { world: { gain: 0.5 } },
      obstacles: { screen: { ...screen, ...timed, changes: [{ at: 0.01, material: 'cloth' }] } },
    },
  );
  const loaded = await createOfflineRenderer();
  await loadScene(loaded, scene, { resolveClip, at: 0.5 });

  const renderer = await createOfflineRenderer();
  const clip = await renderer.createClip(BURST);
  const group = renderer.createGroup({ gain: 0.5 });
  const shot = renderer.createEmitter({ position: [1, 0, -2], reverb: 0.5 });
  const obstacle = renderer.createObstacle({ ...screen, group });
  const room = renderer.createRoom({ ...hall, group });
  for (const body of [obstacle, room]) {
    body.animate(keyframes, { at: 0.6 });
    body.setTransform({ position: [0, 1, 0] }, { at: 1.2, teleport: true });
  }
  obstacle.set({ material: 'cloth' }, { at: 0.51 });
  room.set({ decay: 3, gain: 0.4 }, { at: 0.8, fade: 0.1 });
  shot.set({ reverb: 2 }, { at: 0.52 });
  shot.play(clip, { at: 0.5 });

  const expected = renderer.render(1.5);
  expect(levelAt(expected, 1.3)).toBeGreaterThan(-90);
  expect(loaded.render(1.5)).toEqual(expected);
});

test('a tail falls 60 dB in its decay, before and after a change', async () => {
  const heard = await hear(sceneWith({ decay: 4, changes: [{ at: 1.5, decay: 1 }] }), 2.5);
  const decayFrom = (from, to) => (60 * (to - from)) / (levelAt(heard, from) - levelAt(heard, to));
  expect(Math.abs(decayFrom(0.3, 1.3) / 4 - 1)).toBeLessThan(0.15);
  expect(Math.abs(decayFrom(1.7, 2.3) / 1 - 1)).toBeLessThan(0.15);
});

test.each([
  ["the emitter's reverb", sceneWith({ decay: 2 }, { reverb: 0.5 })],
  ["the room's gain", sceneWith({ decay: 2, gain: 0.15 })],
  ["the room's group", sceneWith({ decay: 2, group: 'wet' }, {}, { groups: { wet: { gain: 0.5 } } })],
])('half %s takes 6 dB off the tail', async (_, scene) => {
  const whole = await hear(sceneWith({ decay: 2 }), 0.5);
  expect(levelAt(await hear(scene, 0.5), 0.3) - levelAt(whole, 0.3)).toBeCloseTo(decibels(0.25), 1);
});

test('the handles have the rooms, and neither dispose() nor a failed load leaves one ringing', async () => {
  const renderer = await createOfflineRenderer();
  const clip = await renderer.createClip(BURST);
  const tailOfShot = () => {
    renderer.playOneShot(clip, { position: [1, 0, -2] });
    return peak(renderer.render(0.5)[0].subarray(0.3 * RATE));
  };
  const late = sceneWith({ decay: 2 }, { playbacks: [{ clip: 'burst', at: 1e300 }] });
  await expect(loadScene(renderer, late, { resolveClip })).rejects.toThrow('emitters.shot.playbacks[0]');
  expect(tailOfShot()).toBe(0);

  const { rooms, dispose } = await loadScene(renderer, sceneWith({ decay: 2, position: [0, 1, 0] }), { resolveClip });
  expect(tailOfShot()).toBeGreaterThan(1e-3);
  expect(rooms.hall.read().position).toEqual([0, 1, 0]);
  dispose();
  renderer.render(0.5);
  expect(tailOfShot()).toBe(0);
});

test.each([
  [{ shape: undefined }, 'rooms.hall.shape is missing'],
  [{ decay: 21 }, 'rooms.hall.decay must be a number from 0.1 to 20, but is 21'],
  [{ decay: [1, 2] }, 'rooms.hall.decay'],
  [{ decay: [1, 0, 1] }, '[low, mid, high], but is [1, 0, 1]'],
  [{ decay: '2' }, 'rooms.hall.decay must be seconds from 0.1 to 20, or three such as [low, mid, high]'],
  [{ material: 'wood' }, 'rooms.hall.material is not a field; rooms.hall takes shape, decay, gain'],
  [{ changes: [{ gain: -1 }] }, 'rooms.hall.changes[0].gain must be a number from 0'],
  [{ group: 'wet' }, 'rooms.hall.group must be a name in groups (it has none)'],
])('a room with %j is refused with its path', (room, message) => {
  expect(() => parseScene(sceneWith(room))).toThrow(message);
});

test('a room with no volume is refused by its name', async () => {
  await expect(hear(sceneWith({ shape: { type: 'line', length: 2 } }), 0)).rejects.toThrow(/^rooms\.hall: .*volume/);
});

test('the JSON Schema has rooms and reverb', () => {
  const { rooms, emitters } = sceneJsonSchema().properties;
  expect(rooms.additionalProperties.required).toEqual(['shape']);
  expect(rooms.additionalProperties.properties.decay.anyOf[0]).toEqual({ type: 'number', minimum: 0.1, maximum: 20 });
  expect(emitters.additionalProperties.properties.reverb).toMatchObject({ type: 'number', minimum: 0 });
});
