import { RIVAL, race } from '../race.js';
import { target } from '../report.js';
import { EVERY_STAGE } from '../scene.js';
import type { Section } from '../section.js';

const voices = 256;

export const speed: Section = async (quick) => {
  const results = await race(quick, {
    title: '256 moving voices in Chromium',
    compare: 'speed',
    budget: 60,
    rows: {
      ...RIVAL,
      Cuboids: { voices },
      'Cuboids, every stage, headphones': { voices, settings: EVERY_STAGE, options: { output: 'headphones' } },
      'Cuboids that also turn': { voices, motion: 'turning' },
    },
  });
  return [
    target('Cuboids: speed over k-rate PannerNodes', results.Cuboids.ratio, 'at least', 15),
    target('With every stage and headphones', results['Cuboids, every stage, headphones'].ratio, 'at least', 3),
  ];
};
