/** Test signals, and measurements of rendered audio in float64. Nothing here shares code with the engine. */

export const RATE = 48000;

export type Signal = Float32Array | Float64Array;

export function signal(frames: number, sample: (frame: number) => number): Float32Array {
  return Float32Array.from({ length: frames }, (_, frame) => sample(frame));
}

/** Through a constant clip, the output is the gain itself. */
export const constant = (frames = 256): Float32Array => signal(frames, () => 1);

export const impulse = (): Float32Array => signal(256, (frame) => (frame === 0 ? 1 : 0));

/** One second, so any whole number of hertz loops. */
export const tone = (hertz: number, rate = RATE): Float32Array =>
  signal(rate, (frame) => Math.sin((2 * Math.PI * hertz * frame) / rate));

/** A seeded generator of numbers from 0 up to 1. */
export function random(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b9) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export function noise(frames: number, seed = 1): Float32Array {
  const next = random(seed);
  return signal(frames, () => 2 * next() - 1);
}

export const decibels = (powerRatio: number): number => 10 * Math.log10(powerRatio);

export function dot(a: Signal, b: Signal): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

export const power = (samples: Signal): number => dot(samples, samples) / samples.length;

/** From −1, all left, to 1, all right. */
export const balance = (left: Signal, right: Signal): number =>
  (power(right) - power(left)) / (power(right) + power(left));

export const correlation = (a: Signal, b: Signal): number => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

/** The largest difference from a reference; NaN if any sample is. */
export function deviation(samples: Signal, reference: Signal | number | ((frame: number) => number)): number {
  if (samples.length === 0) throw new Error('There are no samples to compare');
  let largest = 0;
  for (let frame = 0; frame < samples.length; frame++) {
    const expected =
      typeof reference === 'number' ? reference : typeof reference === 'function' ? reference(frame) : reference[frame];
    largest = Math.max(largest, Math.abs(samples[frame] - expected));
  }
  return largest;
}

export const peak = (samples: Signal): number => deviation(samples, 0);

export const steps = (samples: Signal): Float64Array =>
  Float64Array.from(samples.subarray(1), (sample, frame) => sample - samples[frame]);

export const largestStep = (samples: Signal): number => peak(steps(samples));

/** The largest second difference: a low tone hardly shows in it, and a click shows at its full height. */
export const largestKink = (samples: Signal): number => largestStep(steps(samples));

export function join(pieces: Float32Array[]): Float32Array {
  const whole = new Float32Array(pieces.reduce((frames, piece) => frames + piece.length, 0));
  let frame = 0;
  for (const piece of pieces) {
    whole.set(piece, frame);
    frame += piece.length;
  }
  return whole;
}

/** The power in each bin up to half the sample rate. The length must be a power of two. */
export function spectrum(samples: Signal): Float64Array {
  const size = samples.length;
  if (!Number.isInteger(Math.log2(size))) throw new Error(`${size} samples are not a power of two`);
  const real = Float64Array.from(samples);
  const imaginary = new Float64Array(size);
  for (let half = size / 2; half >= 1; half /= 2) {
    for (let offset = 0; offset < half; offset++) {
      const [cos, sin] = [Math.cos((Math.PI * offset) / half), -Math.sin((Math.PI * offset) / half)];
      for (let a = offset, b = offset + half; a < size; a += 2 * half, b += 2 * half) {
        const [re, im] = [real[a] - real[b], imaginary[a] - imaginary[b]];
        real[a] += real[b];
        imaginary[a] += imaginary[b];
        real[b] = re * cos - im * sin;
        imaginary[b] = re * sin + im * cos;
      }
    }
  }
  return Float64Array.from({ length: size / 2 }, (_, bin) => {
    let reversed = 0;
    for (let bit = 1; bit < size; bit *= 2) reversed = 2 * reversed + (bin & bit ? 1 : 0);
    return real[reversed] ** 2 + imaginary[reversed] ** 2;
  });
}

/** The bins of a spectrum from `low` up to `high` hertz. */
export function between(bins: Float64Array, low: number, high: number, rate = RATE): Float64Array {
  const bin = (hertz: number) => Math.ceil((2 * bins.length * hertz) / rate);
  return bins.subarray(bin(low), bin(high));
}

/** The centres of the third-octave bands from 20 Hz to 16 kHz. */
export const THIRD_OCTAVES = Array.from({ length: 30 }, (_, band) => 10 ** ((band + 13) / 10));

export const thirdOctave = (bins: Float64Array, centre: number): number =>
  between(bins, centre * 10 ** -0.05, centre * 10 ** 0.05).reduce((sum, bin) => sum + bin);

/** What an impulse response does to one frequency: its gain, and its phase in radians. */
export function response(samples: Signal, hertz: number, rate = RATE): { gain: number; phase: number } {
  const step = (2 * Math.PI * hertz) / rate;
  let [real, imaginary] = [0, 0];
  for (let frame = 0; frame < samples.length; frame++) {
    real += samples[frame] * Math.cos(step * frame);
    imaginary -= samples[frame] * Math.sin(step * frame);
  }
  return { gain: Math.hypot(real, imaginary), phase: Math.atan2(imaginary, real) };
}

/** A tone's frequency, from its first and last rising zero crossings. */
export function pitch(samples: Signal, rate = RATE): number {
  const crossings: number[] = [];
  for (let frame = 1; frame < samples.length; frame++) {
    const [before, after] = [samples[frame - 1], samples[frame]];
    if (before < 0 && after >= 0) crossings.push(frame - after / (after - before));
  }
  return (rate * (crossings.length - 1)) / (crossings[crossings.length - 1] - crossings[0]);
}

/** The strongest component outside a tone's own eight bins either side, in decibels below the tone. */
export function largestSpur(samples: Signal): number {
  // Nuttall's window: side lobes start at −93 dB and fall 18 dB an octave.
  const windowed = Float64Array.from(samples, (sample, frame) => {
    const angle = (2 * Math.PI * frame) / samples.length;
    return (
      sample * (0.355768 - 0.487396 * Math.cos(angle) + 0.144232 * Math.cos(2 * angle) - 0.012604 * Math.cos(3 * angle))
    );
  });
  const bins = spectrum(windowed);
  const height = peak(bins);
  const top = bins.indexOf(height);
  return decibels(peak(bins.fill(0, Math.max(0, top - 8), top + 9)) / height);
}

/** The shift in frames at which `late` is most like `early`, to a fraction of a frame. */
export function lag(early: Signal, late: Signal, most = 200): number {
  const likeness = Array.from({ length: 2 * most + 1 }, (_, shift) =>
    dot(early.subarray(most, early.length - most), late.subarray(shift)),
  );
  const best = likeness.indexOf(Math.max(...likeness));
  const [before, top, after] = likeness.slice(best - 1, best + 2);
  return best - most + (0.5 * (before - after)) / (before - 2 * top + after);
}

/** Passes a measured value through, printing it under `FIGURES=1`: the manual's figures come from here. */
export function figure(name: string, value: number): number {
  if (process.env.FIGURES) process.stdout.write(`figure: ${name} = ${Number(value.toPrecision(4))}\n`);
  return value;
}
