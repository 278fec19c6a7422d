import { FLOAT, Vector } from '../../geometry/vector.js';
import { LEFT, PARAMETERS, RIGHT, WIDE } from '../kernels/layout.js';

/** The gains of a stereo source's side signal, which opens its image. */
export const IMAGE_LEFT: number = PARAMETERS;
export const IMAGE_RIGHT: number = PARAMETERS + 1;
export const PLACEMENT_SIZE: number = PARAMETERS + 2;

/** At full width, this share of the weaker ear's power is decorrelated. Correlation is then 0.2. */
const WIDE_SHARE = 0.4;

/** How an emitter sounds at one instant: the mixer's parameters, and apart from them its gain. */
export class Placement {
  readonly values: Float64Array = new Float64Array(PLACEMENT_SIZE);
  gain: number = FLOAT;
}

/** How the sound arrives at the listener. */
export class Arrival {
  /** In the world's frame; shorter than 1 as the source widens or comes very near. */
  readonly direction: Vector = new Vector();
  /** Its components along the listener's right and forward. */
  right: number = FLOAT;
  forward: number = FLOAT;
  width: number = FLOAT;
  /** The gain from distance, cone and occlusion. */
  level: number = FLOAT;
}

/** The equal-power law, less the share that goes through the decorrelator. */
export function pan(arrival: Arrival, values: Float64Array): void {
  const { level, width } = arrival;
  const right = 0.5 + 0.5 * Math.max(-1, Math.min(1, arrival.right));
  const left = 1 - right;
  const wide = WIDE_SHARE * width * Math.min(left, right);
  values[LEFT] = level * Math.sqrt(left - wide);
  values[RIGHT] = level * Math.sqrt(right - wide);
  values[WIDE] = level * Math.sqrt(wide);
  values[IMAGE_LEFT] = level * Math.sqrt(width * left);
  values[IMAGE_RIGHT] = -level * Math.sqrt(width * right);
}
