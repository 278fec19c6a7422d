/** Writes lift.wav, a motor that loops without a seam. Run: npx tsx examples/make-lift.ts */

import { writeFileSync } from 'node:fs';
import { wavHeader, wavSamples } from '../src/scene/audio/write-wav.js';

const SAMPLE_RATE = 16000;
const SECONDS = 2;
const FRAMES = SAMPLE_RATE * SECONDS;
const PEAK = 0.7;

let seed = 1;
function random(): number {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

const sum = new Float64Array(FRAMES);

/** The frequency must give whole cycles in the loop. */
function addPartial(hertz: number, level: number): void {
  const phase = random();
  for (let frame = 0; frame < FRAMES; frame++) {
    sum[frame] += level * Math.sin(2 * Math.PI * ((hertz * frame) / SAMPLE_RATE + phase));
  }
}

// The rush of the shaft: a hum alone could not sound wide.
for (let hertz = 60; hertz < 7000; hertz += 1 / SECONDS) addPartial(hertz, (random() * 12) / (hertz + 400));
// The motor, and the whine of its gears.
for (let harmonic = 1; harmonic <= 8; harmonic++) addPartial(55 * harmonic, 0.6 / harmonic);
addPartial(935, 0.05);

const peak = sum.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
const samples = Float32Array.from(sum, (sample) => (sample * PEAK) / peak);
const header = wavHeader({ sampleRate: SAMPLE_RATE, channels: 1, bitDepth: 16 }, FRAMES);
writeFileSync(new URL('lift.wav', import.meta.url), Buffer.concat([header, wavSamples([samples], 16)]));
