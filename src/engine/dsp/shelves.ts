// Three bands are two shelves of the second order: one between 125 Hz and 1 kHz, and one between 1 and 8 kHz.
// A shelf only cuts, on one side or the other, and the level is the loudest band's, so ramps overshoot little.

import { sine } from '../../common/simd/functions';
import {
  add,
  all,
  clamp,
  div,
  first,
  laneOf,
  least,
  most,
  mul,
  mulAdd,
  root,
  square,
  sub,
} from '../../common/simd/lanes';
import { fixed } from '../../common/simd/record';
import type { FourRamps } from './ramp';
import { ANTI_DENORMAL } from './signal';

/** The greatest ratio of neighbouring bands: 30 dB. Past it, the weaker is raised. */
const STEEPEST: f32 = 32;

/** Loaded before a loop, these are not made anew in each pass. */
const CONSTANTS: usize = memory.data<f32>([1, Mathf.SQRT2, ANTI_DENORMAL]);

/** Where the shelves lie at one sample rate. */
@unmanaged
export class Crossovers {
  /** A lane for each shelf: its prewarped middle, and the squared ratio of the bands on its two sides. */
  middles: v128;
  spans: v128;
}

@unmanaged
export class ShelfFit {
  /** One less the root of the gain below each shelf, and then above each. 0 is flat. */
  cuts: v128;
  /** The gain that they are to be played at. */
  level: f32;
}

export function tuneCrossovers(sampleRate: f32, crossovers: Crossovers): void {
  const angles = least(mul(f32x4(125, 1000, 8000, 8000), all(Mathf.PI / sampleRate)), all(1.26));
  const below = div(sine(angles), sine(sub(all(Mathf.PI / 2), angles)));
  const above = v128.shuffle<f32>(below, below, 1, 2, 1, 2);
  crossovers.middles = root(mul(below, above));
  crossovers.spans = div(mul(above, above), mul(below, below));
}

/** Finds the shelves that give these three gains. */
export function fitShelves(gains: v128, crossovers: Crossovers, fit: ShelfFit): void {
  const loudest = most(v128.shuffle<f32>(gains, gains, 0, 0, 0, 0), v128.shuffle<f32>(gains, gains, 2, 2, 2, 2));
  const middle = most(v128.shuffle<f32>(gains, gains, 1, 1, 1, 1), mul(loudest, all(1 / STEEPEST)));
  const bands = add(most(gains, mul(middle, all(1 / STEEPEST))), all(1e-20));
  const raised = add(middle, all(1e-20));
  const wanted = div(v128.shuffle<f32>(bands, raised, 0, 4, 0, 4), v128.shuffle<f32>(bands, raised, 4, 2, 4, 2));
  const span = v128.shuffle<f32>(crossovers.spans, crossovers.spans, 0, 1, 0, 1);
  // Each shelf still bends a little at 1 kHz, which the other makes up for.
  let bends = all(1);
  let steps = all(1);
  for (let round = 0; round < 3; round++) {
    const ratio = clamp(div(wanted, v128.shuffle<f32>(bends, bends, 1, 0, 1, 0)), all(1 / 45.0), all(45));
    steps = div(sub(mul(span, ratio), all(1)), sub(span, ratio));
    bends = root(div(mul(steps, add(steps, span)), mulAdd(steps, span, all(1))));
  }
  const kept = least(all(1), v128.shuffle<f32>(steps, div(all(1), steps), 0, 1, 4, 5));
  fit.cuts = sub(all(1), root(kept));
  const atMiddle = min(f32x4.extract_lane(kept, 2), f32x4.extract_lane(kept, 1)) * first(bends);
  fit.level = (first(middle) * f32x4.extract_lane(bends, 1)) / atMiddle;
}

/** One shelf for four signals: a state-variable filter, and the ramps of the roots of its gains. */
@unmanaged
class GlidingShelf {
  corner: v128;
  held: v128;
  fed: v128;
  lowStart: v128;
  lowSlope: v128;
  highStart: v128;
  highSlope: v128;

  tune(shelf: i32, cuts: FourRamps, crossovers: Crossovers): void {
    const one = all(1);
    this.lowStart = sub(one, cuts.start[shelf]);
    this.highStart = sub(one, cuts.start[2 + shelf]);
    this.lowSlope = cuts.slope[shelf];
    this.highSlope = cuts.slope[2 + shelf];
    // The corner is that of the ramp's end. This kind of filter takes a step in it smoothly.
    const tilt = div(sub(one, cuts.end[2 + shelf]), sub(one, cuts.end[shelf]));
    this.corner = mul(all(laneOf(crossovers.middles, shelf)), root(tilt));
    this.held = div(one, mulAdd(this.corner, add(this.corner, all(Mathf.SQRT2)), one));
    this.fed = mul(this.held, this.corner);
  }
}

const bass: GlidingShelf = fixed<GlidingShelf>();
const treble: GlidingShelf = fixed<GlidingShelf>();

/** Mixes a filter's input and outputs into a shelf with these roots of its gains. @inline */
function shelved(input: v128, band: v128, low: v128, below: v128, above: v128, damping: v128): v128 {
  const rest = mulAdd(mul(damping, above), band, mul(add(below, above), low));
  return mulAdd(square(above), input, mul(sub(below, above), rest));
}

/** Both shelves, for four interleaved signals. */
@unmanaged
export class Shelves {
  /** The band state of each shelf, and then the low state of each. */
  states: InlineArray<v128, 4>;

  /** In place. A lane with no cuts passes to the bit. They share one loop, so each works while the other waits for its states. */
  run(samples: usize, frames: i32, cuts: FourRamps, crossovers: Crossovers): void {
    bass.tune(0, cuts, crossovers);
    treble.tune(1, cuts, crossovers);
    const one = v128.load32_splat(CONSTANTS);
    const damping = v128.load32_splat(CONSTANTS, 4);
    const tiny = v128.load32_splat(CONSTANTS, 8);
    let age = cuts.age;
    let bassBandState = this.states[0];
    let trebleBandState = this.states[1];
    let bassLowState = this.states[2];
    let trebleLowState = this.states[3];
    for (let at = samples; at < samples + 16 * frames; at += 16) {
      const input = v128.load(at);
      let band = mulAdd(bass.fed, sub(input, bassLowState), mul(bass.held, bassBandState));
      let low = mulAdd(bass.corner, band, bassLowState);
      bassBandState = add(add(band, band), sub(tiny, bassBandState));
      bassLowState = sub(add(low, low), bassLowState);
      let below = sub(bass.lowStart, mul(bass.lowSlope, age));
      const middle = sub(bass.highStart, mul(bass.highSlope, age));
      const between = shelved(input, band, low, below, middle, damping);

      band = mulAdd(treble.fed, sub(between, trebleLowState), mul(treble.held, trebleBandState));
      low = mulAdd(treble.corner, band, trebleLowState);
      trebleBandState = add(add(band, band), sub(tiny, trebleBandState));
      trebleLowState = sub(add(low, low), trebleLowState);
      below = sub(treble.lowStart, mul(treble.lowSlope, age));
      const above = sub(treble.highStart, mul(treble.highSlope, age));
      // In a dip both shelves cut. The second makes up for that, so that the level's ramp need not.
      v128.store(at, div(shelved(between, band, low, below, above, damping), square(most(below, middle))));
      age = add(age, one);
    }
    this.states[0] = bassBandState;
    this.states[1] = trebleBandState;
    this.states[2] = bassLowState;
    this.states[3] = trebleLowState;
  }
}
