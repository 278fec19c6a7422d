// How cost depends on the number of voices and on their shape.
import { ratio } from '../measure.js';
import { printTable, target } from '../report.js';
import { BIG_SHAPES, QUANTUM_MS, SAMPLE_RATE, SMALL_SHAPES } from '../scene.js';
import { type Entry, race, type Section, SUMMARY_HEADER, type Summary, summaryRows } from '../session.js';

/** The percentage of real time, and so of a quantum, that `count` voices take. */
export const load = ({ steady }: Summary, count: number): number => (100 * steady * count * SAMPLE_RATE) / 1e9;

export const voices: Section = async (session) => {
  const counts = [16, 64, 256, 1024, 2560, 4096];
  const entries = Object.fromEntries(counts.map((count) => [count, { voices: count, pace: 1.5 }]));
  const results = await race(session, 'chromium', entries);
  const rows = summaryRows(results).map((row, index) => [...row, load(results[counts[index]], counts[index])]);
  printTable('Moving cuboids with width, by count', ['Voices', ...SUMMARY_HEADER, 'Of real time, %'], rows);
  return [
    target(
      'Cost per voice at 2,560 voices over that at 256',
      ratio(results[2560].rounds, results[256].rounds),
      'at most',
      1.3,
    ),
  ];
};

function byShape<Name extends NonNullable<Entry['shape']>>(shapes: Record<Name, unknown>, entry: Entry) {
  const names = Object.keys(shapes) as Name[];
  return Object.fromEntries(names.map((shape): [Name, Entry] => [shape, { ...entry, shape }])) as Record<Name, Entry>;
}

export const shapes: Section = async (session) => {
  const entry: Entry = { voices: 256, pace: 3 };
  const results = await race(session, 'chromium', {
    ...byShape(SMALL_SHAPES, entry),
    'sphere, scaled unevenly': { ...entry, shape: 'sphere', scale: [2, 0.5, 1] },
  });
  printTable('256 moving voices with width, by shape', ['Shape', ...SUMMARY_HEADER], summaryRows(results));
  return [];
};

export const big: Section = async (session) => {
  const count = 16;
  // Two whole laps, as the cost of a tree depends on where the listener is.
  const results = await race(
    session,
    'chromium',
    byShape(BIG_SHAPES, { voices: count, pace: 40, minSeconds: 16 * session.effort }),
  );
  const loads = Object.values(results).map((result) => load(result, count));
  const rows = summaryRows(results).map((row, index) => [...row, 10 * loads[index] * QUANTUM_MS]);
  printTable(`${count} moving paths or meshes`, ['Shape', ...SUMMARY_HEADER, 'Per quantum, µs'], rows);
  const growth = (large: keyof typeof results, small: keyof typeof results) =>
    target(`Cost of a ${large}, over a ${small}`, ratio(results[large].rounds, results[small].rounds), 'at most', 4);
  const meshes = load(results['mesh, 10,000 triangles'], count);
  return [
    growth('path, 10,000 points', 'path, 100 points'),
    growth('mesh, 10,000 triangles', 'mesh, 100 triangles'),
    target(`${count} meshes of 10,000 triangles, share of a quantum`, meshes, 'at most', 25, ' %'),
  ];
};
