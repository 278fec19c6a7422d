import { median } from '../measure.js';
import type { Playing } from '../page/context.js';
import { printTable, target } from '../report.js';
import { inBrowser, type Section } from '../section.js';

/** In seconds. */
const START_UP = 2;

export const live: Section = async (quick) => {
  const [seconds, trials] = quick ? [2, 1] : [6, 5];
  // Each has a new browser, in which nothing has been compiled. One voice shows what the machine causes by itself.
  const play = (voices: number) => inBrowser('live', (run) => run<Playing[]>('play', voices, [START_UP, seconds]));
  const [one, many]: Playing[][][] = [[], []];
  for (let trial = 0; trial < trials; trial++) {
    one.push(await play(1));
    many.push(await play(4096));
  }
  const cells = (runs: Playing[][]) => [0, 1].map((stretch) => runs.map((run) => run[stretch].underruns).join(', '));
  printTable(
    'Underruns of a live context, in each trial',
    ['Moving cuboids', `Start-up, and ${START_UP} s`, `The next ${seconds} s`],
    [
      ['1', ...cells(one)],
      ['4,096, started at once', ...cells(many)],
    ],
  );
  const totals = many.map(([first, next]) => first.underruns + next.underruns);
  return [target('4,096 live voices: underruns in the median trial', median(totals), 'at most', 0, '')];
};
