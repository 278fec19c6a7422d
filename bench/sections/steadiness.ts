// Garbage and slow quanta, in Chromium's own worklet.
import type { Page } from 'playwright-core';
import { openPage } from '../../test/support/browser.js';
import { expectCount, median, quantile } from '../measure.js';
import { SAMPLING_BYTES, sampleAllocations, traceWorklet } from '../node/devtools.js';
import type { FramedScene } from '../page/frames.js';
import { figure, printTable, target } from '../report.js';
import { QUANTA_PER_FRAME, QUANTUM_MS } from '../scene.js';
import type { Section } from '../session.js';

const framesOf = (quanta: number): number => Math.ceil(quanta / QUANTA_PER_FRAME);

/** Renders `warmUp` quanta of a scene in a new browser, and then `quanta` more under `instrument`. */
async function observe<Result>(
  scene: Omit<FramedScene, 'frames'>,
  warmUp: number,
  quanta: number,
  instrument: (page: Page, work: () => Promise<unknown>) => Promise<Result>,
): Promise<Result> {
  const { page, run, close } = await openPage('bench/page/frames.ts', { built: true });
  try {
    await run('open', { ...scene, frames: framesOf(warmUp) + framesOf(quanta) });
    await run('renderFrames', framesOf(warmUp));
    const result = await instrument(page, () => run('renderFrames', framesOf(quanta)));
    await run('close');
    return result;
  } finally {
    await close();
  }
}

export const garbage: Section = async ({ effort }) => {
  const quanta = 100_000 * effort;
  // Enough emitters to be read ahead, and too many to be mixed.
  const scene = { voices: 400, busy: true, options: { output: 'headphones', maxVoices: 128 } } as const;
  const { inside, outside } = await observe(scene, quanta / 2, quanta, sampleAllocations);
  if (outside === 0) throw new Error('The heap profiler missed even the messages that the worklet received.');

  const culprits = [...inside].sort((a, b) => b[1] - a[1]);
  const bytes = culprits.reduce((sum, [, size]) => sum + size, 0);
  const title = `${figure(quanta)} quanta of a busy scene`;
  printTable(
    `The worklet's allocation in ${title}, sampled every ${SAMPLING_BYTES} bytes`,
    ['Where', 'Bytes'],
    [['Outside `process()`', outside], ['Inside `process()`', bytes], ...culprits.slice(0, 12)],
  );
  return [target(`Garbage from \`process()\` in ${title}`, bytes, 'at most', 0, ' bytes')];
};

export const quanta: Section = async ({ effort }) => {
  const count = 10_000 * effort;
  const rows: [string, number, number, number, number, number][] = [];
  for (const [name, busy] of Object.entries({ 'Moving cuboids': false, 'Busy scene': true })) {
    const { calls, collections } = await observe({ voices: 1024, busy }, 1500 * effort, count, traceWorklet);
    expectCount('traced calls', calls.length, framesOf(count) * QUANTA_PER_FRAME);
    const [slow, slower, worst] = [0.99, 0.999, 1].map((share) => quantile(calls, share));
    rows.push([name, median(calls), slow, slower, worst, collections.length]);
  }
  printTable(
    'Milliseconds in `process()` at 1,024 voices, offline, a frame at a time',
    ['Scene', 'Median', '99 %', '99.9 %', 'Worst', 'Garbage collections'],
    rows,
  );
  return rows.map(([name, , , slow]) =>
    target(`${name}, 1,024 voices: 99.9th-percentile quantum`, slow, 'under', QUANTUM_MS, ' ms'),
  );
};
