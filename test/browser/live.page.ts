import type { Emitter } from 'volumetric-audio';
import { noise, RATE } from '../support/measure.js';
import { clipOf, playConstant, recordLive, sleep, until } from './rig.js';

/** A cuboid passes from left to right in 2 s, with its front face 2 m ahead. */
export async function passingCuboid(samples = noise(2 * RATE)) {
  const heard = await recordLive(2.3, {}, async (renderer) => {
    const at = renderer.currentTime + 0.1;
    const box = renderer.createEmitter({ shape: { type: 'cuboid', width: 4, height: 2, depth: 2 }, spread: 0 });
    box.play(await clipOf(renderer, samples), { at });
    const keyframes = [
      { time: 0, position: [-10, 0, -3] },
      { time: 2, position: [10, 0, -3] },
    ];
    box.setTransform({ position: keyframes[0].position });
    box.animate(keyframes, { at });
  });
  return { ...heard, samples };
}

/** The left channel holds an animated emitter, and the right one a worker's. */
export async function blockedMainThread(transport) {
  const worker = new Worker('/test/browser/mover.worker.ts', { type: 'module' });
  let start = 0;
  const ask = (...message) =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(...message);
    });
  const heard = await recordLive(
    5,
    { transport },
    async (renderer) => {
      start = renderer.currentTime + 0.1;
      const lift = renderer.createEmitter({ position: [-2, 0, 0] });
      const car = renderer.createEmitter({ position: [2, 0, 0] });
      const keyframes = [
        { time: 0, position: [-2, 0, 0] },
        { time: 5, position: [-12, 0, 0] },
      ];
      lift.animate(keyframes, { at: start });
      for (const emitter of [lift, car]) await playConstant(renderer, emitter, { at: start });
      const handle = renderer.share({ car });
      await ask(handle, [handle.port]);
    },
    async (context) => {
      await until(() => context.currentTime > start);
      const blockedFrom = context.currentTime - start;
      while (context.currentTime - start < blockedFrom + 2);
      return { blockedFrom, workerTransport: await ask('transport') };
    },
  );
  worker.terminate();
  return heard;
}

/** Moves an emitter further off, time and again, and notes how much had been recorded once each write was out. */
export function liveWrites(count, options) {
  let emitter: Emitter;
  return recordLive(
    4,
    { transport: 'shared-memory' },
    (renderer) => {
      emitter = renderer.createEmitter({ position: [1, 0, 0] });
      return playConstant(renderer, emitter);
    },
    async (_, { frames }) => {
      const writes = [];
      for (let distance = 2; writes.length < count; distance++) {
        const settled = frames() + 0.15 * RATE;
        if (settled > 3.5 * RATE) break;
        await until(() => frames() > settled || frames() >= 4 * RATE);
        const before = frames();
        emitter.setTransform({ position: [distance, 0, 0] }, options);
        await null;
        writes.push({ before, after: frames() });
      }
      return { writes };
    },
  );
}

export async function writesWhileSuspended(transport) {
  let messages = 0;
  const heard = await recordLive(0.5, { transport }, async (renderer) => {
    const emitter = renderer.createEmitter({ position: [-1, 0, 0] });
    await playConstant(renderer, emitter);
    await renderer.flush();
    const { port } = renderer.node;
    const post = port.postMessage.bind(port);
    port.postMessage = (...args) => {
      messages++;
      post(...args);
    };
    for (let i = 1; i < 100_000; i++) {
      emitter.setTransform({ position: [-1 - (i % 7), 0, 0] });
      await (i % 10_000 ? null : sleep(0));
    }
    emitter.setTransform({ position: [4, 0, 0] });
    await sleep(0);
    port.postMessage = post;
  });
  return { ...heard, messages };
}
