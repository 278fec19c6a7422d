import type {
  AudioSource,
  BaseRenderer,
  Body,
  ClipSource,
  EmitterSettings,
  Playable,
  Playback,
} from 'volumetric-audio';
import { type LoadedScene, loadScene, type Scene, type SceneBody, type SceneEmitter } from 'volumetric-audio/scene';
import { occlusionBetween } from '../level/hall.js';
import { carry, type Pose, poseOf } from '../level/pose.js';
import { resolveClip } from './clips.js';

/** The three ways to hear an emitter: as a point at its origin, from its nearest point alone, or whole. */
export type Mode = 'centre' | 'nearest' | 'volume';

function settingsFor(mode: Mode, { shape = { type: 'point' }, spread = 1 }: EmitterSettings): EmitterSettings {
  return { shape: mode === 'centre' ? { type: 'point' } : shape, spread: mode === 'volume' ? spread : 0 };
}

/** A scene that is playing, on either kind of renderer. Every edit goes to both the sound and `scene`. */
export class Soundscape {
  mode: Mode = 'volume';
  /** The renderer's time at which the scene's motion began. */
  startTime: number;
  readonly emitters: LoadedScene['emitters'];
  readonly scene: Scene & { emitters: Record<string, SceneEmitter>; clips: Record<string, string> };
  /** Clips and sounds, which share their names. */
  private readonly clips: Map<string, Playable>;
  private probe: LoadedScene['probe'];
  /** By clip: the gain that brings a visitor's file to the level of the other sounds. */
  private readonly trims = new Map<string, number | undefined>();
  /** By emitter: what ends its present sound. */
  private readonly stops = new Map<string, () => void>();
  private readonly microphones = new Set<string>();
  private readonly occlusions = new Map<string, number>();

  static async load(renderer: BaseRenderer, scene: Scene): Promise<Soundscape> {
    return new Soundscape(renderer, scene, await loadScene(renderer, scene, { resolveClip }));
  }

  private constructor(
    readonly renderer: BaseRenderer,
    scene: Scene,
    private readonly loaded: LoadedScene,
  ) {
    this.scene = { ...scene, emitters: { ...scene.emitters }, clips: { ...scene.clips } };
    this.startTime = loaded.startTime;
    this.emitters = loaded.emitters;
    this.clips = new Map(Object.entries({ ...loaded.clips, ...loaded.sounds }));
    this.probe = loaded.probe;
    for (const [name, playbacks] of Object.entries(loaded.playbacks)) {
      this.stops.set(name, () => fadeOut(playbacks));
      for (const { clip, gain } of this.scene.emitters[name].playbacks ?? []) this.trims.set(clip, gain);
    }
  }

  /** Loads the scene that is to follow this one. A renderer has one probe, so this one's makes way meanwhile. */
  async loadNext(scene: Scene): Promise<Soundscape> {
    this.probe?.dispose();
    try {
      return await Soundscape.load(this.renderer, scene);
    } catch (error) {
      this.probe &&= this.renderer.createProbe();
      this.scheduleProbe();
      throw error;
    }
  }

  setMode(mode: Mode): void {
    if (mode === this.mode) return;
    this.mode = mode;
    for (const [name, emitter] of Object.entries(this.emitters)) {
      emitter.set(settingsFor(mode, this.scene.emitters[name]), { fade: 0.08 });
    }
  }

  edit(name: string, settings: EmitterSettings): void {
    const edited = { ...this.scene.emitters[name], ...settings };
    this.emitters[name].set({ ...settings, spread: settingsFor(this.mode, edited).spread });
    this.scene.emitters[name] = edited;
    this.occlusions.delete(name);
  }

  /** Moves an emitter, and its whole route if it has one, by the change from one pose to another. */
  move(name: string, from: Pose, to: Pose): void {
    this.scene.emitters[name] = carry(this.scene.emitters[name], from, to);
    this.schedule(this.emitters[name], this.scene.emitters[name]);
  }

  /** Starts the guided walk again, with everything else that moves, so that they meet on time. */
  restartWalk(): void {
    this.startTime = this.renderer.currentTime + 0.1;
    this.schedule(this.renderer.listener, this.scene.listener ?? {});
    this.scheduleProbe();
    for (const [name, emitter] of Object.entries(this.emitters)) this.schedule(emitter, this.scene.emitters[name]);
  }

  /** The only work that is done again and again: the game's own ray casts. Call it ten times a second. */
  updateOcclusion(): void {
    const listener = this.renderer.listener.read();
    for (const [name, emitter] of Object.entries(this.emitters)) {
      const reading = emitter.read();
      if (!listener || !reading) continue;
      const byWalls = occlusionBetween(listener.position, reading.nearestPoint);
      const occlusion = Math.max(byWalls, this.scene.emitters[name].occlusion ?? 0);
      if (occlusion !== this.occlusions.get(name)) emitter.set({ occlusion }, { fade: 0.3 });
      this.occlusions.set(name, occlusion);
    }
  }

  /** Adds a clip to the scene, and returns the name that it got. */
  async addClip(wanted: string, url: string, audio: ClipSource, trim: number): Promise<string> {
    const clip = await this.renderer.createClip(audio);
    let name = wanted;
    for (let copy = 2; this.clips.has(name); copy++) name = `${wanted} (${copy})`;
    this.clips.set(name, clip);
    this.trims.set(name, trim);
    this.scene.clips[name] = url;
    return name;
  }

  /** Loops a clip of the scene, in place of what the emitter played. */
  play(name: string, clip: string): void {
    const options = { loop: true, gain: this.trims.get(clip) };
    const playback = this.emitters[name].play(this.clips.get(clip) as Playable, { ...options, fade: 0.1 });
    this.replaceSound(name, () => fadeOut([playback]));
    this.scene.emitters[name] = { ...this.scene.emitters[name], playbacks: [{ clip, ...options }] };
  }

  /** Sounds a microphone in place of what the emitter played. A saved scene keeps the clip. */
  connect(name: string, microphone: AudioSource, release: () => void): void {
    const disconnect = this.emitters[name].connectInput(microphone);
    this.replaceSound(name, () => {
      disconnect();
      release();
    });
    this.microphones.add(name);
  }

  hasMicrophone(name: string): boolean {
    return this.microphones.has(name);
  }

  dispose(): void {
    for (const stop of this.stops.values()) stop();
    for (const clip of this.clips.values()) clip.dispose();
    this.probe?.dispose();
    this.loaded.dispose();
  }

  private replaceSound(name: string, stop: () => void): void {
    this.stops.get(name)?.();
    this.stops.set(name, stop);
    this.microphones.delete(name);
  }

  private scheduleProbe(): void {
    if (this.probe) this.schedule(this.probe, this.scene.probe ?? {});
  }

  /** An animation whose start has passed keeps its phase. */
  private schedule(body: Body, motion: SceneBody): void {
    body.setTransform(poseOf(motion), { teleport: true, fade: 0.05 });
    const steps = [...(motion.transforms ?? []), ...(motion.animations ?? [])];
    for (const { at = 0, ...step } of steps.sort((a, b) => (a.at ?? 0) - (b.at ?? 0))) {
      if ('keyframes' in step) {
        const { keyframes, ...options } = step;
        body.animate(keyframes, { ...options, at: this.startTime + at });
      } else {
        const { teleport, fade, ...transform } = step;
        body.setTransform(transform, { teleport, fade, at: this.startTime + at });
      }
    }
  }
}

function fadeOut(playbacks: readonly Playback[]): void {
  for (const playback of playbacks) playback.stop({ fade: 0.1 });
}
