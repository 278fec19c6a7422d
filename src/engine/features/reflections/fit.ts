// From an echogram to the two decays that stand for it: a long one that has its T30, and a brief one with the energy that comes before that.

import { exponential, logarithm } from '../../../common/simd/functions';
import {
  add,
  all,
  blend,
  clamp,
  div,
  first,
  laneOf,
  least,
  most,
  mul,
  root,
  sub,
  total,
  withLane,
} from '../../../common/simd/lanes';
import { LONGEST_DECAY, LONGEST_ONSET, SHORTEST_DECAY, SPEED_OF_SOUND } from '../../../protocol/constants';
import { config } from '../../core/state';
import { lengthFor } from '../../dsp/reverberator/network';
import { along, times } from '../obstacles/vectors';
import { BINS, EARLY_BINS, hitsOf, startOf } from './bins';
import type { Echogram } from './echogram';
import { paths } from './paths';
import { estimateSpread, spreadAt } from './spread';
import { midOf } from './state';

/** Decibels: the stretch of Schroeder's curve that T30 is fitted to, and the least of it that will do. */
const TOP: f32 = -5;
const BOTTOM: f32 = -35;
const LEAST_BOTTOM: f32 = -15;
/** The curve is trusted as far as so many hits come later. */
const FEWEST_HITS: f32 = 1.5;
const POINTS = 8;
const MOST_STRETCH: f32 = 1.25;
/** Seconds. A brief decay is a share of the long one, within these. */
const BRIEF_SHARE: f32 = 0.2;
const BRIEFEST: f32 = 0.12;
const LEAST_BRIEF: f32 = 0.5;
/** The most by which the gain of a band may be raised, and lowered, against 1 kHz. */
const BRIGHTEST: f32 = 4;
const DULLEST: f32 = 0.05;

@unmanaged
export class Decay {
  /** Seconds to fall 60 dB, in each band. */
  times: v128;
  /** The mean of the unit vectors to where it comes from, in the world. */
  direction: v128;
  /** The gain of each band, over that which a reverberator with these times gives it. */
  colour: v128;
  /** At 1 kHz. */
  energy: f32;

  /** All but its energy. A direction changes fastest, as the listener passes a doorway. */
  approach(other: Decay, share: f32): void {
    this.times = exponential(blend(logarithm(this.times), logarithm(other.times), all(share)));
    this.colour = blend(this.colour, other.colour, all(share));
    this.direction = blend(this.direction, other.direction, all(min<f32>(1, share * 3)));
  }
}

/** Schroeder's curve in decibels, at the start of each bin and at the end of the last. */
const curve: usize = memory.data(16 * (BINS + 1), 16);

/** @inline */
function levelAt(bin: i32, band: i32): f32 {
  return load<f32>(curve + 16 * bin + 4 * band);
}

/** @inline */
function setLevels(bin: i32, shares: v128): void {
  v128.store(curve + 16 * bin, mul(logarithm(most(all(1e-12), shares)), all(3.0103)));
}

/** Fills `curve`, as shares of `sum`, and returns its last point. What the bins lack of that comes at the very start. */
function integrate(sum: v128): i32 {
  let later = all(0);
  let last = 0;
  for (let bin = BINS - 1; bin >= 0; bin--) {
    later = add(later, spreadAt(bin));
    setLevels(bin, bin === 0 ? all(1) : div(later, sum));
    if (last === 0 && hitsOf(later) >= FEWEST_HITS) last = bin;
  }
  // Where the hits run out early, so does the sound.
  if (levelAt(last, 1) <= LEAST_BOTTOM) return last;
  v128.store(curve + 16 * (last + 1), add(v128.load(curve + 16 * last), all(LEAST_BOTTOM)));
  return last + 1;
}

/** Seconds at which a band of the curve has fallen to a level, or at which it ends. */
function timeOf(level: f32, band: i32, last: i32): f32 {
  for (let bin = 1; bin <= last; bin++) {
    const before = levelAt(bin - 1, band);
    if (levelAt(bin, band) > level) continue;
    return startOf(bin - 1) + ((startOf(bin) - startOf(bin - 1)) * (before - level)) / (before - levelAt(bin, band));
  }
  return startOf(last);
}

/** The line of least squares through a band of the curve: decibels a second, and decibels at the start. */
function lineThrough(band: i32, last: i32): v128 {
  const end = timeOf(BOTTOM, band, last);
  const start = min(timeOf(TOP, band, last), end * 0.75);
  const step = (end - start) / f32(POINTS);
  let sum: f32 = 0;
  let moment: f32 = 0;
  let bin = 0;
  let from: f32 = 0;
  let to = startOf(1);
  for (let point = 0; point < POINTS; point++) {
    const seconds = start + step * (f32(point) + 0.5);
    for (; bin + 1 < last && to < seconds; to = startOf(++bin + 1)) from = to;
    const level = levelAt(bin, band) + ((levelAt(bin + 1, band) - levelAt(bin, band)) * (seconds - from)) / (to - from);
    sum += level;
    moment += level * (f32(point) - f32(POINTS - 1) / 2);
  }
  const slope = min<f32>(-1e-3, (moment * 12) / (f32(POINTS * (POINTS * POINTS - 1)) * step));
  return f32x4(slope, sum / f32(POINTS) - (slope * (start + end)) / 2, 0, 0);
}

