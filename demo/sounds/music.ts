import { type Loop, mix, type Random, silence, strike } from './loop.js';

const BAR_SECONDS = 4;

/** A bar each of G, E minor, C and D, in semitones from the bell's G. */
// biome-ignore format: one row
const CHORDS = [[-12, -5, 0, 4, 7], [-15, -8, -3, 0, 4], [-19, -12, -3, 0, 5], [-17, -10, -5, 2, 7]];
const ARPEGGIO = [0, 1, 2, 3, 4, 3, 2, 3];

/** A music box that plays broken chords. */
export function music(random: Random): Loop {
  const tines = silence(BAR_SECONDS * CHORDS.length);
  for (const [bar, chord] of CHORDS.entries()) {
    for (const [beat, note] of ARPEGGIO.entries()) {
      const at = 0.05 + BAR_SECONDS * (bar + beat / ARPEGGIO.length);
      const hertz = 392 * 2 ** (chord[note] / 12);
      const force = beat === 0 ? 1 : random(0.5, 0.75);
      for (const partial of [1, 2, 4]) strike(tines, at, hertz * partial, 0.9 / partial, force / partial ** 1.5);
    }
  }
  return mix([tines, 1]);
}
