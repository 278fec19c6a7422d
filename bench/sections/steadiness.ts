// Garbage, slow quanta and denormals, from the worklet script in Node.
import type { RendererOptions } from 'volumetric-audio';
import { playBusyScene, SPARE_EMITTERS } from '../busy.js';
import { expectCount, interleave, median, quantile } from '../measure.js';
import { ELSEWHERE, SAMPLING_BYTES, sampleAllocations } from '../node/heap.js';
import { createHost, FRAMES_PER_SECOND, type Host, QUANTA_PER_FRAME, renderFrame } from '../node/host.js';
import { figure, printTable, target } from '../report.js';
import { EVERY_STAGE, playVoices, QUANTUM, QUANTUM_MS, type Voices } from '../scene.js';
import type { Section } from '../session.js';

/** Runs a busy scene in stretches of quanta, each of which gives the milliseconds of every `process()`. */
async function busyHost(voices: number, options: RendererOptions = {}) {
  const host = await createHost({ maxEmitters: voices + SPARE_EMITTERS, ...options });
  return { host, run: runner(host, await playBusyScene(host.renderer, voices)) };
}

function runner(host: Host, step?: () => void): (quanta: number) => Promise<number[]> {
  return async (quanta) => {
    const times: number[] = [];
    while (times.length < quanta) {
      step?.();
      await renderFrame(host, times);
    }
    return times;
  };
}

export const garbage: Section = async ({ effort }) => {
  const voices = 64;
  const quanta = 100_000 * effort;
  const { host, run } = await busyHost(voices, { output: 'headphones', maxVoices: voices - 8 });
  await run(quanta / 2);
  const tally = new Map<string, number>();
  // In stretches, because the profiler keeps every sample until it stops.
  for (let stretch = 0; stretch < 20; stretch++)
    await sampleAllocations(tally, async () => void (await run(quanta / 20)));
  host.close();
  if (!tally.has(ELSEWHERE)) throw new Error("The heap profiler missed even the scene's own allocations.");

  const inside = [...tally].filter(([name]) => name !== ELSEWHERE).sort((a, b) => b[1] - a[1]);
  const bytes = inside.reduce((sum, [, size]) => sum + size, 0);
  const title = `${figure(quanta)} quanta of a busy scene`;
  printTable(
    `Allocation in ${title}, sampled every ${SAMPLING_BYTES} bytes (Node)`,
    ['Where', 'Bytes'],
    [[ELSEWHERE, tally.get(ELSEWHERE) ?? 0], ['Inside `process()`', bytes], ...inside.slice(0, 12)],
  );
  return [target(`Garbage from \`process()\` in ${title}`, bytes, 'at most', 0, ' bytes')];
};

export const quanta: Section = async ({ effort }) => {
  const voices = 1024;
  const cuboids = async () => {
    const host = await createHost();
    await playVoices(host.renderer, { voices });
    await host.renderer.flush();
    return { host, run: runner(host) };
  };
  const rows: [string, number, number, number, number][] = [];
  for (const [name, open] of Object.entries({ 'Moving cuboids': cuboids, 'Busy scene': () => busyHost(voices) })) {
    const { host, run } = await open();
    await run(1500 * effort);
    const times = await run(5000 * effort);
    expectCount('mixed voices', Math.min(host.renderer.stats.mixedVoices, voices), voices);
    host.close();
    rows.push([name, median(times), quantile(times, 0.99), quantile(times, 0.999), Math.max(...times)]);
  }
  printTable(
    'Milliseconds in `process()` at 1,024 voices (Node)',
    ['Scene', 'Median', '99 %', '99.9 %', 'Worst'],
    rows,
  );
  return rows.map(([name, , , slow]) =>
    target(`${name}, 1,024 voices: 99.9th-percentile quantum`, slow, 'under', QUANTUM_MS, ' ms'),
  );
};

/** In Node, unlike on a browser's audio thread, nothing flushes denormals to zero: this is the harder case. */
export const silence: Section = async ({ effort, rounds }) => {
  const voices = 64;
  const scenes: Record<string, [RendererOptions, Voices]> = {
    'Default settings': [{}, { voices }],
    'Every stage, headphones': [{ output: 'headphones' }, { voices, settings: EVERY_STAGE }],
  };
  const rows: [string, number, number, number][] = [];
  for (const [name, [options, scene]] of Object.entries(scenes)) {
    // One renderer plays both signals in turn, so that the same compiled code is timed.
    const host = await createHost(options);
    const { noise, decay } = await interleave(
      { decay: 'decay', noise: 'noise' } as const,
      Math.ceil(4 * effort) * rounds + 1,
      async (signal) => {
        const emitters = await playVoices(host.renderer, { ...scene, signal });
        await host.renderer.flush();
        const times = await runner(host)(2 * FRAMES_PER_SECOND * QUANTA_PER_FRAME);
        expectCount('mixed voices', host.renderer.stats.mixedVoices, voices);
        for (const emitter of emitters) emitter.dispose();
        return (1e6 * times.reduce((sum, time) => sum + time)) / (times.length * QUANTUM * voices);
      },
    );
    host.close();
    const [loud, quiet] = [noise, decay].map((costs) => median(costs.slice(1)));
    rows.push([name, loud, quiet, quiet / loud]);
  }
  printTable(`${voices} voices decaying into silence (Node)`, ['Scene', 'Noise, ns', 'Decay, ns', 'Ratio'], rows);
  return rows.map(([name, , , ratio]) => target(`${name}: cost of a decay over that of noise`, ratio, 'at most', 1));
};
