/** Renders an impulse from every kind of shape, and compares its left/right balance with that of a dense cloud. */

import { createOfflineRenderer } from '../src/offline/index.js';
import { KINDS, makeSpecimen, makeTrial, type Specimen, summarize, type Trial } from '../test/geometry/specimens.js';

const SHAPES_PER_KIND = 20;
const LISTENERS_PER_SHAPE = 50;
const CLOUD_POINTS = 100_000;
const BOUNDS = { mean: 0.06, p95: 0.2 };

/** Long enough for the decorrelator to ring out. */
const SECONDS = 0.25;

const energy = (samples: Float32Array): number => samples.reduce((sum, sample) => sum + sample * sample, 0);

async function renderErrors({ shape, scale }: Specimen, trials: Trial[], spread: number): Promise<number[]> {
  const renderer = await createOfflineRenderer();
  const impulse = await renderer.createClip({ sampleRate: renderer.sampleRate, channels: [Float32Array.of(1)] });
  const emitter = renderer.createEmitter({ shape, scale, spread });
  const errors = trials.map(({ position, rotation, balance }) => {
    renderer.listener.setTransform({ position, rotation }, { teleport: true, fade: 0 });
    emitter.play(impulse);
    const [left, right] = renderer.render(SECONDS).map(energy);
    return (right - left) / (right + left) - balance;
  });
  renderer.dispose();
  return errors;
}

console.log('| Shape | Mean error | 95th percentile | Nearest point alone: mean | 95th percentile |');
console.log('| --- | --- | --- | --- | --- |');
for (const kind of KINDS) {
  const wholeErrors: number[] = [];
  const nearestErrors: number[] = [];
  for (let turn = 0; turn < SHAPES_PER_KIND; turn++) {
    const specimen = makeSpecimen(kind, turn, CLOUD_POINTS);
    const trials = Array.from({ length: LISTENERS_PER_SHAPE }, () => makeTrial(specimen));
    wholeErrors.push(...(await renderErrors(specimen, trials, 1)));
    nearestErrors.push(...(await renderErrors(specimen, trials, 0)));
  }
  const whole = summarize(wholeErrors);
  const nearest = summarize(nearestErrors);
  const figures = [whole.mean, whole.p95, nearest.mean, nearest.p95].map((figure) => figure.toFixed(3));
  console.log(`| ${[kind, ...figures].join(' | ')} |`);
  if (!(whole.mean <= BOUNDS.mean && whole.p95 <= BOUNDS.p95)) {
    console.error(`${kind} is past the bounds: ${BOUNDS.mean} for the mean, ${BOUNDS.p95} for the 95th percentile`);
    process.exitCode = 1;
  }
}
