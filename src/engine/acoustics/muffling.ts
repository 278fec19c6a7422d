import { Angle } from '../../common/angle.js';
import type { Probe } from '../../geometry/form.js';
import { FLOAT } from '../../geometry/vector.js';
import { AIR, OCCLUSION } from '../../protocol/events.js';
import { AIR_POLE, OCCLUSION_POLE } from '../kernels/layout.js';

/** The share of the amplitude that full occlusion takes: 12 dB. */
export const OCCLUSION_LOSS = 0.75;
/** Hertz: the corner of both poles at full occlusion. */
const OCCLUDED_CORNER = 800;

/** Hertz: where the four poles are fitted to ISO 9613-1. */
const AIR_FREQUENCY = 4000;
/** Each pole's loss there, in nepers of power per metre: 29.4 dB/km, and a tenth more to even out the error below. */
const AIR_LOSS = 0.00186;
/** Keeps a pole short of 1, where the filter would hold its last sample for ever. */
const MAX_STEEPNESS = 1e7;

/** Air absorption and occlusion, as poles. One pole's power gain is 1 / (1 + steepness × sin²(πf/fs)). */
export class Muffling {
  private readonly airScale: number = FLOAT;
  private readonly occlusionScale: number = FLOAT;

  constructor(sampleRate: number) {
    const angle = new Angle();
    angle.radians = Math.PI * Math.min(0.5, AIR_FREQUENCY / sampleRate);
    angle.findSine();
    this.airScale = 1 / (angle.sine * angle.sine);
    this.occlusionScale = sampleRate / (Math.PI * OCCLUDED_CORNER);
  }

  apply(settings: Float64Array, probe: Probe, values: Float64Array): void {
    const loss = AIR_LOSS * settings[AIR] * probe.distance;
    const air = Math.sqrt(1 + Math.min(MAX_STEEPNESS, (loss + (loss * loss) / 2) * this.airScale));
    values[AIR_POLE] = (air - 1) / (air + 1);
    const dullness = settings[OCCLUSION] * settings[OCCLUSION] * this.occlusionScale;
    const wall = Math.sqrt(1 + dullness * dullness);
    values[OCCLUSION_POLE] = (wall - 1) / (wall + 1);
  }
}
