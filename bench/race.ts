// Times contenders in turn, round after round, so that a slow spell of the machine falls on all alike.
import type { BrowserName, ServeOptions } from '../test/support/browser.js';
import { median } from './measure.js';
import type { Contender, Rendering } from './page/render.js';
import { figure, printTable } from './report.js';
import { SAMPLE_RATE } from './scene.js';
import { inBrowser } from './section.js';

export const RIVAL = { 'PannerNode, k-rate': { voices: 256, peer: 'k-rate', seconds: 1 } } as const;

const QUICK_SECONDS = 8;

export interface Race<Name extends string> {
  title: string;
  /** Each is compared with the nearest above it that is a `rival`, or else with the first. */
  rows: Record<Name, Contender & { rival?: boolean }>;
  /** Whether to print how many times as fast each is, or how many times as dear. */
  compare: 'speed' | 'cost';
  /** Seconds: no round starts that would end after them, but for the first. */
  budget: number;
  browser?: BrowserName;
  routes?: ServeOptions['routes'];
}

export interface Result extends Rendering {
  /** The median of each round's own ratio to the row that it is compared with. */
  ratio: number;
  /** The percentage of real time. */
  load: number;
}

/** Prints the table, and returns its rows. One that fails is reported, and its figures are NaN. */
export async function race<Name extends string>(quick: boolean, plan: Race<Name>): Promise<Record<Name, Result>> {
  const { title, rows, compare, budget, browser, routes } = plan;
  const names = Object.keys(rows) as Name[];
  const rounds: Rendering[][] = [];
  const fail = (name: Name, error: Error): Rendering => {
    console.error(`${name}: ${error.message.split('\n')[0]}`);
    process.exitCode = 1;
    return { cost: Number.NaN, level: Number.NaN };
  };
  await inBrowser(
    'render',
    async (run) => {
      const start = performance.now();
      const nextEnd = () => ((performance.now() - start) / 1000) * (1 + 1 / rounds.length);
      do {
        const round: Rendering[] = [];
        for (const name of names) round.push(await run<Rendering>('render', rows[name]).catch((e) => fail(name, e)));
        rounds.push(round);
      } while (nextEnd() < (quick ? Math.min(QUICK_SECONDS, budget / 2) : budget));
    },
    browser,
    routes,
  );

  const results = names.map((name, row) => {
    const rival = names.findLastIndex((other, index) => index === 0 || (index <= row && rows[other].rival));
    const ratios = rounds.map((round) => (round[row].cost / round[rival].cost) ** (compare === 'cost' ? 1 : -1));
    const cost = median(rounds.map((round) => round[row].cost));
    const load = (100 * cost * rows[name].voices * SAMPLE_RATE) / 1e9;
    const range =
      row === rival || rounds.length === 1 ? '' : `${figure(Math.min(...ratios))} to ${figure(Math.max(...ratios))}`;
    return { name, cost, load, ratio: median(ratios), range, level: rounds[0][row].level };
  });
  printTable(
    `${title} (rounds: ${rounds.length})`,
    ['', 'Per voice-sample, ns', 'Of real time, %', `Relative ${compare}`, 'Its range'],
    results.map(({ name, cost, load, ratio, range }) => [name, cost, load, ratio, ratio > 0 ? range : '']),
  );
  return Object.fromEntries(results.map((result): [Name, Result] => [result.name, result])) as Record<Name, Result>;
}
