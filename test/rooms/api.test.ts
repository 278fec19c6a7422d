import { expect, it } from 'vitest';
import { stage } from '../support/hear.js';
import { impulse } from '../support/measure.js';
import { energy, STUDY, stretch } from './listen.js';

const OPEN_MESH = { type: 'mesh', positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] };

// biome-ignore format: a case a line
it.each([
  [{}, /shape must be an object/],
  [{ shape: { type: 'rect', width: 1, depth: 1 } }, /shape must have a volume/],
  [{ shape: { type: 'cuboid', width: 1, height: 0, depth: 1 } }, /shape must have a volume/],
  [{ shape: OPEN_MESH }, /solid: true/],
  [{ shape: { type: 'union', parts: [{ shape: STUDY }, { shape: { type: 'point' } }] } }, /shape must have a volume/],
  [{ shape: STUDY, decay: 0.05 }, /decay must be a number from 0.1 to 20, but is 0.05/],
  [{ shape: STUDY, decay: [1, 21, 1] }, /decay\[1\] must be a number from 0.1 to 20/],
  [{ shape: STUDY, decay: [1, 1] }, /decay must be seconds, or \[low, mid, high\]/],
  [{ shape: STUDY, decay: null }, /decay must be seconds/],
  [{ shape: STUDY, gain: -1 }, /gain must be a number from 0/],
  [{ shape: STUDY, reverb: 1 }, /has no field "reverb"/],
  [{ shape: STUDY, position: [0, Number.NaN, 0] }, /position/],
])('refuses %j, and makes no room', async (options, message) => {
  const { renderer, clip } = await stage();
  expect(() => renderer.createRoom(options)).toThrow(message);
  renderer.playOneShot(await clip(impulse()));
  expect(energy(stretch(renderer.render(0.2), 0.01))).toBe(0);
});

it('changes nothing when one of two settings is bad', async () => {
  const { renderer, clip } = await stage();
  const room = renderer.createRoom({ shape: STUDY });
  expect(() => room.set({ gain: 0, decay: 0 })).toThrow(/decay/);
  renderer.playOneShot(await clip(impulse()));
  expect(energy(stretch(renderer.render(0.2), 0.05))).toBeGreaterThan(1e-3);
});

it('is silent for a solid mesh that encloses nothing', async () => {
  const { renderer, clip } = await stage();
  renderer.createRoom({ shape: { ...OPEN_MESH, solid: true } });
  renderer.playOneShot(await clip(impulse()));
  expect(energy(stretch(renderer.render(0.2), 0.01))).toBe(0);
});

it('is a body that can be read, and disposed of twice', async () => {
  const { renderer } = await stage();
  const room = renderer.createRoom({ shape: STUDY, position: [1, 2, 3] });
  renderer.render(0.01);
  expect(room.read()).toEqual({ position: [1, 2, 3], rotation: [0, 0, 0, 1], scale: [1, 1, 1] });
  room.dispose();
  room.dispose();
  room.set({ decay: 1 });
  expect(room.read()).toBeNull();
});

it('has room for 1,024, and uses the places of those that have gone again', async () => {
  const { renderer, clip } = await stage();
  const shot = await clip(impulse());
  const create = (index: number) => renderer.createRoom({ shape: STUDY, position: [1000 * index, 0, 0] });
  for (let round = 0; round < 3; round++) {
    const rooms = Array.from({ length: 1024 }, (_, index) => create(1023 - index));
    expect(() => create(0)).toThrow(/number of rooms must be at most 1024/);
    renderer.playOneShot(shot);
    expect(energy(stretch(renderer.render(0.1), 0.05))).toBeGreaterThan(1e-3);
    for (const room of rooms) room.dispose();
    expect(energy(stretch(renderer.render(0.1), 0.01))).toBe(0);
  }
});
