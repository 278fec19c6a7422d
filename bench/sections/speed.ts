import { readFileSync } from 'node:fs';
import { PITCHED, UNPITCHED, withRivals } from '../mixes.js';
import { race } from '../race.js';
import { type Target, target } from '../report.js';
import type { Section } from '../section.js';

const MIXES = { ...PITCHED, ...UNPITCHED };
/** Times the speed of k-rate PannerNodes, in the order of the mixes. */
const TARGETS = [7, 5, 4, 16];

async function raceMixes(quick: boolean, what: string, files: string[] = [], mono = true): Promise<Target[]> {
  const routes = Object.fromEntries(files.map((file, index) => [`/recordings/${index}`, readFileSync(file)]));
  const results = await race(quick, {
    title: `256 moving cuboids in Chromium, playing ${what}`,
    compare: 'speed',
    // One round's ratio can be off by half on a shared machine, so the headline takes many.
    budget: 180,
    routes,
    rows: withRivals(MIXES, 'k-rate', files.length > 0 ? { sounds: { urls: Object.keys(routes), mono } } : {}),
  });
  return Object.keys(MIXES).map((name, index) =>
    target(`${name}, ${what}: speed over k-rate PannerNodes`, results[name].ratio, 'at least', TARGETS[index]),
  );
}

export const speed: Section = (quick) => raceMixes(quick, 'noise');

export const recordings: Section = async (quick, files) => {
  if (files.length === 0) {
    console.log('No recordings were played. Give a folder of them with `--clips`.\n');
    return [];
  }
  return [
    ...(await raceMixes(quick, 'recordings in mono', files)),
    ...(await raceMixes(quick, 'recordings with their own channels', files, false)),
  ];
};
