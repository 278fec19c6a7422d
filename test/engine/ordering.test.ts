import { expect, test } from 'vitest';
import { constant, createRig, RATE } from './rig.js';

const LINE = { type: 'line', length: 0 };

async function sounding() {
  const rig = await createRig({ transport: 'shared-memory' });
  const emitter = rig.renderer.createEmitter({ position: [1, 0, 0] });
  emitter.play(await constant(rig.renderer, 1), { loop: true });
  rig.commit();
  expect(rig.block(0)[127]).toBe(1);
  return { rig, emitter };
}

test('events in the ring wait for an earlier batch that is coming by port', async () => {
  const { rig, emitter } = await sounding();
  rig.holdMessages(true);
  emitter.set({ shape: LINE, gain: 0.5 }, { fade: 0 });
  rig.commit();
  emitter.set({ gain: 0.25 }, { fade: 0 });
  rig.commit();
  expect(rig.block(0)[127]).toBe(1);
  rig.holdMessages(false);
  expect(rig.block(0)[0]).toBe(0.25);
});

test('a live write waits for the creation of its emitter, and an older one is not lost meanwhile', async () => {
  const { rig, emitter } = await sounding();
  const clip = await constant(rig.renderer, 8);
  emitter.setTransform({ position: [2, 0, 0] });
  rig.commit();
  rig.holdMessages(true);
  const second = rig.renderer.createEmitter({ shape: LINE, position: [1, 0, 0] });
  second.play(clip, { loop: true });
  rig.commit();
  second.setTransform({ position: [4, 0, 0] });
  rig.commit();
  expect(Math.max(...rig.block(0))).toBeLessThanOrEqual(1);
  rig.holdMessages(false);
  expect(rig.block(0, 4800).at(-1)).toBe(1 / 2 + 8 / 4);
});

test('a stale live write does not move the next emitter in its slot', async () => {
  const { rig, emitter } = await sounding();
  const clip = await constant(rig.renderer, 1);
  emitter.dispose();
  rig.commit();
  rig.block(0, 480);
  rig.session.collect();
  const passing = rig.renderer.createEmitter();
  rig.commit();
  passing.setTransform({ position: [100, 0, 0] });
  rig.commit();
  passing.dispose();
  rig.commit();
  rig.session.absorb((await rig.session.link.request({ kind: 'report', effort: 0 })).report);
  rig.renderer.createEmitter({ position: [2, 0, 0] }).play(clip, { loop: true });
  rig.commit();
  expect(new Set(rig.block(0, 4800))).toEqual(new Set([0.5]));
});

test('more events than the ring holds, in many small batches, all happen in order', async () => {
  const { rig, emitter } = await sounding();
  const count = 5000;
  for (let i = 0; i < count; i++) {
    emitter.set({ gain: i + 2 }, { at: (128 + i) / RATE, fade: 0 });
    rig.commit();
  }
  expect([...rig.block(0, count)]).toEqual(Array.from({ length: count }, (_, i) => i + 2));
});
