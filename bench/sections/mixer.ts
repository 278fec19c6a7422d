import { race } from '../race.js';
import { target } from '../report.js';
import type { Section } from '../section.js';

const voices = 256;

export const mixer: Section = async (quick) => {
  const results = await race(quick, {
    title: '256 moving cuboids in a mixer',
    compare: 'cost',
    budget: 24,
    rows: {
      'No groups': { voices },
      '16 nested groups': { voices, groups: { gain: 0.5 } },
      'A filter on the outermost': { voices, groups: { gain: 0.5, filters: 1 } },
      'A filter on each': { voices, groups: { gain: 0.5, filters: 16 } },
      'A high-pass on each': { voices, groups: { gain: 0.5, filters: 16, filter: { highpass: 300 } } },
      'A duck': { voices, groups: { gain: 0.5, duck: true } },
      'The limiter, at work': { voices, groups: { gain: 4 }, options: { limiter: true } },
    },
  });
  // The outermost group's gain must reach every voice.
  const { level, ratio } = results['16 nested groups'];
  const drop = results['No groups'].level - level;
  if (!(Math.abs(drop - 6.02) < 0.1)) throw new Error(`The groups do not nest: half the gain took ${drop} dB off.`);
  return [target('16 nested groups: cost over none', ratio, 'at most', 1.1)];
};
