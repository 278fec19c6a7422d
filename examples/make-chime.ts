/** Writes chime.wav, a struck bar. Run: npx tsx examples/make-chime.ts */

import { writeFileSync } from 'node:fs';
import { wavHeader, wavSamples } from '../src/scene/audio/write-wav.js';

const SAMPLE_RATE = 16000;
const FRAMES = 12000;
const HERTZ = 660;
/** The first modes of a free bar, as multiples of the lowest. */
const MODES = [1, 2.756, 5.404];

const samples = Float32Array.from({ length: FRAMES }, (_, frame) => {
  const time = frame / SAMPLE_RATE;
  const ring = (mode: number): number =>
    (Math.sin(2 * Math.PI * HERTZ * mode * time) * Math.exp(-4 * mode * time)) / mode;
  const envelope = Math.min(1, time / 0.002) * (1 - frame / FRAMES);
  return 0.5 * envelope * MODES.reduce((sum, mode) => sum + ring(mode), 0);
});
const header = wavHeader({ sampleRate: SAMPLE_RATE, channels: 1, bitDepth: 16 }, FRAMES);
writeFileSync(new URL('chime.wav', import.meta.url), Buffer.concat([header, wavSamples([samples], 16)]));
