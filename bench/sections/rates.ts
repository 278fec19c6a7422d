import { median } from '../measure.js';
import { race } from '../race.js';
import { printTable, type Target, target } from '../report.js';
import { inBrowser, type Section } from '../section.js';

/** From two octaves down to two up. */
const SEMITONES = Array.from({ length: 49 }, (_, index) => index - 24);

async function bySemitone(rounds: number): Promise<Target> {
  const rates = SEMITONES.map((semitones) => 2 ** (semitones / 12));
  const times = await inBrowser('rates', (run) => run<number[][]>('time', rates, rounds));
  const costs = rates.map((_, index) => median(times.map((round) => round[index])));
  printTable(
    `256 moving cuboids, by playback rate: ns per voice-sample (rounds: ${rounds})`,
    ['From rate', ...Array.from({ length: 13 }, (_, semitones) => `+${semitones}`)],
    [0, 12, 24, 36].map((first) => [rates[first], ...costs.slice(first, first + 13)]),
  );
  // Rate 1 needs no filter, so the semitone above it is compared with the one below it.
  const pitched = times.map((round) => round.filter((_, index) => SEMITONES[index] !== 0));
  const steps = pitched[0].slice(1).map((_, index) => median(pitched.map((round) => round[index + 1] / round[index])));
  return target('From rate 0.25 to 4: the largest cost over that a semitone lower', Math.max(...steps), 'at most', 1.5);
}

async function byLoopLength(quick: boolean): Promise<Target> {
  const mix = { voices: 256, seconds: 4 };
  // Long enough to keep its own rate, and so to be converted as it plays.
  const long = { voices: 256, seconds: 1, sounds: { frames: 20 * 44_100 } };
  const results = await race(quick, {
    title: '256 moving cuboids, by the length of their loops',
    compare: 'cost',
    budget: 45,
    rows: {
      '2 s at 48 kHz': mix,
      '20,672 frames at 44.1 kHz': { ...mix, sounds: { frames: 20_672 } },
      '1,000 frames at 44.1 kHz': { ...mix, sounds: { frames: 1000 } },
      '20 s at 44.1 kHz': long,
      '2 s at 48 kHz, pitched': { ...mix, rates: [0.8, 1.25], rival: true },
      '20,672 frames at 44.1 kHz, pitched': { ...mix, rates: [0.8, 1.25], sounds: { frames: 20_672 } },
      '20 s at 44.1 kHz, pitched': { ...long, rates: [0.8, 1.25] },
    },
  });
  return target(
    'A short loop at 44.1 kHz: cost over any other',
    results['20,672 frames at 44.1 kHz'].ratio,
    'at most',
    1.2,
  );
}

export const rates: Section = async (quick) => [await bySemitone(quick ? 5 : 15), await byLoopLength(quick)];
