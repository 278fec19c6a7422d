/** What acousticians measure of a tail. Nothing here shares code with the engine. */

import { between, decibels, RATE, type Signal, spectrum } from '../support/measure.js';

export const sabine = (volume: number, area: number): number => (0.161 * volume) / (0.2 * area);
export const criticalDistance = (volume: number, decay: number): number => 0.057 * Math.sqrt(volume / decay);

/** An octave about `hertz`, by a Butterworth high-pass and low-pass of the eighth order. */
export function octave(samples: Signal, hertz: number, rate = RATE): Float64Array {
  const out = Float64Array.from(samples);
  for (const sense of [-1, 1]) {
    const angle = (2 * Math.PI * hertz * Math.SQRT2 ** sense) / rate;
    for (const pole of [1, 3, 5, 7]) {
      const [alpha, cos] = [Math.sin(angle) * Math.sin((pole * Math.PI) / 16), Math.cos(angle)];
      const edge = (1 - sense * cos) / 2;
      let [x1, x2, y1, y2] = [0, 0, 0, 0];
      for (let frame = 0; frame < out.length; frame++) {
        const y = (edge * (out[frame] + 2 * sense * x1 + x2) + 2 * cos * y1 - (1 - alpha) * y2) / (1 + alpha);
        [x2, x1, y2, y1] = [x1, out[frame], y1, y];
        out[frame] = y;
      }
    }
  }
  return out;
}

/** Schroeder's backward integral over some channels together, in decibels from its start. */
export function decayCurve(channels: Signal[]): Float64Array {
  const curve = new Float64Array(channels[0].length);
  for (let frame = curve.length - 1, sum = 0; frame >= 0; frame--) {
    for (const channel of channels) sum += channel[frame] ** 2;
    curve[frame] = sum;
  }
  return curve.map((energy) => decibels(energy / curve[0]));
}

/** ISO 3382's T30: the line of least squares from −5 to −35 dB, and the furthest that the curve strays from it. */
export function fitDecay(channels: Signal[], rate = RATE): { seconds: number; stray: number } {
  const curve = decayCurve(channels);
  const part = curve.subarray(...[-5, -35].map((level) => curve.findIndex((value) => value < level)));
  const middle = (part.length - 1) / 2;
  const mean = part.reduce((sum, value) => sum + value) / part.length;
  const slope =
    part.reduce((sum, value, frame) => sum + value * (frame - middle), 0) / ((part.length ** 3 - part.length) / 12);
  const stray = part.reduce(
    (most, value, frame) => Math.max(most, Math.abs(value - mean - slope * (frame - middle))),
    0,
  );
  return { seconds: -60 / (slope * rate), stray };
}

export const decayIn = (channels: Signal[], hertz: number, rate = RATE): number =>
  fitDecay(
    channels.map((channel) => octave(channel, hertz, rate)),
    rate,
  ).seconds;

/** The tail with its decay undone. */
export const levelled = (samples: Signal, decay: number): Float64Array =>
  Float64Array.from(samples, (sample, frame) => sample * 1000 ** (frame / (RATE * decay)));

/** Abel and Huang's normalised echo density in 20 ms about a time: 1 for Gaussian noise. */
export function echoDensity(samples: Signal, seconds: number): number {
  const window = Float64Array.from(samples.subarray(Math.round((seconds - 0.01) * RATE)).subarray(0, 0.02 * RATE));
  const weights = window.map(
    (_, frame) => (1 - Math.cos((2 * Math.PI * (frame + 0.5)) / window.length)) / window.length,
  );
  const deviation = Math.sqrt(window.reduce((sum, sample, frame) => sum + weights[frame] * sample ** 2, 0));
  return window.reduce((sum, sample, frame) => sum + (Math.abs(sample) > deviation ? weights[frame] : 0), 0) / 0.3173;
}

/** Decibels by which the strongest bin of a windowed stretch stands above their mean. A ringing mode shows here. */
export function strongestMode(samples: Signal): number {
  const windowed = Float64Array.from(
    samples,
    (sample, frame) => sample * Math.sin((Math.PI * frame) / samples.length) ** 2,
  );
  const bins = between(spectrum(windowed), 50, 16_000);
  return decibels(
    bins.reduce((most, bin) => Math.max(most, bin)) / (bins.reduce((sum, bin) => sum + bin) / bins.length),
  );
}
