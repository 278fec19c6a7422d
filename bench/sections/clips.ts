import { median } from '../measure.js';
import type { Loading } from '../page/loading.js';
import { printTable, target } from '../report.js';
import { inBrowser, type Section } from '../section.js';

const HOSTS = { live: 'Live context', offline: 'Offline renderer' };

export const clips: Section = async (quick) => {
  const trials = quick ? 1 : 3;
  const rows: [name: string, longest: number, worst: number, whole: number][] = [];
  await inBrowser('clips', async (run) => {
    for (const [host, name] of Object.entries(HOSTS)) {
      const loads = await run<Loading[]>('time', host, trials);
      const longest = loads.map((load) => load.longest);
      rows.push([name, median(longest), Math.max(...longest), median(loads.map((load) => load.whole))]);
    }
  });
  printTable(
    `\`createClip\` of 3 minutes of 44.1 kHz stereo (trials: ${trials})`,
    ['', 'Longest task, median, ms', 'Longest of all, ms', 'Until it resolves, ms'],
    rows,
  );
  return rows.map(([name, longest]) =>
    target(`${name}: the longest task of \`createClip\``, longest, 'at most', 16, ' ms'),
  );
};
