import { checkKeys, checkNumber } from '../common/check.js';
import type { BodyHandle } from '../main/handles/body.js';
import type { BaseRenderer, Emitter, Obstacle, Probe, Room } from '../main/types.js';
import { blame, within } from './blame.js';
import { contextOf, decodeClip, MAX_AUDIO_FILE_BYTES, urlOf } from './clip.js';
import { spell } from './fields.js';
import { MAX_SCENE_BYTES } from './json.js';
import { MixerLoader } from './mixer/load.js';
import { parseScene } from './parse.js';
import { locate, locateClip, read, toBase } from './read.js';
import {
  outputStandIn,
  scheduleBody,
  scheduleChanges,
  scheduleMotion,
  standIn,
  takeOver,
  withCorner,
} from './schedule.js';
import type { LoadedClip, LoadedScene, LoadSceneOptions, Scene, SceneBody } from './types.js';

/** Seconds. A live clock moves on while the calls are made and sent, and they must all arrive ahead of it. */
const LIVE_LEAD = 0.1;

const CLIPS_AT_ONCE = 4;

/**
 * Loads a scene, its JSON text, or the scene file at a URL or path, and starts all of it on one frame.
 * If it rejects, the renderer is as it was.
 * @example const { emitters, dispose } = await loadScene(renderer, 'levels/harbour.json');
 */
