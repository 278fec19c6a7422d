/**
 * The direction of a convex primitive, heard as a bundle of parallel rods. Along its longest axis a rod is
 * integrated exactly. Across the other two, the rods crowd about the nearest point, where the weight is, and
 * slide with it, so the answer is continuous.
 */

import { NEAR_FIELD, type Probe } from './form.js';
import { FLOAT, type Vector } from './vector.js';

const NEAR_SQUARE = NEAR_FIELD * NEAR_FIELD;

/** An axis whose half size is below this share of the distance takes one rod; from twice that, all of them. */
const THIN = 0.15;

/** The focus of the middle axis as a share of the distance: fitted to the dense cloud. */
const MIDDLE_FOCUS = 0.55;

/** One axis of the shape, and the places across it where rods go. */
class Axis {
  /** Half the size, in metres. */
  extent = FLOAT;
  /** The share of `extent` that is curved. */
  roundness = FLOAT;
  listener = FLOAT;
  nearest = FLOAT;

  /** From 0, when one rod in the middle will do, to 1. */
  openness = FLOAT;
  /** Metres from the nearest point at which the rods begin to thin out. */
  focus = FLOAT;
  /** The share of `extent` that the current slice of the shape has. */
  section = FLOAT;

  count = 1;
  /** As shares of `extent`. */
  readonly places = new Float64Array(4);
  /** They sum to `section`. */
  readonly weights = new Float64Array(4);

  /** The sum of the pulls along this axis. */
  pull = FLOAT;

  /** Spaces `count` (2 or 4) places evenly in asinh((place − nearest) / focus), by roots instead of logarithms. */
  spread(count: number): void {
    const { places, weights, extent, section, nearest, focus, openness } = this;
    if (openness === 0) {
      this.count = 1;
      places[0] = 0;
      weights[0] = section;
      return;
    }
    const half = extent * section;
    const centre = Math.max(-half, Math.min(half, nearest));
    const below = (half + centre) / focus;
    const above = (half - centre) / focus;
    const start = below + Math.sqrt(below * below + 1);
    const quarter = Math.sqrt(Math.sqrt(start * (above + Math.sqrt(above * above + 1))));
    const stride = count === 2 ? quarter * quarter : quarter;
    const toShare = openness / extent;
    let exponential = (count === 2 ? quarter : Math.sqrt(quarter)) / start;
    let total = 0;
    for (let i = 0; i < count; i++) {
      const inverse = 1 / exponential;
      places[i] = (centre + 0.5 * focus * (exponential - inverse)) * toShare;
      weights[i] = exponential + inverse;
      total += weights[i];
      exponential *= stride;
    }
    const norm = section / total;
    for (let i = 0; i < count; i++) weights[i] *= norm;
    this.count = count;
  }
}

/** A rod as the listener sees it, and the means over it of the weight and of the weighted direction. */
class Rod {
  /** Where it begins, along its axis, from the listener. */
  start = FLOAT;
  length = FLOAT;
  /** The squared distance from the listener to its axis. */
  offSquare = FLOAT;

  weight = FLOAT;
  along = FLOAT;
  /** Per metre of offset. */
  across = FLOAT;

  /** The part to add next, as shares of the length. */
  private from = FLOAT;
  private to = FLOAT;

  integrate(): void {
    this.weight = this.along = this.across = this.from = 0;
    this.to = 1;
    if (this.offSquare < NEAR_SQUARE) this.takeNearField();
    if (this.from < this.to) this.addFarPart();
  }

  /** Adds the rod up to where it leaves the near field, in which the weight is level. */
  private takeNearField(): void {
    const { start, length } = this;
    const reach = Math.sqrt(NEAR_SQUARE - this.offSquare);
    const enter = Math.max(0, Math.min(1, (-reach - start) / length));
    const leave = Math.max(0, Math.min(1, (reach - start) / length));
    this.weight = (leave - enter) / NEAR_SQUARE;
    this.across = this.weight / NEAR_FIELD;
    this.along = this.across * (start + 0.5 * (enter + leave) * length);
    this.to = enter;
    if (enter > 0) this.addFarPart();
    this.from = leave;
    this.to = 1;
  }

