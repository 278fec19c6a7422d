/** Tools for sound on a circle: whatever runs off a loop's end comes back at its start, so it has no seam. */

export const SAMPLE_RATE = 48_000;
export const TAU = 2 * Math.PI;

export type Loop = Float32Array<ArrayBuffer>;

/** Uniform in [low, high). */
export type Random = (low: number, high: number) => number;

export function seededRandom(seed: number): Random {
  let state = Math.imul(seed, 0x9e3779b9) | 1;
  return (low, high) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return low + ((high - low) * (state >>> 0)) / 0x1_0000_0000;
  };
}

export function silence(seconds: number): Loop {
  return new Float32Array(Math.round(seconds * SAMPLE_RATE));
}

export function noise(seconds: number, random: Random): Loop {
  const loop = silence(seconds);
  for (let i = 0; i < loop.length; i++) loop[i] = random(-1, 1);
  return loop;
}

export function rms(samples: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < samples.length; i++) sum += samples[i] * samples[i];
  return Math.sqrt(sum / samples.length);
}

/** A state-variable filter. It runs over the loop's end first, so that it starts in the state it ends in. */
export function filter(loop: Loop, type: 'low' | 'band' | 'high', hertz: number, q = 0.7): Loop {
  const g = Math.tan((Math.PI * hertz) / SAMPLE_RATE);
  const scale = 1 / (1 + g * (g + 1 / q));
  const result = new Float32Array(loop.length);
  let bandState = 0;
  let lowState = 0;
  for (let frame = -SAMPLE_RATE / 4; frame < loop.length; frame++) {
    const i = frame < 0 ? frame + loop.length : frame;
    const high = (loop[i] - (g + 1 / q) * bandState - lowState) * scale;
    const band = g * high + bandState;
    const low = g * band + lowState;
    bandState = g * high + band;
    lowState = g * band + low;
    result[i] = type === 'low' ? low : type === 'band' ? band : high;
  }
  return result;
}

/** Multiplies by an envelope, given as a function of the way round the loop, from 0 to 1. */
export function modulate(loop: Loop, envelope: (turn: number) => number): Loop {
  const step = 32;
  const result = new Float32Array(loop.length);
  for (let start = 0; start < loop.length; start += step) {
    const from = envelope(start / loop.length);
    const slope = (envelope((start + step) / loop.length) - from) / step;
    for (let i = 0; i < step; i++) result[start + i] = loop[start + i] * (from + slope * i);
  }
  return result;
}

/** An envelope that wanders smoothly between `floor` and 1, through `count` random levels. */
export function wander(count: number, floor: number, random: Random): (turn: number) => number {
  const levels = Array.from({ length: count }, () => random(floor, 1));
  return (turn) => {
    const index = Math.floor(turn * count);
    const blend = (1 - Math.cos(Math.PI * (turn * count - index))) / 2;
    return levels[index % count] * (1 - blend) + levels[(index + 1) % count] * blend;
  };
}

/** Steady partials, each tuned to a whole number of cycles. */
export function drone(seconds: number, partials: [hertz: number, gain: number][]): Loop {
  const loop = silence(seconds);
  for (const [hertz, gain] of partials) {
    const cycles = Math.round(hertz * seconds);
    addSine(loop, 0, loop.length, { gain, step: (TAU * cycles) / loop.length, damping: 1, phase: cycles });
  }
  return loop;
}

interface Sine {
  gain: number;
  /** Radians per frame. */
  step: number;
  /** Gain from one frame to the next. */
  damping: number;
  phase: number;
}

/** A two-term recurrence, which is many times faster than Math.sin. */
function addSine(loop: Loop, start: number, frames: number, { gain, step, damping, phase }: Sine): void {
  const feedback = 2 * damping * Math.cos(step);
  let previous = (gain * Math.sin(phase - step)) / damping;
  let current = gain * Math.sin(phase);
  for (let i = start; i < start + frames; i++) {
    loop[i % loop.length] += current;
    const next = feedback * current - damping * damping * previous;
    previous = current;
    current = next;
  }
}

/** Adds a struck resonance at `at` seconds, which falls by 1/e every `decay` seconds. */
export function strike(loop: Loop, at: number, hertz: number, decay: number, gain: number): void {
  const sine = { gain, step: (TAU * hertz) / SAMPLE_RATE, damping: Math.exp(-1 / (decay * SAMPLE_RATE)), phase: 0 };
  addSine(loop, Math.round(at * SAMPLE_RATE), Math.round(7 * decay * SAMPLE_RATE), sine);
}

/** Adds an event of `seconds`, given as a function of the time since it began. */
export function add(loop: Loop, at: number, seconds: number, sample: (time: number) => number): void {
  const start = Math.round(at * SAMPLE_RATE);
  for (let i = 0; i < seconds * SAMPLE_RATE; i++) loop[(start + i) % loop.length] += sample(i / SAMPLE_RATE);
}

/** Adds a burst of noise that falls by 1/e every `decay` seconds. */
export function burst(loop: Loop, at: number, decay: number, gain: number, random: Random): void {
  add(loop, at, 6 * decay, (time) => gain * random(-1, 1) * Math.exp(-time / decay));
}

/** A loop of events at random times, `perSecond` on average. */
export function scatter(
  seconds: number,
  perSecond: number,
  random: Random,
  event: (loop: Loop, at: number) => void,
): Loop {
  const loop = silence(seconds);
  for (let i = 0; i < seconds * perSecond; i++) event(loop, random(0, seconds));
  return loop;
}

/** The RMS level of every finished loop: −20 dBFS. */
export const LOOP_LEVEL = 0.1;

/** Sums layers at the given relative RMS levels, and rounds off the rare tall peak. */
export function mix(...layers: [layer: Loop, level: number][]): Loop {
  const total = Math.hypot(...layers.map(([, level]) => level));
  const sum = new Float32Array(layers[0][0].length);
  for (const [layer, level] of layers) {
    const gain = (LOOP_LEVEL * level) / (total * rms(layer));
    for (let i = 0; i < sum.length; i++) sum[i] += gain * layer[i];
  }
  for (let i = 0; i < sum.length; i++) sum[i] /= Math.sqrt(1 + 2 * sum[i] * sum[i]);
  return sum;
}
