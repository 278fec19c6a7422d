import type { Shape, Transform } from '../geometry/types.js';
import type { Group, Named, Playable, Playback, PlayOptions, Scatter, ScatterOptions, Timing } from './mixer-types.js';
import type { ObstacleSettings } from './obstacle-types.js';
import type { RoomSettings } from './room-types.js';

/** The options of `setTransform`. */
export interface TransformOptions extends Timing {
  /** Stay put until `at`, then jump, with no Doppler. What is sounding crosses over in `fade` (0.005). */
  teleport?: boolean;
}

/** A transform at `time` seconds after the animation's `at`. */
export type Keyframe = {
  /** Seconds after the animation's `at`. */
  time: number;
} & Transform;

/** The options of `animate`. */
export interface AnimateOptions {
  /** When the keyframes' times count from, on the renderer's `currentTime`. Default: now. */
  at?: number;
  /** Repeat, with the last keyframe's time as the period. */
  loop?: boolean;
  /** `'smooth'` curves position and scale through the keyframes. Default `'linear'`. */
  interpolation?: 'linear' | 'smooth';
}

/** What `read()` returns: the pose that the audio thread last saw. */
export interface BodyReading {
  /** In world space, in metres. */
  position: [number, number, number];
  /** A quaternion, in the order x, y, z, w. */
  rotation: [number, number, number, number];
  /** Along the body's own axes. */
  scale: [number, number, number];
}

/** What `emitter.read()` returns: its pose, and how the listener hears it. */
export interface EmitterReading extends BodyReading {
  /** In world space. */
  nearestPoint: [number, number, number];
  /** Metres from the nearest point to the listener, or to the probe. It is 0 inside. */
  distance: number;
  /** Whether the listener, or the probe, is inside the shape. */
  inside: boolean;
  /** The product of the emitter's and its group's gain, and of distance, cone and occlusion. */
  gain: number;
  /** From 0, a point, to 1, all around. */
  width: number;
  /** Whether it has playbacks, none of which is being mixed. */
  virtual: boolean;
  /** The gain that obstacles leave at 1 kHz. It is not part of `gain`. */
  shadowGain: number;
  /** The gain of all that obstacles reflect of it at 1 kHz, on the scale of `gain`. */
  reflectedGain: number;
  /** The strongest way from the shape to the listener, both ends included, in world space. */
  path: [number, number, number][];
}

/** With Babylon.js's `Matrix`. */
type BabylonTransform = {
  /** A `Matrix` of Babylon.js. */
  matrix: {
    /** Its 16 numbers. */
    m: ArrayLike<number>;
  };
};

/** The listener, an emitter, an obstacle or a room. */
export interface Body {
  /**
   * Without `at`, the body glides to the transform and drops its scheduled motion: call it every frame.
   * With `at`, it moves linearly and arrives exactly then.
   * @example renderer.listener.setTransform({ position: camera.position, rotation: camera.quaternion });
   */
  setTransform(transform: Transform | BabylonTransform, options?: TransformOptions): void;
  /**
   * Moves the body through keyframes, on the audio thread.
   * @example lift.animate([{ time: 0, position: [0, 0, 0] }, { time: 4, position: [0, 12, 0] }]);
   */
  animate(keyframes: readonly Keyframe[], options?: AnimateOptions): void;
  /** Holds the pose that the body has at `at`, and drops all motion scheduled after it. */
  cancelMotion(options?: {
    /** A time on the renderer's `currentTime`. Default: now. */
    at?: number;
  }): void;
  /** What the audio thread last saw, or `null` before the body's first frame. */
  read(): BodyReading | null;
}

/** While it exists, distances are measured from it, and only directions from the listener. */
export interface Probe extends Body {
  /** Has distances measured from the listener again. */
  dispose(): void;
}

/** A model by name, or `[distance, gain]` points, linear between them and level beyond them. */
export type DistanceModel =
  'inverse' | 'linear' | 'exponential' | 'tapered' | readonly (readonly [distance: number, gain: number])[];

