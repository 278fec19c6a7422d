import { createOfflineRenderer } from 'volumetric-audio/offline';
import type { Scene } from 'volumetric-audio/scene';
import { SAMPLE_RATE } from '../sounds/loop.js';
import type { Samples } from './clips.js';
import { type Comparison, Soundscape } from './soundscape.js';

/** For a scene that gives no duration. */
export const DEFAULT_SECONDS = 30;
const MAX_SECONDS = 600;

/** Rendered between two turns of the event loop. */
const STEP_FRAMES = 2 * SAMPLE_RATE;

/** Renders a scene's walk with the very code that plays it live, and so through the limiter. */
export async function renderWalk(
  scene: Scene,
  comparison: Comparison,
  onProgress: (share: number) => void = () => {},
): Promise<Samples> {
  const seconds = scene.duration ?? DEFAULT_SECONDS;
  if (seconds > MAX_SECONDS) {
    throw new Error(`This scene lasts ${seconds} s; the page exports ${MAX_SECONDS} s at most.`);
  }
  const { output } = comparison;
  const renderer = await createOfflineRenderer({ sampleRate: SAMPLE_RATE, maxEmitters: 8192, limiter: true, output });
  try {
    (await Soundscape.load(renderer, scene)).compare(comparison);
    renderer.render(renderer.latency);
    const frames = Math.round(seconds * SAMPLE_RATE);
    const channels = [new Float32Array(frames), new Float32Array(frames)];
    for (let done = 0; done < frames; done += STEP_FRAMES) {
      onProgress(done / frames);
      await new Promise((resolve) => setTimeout(resolve));
      const block = renderer.render(Math.min(STEP_FRAMES, frames - done) / SAMPLE_RATE);
      for (const [index, channel] of channels.entries()) channel.set(block[index], done);
    }
    return { sampleRate: SAMPLE_RATE, channels };
  } finally {
    renderer.dispose();
  }
}
