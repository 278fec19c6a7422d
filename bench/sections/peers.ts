import { ratio } from '../measure.js';
import { printTable, type Target, target } from '../report.js';
import { EVERY_STAGE } from '../scene.js';
import { type Entry, race, type Section, SUMMARY_HEADER, summaryRows } from '../session.js';

const voices = 256;

/** Contenders that are compared run near each other in time. */
function entries(controlRatePace: number) {
  return {
    'PannerNode, moving, a-rate': { voices, peer: 'a-rate', pace: 130 },
    'PannerNode, moving, k-rate': { voices, peer: 'k-rate', pace: controlRatePace },
    'Cuboids with width': { voices, pace: 1.5 },
    'PannerNode, motionless': { voices, peer: 'motionless', pace: 6 },
    'Cuboids with width, live inputs': { voices, inputs: true, pace: 6 },
    'Cuboids, `spread: 0`': { voices, settings: { spread: 0 }, pace: 1.5 },
    'Cuboids with width, also turning': { voices, motion: 'turning', pace: 2 },
    'Cuboids, every stage, headphones': { voices, settings: EVERY_STAGE, options: { output: 'headphones' }, pace: 6 },
    'Resonance Audio, motionless': { voices, peer: 'resonance', pace: 70 },
    'The bare mix loop': { voices, floor: true, pace: 1.5 },
  } satisfies Record<string, Entry>;
}

export const peers: Section = async (session) => {
  const targets: Target[] = [];
  for (const browser of session.browsers) {
    // Firefox has no automationRate, so its k-rate panners are a-rate ones.
    const results = await race(session, browser, entries(browser === 'firefox' ? 130 : 12));
    printTable(`${voices} voices in ${browser}`, ['Contender', ...SUMMARY_HEADER], summaryRows(results));

    type Name = keyof typeof results;
    const faster = (ours: Name, peer: Name, times: number) => {
      const speed = ratio(results[peer].rounds, results[ours].rounds);
      targets.push(target(`${ours}: speed over ${peer} (${browser})`, speed, 'at least', times));
    };
    if (browser === 'chromium') {
      faster('Cuboids, `spread: 0`', 'PannerNode, moving, k-rate', 5);
      faster('Cuboids with width', 'PannerNode, moving, k-rate', 10);
      faster('Cuboids with width', 'PannerNode, moving, a-rate', 100);
      faster('Cuboids, every stage, headphones', 'PannerNode, moving, k-rate', 2);
      faster('Cuboids with width, live inputs', 'PannerNode, moving, k-rate', 1.5);
    } else {
      faster('Cuboids with width', 'PannerNode, motionless', 1);
    }
  }
  return targets;
};
