import { openPage } from '../../test/support/browser.js';
import { SAMPLING_BYTES, sampleAllocations } from '../devtools.js';
import { figure, printTable, target } from '../report.js';
import { QUANTA_PER_FRAME } from '../scene.js';
import type { Section } from '../section.js';

/** In a game's frames. Code that has yet to be optimized allocates its numbers. */
const WARM_UP = 4000;

export const garbage: Section = async (quick) => {
  const frames = quick ? 1000 : 4000;
  const { page, run, close } = await openPage('bench/page/garbage.ts', { built: true });
  try {
    await run('open', WARM_UP + frames);
    await run('renderFrames', WARM_UP);
    const { inside, outside } = await sampleAllocations(page, () => run('renderFrames', frames));
    await run('close');
    if (outside === 0) throw new Error('The heap profiler missed even the messages that the worklet received.');

    const culprits = [...inside].sort((a, b) => b[1] - a[1]);
    const bytes = culprits.reduce((sum, [, size]) => sum + size, 0);
    printTable(
      `Allocation in ${figure(frames * QUANTA_PER_FRAME)} quanta of a busy scene, sampled every ${SAMPLING_BYTES} bytes`,
      ['', 'Bytes'],
      [['Outside `process()`', outside], ['Inside `process()`', bytes], ...culprits.slice(0, 5)],
    );
    return [target('Garbage from `process()`', bytes, 'at most', 0, ' bytes')];
  } finally {
    await close();
  }
};
