import type { Playing } from '../page/context.js';
import { figure, printTable, target } from '../report.js';
import { inBrowser, type Section } from '../section.js';

/** In seconds. */
const START_UP = 2;

export const live: Section = async (quick) => {
  const seconds = quick ? 2 : 6;
  // Each has a new browser, in which nothing has been compiled. One voice shows what the machine causes by itself.
  const play = (voices: number, perFrame = voices) =>
    inBrowser('live', (run) => run<Playing[]>('play', voices, perFrame, [START_UP, seconds]));
  const [one, many, paced] = [await play(1), await play(4096), await play(4096, 128)];
  const cells = (stretches: Playing[]) =>
    stretches.map(({ underruns, underrunSeconds }) => `${underruns} (${figure(1000 * underrunSeconds)} ms)`);
  printTable(
    'Underruns of a live context',
    ['Moving cuboids', `Start-up, and ${START_UP} s`, `The next ${seconds} s`],
    [
      ['1', ...cells(one)],
      ['4,096, started at once', ...cells(many)],
      ['4,096, started 128 in a frame', ...cells(paced)],
    ],
  );
  return [target('4,096 live voices: underruns', many[0].underruns + many[1].underruns, 'at most', 0, '')];
};
