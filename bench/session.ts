import type { BrowserName, DriverlessPage } from '../test/support/browser.js';
import { interleave, median } from './measure.js';
import type { Contender, Rendering } from './page/render.js';
import type { Target } from './report.js';
import { SAMPLE_RATE } from './scene.js';

export interface Session {
  browsers: BrowserName[];
  rounds: number;
  /** Scales the length of every run: 1, or less for a quick look. */
  effort: number;
  /** Closes any other browser first, so that one runs at a time. */
  page(browser: BrowserName): Promise<DriverlessPage>;
}

/** Prints its tables, and returns its targets. */
export type Section = (session: Session) => Promise<Target[]>;

export interface Entry extends Omit<Contender, 'seconds'> {
  /** Rough nanoseconds per voice-sample, which only choose the length of the render. */
  pace: number;
  /** The least seconds of audio. */
  minSeconds?: number;
}

export interface Summary extends Rendering {
  /** The slowest round's steady cost over the fastest's. */
  scatter: number;
  /** The steady cost in each round. */
  rounds: number[];
}

const RENDER_NANOSECONDS = 0.5e9;
const MAX_AUDIO_SECONDS = 120;

/** Renders the entries in turn for every round, and takes medians. */
export async function race<Name extends string>(
  session: Session,
  browser: BrowserName,
  entries: Record<Name, Entry>,
): Promise<Record<Name, Summary>> {
  const page = await session.page(browser);
  const results = await interleave(entries, session.rounds, ({ pace, minSeconds = 0, ...contender }) => {
    const seconds = Math.min(MAX_AUDIO_SECONDS, RENDER_NANOSECONDS / (pace * contender.voices * SAMPLE_RATE));
    return page.run<Rendering>('render', { ...contender, seconds: Math.max(minSeconds, session.effort * seconds) });
  });
  const summaries = Object.entries<Rendering[]>(results).map(([name, runs]) => [name, summarize(runs)]);
  return Object.fromEntries(summaries);
}

export function summarize(runs: Rendering[]): Summary {
  const steady = runs.map((run) => run.steady);
  return {
    steady: median(steady),
    whole: median(runs.map((run) => run.whole)),
    level: runs[0].level,
    scatter: Math.max(...steady) / Math.min(...steady),
    rounds: steady,
  };
}

export const SUMMARY_HEADER = ['Steady, ns', 'With warm-up, ns', 'Slowest / fastest', 'Level, dBFS'];

export function summaryRows(summaries: Record<string, Summary>): (string | number)[][] {
  return Object.entries(summaries).map(([name, one]) => [name, one.steady, one.whole, one.scatter, one.level]);
}
