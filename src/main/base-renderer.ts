import { checkKeys, wrongType } from '../common/check.js';
import { SHARE } from '../protocol/events.js';
import { LATE_EVENTS, MIXED_VOICES, VIRTUAL_VOICES, WORKERS_IGNORED } from '../protocol/feedback.js';
import type { SharedBodies } from '../protocol/messages.js';
import { BodyHandle } from './body.js';
import { loadClip } from './clip.js';
import { EMITTER_KEYS, EmitterHandle } from './emitter.js';
import { GroupHandle } from './group.js';
import type { Inputs } from './inputs.js';
import { AT_ONCE } from './options.js';
import { PLAY_KEYS, PlaybackHandle, planPlayback } from './playback.js';
import type { Session } from './session.js';
import type {
  BaseRenderer,
  BodiesHandle,
  Body,
  Clip,
  ClipSource,
  Emitter,
  EmitterOptions,
  Group,
  OneShotOptions,
  Playback,
  Stats,
  Transport,
} from './types.js';

const ONE_SHOT_KEYS = [...new Set([...EMITTER_KEYS, ...PLAY_KEYS])];

/** All of a renderer that does not depend on where its engine runs. */
export abstract class RendererBase implements BaseRenderer {
  readonly listener: Body;
  protected readonly session: Session;
  private readonly inputs: Inputs | null;
  private disposed = false;

  constructor(session: Session, inputs: Inputs | null) {
    this.session = session;
    this.inputs = inputs;
    this.listener = new BodyHandle(session);
  }

  abstract get currentTime(): number;
  abstract flush(): Promise<void>;

  get sampleRate(): number {
    return this.session.config.sampleRate;
  }

  get transport(): Transport {
    return this.session.shared === null ? 'messages' : 'shared-memory';
  }

  get stats(): Stats {
    const { session } = this;
    const { counters } = session.board;
    session.collect();
    return {
      emitters: this.disposed ? 0 : session.places.used - 1,
      mixedVoices: this.disposed ? 0 : counters[MIXED_VOICES],
      virtualVoices: this.disposed ? 0 : counters[VIRTUAL_VOICES],
      lateEvents: counters[LATE_EVENTS],
      ignoredTransforms: session.ignoredTransforms + counters[WORKERS_IGNORED],
    };
  }

  createEmitter(options: EmitterOptions = {}): Emitter {
    this.session.requireOpen('create an emitter');
    checkKeys('options', options, EMITTER_KEYS);
    return new EmitterHandle(this.session, this.inputs, options, false);
  }

  playOneShot(clip: Clip, options: OneShotOptions = {}): Playback {
    this.session.requireOpen('play');
    const plan = planPlayback(this.session, clip, options, ONE_SHOT_KEYS);
    const emitter = new EmitterHandle(this.session, null, { ...options, gain: undefined }, true);
    return new PlaybackHandle(emitter, plan);
  }

  createGroup(): Group {
    this.session.requireOpen('create a group');
    return new GroupHandle(this.session);
  }

  createClip(audio: ClipSource): Promise<Clip> {
    return loadClip(this.session, audio);
  }

  share<Name extends string>(bodies: Record<Name, Body>): BodiesHandle<Name> {
    const { session } = this;
    session.requireOpen('share bodies');
    if (typeof bodies !== 'object' || bodies === null || bodies instanceof BodyHandle) {
      throw wrongType('bodies', bodies, 'bodies by name, such as { car: emitter }');
    }
    const names = Object.keys(bodies) as Name[];
    const slots = names.map((name) => {
      const body: Body = bodies[name];
      if (body instanceof BodyHandle && body.session === session && body.usable) return body.slot;
      throw wrongType(`bodies.${name}`, body, "this renderer's listener, or an emitter of it that is not disposed");
    });
    const { port1, port2 } = new MessageChannel();
    const shared: SharedBodies = { port: port1, slots };
    session.send(SHARE, 0, AT_ONCE, [session.outbox.attach(shared, [port1])]);
    return { port: port2, names, sampleRate: this.sampleRate, transport: this.transport };
  }

  dispose(): void {
    this.disposed = true;
    // What was done just before may hold ports, which the engine closes.
    this.session.outbox.commit();
    this.session.close(new Error('The renderer has been disposed. Create a new one'));
  }
}
