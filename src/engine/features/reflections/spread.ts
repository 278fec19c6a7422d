// How a source's energy is spread over time. The last 20 dB of a decay rest on a handful of hits, above all under
// the open sky, so a bin in which few can be expected goes on from the one before it as the listener's place rings.

import { add, all, below, blend, div, least, most, mul, pick, sub } from '../../../common/simd/lanes';
import { BINS, EARLY_BINS, hitsOf } from './bins';
import type { Echogram } from './echogram';
import { ringing } from './ringing';
import { midOf } from './state';

/** With so much evidence in a bin, the echogram and the place count alike. */
const EVEN_EVIDENCE: f32 = 4;
/**
 * Where all the sound has left by a door, the few paths that come back would decide the decay by chance. So it takes this much
 * more evidence, and a bin has at most so many times what the place foretells. Both ease off as more of the sound stays.
 */
const MORE_IF_AWAY: f32 = 128;
const MOST_RISE_IF_AWAY: f32 = 1.5;
/** The shares of a source's energy that come early: below which it counts as in another space, and above which as with the listener. */
const APART: f32 = 0.3;
const TOGETHER: f32 = 0.7;

const spread: usize = memory.data(16 * BINS, 16);

/** Follows `estimateSpread`. @inline */
export function spreadAt(bin: i32): v128 {
  return v128.load(spread + 16 * bin);
}

/** Returns the sum of the bins. */
export function estimateSpread(echogram: Echogram): v128 {
  let early = all(0);
  let softened = all(1e-30);
  for (let bin = 0; bin < BINS; bin++) {
    if (bin < EARLY_BINS) early = add(early, echogram.bins[bin]);
    else softened = add(softened, echogram.bins[bin]);
  }
  const late = most(all(0), sub(echogram.sum, early));
  const closeness = min<f32>(1, max<f32>(0, (midOf(early) / midOf(echogram.sum) - APART) / (TOGETHER - APART)));
  // The place's bins wait in `spread` for the last pass.
  ringing.writeBins(closeness, spread);
  let places = all(1e-12);
  for (let bin = 0; bin < BINS; bin++) places = add(places, spreadAt(bin));
  const evidencePerHit = echogram.evidence / max<f32>(1, hitsOf(places));
  let ratio = div(echogram.sum, places);
  let sum = all(1e-30);
  for (let bin = 0; bin < BINS; bin++) {
    const place = spreadAt(bin);
    let energy = echogram.bins[bin];
    const hits = hitsOf(energy) + hitsOf(place);
    if (bin >= EARLY_BINS) {
      const evidence = evidencePerHit * hitsOf(place) + 1e-3;
      // From 0, where this bin's sound is all in the listener's space, to 1.
      const away = f32(1) - (midOf(place) + 1e-20) / (midOf(ringing.returned[bin]) + 1e-20);
      const doubt = away * away + 1e-6;
      const expected = mul(ratio, place);
      const trust = evidence / (evidence + EVEN_EVIDENCE + MORE_IF_AWAY * doubt);
      energy = blend(expected, mul(div(energy, softened), late), all(trust));
      energy = least(energy, mul(expected, all(MOST_RISE_IF_AWAY / doubt)));
      // A band in which the place is silent says nothing of the bins to come.
      ratio = pick(below(place, all(1e-12)), ratio, div(energy, most(all(1e-12), place)));
    }
    v128.store(spread + 16 * bin, f32x4.replace_lane(energy, 3, hits));
    sum = add(sum, energy);
  }
  return sum;
}
