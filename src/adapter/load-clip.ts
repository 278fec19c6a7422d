import type { BaseRenderer } from '../main/types.js';
import type { ClipFile, LoadedClip } from '../scene/types.js';

/** `loadClip`, whose decoders are fetched only by a program that comes to need them. */
export async function loadClipFile(renderer: BaseRenderer, file: ClipFile, signal?: AbortSignal): Promise<LoadedClip> {
  const { loadClip } = await import('../scene/clip.js');
  return loadClip(renderer, file, { signal });
}
