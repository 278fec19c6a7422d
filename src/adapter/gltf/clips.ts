import type { BaseRenderer, Playable } from '../../main/types.js';
import { blame } from '../../scene/blame.js';
import { loadClip } from '../../scene/clip.js';
import { findFile, locateClip, toBase } from '../../scene/read.js';
import { type NodePlan, placeOf, type Source } from './plan.js';
import type { GltfAudioOptions } from './types.js';

/** Loads each clip once. It waits for all even if one fails, so that `undo` misses none. */
export async function loadClips(
  renderer: BaseRenderer,
  plans: NodePlan<unknown>[],
  { clips: own = {}, baseUrl, signal }: GltfAudioOptions,
  undo: (() => void)[],
): Promise<Map<Source['clip'], Playable>> {
  const users = new Map<Source['clip'], string>();
  for (const { name, emitter, unplaced = [] } of plans) {
    for (const { clip } of emitter?.sources ?? unplaced) users.set(clip, name);
  }
  const clips = new Map<Source['clip'], Playable>();
  const load = async (source: Source['clip']): Promise<Playable> => {
    const name = typeof source === 'string' && findName(own, source);
    if (name) return own[name];
    const file = typeof source === 'string' ? locate(source, baseUrl) : await source();
    const clip = await loadClip(renderer, file, { signal });
    undo.push(() => clip.dispose());
    return clip;
  };
  const failures: Error[] = [];
  const loads = [...users].map(([source, name]) =>
    load(source).then(
      (clip) => clips.set(source, clip),
      (error) => failures.push(blame(placeOf(name), error)),
    ),
  );
  await Promise.all(loads);
  signal?.throwIfAborted();
  if (failures.length > 0) throw failures[0];
  return clips;
}

function findName(clips: Record<string, Playable>, name: string): string | undefined {
  return Object.hasOwn(clips, name) ? name : Object.keys(clips).find((key) => key.toLowerCase() === name.toLowerCase());
}

function locate(file: string, baseUrl?: string | URL): URL {
  const places = locateClip(file, toBase(baseUrl));
  return (places[0].protocol === 'file:' && findFile(places)) || places[0];
}
