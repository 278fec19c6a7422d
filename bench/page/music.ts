import { createOfflineRenderer } from 'volumetric-audio/offline';
import { loadClip } from 'volumetric-audio/scene';
import { openLive } from './context.js';
import { type Loading, timeLoading } from './loading.js';

const bytesAt = async (url: string): Promise<ArrayBuffer> => (await fetch(url)).arrayBuffer();

let live: ReturnType<typeof openLive> | undefined;

/** From the arrival of the bytes until the clip can be played. */
export async function load(url: string, stream: boolean): Promise<Loading> {
  live ??= openLive();
  const [{ renderer }, bytes] = [await live, await bytesAt(url)];
  return timeLoading(() => loadClip(renderer, bytes, { stream }));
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
