import type { Transform } from '../geometry/types.js';
import type {
  AudioSource,
  Body,
  Emitter,
  EmitterOptions,
  Obstacle,
  ObstacleOptions,
  OneShotOptions,
  Probe,
  Room,
  RoomOptions,
} from './body-types.js';
import type { Inspection } from './inspection-types.js';
import type {
  Clip,
  ClipSource,
  CreateClipOptions,
  Group,
  GroupOptions,
  Playable,
  Playback,
  PlayOptions,
  Sound,
  SoundOptions,
  Timing,
  UnplacedOptions,
} from './mixer-types.js';

/**
 * `'headphones'` adds interaural delay, head shadow and a cue for behind, and `'mono'` is the same in both of two channels.
 * Speakers are in WAV's order: L R SL SR; L R C LFE SL SR; L R C LFE BL BR SL SR. Ambisonics are AmbiX, of 4, 9 or 16 channels.
 */
export type Output =
  'stereo' | 'headphones' | 'mono' | 'quad' | '5.1' | '7.1' | 'ambisonic1' | 'ambisonic2' | 'ambisonic3';

/** What `renderer.set` can change. */
export interface RendererSettings {
  /** Any that fits `channelCount`. */
  output?: Output;
  /** The gain of all that obstacles reflect, early and late. 1 is physical, and 0 is off and costs nothing. */
  reflections?: number;
}

/** The options of `createRenderer`. */
export interface RendererOptions {
  /** How many emitters may exist at one time, one-shots included. Default 1,024; at most 262,144. */
  maxEmitters?: number;
  /** How many `connectInput` connections may exist at one time. Default 32; at most 1,024. */
  maxInputs?: number;
  /** How many playbacks are mixed at one time. The rest keep their place in time, unheard. Default: no limit. */
  maxVoices?: number;
  /** Memory for clips, at 4 bytes per sample of the renderer's rate. Default and most: 1 GiB. */
  maxClipBytes?: number;
  /** How many groups may be connected to nodes of their own at one time. Default 4; at most 30. */
  maxGroupOutputs?: number;
  /**
   * By default a live context holds the mix within ±1 with no delay, and an offline one leaves it as it is.
   * `true` looks ahead, and delays the mix by `latency`. `false` never limits.
   */
  limiter?: boolean;
  /** It also fixes `channelCount`. Default `'stereo'`. */
  output?: Output;
  /** The gain of all that obstacles reflect, early and late. 1 is physical, and 0 is off and costs nothing. Default 0.3. */
  reflections?: number;
  /** `'left'` is Unity's and Babylon.js's space, where a body faces +Z. Default `'right'`: it faces −Z. */
  handedness?: 'right' | 'left';
  /** How calls reach the audio thread. Default `'auto'`: shared memory where the page has it, and messages elsewhere. */
  transport?: 'auto' | Transport;
  /** A self-hosted copy of `volumetric-audio/worklet`, for a Content Security Policy that forbids `blob:`. */
  workletUrl?: string | URL;
  /** Makes the node, for a context from another copy of a wrapper such as standardized-audio-context. */
  // biome-ignore lint/suspicious/noExplicitAny: every wrapper has types of its own for these
  createNode?: (context: any, name: string, options: any) => unknown;
}

/** The options of `createOfflineRenderer`. */
export interface OfflineRendererOptions extends RendererOptions {
  /** In hertz. Default 48,000. */
  sampleRate?: number;
}

/** How calls reach the audio thread. Shared memory needs a cross-origin isolated page. Both sound the same. */
export type Transport = 'shared-memory' | 'messages';

/** Counts of what the renderer is doing, as the audio thread last reported them. */
export interface Stats {
  /** The emitters that exist, one-shots included. */
  emitters: number;
  /** Playbacks, scattered sounds and live inputs that are being mixed. */
  mixedVoices: number;
  /** Playbacks that are not being mixed, because they are inaudible, paused or past `maxVoices`. */
  virtualVoices: number;
  /** The times that a streamed clip ran dry while it was being heard. */
  streamUnderruns: number;
  /** Calls whose `at` had passed when they reached the audio thread. */
  lateEvents: number;
  /** `setTransform` calls that held NaN or Infinity. */
  ignoredTransforms: number;
}

/** Bodies on their way to a worker. Post it whole, and transfer its `port`. */
export interface BodiesHandle<Name extends string = string> {
  /** The port to put in the transfer list of `postMessage`. */
  readonly port: MessagePort;
  /** The names that were given to `share`. */
  readonly names: readonly Name[];
  /** The renderer's, in hertz. */
  readonly sampleRate: number;
  /** The renderer's. */
  readonly transport: Transport;
}