  private addFarPart(): void {
    const { offSquare } = this;
    const first = this.start + this.from * this.length;
    const last = this.start + this.to * this.length;
    const toFirst = Math.sqrt(offSquare + first * first);
    const toLast = Math.sqrt(offSquare + last * last);
    const product = toFirst * toLast;
    // product × (1 + cos θ), for the angle θ that the part spans. The second form is for where the first cancels.
    let fold = product + offSquare + first * last;
    if (fold < 1e-6 * product) fold = offSquare * (1 + (offSquare + first * first + last * last) / (2 * product));
    if (!(fold > 0)) return;
    const reciprocal = 1 / (product * fold);
    const factor = (this.to - this.from) * reciprocal;
    const cosine = Math.sqrt(0.5 * reciprocal) * fold;
    // (θ/2) / sin(θ/2) from the cosine of θ/2, within 0.2 %.
    const gap = 1 - cosine;
    const arc = 1 + gap * (1 / 3 + gap * (0.11 + gap * 0.1275));
    this.weight += 2 * factor * product * cosine * arc;
    this.along += factor * (first * toLast + last * toFirst);
    this.across += factor * (toFirst + toLast);
  }
}

const axisX = new Axis();
const axisY = new Axis();
const axisZ = new Axis();
const rod = new Rod();

/** Sets `probe.direction` for the shape with these half sizes, before scale, and this share of each curved. */
export function sumRods(probe: Probe, half: Vector, roundness: Vector): void {
  const { listener, nearest, scale, direction, distance } = probe;
  axisX.extent = Math.abs(half.x * scale.x);
  axisY.extent = Math.abs(half.y * scale.y);
  axisZ.extent = Math.abs(half.z * scale.z);
  axisX.roundness = roundness.x;
  axisY.roundness = roundness.y;
  axisZ.roundness = roundness.z;
  axisX.listener = listener.x;
  axisY.listener = listener.y;
  axisZ.listener = listener.z;
  axisX.nearest = nearest.x;
  axisY.nearest = nearest.y;
  axisZ.nearest = nearest.z;

  // The margin keeps rounding in an even scale from swapping the axes of a cube or a sphere to and fro.
  let long = axisX;
  let middle = axisZ;
  let short = axisY;
  if (axisZ.extent > 1.013 * axisX.extent) {
    long = axisZ;
    middle = axisX;
  }
  if (axisY.extent > 1.013 * middle.extent) {
    short = middle;
    middle = axisY.extent > 1.013 * long.extent ? long : axisY;
    if (middle === long) long = axisY;
  }

  const range = Math.sqrt(distance * distance + NEAR_SQUARE);
  const thinness = 1 / (THIN * range);
  short.openness = Math.max(0, Math.min(1, short.extent * thinness - 1));
  middle.openness = Math.max(0, Math.min(1, middle.extent * thinness - 1));
  // The girth that closed axes lose comes back as a blur: a third of the squared extent, half of it sideways.
  const blur =
    ((1 - short.openness * short.openness) * short.extent * short.extent +
      (1 - middle.openness * middle.openness) * middle.extent * middle.extent) /
    6;

  short.section = 1;
  short.focus = range;
  middle.focus = MIDDLE_FOCUS * range;
  short.spread(2);
  let weight = 0;
  let alongLong = 0;
  let alongMiddle = 0;
  let alongShort = 0;
  for (let i = 0; i < short.count; i++) {
    const layer = short.places[i] * short.extent;
    const toLayer = layer - short.listener;
    const bend = short.roundness > 0 ? Math.max(0, 1 - (1 - Math.abs(short.places[i])) / short.roundness) : 0;
    const room = Math.max(0, 1 - bend * bend);
    if (i === 0 || middle.roundness > 0) {
      middle.section = middle.roundness > 0 ? 1 - middle.roundness * (1 - Math.sqrt(room)) : 1;
      middle.spread(4);
    }
    for (let j = 0; j < middle.count; j++) {
      const toRow = middle.places[j] * middle.extent - middle.listener;
      let section = 1;
      if (long.roundness > 0) {
        const curl = middle.roundness > 0 ? Math.max(0, 1 - (1 - Math.abs(middle.places[j])) / middle.roundness) : 0;
        section -= long.roundness * (1 - Math.sqrt(Math.max(0, room - curl * curl)));
      }
      rod.start = -section * long.extent - long.listener;
      // Never quite zero: shares of it are taken.
      rod.length = 2 * section * long.extent + 1e-100;
      rod.offSquare = toLayer * toLayer + toRow * toRow + blur;
      rod.integrate();
      const mass = short.weights[i] * middle.weights[j] * section;
      weight += mass * rod.weight;
      alongLong += mass * rod.along;
      alongMiddle += mass * rod.across * toRow;
      alongShort += mass * rod.across * toLayer;
    }
  }
  long.pull = alongLong;
  middle.pull = alongMiddle;
  short.pull = alongShort;
  const norm = weight > 0 ? 1 / weight : 0;
  direction.x = axisX.pull * norm;
  direction.y = axisY.pull * norm;
  direction.z = axisZ.pull * norm;
}
