import { createOfflineRenderer } from 'volumetric-audio/offline';
import type { Scene } from 'volumetric-audio/scene';
import { SAMPLE_RATE } from '../sounds/loop.js';
import { type Mode, Soundscape } from './soundscape.js';

const STEPS_PER_SECOND = 10;
const MAX_SECONDS = 600;

/** Renders a scene's walk as `[left, right, send]`, with the very code that plays it live. */
export async function renderWalk(
  scene: Scene,
  mode: Mode,
  onProgress: (share: number) => void = () => {},
): Promise<Float32Array<ArrayBuffer>[]> {
  const seconds = scene.duration ?? 30;
  if (seconds > MAX_SECONDS)
    throw new Error(`This scene lasts ${seconds} s; the page exports ${MAX_SECONDS} s at most.`);
  const renderer = await createOfflineRenderer({ sampleRate: SAMPLE_RATE, maxEmitters: 8192 });
  try {
    const soundscape = await Soundscape.load(renderer, scene);
    soundscape.setMode(mode);
    const steps = Math.ceil(seconds * STEPS_PER_SECOND);
    const stepFrames = SAMPLE_RATE / STEPS_PER_SECOND;
    const channels = [0, 1, 2].map(() => new Float32Array(steps * stepFrames));
    for (let step = 0; step < steps; step++) {
      const block = renderer.render(1 / STEPS_PER_SECOND, { send: true });
      for (const [index, channel] of channels.entries()) channel.set(block[index], step * stepFrames);
      soundscape.updateOcclusion();
      if (step % 50 > 0) continue;
      onProgress(step / steps);
      await new Promise((resolve) => setTimeout(resolve));
    }
    return channels;
  } finally {
    renderer.dispose();
  }
}
