// A scene in a real worklet, rendered a game's frame at a time, for DevTools to watch.
import { createRenderer, type RendererOptions } from 'volumetric-audio';
import { playBusyScene, SPARE_EMITTERS } from '../busy.js';
import { audibleLevel, expectMixed } from '../measure.js';
import { playVoices, QUANTA_PER_FRAME, QUANTUM, SAMPLE_RATE } from '../scene.js';

export interface FramedScene {
  voices: number;
  busy: boolean;
  /** How many frames there will be in all. */
  frames: number;
  options?: RendererOptions;
}

let renderFrame: () => Promise<void>;
let check: () => Promise<void>;

export async function open({ voices, busy, frames, options }: FramedScene): Promise<void> {
  const samples = QUANTA_PER_FRAME * QUANTUM;
  const context = new OfflineAudioContext(2, (frames + 1) * samples, SAMPLE_RATE);
  const renderer = await createRenderer(context, { maxEmitters: voices + SPARE_EMITTERS, ...options });
  renderer.connect(context.destination);
  const step = busy ? await playBusyScene(renderer, voices) : void (await playVoices(renderer, { voices }));
  await renderer.flush();
  const started = context.suspend(0);
  const rendering = context.startRendering();
  await started;

  let frame = 0;
  renderFrame = async () => {
    step?.();
    // The run ends here, which publishes its changes. A flush would apply them outside `process()`.
    await null;
    // Half a sample early, since the time is rounded up to a quantum.
    const rendered = context.suspend((++frame * samples - 0.5) / SAMPLE_RATE);
    await context.resume();
    await rendered;
  };
  check = async () => {
    expectMixed(renderer.stats, options?.maxVoices ?? voices);
    await context.resume();
    audibleLevel([(await rendering).getChannelData(0).subarray(-samples)]);
    renderer.dispose();
  };
}

export async function renderFrames(count: number): Promise<void> {
  for (let frame = 0; frame < count; frame++) await renderFrame();
}

/** Checks that every voice was mixed and the end audible. */
export const close = (): Promise<void> => check();
