// The busy scene in a real worklet, rendered a game's frame at a time, for DevTools to watch.
import { createRenderer, type Renderer } from 'volumetric-audio';
import { audibleLevel, expectMixed } from '../measure.js';
import { QUANTA_PER_FRAME, QUANTUM, SAMPLE_RATE } from '../scene.js';
import { addRoomsAndSwitches, playBusyScene, SPARE_EMITTERS } from './busy.js';

const EMITTERS = 400;
const MAX_VOICES = 128;
const FRAME = QUANTA_PER_FRAME * QUANTUM;

let context: OfflineAudioContext;
let renderer: Renderer;
let rendering: Promise<AudioBuffer>;
let steps: (() => void)[];

export async function open(frames: number): Promise<void> {
  context = new OfflineAudioContext(2, (frames + 1) * FRAME, SAMPLE_RATE);
  const maxEmitters = EMITTERS + SPARE_EMITTERS;
  renderer = await createRenderer(context, { maxEmitters, maxVoices: MAX_VOICES, output: 'ambisonic3' });
  renderer.connect(context.destination);
  steps = [await playBusyScene(renderer, EMITTERS), await addRoomsAndSwitches(renderer)];
  const started = context.suspend(0);
  rendering = context.startRendering();
  await started;
}

export async function renderFrames(count: number): Promise<void> {
  for (let frame = 0; frame < count; frame++) {
    for (const step of steps) step();
    // The run ends here, which publishes its changes. A flush would apply them outside `process()`.
    await null;
    // Half a sample early, since the time is rounded up to a quantum.
    const rendered = context.suspend(context.currentTime + (FRAME - 0.5) / SAMPLE_RATE);
    await context.resume();
    await rendered;
  }
}

export async function close(): Promise<void> {
  expectMixed(renderer.stats, MAX_VOICES);
  await context.resume();
  audibleLevel([(await rendering).getChannelData(0).subarray(-FRAME)]);
}
