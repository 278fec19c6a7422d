/** Audio files, scene files and the exported walk, in and out of the page. */

import { OfflineAudioContext } from 'standardized-audio-context';
import { parseScene, type Scene } from 'volumetric-audio/scene';
import { LOOP_LEVEL, rms, SAMPLE_RATE } from '../sounds/loop.js';
import { decode, loopAt } from './clips.js';
import { createOutput } from './output.js';
import { renderWalk } from './render-walk.js';
import type { Soundscape } from './soundscape.js';
import { toWav } from './wav.js';

/** Small enough to be saved inside a scene file. */
const MAX_AUDIO_MEGABYTES = 32;

function toDataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** Loops an audio file from an emitter, no louder than the level's own sounds. */
export async function playFile(soundscape: Soundscape, emitter: string, file: File): Promise<void> {
  if (file.size > MAX_AUDIO_MEGABYTES * 1e6) {
    throw new Error(`${file.name} is too large. Choose a file of at most ${MAX_AUDIO_MEGABYTES} MB.`);
  }
  const audio = await decode(await file.arrayBuffer()).catch((cause) => {
    throw new Error(`${file.name} is not audio that this browser can read. Try WAV, MP3, FLAC or Ogg.`, { cause });
  });
  const trim = Math.min(1, (1.4 * LOOP_LEVEL) / Math.max(...audio.channels.map(rms)));
  soundscape.play(emitter, await soundscape.addClip(file.name, await toDataUrl(file), audio, trim));
}

function clipsInUse({ emitters = {}, playbacks = [], sounds = {} }: Scene): Set<string> {
  const placed = Object.values(emitters).flatMap(({ playbacks = [], scatters = [] }) => [...playbacks, ...scatters]);
  const played = [...placed, ...playbacks].map(({ clip }) => clip).filter((name) => !Object.hasOwn(sounds, name));
  return new Set([...played, ...Object.values(sounds).flatMap(({ clips }) => clips)]);
}

/** A scene file with its sounds inside, so that `loadScene` and the command play it anywhere. */
export async function saveScene({ scene }: Soundscape): Promise<Blob> {
  const clips: Record<string, string> = {};
  for (const name of clipsInUse(scene)) {
    const loop = loopAt(scene.clips[name]);
    clips[name] = loop ? await toDataUrl(toWav(loop)) : scene.clips[name];
  }
  const { clips: _, ...rest } = parseScene({ ...scene, clips });
  // The clips go last, out of a reader's way.
  return new Blob([JSON.stringify({ ...rest, clips }, null, 2)], { type: 'application/json' });
}

/** Reads a scene file, taking the clips that it names from the files that were chosen with it. */
export async function readScene(file: File, companions: File[]): Promise<Scene> {
  const scene = parseScene(await file.arrayBuffer());
  const clips = { ...scene.clips };
  for (const [name, url] of Object.entries(clips)) {
    if (/^(data|https?|synth):/i.test(url)) continue;
    const fileName = url.split(/[\\/]/).at(-1)?.normalize();
    const companion = companions.find((other) =>
      [other.name.normalize(), encodeURI(other.name)].includes(fileName ?? ''),
    );
    if (!companion) throw new Error(`it plays ${url}; choose that file together with the scene`);
    clips[name] = await toDataUrl(companion);
  }
  return { ...scene, clips };
}

/** The guided walk as it now sounds, reverb included. */
export async function exportWalk({ scene, mode }: Soundscape, onProgress: (share: number) => void): Promise<Blob> {
  const [left, right, send] = await renderWalk(scene, mode, onProgress);
  const context = new OfflineAudioContext(2, left.length, SAMPLE_RATE);
  const { master, reverb } = createOutput(context);
  for (const [channels, input] of [[[left, right], master] as const, [[send], reverb] as const]) {
    const source = context.createBufferSource();
    const buffer = context.createBuffer(channels.length, left.length, SAMPLE_RATE);
    for (const [index, channel] of channels.entries()) buffer.copyToChannel(channel, index);
    source.buffer = buffer;
    source.connect(input);
    source.start();
  }
  const mix = await context.startRendering();
  return toWav({ sampleRate: SAMPLE_RATE, channels: [mix.getChannelData(0), mix.getChannelData(1)] });
}