/** What the Web Audio renderer and the offline renderer have in common. */
export interface BaseRenderer {
  /** The body that hears the sound. Move it with the player or the camera. */
  readonly listener: Body;
  /** In seconds: the clock of every `at`. */
  readonly currentTime: number;
  /** In hertz. */
  readonly sampleRate: number;
  /** Of the mix: as many as the first `output` has, and 2 for `'mono'`. */
  readonly channelCount: number;
  /** Seconds by which the limiter and the output delay the mix. */
  readonly latency: number;
  /** The transport that is in use. */
  readonly transport: Transport;
  /** Counts of emitters, voices and late or ignored calls. */
  readonly stats: Stats;
  /**
   * Switches the output while playing, over `fade` (0.02).
   * @example renderer.set({ output: 'headphones' });
   */
  set(settings: RendererSettings, options?: Timing): void;
  /**
   * Creates a source of sound with a position and a shape.
   * @example renderer.createEmitter({ shape: { type: 'sphere', radius: 2 }, position: [0, 0, -5] });
   */
  createEmitter(options?: EmitterOptions): Emitter;
  /** Plays a clip from an emitter that disposes of itself afterwards. */
  playOneShot(clip: Playable, options?: OneShotOptions): Playback;
  /**
   * Plays music or interface sound, which is not placed in space.
   * @example renderer.play(theme, { group: music, loop: true });
   */
  play(clip: Playable, options?: UnplacedOptions & PlayOptions): Playback;
  /** The same for a node. Returns the function that disconnects it. Throws offline. */
  connectInput(source: AudioSource, options?: UnplacedOptions): () => void;
  /** Creates a mixer bus, for a volume slider, a pause menu or a level. */
  createGroup(options?: GroupOptions): Group;
  /**
   * Creates a set of variations, which plays wherever a clip does.
   * @example const step = renderer.createSound({ clips: gravel, rate: [0.95, 1.05], maxInstances: 4 });
   */
  createSound(options: SoundOptions): Sound;
  /** For a third-person game: put it on the character, and the listener on the camera. One at a time. */
  createProbe(transform?: Transform): Probe;
  /**
   * Has sound go round and through a shape. It acts once `flush()` resolves, at the latest.
   * @example renderer.createObstacle({ shape: { type: 'mesh', positions, indices }, material: 'concrete' });
   */
  createObstacle(options: ObstacleOptions): Obstacle;
  /**
   * Has a shape ring with the sounds in and near it. It blocks nothing. It acts once `flush()` resolves, at the latest.
   * @example renderer.createRoom({ shape: { type: 'cuboid', width: 20, height: 9, depth: 40 }, decay: 2.4 });
   */
  createRoom(options: RoomOptions): Room;
  /** Copies audio into the engine, converting its rate. Leave the samples unchanged until it resolves. */
  createClip(audio: ClipSource, options?: CreateClipOptions): Promise<Clip>;
  /**
   * Says what every voice, group and room is doing, and why a voice cannot be heard. It changes nothing that is heard.
   * @example const { voices } = await renderer.inspect(); console.table(voices, ['name', 'level', 'silencedBy']);
   */
  inspect(): Promise<Inspection>;
  /**
   * Lets a Web Worker move bodies, with no work on this thread. The worker calls `receiveBodies`.
   * @example const handle = renderer.share({ car }); worker.postMessage(handle, [handle.port]);
   */
  share<Name extends string>(bodies: Record<Name, Body>): BodiesHandle<Name>;
  /** Resolves once the audio side holds every change so far. Await it before `startRendering()`. */
  flush(): Promise<void>;
  /** Ends everything, and leaves the context open. */
  dispose(): void;
}

/** A renderer with no Web Audio, whose time advances only in `render`. */
export interface OfflineRenderer extends BaseRenderer {
  /**
   * Renders the next `round(seconds × sampleRate)` frames as `channelCount` channels, such as `[left, right]`.
   * With `send`, the reverb send follows them.
   */
  render(
    seconds: number,
    options?: {
      /** Adds the reverb send as a last channel. */
      send?: boolean;
    },
  ): Float32Array<ArrayBuffer>[];
}

/** An `AudioContext` or `OfflineAudioContext`, native or from standardized-audio-context. */
export interface AudioContextLike {
  /** As in `AudioContext`. */
  readonly currentTime: number;
  /** As in `AudioContext`. */
  readonly sampleRate: number;
  /** As in `AudioContext`. */
  readonly state: string;
  /** As in `AudioContext`. */
  readonly destination: unknown;
}

/** A renderer that plays through Web Audio. */
export interface Renderer extends BaseRenderer {
  /** Output 0 is the mix, and output 1 the mono reverb send. The rest are for `group.connect`. */
  readonly node: AudioWorkletNode;
  /** Called once if the context closes or the processor fails. Without it, the error goes to the console. */
  onerror: ((error: Error) => void) | null;
  /** Connects the mix to a node of the same context, and returns that node. */
  connect<Destination extends object>(destination: Destination): Destination;
}