/** Metres: the free path by which a reverberator is laid out for a decay, which also sets how late it starts. */
export function freePathFor(decay: f32): f32 {
  return min(paths.freePath, decay * 0.02 * f32(SPEED_OF_SOUND));
}

/** Seconds after which a reverberator's curve falls as if it had all started then. */
function onsetOf(decays: v128): f32 {
  const freePath = freePathFor(midOf(decays));
  const spread = lengthFor(freePath, decays, config.sampleRate) / f32(config.sampleRate);
  return min(freePath / f32(SPEED_OF_SOUND), f32(LONGEST_ONSET)) + spread * 0.6;
}

function describe(decay: Decay, decays: v128, energies: v128, direction: v128): void {
  decay.times = f32x4.replace_lane(decays, 3, midOf(decays));
  decay.energy = midOf(energies);
  decay.direction = direction;
  // A reverberator gives each band an energy in proportion to its time.
  const rates = div(most(all(1e-30), energies), decay.times);
  decay.colour = f32x4.replace_lane(
    clamp(root(times(rates, f32(1) / midOf(rates))), all(DULLEST), all(BRIGHTEST)),
    3,
    1,
  );
}

/** Decibels a second: the slope that would be measured at 1 kHz of two decays that have these shares of all energy. */
function slopeOfBoth(decays: v128, onsets: v128, shares: v128): f32 {
  let bin = 0;
  setLevels(0, all(1));
  while (bin < BINS && levelAt(bin, 1) > BOTTOM) {
    const ages = most(all(0), sub(all(startOf(++bin)), onsets));
    setLevels(bin, all(total(mul(shares, exponential(div(times(ages, -19.93), decays))))));
  }
  return first(lineThrough(1, bin));
}

/** Sets both decays. If nothing arrives, only their energies change. The source's images bring `imageEnergy` beside them. */
export function fitDecays(echogram: Echogram, imageEnergy: f32, long: Decay, brief: Decay): void {
  const sum = most(all(1e-30), echogram.sum);
  long.energy = 0;
  brief.energy = 0;
  if (!(echogram.energy > 1e-12)) return;
  const spreadSum = estimateSpread(echogram);
  const last = integrate(spreadSum);
  let slopes = all(-60);
  let levels = all(0);
  for (let band = 0; band < 3; band++) {
    const line = lineThrough(band, last);
    slopes = withLane(slopes, band, first(line));
    levels = withLane(levels, band, laneOf(line, 1));
  }
  const decays = clamp(div(all(-60), slopes), all(f32(SHORTEST_DECAY)), all(f32(LONGEST_DECAY)));
  const share = least(all(1), exponential(times(along(levels, slopes, onsetOf(decays)), 1 / 3.0103)));
  const energies = times(sum, f32(1) / echogram.paths);

  // A part that has next to nothing takes the direction of the whole.
  const whole = times(add(echogram.early, echogram.late), 0.05);
  let late = midOf(sum);
  for (let bin = 0; bin < EARLY_BINS; bin++) late -= midOf(echogram.bins[bin]);
  const fromLate = times(add(echogram.late, whole), f32(1) / (late + midOf(sum) * 0.05));
  const fromEarly = times(add(echogram.early, whole), f32(1) / (midOf(sum) * 1.05 - late));
  const briefly = all(min(max(midOf(decays) * BRIEF_SHARE, BRIEFEST), LEAST_BRIEF));

  // What comes before the long decay makes the whole steeper than its line, and this makes up for that.
  const tail = echogram.energy / (echogram.energy + imageEnergy);
  const wanted = first(lineThrough(1, integrate(times(spreadSum, f32(1) / tail))));
  const both = f32x4(midOf(decays), first(briefly), 1, 1);
  const onsets = f32x4(onsetOf(decays), onsetOf(briefly), 0, 0);
  const slope = slopeOfBoth(both, onsets, times(f32x4(midOf(share), f32(1) - midOf(share), 0, 0), tail));
  const stretched = times(decays, min(max(slope / wanted, f32(1)), MOST_STRETCH));
  describe(long, least(stretched, all(f32(LONGEST_DECAY))), mul(energies, share), fromLate);
  describe(brief, briefly, mul(energies, sub(all(1.001), share)), fromEarly);
}