/** What `createEmitter` takes and `emitter.set` can change. */
export interface EmitterSettings {
  /** What the sound comes from. Default: a point. */
  shape?: Shape;
  /** The emitter's volume. Default 1. */
  gain?: number;
  /** How the level falls with distance. Default `'inverse'`. `'tapered'` reaches silence at `maxDistance`, which it needs. */
  distanceModel?: DistanceModel;
  /** As in `PannerNode`, measured to the nearest point. Default 1. */
  refDistance?: number;
  /** Where the `'linear'` and `'tapered'` models end. The others ignore it. Default 10,000. */
  maxDistance?: number;
  /** How steeply the level falls, as in `PannerNode`. Default 1. */
  rolloffFactor?: number;
  /** How much of the shape's apparent width is heard; 0 pans to the nearest point alone. Default 1. */
  spread?: number;
  /** Degrees, about the way the emitter faces. Default 360. */
  coneInnerAngle?: number;
  /** Degrees, outside of which the gain is `coneOuterGain`. Default 360. */
  coneOuterAngle?: number;
  /** The gain outside the outer cone. Default 0. */
  coneOuterGain?: number;
  /** 1 is physical, at 343 m/s. Default 0. */
  doppler?: number;
  /** A playback starts later by so many times what its sound takes to reach the listener. 1 is physical. Default 0. */
  delay?: number;
  /** The corner in hertz of a low-pass of 12 dB an octave. Default `Infinity`: none. */
  lowpass?: number;
  /** The corner in hertz of a high-pass of 12 dB an octave. Default 0: none. */
  highpass?: number;
  /** 1 is ISO 9613-1 at 20 °C and 50 % humidity. Default 0. */
  airAbsorption?: number;
  /** From 0 to 1: quieter and duller. Default 0. */
  occlusion?: number;
  /** From 0 to 1: how much of the obstacles' effect is heard. Default 1. */
  shadow?: number;
  /** Level into the reverb send. Default 0. */
  send?: number;
  /** How much it feeds rooms. Default 1. */
  reverb?: number;
  /** Level into the LFE channel of 5.1 and 7.1. Default 0. */
  lfe?: number;
  /** Past `maxVoices`, the higher priority keeps its voice. Default 0. */
  priority?: number;
}

/** The options of `createEmitter`: a transform, settings and a group. */
export type EmitterOptions = Transform &
  EmitterSettings &
  Named & {
    /** The group that it belongs to, which cannot be changed later. */
    group?: Group;
  };

/** The options of `playOneShot`: those of `createEmitter` and of `play`. */
export type OneShotOptions = EmitterOptions & PlayOptions;

/** An `AudioNode`, native or from a wrapper. */
export interface AudioSource {
  /** As in `AudioNode`. */
  // biome-ignore lint/suspicious/noExplicitAny: native and wrapped nodes have unrelated types
  connect(destination: any, output?: number, input?: number): unknown;
  /** As in `AudioNode`. */
  // biome-ignore lint/suspicious/noExplicitAny: as above
  disconnect(destination: any, output?: number, input?: number): unknown;
}

/** A source of sound with a position and a shape. */
export interface Emitter extends Body {
  /** Changes settings over `fade` (0.02). */
  set(settings: EmitterSettings, options?: Timing): void;
  /** Drops the scheduled changes of its settings from `at` (now) on. A fade that is running then holds where it is. */
  cancel(options?: {
    /** A time on the renderer's `currentTime`. Default: now. */
    at?: number;
  }): void;
  /** Starts a clip on its exact frame. Several may overlap. */
  play(clip: Playable, options?: PlayOptions): Playback;
  /**
   * Plays a clip again and again, each time as a point at a random place of the shape.
   * @example wood.scatter(birds, { interval: [2, 6] });
   */
  scatter(clip: Playable, options: ScatterOptions): Scatter;
  /** Sounds a node from this emitter, and returns the function that disconnects it. */
  connectInput(source: AudioSource): () => void;
  read(): EmitterReading | null;
  /** Fades out over 0.005 s, disconnects the inputs, and frees the emitter's place at once. */
  dispose(): void;
}

/** The options of `createObstacle`: a shape, a transform, settings and a group. */
export type ObstacleOptions = Transform &
  ObstacleSettings &
  Named & {
    /** What blocks sound. It needs faces, so it cannot be a point, a line or a path with no radius. */
    shape: Shape;
    /** The group that it belongs to, which cannot be changed later. */
    group?: Group;
  };

/** A body that sound goes round and through. */
export interface Obstacle extends Body {
  /** Changes the material over `fade` (0.02). */
  set(settings: ObstacleSettings, options?: Timing): void;
  /** Removes it, over 0.005 s. */
  dispose(): void;
}

/** The options of `createRoom`: a shape, a transform, settings and a group. */
export type RoomOptions = Transform &
  RoomSettings &
  Named & {
    /** The space that reverberates. It needs a volume. */
    shape: Shape;
    /** The group that it belongs to, which cannot be changed later. */
    group?: Group;
  };

/** A body that reverberates with the sounds in and near it. It blocks nothing. */
export interface Room extends Body {
  /** Changes settings over `fade` (0.02). */
  set(settings: RoomSettings, options?: Timing): void;
  /** Fades its tail out over 0.005 s. */
  dispose(): void;
}