export async function loadScene(
  renderer: BaseRenderer,
  source: Scene | string | URL,
  options: LoadSceneOptions = {},
): Promise<LoadedScene> {
  checkKeys('options', options, ['baseUrl', 'at', 'resolveClip', 'signal']);
  if (options.at !== undefined) checkNumber('at', options.at, 0);
  const base = toBase(options.baseUrl);
  const isLocation = typeof source === 'string' ? !/^\s*\{/.test(source) : source instanceof URL;
  if (!isLocation) {
    return new SceneLoader(renderer, parseScene(source), base, options).load();
  }
  const { scene, url } = await readScene(String(source), locate(String(source), base), options.signal);
  return new SceneLoader(renderer, scene, options.baseUrl === undefined ? url : base, options).load();
}

/** `name` is what errors call the file. */
export async function readScene(
  name: string,
  places: URL[],
  signal?: AbortSignal,
): Promise<{ scene: Scene; url: URL }> {
  const { url, bytes } = await read(places, MAX_SCENE_BYTES, signal);
  return { scene: within(name, () => parseScene(bytes)), url };
}

class SceneLoader {
  private readonly clips: Record<string, LoadedClip> = {};
  private readonly emitters: Record<string, Emitter> = {};
  private readonly obstacles: Record<string, Obstacle> = {};
  private readonly rooms: Record<string, Room> = {};
  private readonly mixer: MixerLoader;
  private probe: Probe | undefined;

  constructor(
    private readonly renderer: BaseRenderer,
    private readonly scene: Scene,
    private readonly base: URL,
    private readonly options: LoadSceneOptions,
  ) {
    this.mixer = new MixerLoader(renderer, scene, this.clips);
  }

  async load(): Promise<LoadedScene> {
    const { renderer, scene, options, clips, emitters, obstacles, rooms, mixer } = this;
    const { sounds, groups, playbacks, scatters, unplaced } = mixer;
    try {
      await this.loadClips();
      mixer.create();
      this.createBodies();
      // Shapes can be big: let them arrive before choosing the frame to start on.
      await renderer.flush();
      options.signal?.throwIfAborted();
      const startTime = options.at ?? renderer.currentTime + (this.isLive() ? LIVE_LEAD : 0);
      // A call on the listener or the renderer cannot be undone, so those are checked first and made last.
      scheduleChanges('', outputStandIn(renderer), scene.changes, startTime);
      if (scene.listener) takeOver('listener', standIn(renderer.sampleRate), scene.listener, startTime);
      this.schedule(startTime);
      if (scene.probe) this.startProbe(scene.probe, startTime);
      this.requireRoomForLastCalls(startTime);
      if (scene.listener) takeOver('listener', renderer.listener, scene.listener, startTime);
      scheduleChanges('', renderer, scene.changes, startTime);
      const handles = { clips, sounds, groups, emitters, obstacles, rooms, playbacks, scatters, unplaced };
      return { startTime, ...handles, probe: this.probe, dispose: () => this.dispose() };
    } catch (error) {
      // Disposal alone would fade out, and let the first milliseconds be heard.
      mixer.cut();
      for (const emitter of Object.values(emitters)) emitter.set({ gain: 0 }, { fade: 0 });
      this.dispose();
      options.signal?.throwIfAborted();
      throw error;
    }
  }

  /** Throws if the calls on the listener and the renderer would pass the limit on waiting events. */
  private requireRoomForLastCalls(at: number): void {
    const { listener, changes = [] } = this.scene;
    // `takeOver` makes two calls of its own, and each setting of a change is an event.
    const moves = listener ? 2 + (listener.transforms?.length ?? 0) + (listener.animations?.length ?? 0) : 0;
    const settings = changes.reduce((sum, { at, fade, ...rest }) => sum + Math.max(1, Object.keys(rest).length), 0);
    (this.renderer.listener as BodyHandle).session.checkTiming({ at }, 0, ['at'], moves + settings);
  }

  private dispose(): void {
    for (const bodies of [this.emitters, this.obstacles, this.rooms]) {
      for (const body of Object.values(bodies)) body.dispose();
    }
    this.probe?.dispose();
    this.mixer.dispose();
    for (const clip of Object.values(this.clips)) clip.dispose();
  }

  private isLive(): boolean {
    const context = contextOf(this.renderer);
    return context !== undefined && !('startRendering' in context);
  }

  /** Settles only when no clip is on its way, so that none can arrive after a failure has been cleared up. */
  private async loadClips(): Promise<void> {
    const failure = new AbortController();
    const signal = AbortSignal.any([failure.signal, this.options.signal ?? failure.signal]);
    const queue = Object.entries(this.scene.clips ?? {}).values();
    const work = async (): Promise<void> => {
      for (const [name, clip] of queue) {
        if (signal.aborted) return;
        const url = urlOf(clip);
        try {
          this.clips[name] = await this.loadClip(name, url, typeof clip === 'object' && clip.stream, signal);
        } catch (error) {
          failure.abort(blame(`${spell(['clips', name])} (${JSON.stringify(url.slice(0, 200))})`, error));
        }
      }
    };
    await Promise.all(Array.from({ length: CLIPS_AT_ONCE }, work));
    signal.throwIfAborted();
  }

  private async loadClip(
    name: string,
    url: string,
    stream: boolean | undefined,
    signal: AbortSignal,
  ): Promise<LoadedClip> {
    const supplied = await this.options.resolveClip?.(url);
    if (supplied) return this.renderer.createClip(supplied, { name });
    const { bytes } = await read(locateClip(url, this.base), MAX_AUDIO_FILE_BYTES, signal);
    return decodeClip(this.renderer, bytes, { signal, stream, name });
  }

  private createBodies(): void {
    for (const [name, emitter] of Object.entries(this.scene.emitters ?? {})) {
      const { animations, transforms, playbacks, scatters, changes, group, ...options } = emitter;
      this.emitters[name] = within(spell(['emitters', name]), () =>
        this.renderer.createEmitter({ ...withCorner(options), name, group: this.mixer.groupNamed(group) }),
      );
    }
    for (const [name, obstacle] of Object.entries(this.scene.obstacles ?? {})) {
      const { animations, transforms, changes, group, ...options } = obstacle;
      this.obstacles[name] = within(spell(['obstacles', name]), () =>
        this.renderer.createObstacle({ ...options, name, group: this.mixer.groupNamed(group) }),
      );
    }
    for (const [name, room] of Object.entries(this.scene.rooms ?? {})) {
      const { animations, transforms, changes, group, ...options } = room;
      this.rooms[name] = within(spell(['rooms', name]), () =>
        this.renderer.createRoom({ ...options, name, group: this.mixer.groupNamed(group) }),
      );
    }
  }

  private schedule(start: number): void {
    this.mixer.schedule(start);
    for (const [name, described] of Object.entries(this.scene.obstacles ?? {})) {
      scheduleBody(spell(['obstacles', name]), this.obstacles[name], described, start);
    }
    for (const [name, described] of Object.entries(this.scene.rooms ?? {})) {
      scheduleBody(spell(['rooms', name]), this.rooms[name], described, start);
    }
    for (const [name, described] of Object.entries(this.scene.emitters ?? {})) {
      scheduleBody(
        spell(['emitters', name]),
        this.emitters[name],
        { ...described, changes: described.changes?.map(withCorner) },
        start,
      );
      this.mixer.scheduleEmitter(name, this.emitters[name], described, start);
    }
  }

  /** A probe changes all that the renderer plays, so it is checked before it is made. */
  private startProbe(described: SceneBody, start: number): void {
    const { animations, transforms, ...pose } = described;
    takeOver('probe', standIn(this.renderer.sampleRate), described, start);
    this.probe = within('probe', () => this.renderer.createProbe(pose));
    scheduleMotion('probe', this.probe, described, start);
  }
}
