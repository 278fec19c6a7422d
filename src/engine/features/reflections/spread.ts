// How a source's energy is spread over time. The last 20 dB of a decay rest on a handful of hits, above all under
// the open sky, so a bin in which few can be expected goes on from the one before it as the listener's place rings.

import { add, all, blend, div, most, mul, sub } from '../../../common/simd/lanes';
import { BINS, EARLY_BINS, hitsOf } from './bins';
import type { Echogram } from './echogram';
import { paths } from './paths';

/** With so much evidence in a bin, the echogram and the place count alike. */
const EVEN_EVIDENCE: f32 = 4;

const spread: usize = memory.data(16 * BINS, 16);

/** Follows `estimateSpread`. @inline */
export function spreadAt(bin: i32): v128 {
  return v128.load(spread + 16 * bin);
}

/** Returns the sum of the bins. */
export function estimateSpread(echogram: Echogram): v128 {
  let early = all(0);
  let softened = all(1e-30);
  let ringing = all(1e-12);
  for (let bin = 0; bin < BINS; bin++) {
    if (bin < EARLY_BINS) early = add(early, echogram.bins[bin]);
    else softened = add(softened, echogram.bins[bin]);
    ringing = add(ringing, paths.ringing[bin]);
  }
  const late = most(all(0), sub(echogram.sum, early));
  const evidencePerHit = echogram.evidence / max<f32>(1, hitsOf(ringing));
  let ratio = div(echogram.sum, ringing);
  let sum = all(1e-30);
  for (let bin = 0; bin < BINS; bin++) {
    const place = paths.ringing[bin];
    let energy = echogram.bins[bin];
    const hits = hitsOf(energy) + hitsOf(place);
    if (bin >= EARLY_BINS) {
      const evidence = evidencePerHit * hitsOf(place) + 1e-3;
      energy = blend(mul(ratio, place), mul(div(energy, softened), late), all(evidence / (evidence + EVEN_EVIDENCE)));
      ratio = div(energy, most(all(1e-12), place));
    }
    v128.store(spread + 16 * bin, f32x4.replace_lane(energy, 3, hits));
    sum = add(sum, energy);
  }
  return sum;
}
