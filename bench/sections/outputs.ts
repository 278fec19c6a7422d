import type { Output } from 'volumetric-audio';
import { race } from '../race.js';
import { target } from '../report.js';
import type { Section } from '../section.js';

const voices = 256;
const OTHERS: Output[] = ['headphones', 'mono', 'quad', '5.1', '7.1', 'ambisonic1', 'ambisonic2', 'ambisonic3'];
const RESONANCE = 'Resonance Audio, first order, motionless';

export const outputs: Section = async (quick) => {
  const results = await race<string>(quick, {
    title: '256 moving cuboids, by output',
    compare: 'cost',
    budget: 45,
    rows: {
      stereo: { voices, seconds: 4 },
      ...Object.fromEntries(OTHERS.map((output) => [output, { voices, seconds: 4, options: { output } }])),
      [RESONANCE]: { voices, peer: 'resonance', seconds: 0.1 },
    },
  });
  return [
    target(
      'First order: speed over Resonance Audio',
      results[RESONANCE].ratio / results.ambisonic1.ratio,
      'at least',
      20,
    ),
  ];
};
