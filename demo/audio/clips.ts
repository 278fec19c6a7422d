import { type SoundName, soundNames, synthesize } from '../sounds/index.js';
import { type Loop, SAMPLE_RATE } from '../sounds/loop.js';

const loops = new Map<SoundName, Loop>();

export interface Samples {
  sampleRate: number;
  channels: Float32Array[];
}

export function loopNamed(name: SoundName): Samples {
  const loop = loops.get(name) ?? synthesize(name);
  loops.set(name, loop);
  return { sampleRate: SAMPLE_RATE, channels: [loop] };
}

/** Synthesizes every loop ahead of the first click, a task for each. */
export async function prepareLoops(): Promise<void> {
  for (const name of soundNames) {
    await new Promise((resolve) => setTimeout(resolve));
    loopNamed(name);
  }
}

/** The loop that a URL such as `synth:river` names, if it names one. */
export function loopAt(url: string): Samples | undefined {
  const name = soundNames.find((sound) => url === `synth:${sound}`);
  return name && loopNamed(name);
}

/** Anything that the browser can play, whether or not the scene loader reads it. */
export async function decode(bytes: ArrayBuffer): Promise<Samples> {
  const buffer = await new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(bytes);
  const channels = Array.from({ length: buffer.numberOfChannels }, (_, channel) => buffer.getChannelData(channel));
  return { sampleRate: SAMPLE_RATE, channels };
}

/** For `loadScene`. What fails here is left to the loader, whose errors name the cause. */
export async function resolveClip(url: string): Promise<Samples | undefined> {
  if (!url.startsWith('data:')) return loopAt(url);
  return fetch(url)
    .then(async (response) => decode(await response.arrayBuffer()))
    .catch(() => undefined);
}
