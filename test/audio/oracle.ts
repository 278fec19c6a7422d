/** The published laws, in float64 and with the trigonometry that the engine avoids. */

export const SPEED_OF_SOUND = 343;

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/** Web Audio's three distance models, and the tapered one. */
export function distanceGain(
  distance: number,
  { distanceModel = 'inverse', refDistance = 1, maxDistance = 10000, rolloffFactor = 1 } = {},
): number {
  const beyond = Math.max(distance, refDistance);
  const [near, far] = [Math.min(refDistance, maxDistance), Math.max(refDistance, maxDistance)];
  const share = near === far ? 1 : (clamp(distance, near, far) - near) / (far - near);
  const linear = 1 - clamp(rolloffFactor, 0, 1) * share;
  if (distanceModel === 'linear') return linear;
  if (refDistance === 0) return 0;
  if (distanceModel === 'exponential') return (beyond / refDistance) ** -rolloffFactor;
  const inverse = refDistance / (refDistance + rolloffFactor * (beyond - refDistance));
  return distanceModel === 'tapered' ? Math.min(inverse, linear ** 2) : inverse;
}

/** The `[left, right]` gains of a point at an offset from a listener who faces −Z. */
export function pointGains([x, y, z]: number[], settings = {}): [number, number] {
  const distance = Math.hypot(x, y, z);
  const azimuth = Math.asin(clamp(x / Math.max(distance, 0.25), -1, 1));
  const angle = azimuth / 2 + Math.PI / 4;
  const gain = distanceGain(distance, settings);
  return [gain * Math.cos(angle), gain * Math.sin(angle)];
}

/** Web Audio's cone, for a listener `degrees` off the way the emitter faces. */
export function coneGain(degrees: number, inner: number, outer: number, outerGain: number): number {
  if (degrees <= inner / 2) return 1;
  if (degrees >= outer / 2) return outerGain;
  return 1 + ((outerGain - 1) * (degrees - inner / 2)) / (outer / 2 - inner / 2);
}

/** ISO 9613-1 at 20 °C, 50 % humidity and sea level, in decibels a metre. */
export function airLoss(hertz: number): number {
  const kelvin = 293.15;
  const vapour = 50 * 10 ** (4.6151 - 6.8346 * (273.16 / kelvin) ** 1.261);
  const oxygen = 24 + (40400 * vapour * (0.02 + vapour)) / (0.391 + vapour);
  const nitrogen = 9 + 280 * vapour;
  const relaxation = (strength: number, heat: number, frequency: number) =>
    (strength * Math.exp(-heat / kelvin)) / (frequency + hertz ** 2 / frequency);
  return 8.686 * hertz ** 2 * (1.84e-11 + relaxation(0.01275, 2239.1, oxygen) + relaxation(0.1068, 3352, nitrogen));
}

/** The gain of Brown and Duda's head, `degrees` from the ear, with the corner at 3c/a in place of their 2c/a. */
export function headShadow(hertz: number, degrees: number): number {
  const alpha = 1.05 + 0.95 * Math.cos((Math.PI * degrees) / 150);
  const [omega, corner] = [2 * Math.PI * hertz, (3 * SPEED_OF_SOUND) / 0.0875];
  return Math.hypot(alpha * omega, corner) / Math.hypot(omega, corner);
}
