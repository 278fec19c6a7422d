import { Angle } from '../../common/angle.js';
import { INTERAURAL_DELAY } from '../../protocol/memory.js';
import { EAR_DELAY, EAR_REAR, EAR_SHADOW } from '../kernels/layout.js';
import { type Arrival, pan } from './placement.js';

/** The share of the treble that is lost from straight behind: 3.7 dB. */
const REAR_LOSS = 0.35;

const angle = new Angle();

/** Brown and Duda's spherical head, in place of the pan law. Every cue shrinks with the direction's length. */
export function hearWithHead(arrival: Arrival, sampleRate: number, values: Float64Array): void {
  const { x, y, z } = arrival.direction;
  const focus = Math.min(1, Math.sqrt(x * x + y * y + z * z));
  const sideways = focus > 0 ? arrival.right / focus : 0;
  angle.cosine = sideways;
  angle.findFromCosine();
  const fromRightEar = angle.radians;
  // Woodworth's path around a sphere.
  const detour = (Math.abs(Math.PI / 2 - fromRightEar) + Math.abs(sideways)) / (Math.PI / 2 + 1);
  const delay = focus * detour * INTERAURAL_DELAY * sampleRate;
  values[EAR_DELAY] = sideways > 0 ? 1 + delay : 1;
  values[EAR_DELAY + 1] = sideways < 0 ? 1 + delay : 1;
  for (let ear = 0; ear < 2; ear++) {
    angle.radians = Math.PI / 2 - 1.2 * (ear === 0 ? Math.PI - fromRightEar : fromRightEar);
    angle.findSine();
    const shadow = focus * (0.05 + 0.95 * angle.sine);
    values[EAR_SHADOW + ear] = shadow;
    values[EAR_REAR + ear] = REAR_LOSS * Math.min(0, arrival.forward) * (1 + shadow);
  }
  arrival.right = 0;
  pan(arrival, values);
}
