import { Angle } from '../../common/angle.js';
import { NEAR_FIELD, type Probe } from '../../geometry/form.js';
import { CONE_GAIN, CONE_INNER, CONE_OUTER } from '../../protocol/events.js';
import type { Arrival } from './placement.js';

const angle = new Angle();

/** `PannerNode`'s cone, from the nearest point. It fades out in the near field, where there is no direction. */
export function applyCone(settings: Float64Array, probe: Probe, facingZ: number, arrival: Arrival): void {
  if (probe.distance === 0) return;
  angle.cosine = (facingZ * (probe.listener.z - probe.nearest.z)) / probe.distance;
  angle.findFromCosine();
  const aperture = (angle.radians * 360) / Math.PI;
  const inner = settings[CONE_INNER];
  if (aperture <= inner) return;
  const outside = aperture >= settings[CONE_OUTER] ? 1 : (aperture - inner) / (settings[CONE_OUTER] - inner);
  arrival.level *= 1 + (settings[CONE_GAIN] - 1) * outside * Math.min(1, probe.distance / NEAR_FIELD);
}
