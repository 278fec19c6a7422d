import { checkKeys } from '../common/check.js';
import { POSE_SIZE } from '../geometry/pose.js';
import { requireTransform } from '../geometry/transform.js';
import { CREATE_EMITTER, DISPOSE_EMITTER, NOW, ROOT_GROUP, SET_EMITTER, TELEPORT } from '../protocol/events.js';
import {
  EMITTER_ENDED,
  READING_DISTANCE,
  READING_GAIN,
  READING_NEAREST,
  READING_VIRTUAL,
  READING_WIDTH,
} from '../protocol/feedback.js';
import { BodyHandle, readPose, triple } from './body.js';
import { checkGroup, type GroupHandle } from './group.js';
import type { Inputs } from './inputs.js';
import { TRANSFORM_KEYS } from './keyframes.js';
import { AT_ONCE, readTiming, SET_FADE, STOP_FADE, TIMING_KEYS } from './options.js';
import { PLAY_KEYS, PlaybackHandle, planPlayback } from './playback.js';
import type { Session, Tenant } from './session.js';
import { CheckedSettings, SETTING_KEYS } from './settings.js';
import type {
  AudioSource,
  Clip,
  Emitter,
  EmitterOptions,
  EmitterReading,
  EmitterSettings,
  Playback,
  PlayOptions,
  Timing,
} from './types.js';

export const EMITTER_KEYS: readonly string[] = [...TRANSFORM_KEYS, ...SETTING_KEYS, 'group'];

export class EmitterHandle extends BodyHandle implements Emitter, Tenant {
  /** Its live inputs are among them. */
  readonly playbacks: Set<PlaybackHandle> = new Set();
  private readonly group: GroupHandle | null;
  private readonly inputs: Inputs | null;
  private hasMaxDistance: boolean;

  /** A one-shot ends with its first playback. */
  constructor(session: Session, inputs: Inputs | null, options: EmitterOptions, oneShot: boolean) {
    super(session);
    const { places, config, outbox } = session;
    const pose = new Float64Array(1 + POSE_SIZE);
    pose[0] = requireTransform('options', options, pose, 1);
    const settings = new CheckedSettings(options, false);
    this.group = checkGroup(options.group, session);
    if (places.used === config.places) session.collect();
    if (places.used === config.places) {
      throw new RangeError(`All ${config.places - 1} emitters are in use. Dispose of some, or raise maxEmitters`);
    }
    this.inputs = inputs;
    this.hasMaxDistance = settings.hasMaxDistance;
    this.id = ++session.lastId;
    this.place = places.take(this);
    this.slot = session.admit(EMITTER_ENDED, this);
    this.group?.members.add(this);
    const group = this.group?.slot ?? ROOT_GROUP;
    session.send(CREATE_EMITTER, this.slot, AT_ONCE, [this.id, this.place, group, +oneShot, outbox.live.serial]);
    session.send(SET_EMITTER, this.slot, AT_ONCE, settings.pack(outbox));
    if (pose[0] !== 0) session.send(TELEPORT, this.slot, AT_ONCE, pose);
  }

  set(settings: EmitterSettings, options: Timing = {}): void {
    if (!this.usable) return;
    const { session } = this;
    checkKeys('settings', settings, SETTING_KEYS);
    const frames = readTiming(options, TIMING_KEYS, SET_FADE, session.config.sampleRate);
    const checked = new CheckedSettings(settings, this.hasMaxDistance);
    session.requireRoom(frames);
    this.hasMaxDistance ||= checked.hasMaxDistance;
    session.send(SET_EMITTER, this.slot, frames, checked.pack(session.outbox));
  }

  play(clip: Clip, options: PlayOptions = {}): Playback {
    this.requireUsable('play');
    return new PlaybackHandle(this, planPlayback(this.session, clip, options, PLAY_KEYS));
  }

  connectInput(source: AudioSource): () => void {
    this.requireUsable('connect an input');
    if (this.inputs === null) {
      throw new Error('connectInput needs Web Audio, which an offline renderer lacks. Play a clip instead');
    }
    return this.inputs.connect(this, source);
  }

  override read(): EmitterReading | null {
    const reading = this.fetchReading();
    if (reading === null) return null;
    return {
      ...readPose(reading),
      nearestPoint: triple(reading, READING_NEAREST),
      distance: reading[READING_DISTANCE],
      inside: reading[READING_DISTANCE] === 0,
      gain: reading[READING_GAIN],
      width: reading[READING_WIDTH],
      virtual: reading[READING_VIRTUAL] === 1,
    };
  }

  dispose(): void {
    if (!this.usable) return;
    const { session } = this;
    this.sendMotion(DISPOSE_EMITTER, { at: NOW, fade: Math.round(STOP_FADE * session.config.sampleRate) }, []);
    session.lookOutFor(this);
    this.vacate();
  }

  vacate(): void {
    // After the renderer's end it keeps its place, and so its last reading.
    if (!this.usable) return;
    this.disposed = true;
    this.session.outbox.live.withdraw(this.place);
    this.session.places.release(this.place);
    this.group?.members.delete(this);
    for (const playback of this.playbacks) playback.finish();
  }

  private requireUsable(action: string): void {
    this.session.requireOpen(action);
    if (this.disposed) throw new Error(`Cannot ${action}: the emitter has been disposed. Create a new one`);
  }
}
