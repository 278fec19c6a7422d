import { createOfflineRenderer } from 'volumetric-audio/offline';
import { loadClip } from 'volumetric-audio/scene';
import { openLive } from './context.js';

export interface Loading {
  /** Milliseconds. */
  longest: number;
  whole: number;
}

/** It goes ahead of all tasks that wait once its timer has fired. That can be late, so a gap may span two or three short tasks. */
const tick = () => scheduler.postTask(() => {}, { priority: 'user-blocking', delay: 1 });

const bytesAt = async (url: string): Promise<ArrayBuffer> => (await fetch(url)).arrayBuffer();

let live: ReturnType<typeof openLive> | undefined;

/** From the arrival of the bytes until the clip can be played. */
export async function load(url: string, stream: boolean): Promise<Loading> {
  live ??= openLive();
  const [{ renderer }, bytes] = [await live, await bytesAt(url)];
  const start = performance.now();
  let [last, longest, done] = [start, 0, false];
  const clip = loadClip(renderer, bytes, { stream }).finally(() => {
    done = true;
  });
  while (!done) {
    await tick();
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }
  (await clip).dispose();
  return { longest, whole: last - start };
}

/** The share of a core that decoding and mixing take together. */
export async function play(url: string, seconds: number): Promise<number> {
  const renderer = await createOfflineRenderer();
  renderer.play(await loadClip(renderer, url, { stream: true }));
  renderer.render(2);
  const start = performance.now();
  for (let second = 0; second < seconds; second++) renderer.render(1);
  const share = (performance.now() - start) / 1000 / seconds;
  renderer.dispose();
  return share;
}
