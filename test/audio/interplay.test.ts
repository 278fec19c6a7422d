// Features that meet: each test holds one thing true while another is going on.
import { expect, test } from 'vitest';
import { createOfflineRenderer } from '../../src/offline/index.js';
import { receiveBodies } from '../../src/worker/index.js';

const RATE = 48_000;
const clipOf = (renderer, seconds, sample) =>
  renderer.createClip({ sampleRate: RATE, channels: [Float32Array.from({ length: seconds * RATE }, sample)] });
const peak = (samples) => samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);

test.each([-10, 10])('a voice with Doppler at %d m/s keeps its place while it is virtual', async (speed) => {
  const renderer = await createOfflineRenderer({ maxVoices: 1 });
  const clock = await clipOf(renderer, 4, (_, frame) => frame / RATE);
  const far = renderer.createEmitter({ doppler: 1, rolloffFactor: 0 });
  far.animate([0, 10].map((time) => ({ time, position: [300 + speed * time, 0, 0] })));
  far.play(clock);
  renderer.playOneShot(await clipOf(renderer, 1, () => 0), { at: 0.2, priority: 1 });
  const [, right] = renderer.render(1.5);
  // It plays with Doppler for the 0.5 s in which it is mixed.
  expect(right.at(-1)).toBeCloseTo(1 + (0.5 * 343) / (343 + speed), 2);
});

test.each(['shared-memory', 'messages'])(
  'two threads each keep the fields that they write, by %s',
  async (transport) => {
    const renderer = await createOfflineRenderer({ transport });
    const emitter = renderer.createEmitter();
    const worker = receiveBodies(renderer.share({ emitter }));
    const settle = async (body, transform, reached) => {
      body.setTransform(transform);
      await expect.poll(() => renderer.render(0.2) && emitter.read()).toMatchObject(reached);
    };
    await settle(emitter, { position: [1, 0, 0] }, { position: [1, 0, 0] });
    await settle(worker.bodies.emitter, { position: [50, 0, 0] }, { position: [50, 0, 0] });
    await settle(emitter, { scale: 2 }, { position: [50, 0, 0], scale: [2, 2, 2] });
    await settle(emitter, { position: [7, 0, 0] }, { position: [7, 0, 0] });
    await settle(worker.bodies.emitter, { scale: 3 }, { position: [7, 0, 0], scale: [3, 3, 3] });
    worker.close();
    renderer.dispose();
  },
);

async function playInGroup() {
  const renderer = await createOfflineRenderer();
  const group = renderer.createGroup();
  const clip = await clipOf(renderer, 0.1, () => 1);
  const emitter = renderer.createEmitter({ group, position: [1, 0, 0] });
  const playback = emitter.play(clip, { loop: true });
  renderer.render(0.05);
  return { renderer, group, clip, emitter, playback };
}

test('a level that is unloaded while paused leaves no voice behind', async () => {
  const { renderer, group, emitter } = await playInGroup();
  emitter.dispose();
  group.pause();
  group.dispose();
  renderer.render(0.01);
  expect(renderer.stats).toMatchObject({ emitters: 0, mixedVoices: 0, virtualVoices: 0 });
});

test('a playback stopped just before a pause is not heard on resuming', async () => {
  const { renderer, group, playback } = await playInGroup();
  playback.stop();
  group.pause();
  renderer.render(0.05);
  await playback.ended;
  group.resume();
  expect(peak(renderer.render(0.05)[1])).toBe(0);
});

test('a fading voice never plays the clip that takes over its memory', async () => {
  const { renderer, group, clip } = await playInGroup();
  group.pause();
  group.dispose();
  clip.dispose();
  await renderer.flush();
  await clipOf(renderer, 0.1, () => 100);
  expect(peak(renderer.render(0.01)[1])).toBeLessThanOrEqual(1);
});

test('switching occlusion on at once steps straight to its level', async () => {
  const { renderer, emitter } = await playInGroup();
  emitter.set({ occlusion: 1 }, { fade: 0 });
  expect(new Set(renderer.render(0.01)[1])).toEqual(new Set([0.25]));
});

test("a jump in the listener's animation shifts the pitch of none of several emitters", async () => {
  const renderer = await createOfflineRenderer();
  const clock = await clipOf(renderer, 2, (_, frame) => frame / RATE);
  for (let i = 0; i < 8; i++)
    renderer.createEmitter({ position: [100, 0, 0], doppler: 1, rolloffFactor: 0 }).play(clock);
  renderer.listener.animate(
    [0, 1].map((time) => ({ time, position: [5 * time, 0, 0] })),
    { loop: true },
  );
  expect(renderer.render(1.5)[1].at(-1) / 8).toBeCloseTo((1.5 * 343) / 338, 3);
});

test('a timed move goes on until an animation that is scheduled before its end', async () => {
  const renderer = await createOfflineRenderer();
  const emitter = renderer.createEmitter();
  emitter.setTransform({ position: [10, 0, 0] }, { at: 1 });
  renderer.render(0.2);
  emitter.animate([{ time: 0, position: [0, 5, 0] }], { at: 0.6 });
  renderer.render(0.35);
  expect(emitter.read().position[0]).toBeCloseTo(5.5, 9);
});
