import { checkKeys, checkName } from '../../common/check.js';
import { MAX_OBSTACLES } from '../../geometry/obstacles/layout.js';
import { AT_ONCE } from '../../protocol/batch.js';
import { unpack } from '../../protocol/records.js';
import { pathOf } from '../obstacles/path.js';
import type { Session } from '../transport/session.js';
import type { RecordOwner } from '../transport/store.js';
import type {
  AudioSource,
  Emitter,
  EmitterOptions,
  EmitterReading,
  EmitterSettings,
  Playable,
  Playback,
  PlayOptions,
  Scatter,
  ScatterOptions,
  Timing,
} from '../types.js';
import { TRANSFORM_KEYS } from '../validate/keyframes.js';
import { FIRST_EMITTER_PLACE, SET_FADE, STOP_FADE } from '../validate/options.js';
import { PLAY_KEYS } from '../validate/play.js';
import { type CheckedSettings, checkSettings, SETTING_KEYS } from '../validate/settings.js';
import { BodyHandle, checkFirstPose, poseOf } from './body.js';
import { checkGroup, type GroupHandle } from './group.js';
import { InputHandle, plugInput } from './input.js';
import type { Patchbay } from './patchbay.js';
import { PlaybackHandle, planPlayback } from './playback.js';
import { ScatterHandle } from './scatter.js';
import type { Origin, Sounding } from './voice.js';

export const EMITTER_KEYS: readonly string[] = [...TRANSFORM_KEYS, ...SETTING_KEYS, 'group', 'name'];

/** Throws if `maxEmitters` are in use. */
export function requirePlace(session: Session): void {
  const most = session.config.places - FIRST_EMITTER_PLACE - MAX_OBSTACLES;
  if (session.places.used === most) session.collect();
  if (session.places.used === most)
    throw new RangeError(`All ${most} emitters are in use. Dispose of some, or raise maxEmitters`);
}

/** The fields of the command, with assets made for it. */
export function pack({ store }: Session, { fields, compiled, curve }: CheckedSettings): CheckedSettings['fields'] {
  if (compiled && curve) store.makeRoom(['asset'], [compiled.byteLength, curve.byteLength]);
  fields.compiled = compiled && store.createAsset(compiled);
  fields.curve = curve && store.createAsset(curve, true);
  return fields;
}

export class EmitterHandle extends BodyHandle implements Emitter, Origin, RecordOwner {
  readonly sounding: Set<Sounding> = new Set();
  readonly group: GroupHandle | null;
  readonly oneShot: boolean;
  readonly name?: string;
  private readonly patchbay: Patchbay | null;
  private readonly firstPose: Float64Array | null;
  private hasMaxDistance: boolean;

  /** A one-shot ends with its first playback. */
  constructor(session: Session, patchbay: Patchbay | null, options: EmitterOptions, oneShot: boolean) {
    const pose = checkFirstPose('options', options);
    const settings = checkSettings(options, false);
    const group = checkGroup('group', options.group, session);
    const name = checkName(options.name);
    requirePlace(session);
    session.store.makeRoom(['emitter']);
    const fields = pack(session, settings);
    super(session, 0, FIRST_EMITTER_PLACE + session.places.take(), ++session.lastId);
    this.address = session.store.allocateRecord('emitter', this);
    this.name = name;
    this.group = group;
    this.oneShot = oneShot;
    this.firstPose = oneShot ? pose : null;
    this.patchbay = patchbay;
    this.hasMaxDistance = fields.maxDistance !== undefined;
    group?.members.add(this);
    const { id, place, address } = this;
    const { serial } = session.outbox.live;
    session.send('createEmitter', address, AT_ONCE, { id, place, serial, group: group?.address, oneShot: +oneShot });
    session.send('setEmitter', address, AT_ONCE, fields);
    this.begin(pose);
  }

  get spot(): string {
    return this.firstPose?.join() ?? '';
  }

  set(settings: EmitterSettings, options: Timing = {}): void {
    if (!this.usable) return;
    const { session } = this;
    checkKeys('settings', settings, SETTING_KEYS);
    const frames = session.checkTiming(options, SET_FADE);
    const fields = pack(session, checkSettings(settings, this.hasMaxDistance));
    this.hasMaxDistance ||= fields.maxDistance !== undefined;
    session.send('setEmitter', this.address, frames, fields);
  }

  cancel(options: { at?: number } = {}): void {
    if (this.usable) this.session.send('cancelEmitter', this.address, this.session.checkTiming(options, 0, ['at']));
  }

  play(clip: Playable, options: PlayOptions = {}): Playback {
    this.requireUsable('play');
    return new PlaybackHandle(this, planPlayback(this.session, clip, options, PLAY_KEYS));
  }

  scatter(clip: Playable, options: ScatterOptions): Scatter {
    this.requireUsable('scatter');
    return new ScatterHandle(this, clip, options);
  }

  connectInput(source: AudioSource): () => void {
    this.requireUsable('connect an input');
    return new InputHandle(this, plugInput(this.session, this.patchbay, source)).disconnect;
  }

  override read(): EmitterReading | null {
    const numbers = this.disposed ? null : this.session.read(this);
    if (numbers === null) return null;
    const reading = unpack('bodyReading', numbers);
    const { nearestX, nearestY, nearestZ, distance, gain, width, virtual, shadowGain, reflectedGain } = reading;
    const nearestPoint: EmitterReading['nearestPoint'] = [nearestX, nearestY, nearestZ];
    const path = pathOf(numbers, reading);
    return {
      ...poseOf(reading),
      nearestPoint,
      distance,
      inside: distance === 0,
      gain,
      width,
      virtual: virtual === 1,
      shadowGain,
      reflectedGain,
      path,
    };
  }

  dispose(): void {
    if (!this.usable) return;
    const { session } = this;
    this.sendLiveWrite();
    session.send('disposeEmitter', this.address, session.checkTiming({}, STOP_FADE));
    session.lookOutFor(this);
    this.free();
  }

  free(): void {
    // After the renderer's end it keeps its place, and so its last reading.
    if (!this.usable) return;
    this.disposed = true;
    this.session.outbox.live.withdraw(this.place);
    this.session.places.release(this.place - FIRST_EMITTER_PLACE);
    this.group?.members.delete(this);
    for (const sound of this.sounding) sound.finish();
  }

  private requireUsable(action: string): void {
    this.session.requireOpen(action);
    if (this.disposed) throw new Error(`Cannot ${action}: the emitter has been disposed. Create a new one`);
  }
}
