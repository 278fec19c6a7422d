import { createOfflineRenderer } from 'volumetric-audio/offline';
import { noise } from '../scene.js';
import { openLive } from './context.js';
import { type Loading, timeLoading } from './loading.js';

const sampleRate = 44_100;
const channels = [1, 2].map((seed) => noise(180 * sampleRate, seed));

export async function time(host: 'live' | 'offline', trials: number): Promise<Loading[]> {
  const renderer = host === 'live' ? (await openLive()).renderer : await createOfflineRenderer();
  const loads: Loading[] = [];
  while (loads.length < trials) loads.push(await timeLoading(() => renderer.createClip({ sampleRate, channels })));
  renderer.dispose();
  return loads;
}
