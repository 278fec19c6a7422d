import { checkKeys, wrongType } from '../common/check.js';
import { RHYTHM } from '../common/records.generated.js';
import type { Transform } from '../geometry/types.js';
import {
  LATE_EVENTS,
  LISTENER_ID,
  LISTENER_PLACE,
  LOOK_AHEAD,
  MIXED_VOICES,
  OVERLOAD,
  STREAM_UNDERRUNS,
  VIRTUAL_VOICES,
  WORKERS_IGNORED,
} from '../protocol/constants.js';
import { CHOICES } from '../protocol/settings.js';
import { createClip } from './clips/clip.js';
import { SoundHandle } from './clips/sound.js';
import { createStream, isStreamSource, type StreamSource } from './clips/stream.js';
import { BodyHandle } from './handles/body.js';
import { EMITTER_KEYS, EmitterHandle } from './handles/emitter.js';
import { GroupHandle } from './handles/group.js';
import { InputHandle, plugInput } from './handles/input.js';
import type { Patchbay } from './handles/patchbay.js';
import { PlaybackHandle, planPlayback } from './handles/playback.js';
import { ProbeHandle } from './handles/probe.js';
import { planUnplaced, UNPLACED_KEYS, Unplaced } from './handles/unplaced.js';
import type * as InspectionCode from './inspection/code.js';
import type * as ObstacleCode from './obstacles/code.js';
import { ObstacleHandle } from './obstacles/handle.js';
import { ObstacleSite } from './obstacles/site.js';
import { ReflectionControl } from './reflections.js';
import type * as RoomCode from './rooms/code.js';
import { RoomHandle, type RoomSite } from './rooms/handle.js';
import { type CodeSource, Site } from './site.js';
import type { Session } from './transport/session.js';
import type {
  AudioSource,
  BaseRenderer,
  BodiesHandle,
  Body,
  Clip,
  ClipSource,
  CreateClipOptions,
  Emitter,
  EmitterOptions,
  Group,
  GroupOptions,
  Inspection,
  Obstacle,
  ObstacleOptions,
  OneShotOptions,
  Playable,
  Playback,
  PlayOptions,
  Probe,
  RendererSettings,
  Room,
  RoomOptions,
  Sound,
  SoundOptions,
  Stats,
  Timing,
  Transport,
  UnplacedOptions,
} from './types.js';
import { checkOutput, checkReflections, SET_FADE, TIMING_KEYS } from './validate/options.js';
import { PLAY_KEYS } from './validate/play.js';

const ONE_SHOT_KEYS = [...new Set([...EMITTER_KEYS, ...PLAY_KEYS])];
const UNPLACED_PLAY_KEYS = [...new Set([...UNPLACED_KEYS, ...PLAY_KEYS])];

/** All of a renderer that does not depend on where its engine runs. */
export abstract class RendererBase implements BaseRenderer {
  readonly listener: Body;
  protected readonly session: Session;
  protected abstract readonly obstacleCode: CodeSource<typeof ObstacleCode>;
  protected abstract readonly roomCode: CodeSource<typeof RoomCode>;
  protected abstract readonly inspectionCode: CodeSource<typeof InspectionCode>;
  protected obstacles: ObstacleSite | null = null;
  protected rooms: RoomSite | null = null;
  private readonly patchbay: Patchbay | null;
  private reflections: ReflectionControl | null = null;
  private probe: ProbeHandle | null = null;
  /** The last that was asked for. */
  private output: number;
  private disposed = false;

  constructor(session: Session, patchbay: Patchbay | null) {
    this.session = session;
    this.patchbay = patchbay;
    session.clock = this;
    this.output = session.config.output;
    this.listener = new BodyHandle(session, session.store.layout.listener, LISTENER_PLACE, LISTENER_ID);
  }

  abstract get currentTime(): number;
  abstract flush(): Promise<void>;

  /** Whether its clock stands, while the application's goes on. */
  get suspended(): boolean {
    return false;
  }

  /** The highest peak past ±1 that the limiter has held down, or 0. */
  static overloadOf(renderer: BaseRenderer): number {
    const { counters } = (renderer as RendererBase).session.board;
    return new Float32Array(counters.slice().buffer)[OVERLOAD];
  }

  get sampleRate(): number {
    return this.session.config.sampleRate;
  }

  get channelCount(): number {
    return this.session.config.channelCount;
  }

  get latency(): number {
    const { limiter, sampleRate } = this.session.config;
    const headphones = CHOICES.output[this.output] === 'headphones';
    return ((limiter ? Math.trunc(LOOK_AHEAD * sampleRate) : 0) + (headphones ? 1 : 0)) / sampleRate;
  }

  get transport(): Transport {
    return this.session.shared === null ? 'messages' : 'shared-memory';
  }

  get stats(): Stats {
    const { session } = this;
    const { counters } = session.board;
    session.collect();
    return {
      emitters: this.disposed ? 0 : session.places.used,
      mixedVoices: this.disposed ? 0 : counters[MIXED_VOICES],
      virtualVoices: this.disposed ? 0 : counters[VIRTUAL_VOICES],
      streamUnderruns: counters[STREAM_UNDERRUNS],
      lateEvents: counters[LATE_EVENTS],
      ignoredTransforms: session.ignoredTransforms + counters[WORKERS_IGNORED],
    };
  }

