// The clips, the paths and the listener's walk that every contender plays.
import type { BaseRenderer, Clip, Emitter, EmitterSettings, Group, Keyframe } from 'volumetric-audio';
import { type Point, SHAPES, type ShapeName } from './shapes.js';

export const SAMPLE_RATE = 48_000;
export const QUANTUM = 128;
export const QUANTUM_SECONDS = QUANTUM / SAMPLE_RATE;
/** A game's frame at 62.5 Hz. */
export const QUANTA_PER_FRAME = 6;
export const FRAME_SECONDS = QUANTA_PER_FRAME * QUANTUM_SECONDS;
export const LEG_SECONDS = 2;
const CLIPS = 16;

/** Metres and radians a second. Together they make a circle, once in `LAP_SECONDS`. */
const WALKING_SPEED = 5;
const TURNING_SPEED = Math.PI / 2;
const LAP_SECONDS = 4;
/** Seconds between the keyframes of its walk. */
export const STEP_SECONDS = 0.25;

export const EVERY_STAGE: EmitterSettings = {
  coneInnerAngle: 90,
  coneOuterAngle: 270,
  coneOuterGain: 0.4,
  doppler: 1,
  airAbsorption: 1,
  occlusion: 0.3,
  send: 0.2,
};

/** A seeded source of numbers from −1 to 1. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return state / 2 ** 31;
  };
}

export function noise(frames: number, seed: number): Float32Array<ArrayBuffer> {
  const random = seeded(seed);
  return new Float32Array(frames).map(() => 0.1 * random());
}

export interface Audio {
  sampleRate: number;
  channels: Float32Array<ArrayBuffer>[];
}

export const noises = (sampleRate: number, frames: (index: number) => number): Audio[] =>
  Array.from({ length: CLIPS }, (_, index) => ({ sampleRate, channels: [noise(frames(index), index)] }));

/** Mono, and about 2 s each. */
export const SOUNDS = noises(SAMPLE_RATE, (index) => 2 * SAMPLE_RATE + 37 * index);

export const clipOf = <T>(clips: T[], voice: number): T => clips[voice % clips.length];

/**
 * Seconds into its clip. The voices of a clip are spread all over it, so that none finds its samples in a cache.
 * It is exact in binary and in frames, so that no player has to interpolate.
 */
export function offsetOf(voice: number, sounds = SOUNDS): number {
  const { channels, sampleRate } = clipOf(sounds, voice);
  const seconds = channels[0].length / sampleRate;
  return Math.floor(128 * seconds * ((Math.floor(voice / sounds.length) * 0.754878) % 1)) / 128;
}

/** The corners of a closed path within `reach` metres of the origin, one every `LEG_SECONDS`. */
export function pathOf(voice: number, reach = 20): Point[] {
  const random = seeded(1000 + voice);
  const [x, z] = [0.75 * reach * random(), 0.75 * reach * random()];
  return Array.from({ length: 4 }, () => [x + 0.25 * reach * random(), 3 * random(), z + 0.25 * reach * random()]);
}

export const yawAt = (time: number): number => TURNING_SPEED * time;

/** The listener, who faces the way it walks, round a point of the X axis. */
export function walkerAt(time: number, centre = 0): { position: Point; rotation: number[] } {
  const [yaw, radius] = [yawAt(time), WALKING_SPEED / TURNING_SPEED];
  return {
    position: [centre + radius * Math.cos(yaw), 0, -radius * Math.sin(yaw)],
    rotation: [0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)],
  };
}

/** The times of the walk's keyframes, from 0 to `seconds` or just past it. */
export const stepTimes = (seconds: number): number[] =>
  Array.from({ length: Math.ceil(seconds / STEP_SECONDS) + 1 }, (_, step) => step * STEP_SECONDS);

/** For a render that cannot stop for live writes. */
export function scheduleWalk({ listener }: BaseRenderer): void {
  const keyframes = stepTimes(LAP_SECONDS).map((time) => ({ time, ...walkerAt(time) }));
  listener.animate(keyframes, { loop: true });
}

/** A scene of like voices, as JSON. */
export interface Voices {
  voices: number;
  /** Default: the cuboid. */
  shape?: ShapeName;
  settings?: EmitterSettings;
  scale?: Point;
  /** Default: moving at a fixed rotation. */
  motion?: 'none' | 'turning';
  reach?: number;
  /** The least and the most playback rate. Default: 1. */
  rates?: readonly [number, number];
}

/** The voices' rates are spread evenly, in no order. */
export function rateOf(voice: number, { rates: [least, most] = [1, 1] }: Pick<Voices, 'rates'>): number {
  return least + (most - least) * ((voice * 0.618034) % 1);
}

export const createClips = (renderer: BaseRenderer, sounds = SOUNDS): Promise<Clip[]> =>
  Promise.all(sounds.map((audio) => renderer.createClip(audio)));

/** An emitter on the path of `voice`, not yet sounding. */
export function createMover(renderer: BaseRenderer, voice: number, scene: Partial<Voices>, group?: Group): Emitter {
  const { shape = 'cuboid', settings, scale, motion, reach } = scene;
  const random = seeded(-voice);
  const rotation = () => [random(), random(), random(), random()];
  const path = pathOf(voice, reach);
  const first = { position: path[0], rotation: rotation() };
  const emitter = renderer.createEmitter({ shape: SHAPES[shape], scale, group, ...first, ...settings });
  if (motion === 'none') return emitter;
  const others = path.slice(1).map((position) => ({ position, ...(motion === 'turning' && { rotation: rotation() }) }));
  const keyframes = [first, ...others, first].map((pose, leg): Keyframe => ({ time: leg * LEG_SECONDS, ...pose }));
  emitter.animate(keyframes, { loop: true });
  return emitter;
}

/** The voices are dealt out among `groups`. */
export async function playVoices(
  renderer: BaseRenderer,
  scene: Voices,
  groups: Group[] = [],
  sounds = SOUNDS,
): Promise<Clip[]> {
  const clips = await createClips(renderer, sounds);
  for (let voice = 0; voice < scene.voices; voice++) {
    const emitter = createMover(renderer, voice, scene, groups[voice % groups.length]);
    emitter.play(clipOf(clips, voice), { loop: true, offset: offsetOf(voice, sounds), rate: rateOf(voice, scene) });
  }
  return clips;
}
