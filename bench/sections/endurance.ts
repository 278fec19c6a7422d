// Whether cost and memory stay flat over long use, from the worklet script in Node.
import type { Transport } from 'volumetric-audio';
import { expectCount, median } from '../measure.js';
import { liveBytes } from '../node/heap.js';
import { createHost, FRAMES_PER_SECOND, type Host, renderFrame } from '../node/host.js';
import { figure, printTable, type Target, target } from '../report.js';
import { noise, playVoices, SAMPLE_RATE } from '../scene.js';
import type { Section } from '../session.js';

interface Trial {
  steps: number;
  /** Takes one step, and returns the milliseconds that count. */
  step(index: number): Promise<number>;
  finish(): Promise<void>;
}

/** What counts as flat: within the scatter of timings, and less than a leak of 10 bytes in each of 100,000 calls. */
const FLAT_COST = 1.25;
const FLAT_KILOBYTES = 1000;
const WRITES_PER_STEP = 10;
const SHOTS_PER_STEP = 20;

/** Without shared memory, news comes back on a timer, which these faster-than-real-time trials outrun. */
async function settle(host: Host): Promise<void> {
  for (let frame = 0; frame < 20; frame++) await renderFrame(host);
  await host.renderer.flush();
}

async function suspendedWrites(transport: Transport, effort: number): Promise<Trial> {
  const host = await createHost({ transport });
  const [emitter] = await playVoices(host.renderer, { voices: 1, motion: 'none' });
  await host.renderer.flush();
  await renderFrame(host);
  let writes = 0;
  return {
    steps: (100_000 * effort) / WRITES_PER_STEP,
    async step() {
      const start = performance.now();
      for (let write = 0; write < WRITES_PER_STEP; write++) {
        emitter.setTransform({ position: [++writes / 10_000, 0, -2] });
        await host.turn();
      }
      return performance.now() - start;
    },
    async finish() {
      await settle(host);
      expectCount('writes heard', Math.round(10_000 * Number(emitter.read()?.position[0])), writes);
      host.close();
    },
  };
}

async function motion(transport: Transport, effort: number): Promise<Trial> {
  const host = await createHost({ transport });
  const [live, scheduled] = await playVoices(host.renderer, { voices: 8 });
  await host.renderer.flush();
  return {
    steps: 600 * FRAMES_PER_SECOND * effort,
    async step(frame) {
      const position = [8 * Math.sin(frame / 50), 0, 8 * Math.cos(frame / 50)];
      const start = performance.now();
      live.setTransform({ position });
      scheduled.setTransform({ position }, { at: host.renderer.currentTime + 0.1 });
      await renderFrame(host);
      return performance.now() - start;
    },
    async finish() {
      await settle(host);
      expectCount('mixed voices', host.renderer.stats.mixedVoices, 8);
      host.close();
    },
  };
}

async function oneShots(transport: Transport, effort: number): Promise<Trial> {
  const host = await createHost({ transport });
  await playVoices(host.renderer, { voices: 1 });
  const clip = await host.renderer.createClip({ sampleRate: SAMPLE_RATE, channels: [noise(1000, 0)] });
  const steps = (100_000 * effort) / SHOTS_PER_STEP;
  let ended = 0;
  return {
    steps,
    async step() {
      const start = performance.now();
      for (let shot = 0; shot < SHOTS_PER_STEP; shot++) {
        host.renderer.playOneShot(clip, { position: [shot - 10, 0, -3] }).ended.then(() => ended++);
      }
      await renderFrame(host);
      await host.renderer.flush();
      return performance.now() - start;
    },
    async finish() {
      await settle(host);
      expectCount('ended one-shots', ended, steps * SHOTS_PER_STEP);
      expectCount('emitters', host.renderer.stats.emitters, 1);
      host.close();
    },
  };
}

/** Compares the second tenth of a trial, the first being its warm-up, with the last. */
async function drift({ steps, step, finish }: Trial): Promise<{ early: number; late: number; kilobytes: number }> {
  const times = new Float64Array(Math.ceil(steps / 10));
  const costs: number[] = [];
  let before = 0;
  for (let tenth = 0, index = 0; tenth < 10; tenth++) {
    if (tenth === 1) before = await liveBytes();
    for (let place = 0; place < times.length && index < steps; place++) times[place] = await step(index++);
    costs.push(1000 * median(times));
  }
  const kilobytes = ((await liveBytes()) - before) / 1000;
  await finish();
  return { early: costs[1], late: costs[9], kilobytes };
}

export const endurance: Section = async ({ effort }) => {
  const trials = {
    [`${figure(100_000 * effort)} writes while suspended`]: suspendedWrites,
    [`${figure(600 * effort)} s of motion`]: motion,
    [`${figure(100_000 * effort)} one-shots`]: oneShots,
  };
  const rows: (string | number)[][] = [];
  const targets: Target[] = [];
  for (const [name, create] of Object.entries(trials)) {
    for (const transport of ['shared-memory', 'messages'] as const) {
      const { early, late, kilobytes } = await drift(await create(transport, effort));
      rows.push([name, transport, early, late, kilobytes]);
      targets.push(
        target(`${name}, ${transport}: late cost over early`, late / early, 'at most', FLAT_COST),
        target(`${name}, ${transport}: memory growth`, kilobytes, 'under', FLAT_KILOBYTES, ' kB'),
      );
    }
  }
  printTable('Long use (Node)', ['Trial', 'Transport', 'Early step, µs', 'Late step, µs', 'Growth, kB'], rows);
  return targets;
};
