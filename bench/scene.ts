// The clips, paths and shapes that every contender plays. Runs in Node and in pages.
import type { BaseRenderer, Clip, Emitter, EmitterSettings, Keyframe, Shape } from 'volumetric-audio';

export const SAMPLE_RATE = 48_000;
export const QUANTUM = 128;
export const QUANTUM_MS = (1000 * QUANTUM) / SAMPLE_RATE;
/** A game's frame at 62.5 Hz. */
export const QUANTA_PER_FRAME = 6;
export const LEG_SECONDS = 2;
const CLIPS = 16;

export type Point = [number, number, number];
export type Samples = Float32Array<ArrayBuffer>;
export type Signal = 'noise' | 'decay';

/** A seeded source of numbers from −1 to 1. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return state / 2 ** 31;
  };
}

export function noise(frames: number, seed: number): Samples {
  const random = seeded(seed);
  return new Float32Array(frames).map(() => 0.1 * random());
}

/** Mono clips of about 2 s. A decay falls through the denormal numbers to zero in its first second. */
export function clipSamples(signal: Signal = 'noise'): Samples[] {
  return Array.from({ length: CLIPS }, (_, index) => {
    const samples = noise(2 * SAMPLE_RATE + 37 * index, index);
    return signal === 'noise' ? samples : samples.map((sample, frame) => sample * 1e-45 ** (frame / SAMPLE_RATE));
  });
}

export const clipOf = <T>(clips: T[], voice: number): T => clips[voice % clips.length];

/** Seconds into its clip. Exact in binary and in frames, so that no player has to interpolate. */
export const offsetOf = (voice: number): number => ((Math.floor(voice / CLIPS) * 101) % 256) / 128;

/** The corners of a closed path within `reach` metres of the listener, one every `LEG_SECONDS`. */
export function pathOf(voice: number, reach = 20): Point[] {
  const random = seeded(1000 + voice);
  const [x, z] = [0.75 * reach * random(), 0.75 * reach * random()];
  return Array.from({ length: 4 }, () => [x + 0.25 * reach * random(), 3 * random(), z + 0.25 * reach * random()]);
}

export const CUBOID: Shape = { type: 'cuboid', width: 4, height: 2, depth: 3 };

export const EVERY_STAGE: EmitterSettings = {
  coneInnerAngle: 90,
  coneOuterAngle: 270,
  coneOuterGain: 0.4,
  doppler: 1,
  airAbsorption: 1,
  occlusion: 0.3,
  send: 0.2,
};

function river(points: number): Shape {
  const at = (along: number): Point => [40 * along - 20, 0, 4 * Math.sin(12 * along)];
  return { type: 'path', radius: 0.5, points: Array.from({ length: points }, (_, index) => at(index / (points - 1))) };
}

/** Rolling ground, 12 m by 6 m. The count of triangles is a perfect square. */
export function terrain(triangles: number): Shape {
  const columns = Math.sqrt(triangles);
  const rows = columns / 2;
  const positions: number[] = [];
  const indices: number[] = [];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const [x, z] = [(12 * column) / columns - 6, (6 * row) / rows - 3];
      const corner = positions.push(x, Math.sin(x) * Math.cos(z), z) / 3 - 1;
      const above = corner - columns - 1;
      if (row > 0 && column > 0) indices.push(corner, above, corner - 1, above, above - 1, corner - 1);
    }
  }
  return { type: 'mesh', positions, indices };
}

function star(corners: number, radius: number): [number, number][] {
  return Array.from({ length: corners }, (_, index) => {
    const [angle, length] = [(2 * Math.PI * index) / corners, index % 2 ? radius : 0.7 * radius];
    return [length * Math.cos(angle), length * Math.sin(angle)];
  });
}

export const SMALL_SHAPES = {
  point: { type: 'point' },
  line: { type: 'line', length: 6 },
  circle: { type: 'circle', radius: 2 },
  rect: { type: 'rect', width: 4, depth: 3 },
  sphere: { type: 'sphere', radius: 2 },
  cuboid: CUBOID,
  cylinder: { type: 'cylinder', radius: 1.5, height: 3 },
  capsule: { type: 'capsule', radius: 1, height: 3 },
  'polygon, 16 corners and a hole': { type: 'polygon', points: star(16, 4), holes: [star(6, 1)] },
  'union of 3': {
    type: 'union',
    parts: [
      { shape: CUBOID },
      { shape: { type: 'sphere', radius: 1 }, position: [4, 0, 0] },
      { shape: { type: 'line', length: 5 }, position: [0, 0, 4] },
    ],
  },
} satisfies Record<string, Shape>;

export const BIG_SHAPES = {
  'path, 100 points': river(100),
  'path, 10,000 points': river(10_000),
  'mesh, 100 triangles': terrain(100),
  'mesh, 10,000 triangles': terrain(10_000),
};

export const SHAPES = { ...SMALL_SHAPES, ...BIG_SHAPES };

/** A scene of like voices, as JSON. */
export interface Voices {
  voices: number;
  /** Default: the cuboid. */
  shape?: keyof typeof SHAPES;
  settings?: EmitterSettings;
  scale?: Point;
  /** Default: moving at a fixed rotation. */
  motion?: 'none' | 'turning';
  reach?: number;
  /** Given a signal, every clip starts at its beginning, so that the whole mix falls silent with a decay. */
  signal?: Signal;
}

export function createClips(renderer: BaseRenderer, signal?: Signal): Promise<Clip[]> {
  const create = (samples: Samples) => renderer.createClip({ sampleRate: SAMPLE_RATE, channels: [samples] });
  return Promise.all(clipSamples(signal).map(create));
}

/** An emitter on the path of `voice`, not yet sounding. */
export function createMover(renderer: BaseRenderer, voice: number, scene: Omit<Voices, 'voices'> = {}): Emitter {
  const { shape = 'cuboid', settings, scale = [1, 1, 1], motion, reach } = scene;
  const random = seeded(-voice);
  const rotation = () => [random(), random(), random(), random()];
  const path = pathOf(voice, reach);
  const first = { position: path[0], rotation: rotation() };
  const emitter = renderer.createEmitter({ shape: SHAPES[shape], scale, ...first, ...settings });
  if (motion === 'none') return emitter;
  const others = path.slice(1).map((position) => ({ position, ...(motion === 'turning' && { rotation: rotation() }) }));
  const keyframes = [first, ...others, first].map((pose, leg): Keyframe => ({ time: leg * LEG_SECONDS, ...pose }));
  emitter.animate(keyframes, { loop: true });
  return emitter;
}

export async function playVoices(renderer: BaseRenderer, scene: Voices): Promise<Emitter[]> {
  const clips = await createClips(renderer, scene.signal);
  return Array.from({ length: scene.voices }, (_, voice) => {
    const emitter = createMover(renderer, voice, scene);
    emitter.play(clipOf(clips, voice), { loop: true, offset: scene.signal ? 0 : offsetOf(voice) });
    return emitter;
  });
}