  set(settings: RendererSettings, options: Timing = {}): void {
    const { session } = this;
    if (!session.open) return;
    checkKeys('settings', settings, ['output', 'reflections']);
    const frames = session.checkTiming(options, SET_FADE, TIMING_KEYS, Math.max(1, Object.keys(settings).length));
    const output = settings.output === undefined ? null : checkOutput(settings.output, this.channelCount);
    const gain = settings.reflections === undefined ? null : checkReflections(settings.reflections);
    if (gain !== null) this.reflectionControl.prepareFor(gain);
    if (output !== null) {
      session.countSwitch(Math.max(frames.at, this.currentTime * this.sampleRate), frames.fade);
      this.output = output;
      session.send('setOutput', 0, frames, { output });
    }
    if (gain !== null) this.reflectionControl.set(gain, frames);
  }

  private get reflectionControl(): ReflectionControl {
    this.reflections ??= new ReflectionControl(this.session);
    return this.reflections;
  }

  createEmitter(options: EmitterOptions = {}): Emitter {
    this.session.requireOpen('create an emitter');
    checkKeys('options', options, EMITTER_KEYS);
    return new EmitterHandle(this.session, this.patchbay, options, false);
  }

  playOneShot(clip: Playable, options: OneShotOptions = {}): Playback {
    this.session.requireOpen('play');
    const plan = planPlayback(this.session, clip, options, ONE_SHOT_KEYS);
    const emitter = new EmitterHandle(this.session, null, { ...options, gain: undefined }, true);
    return new PlaybackHandle(emitter, plan);
  }

  play(clip: Playable, options: UnplacedOptions & PlayOptions = {}): Playback {
    const { session } = this;
    session.requireOpen('play');
    const plan = planPlayback(session, clip, options, UNPLACED_PLAY_KEYS);
    return new PlaybackHandle(new Unplaced(session, planUnplaced(session, options)), plan, true);
  }

  connectInput(source: AudioSource, options: UnplacedOptions = {}): () => void {
    const { session } = this;
    session.requireOpen('connect an input');
    checkKeys('options', options, UNPLACED_KEYS);
    const plan = planUnplaced(session, options);
    session.store.makeRoom(['emitter']);
    const cable = plugInput(session, this.patchbay, source);
    return new InputHandle(new Unplaced(session, plan), cable, plan.name).disconnect;
  }

  createGroup(options: GroupOptions = {}): Group {
    this.session.requireOpen('create a group');
    return new GroupHandle(this.session, this.patchbay, options);
  }

  createSound(options: SoundOptions): Sound {
    this.session.requireOpen('create a sound');
    return new SoundHandle(this.session, options);
  }

  createProbe(transform: Transform = {}): Probe {
    this.session.requireOpen('create a probe');
    if (this.probe?.usable)
      throw new Error('Cannot create a probe: there is one already. Move that one, or dispose of it');
    this.probe = new ProbeHandle(this.session, transform);
    return this.probe;
  }

  createObstacle(options: ObstacleOptions): Obstacle {
    this.session.requireOpen('create an obstacle');
    this.obstacles ??= new ObstacleSite(this.session, this.obstacleCode, this.reflectionControl);
    return new ObstacleHandle(this.session, this.obstacles, options);
  }

  createRoom(options: RoomOptions): Room {
    this.session.requireOpen('create a room');
    this.rooms ??= new Site(this.session, this.roomCode, 'rooms');
    return new RoomHandle(this.session, this.rooms, options);
  }

  createClip(audio: ClipSource | StreamSource, options: CreateClipOptions = {}): Promise<Clip> {
    return isStreamSource(audio)
      ? createStream(this.session, audio, options.name)
      : createClip(this.session, audio, options);
  }

  async inspect(): Promise<Inspection> {
    const { session, inspectionCode } = this;
    session.requireOpen('inspect');
    const code = typeof inspectionCode === 'function' ? await inspectionCode() : inspectionCode;
    return code.inspect(session);
  }

  share<Name extends string>(bodies: Record<Name, Body>): BodiesHandle<Name> {
    const { session } = this;
    session.requireOpen('share bodies');
    if (typeof bodies !== 'object' || bodies === null || bodies instanceof BodyHandle) {
      throw wrongType('bodies', bodies, 'bodies by name, such as { car: emitter }');
    }
    const names = Object.keys(bodies) as Name[];
    const rows = names.flatMap((name) => {
      const body: Body = bodies[name];
      if (body instanceof BodyHandle && body.session === session && body.usable) return [body.address, body.id, 0];
      throw wrongType(
        `bodies.${name}`,
        body,
        "this renderer's listener, or an emitter, obstacle or room of it that is not disposed",
      );
    });
    const { port1, port2 } = new MessageChannel();
    // The kernel keeps the worker's rhythm at the head of the table.
    const table = new Float64Array(RHYTHM.DOUBLES + rows.length);
    table.set(rows, RHYTHM.DOUBLES);
    session.outbox.share({ port: port1, table: session.store.createAsset(table, true) });
    return { port: port2, names, sampleRate: this.sampleRate, transport: this.transport };
  }

  dispose(): void {
    this.disposed = true;
    // What was done just before may hold ports, which the engine closes.
    this.session.outbox.commit();
    this.session.close(new Error('The renderer has been disposed. Create a new one'), this.sounds);
  }

  /** Whether its sound is being heard, and so must not stop dead. */
  protected get sounds(): boolean {
    return false;
  }
}
