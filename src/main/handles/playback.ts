import { checkKeys, checkName } from '../../common/check.js';
import type { Frames } from '../../protocol/batch.js';
import { type CommandName, type Payload, unpack } from '../../protocol/records.js';
import { CHOICES } from '../../protocol/settings.js';
import { Beats, checkTempo, type Moment } from '../beats.js';
import { checkSource, type Source } from '../clips/source.js';
import type { Readable, Session } from '../transport/session.js';
import type { Playable, Playback, PlaybackReading, PlaybackSettings, PlayOptions, Tempo, Timing } from '../types.js';
import { SET_FADE, STOP_FADE, TIMING_KEYS } from '../validate/options.js';
import {
  checkLoop,
  checkPan,
  checkPlaybackSettings,
  checkPlayOptions,
  checkSeconds,
  type LoopPoints,
} from '../validate/play.js';
import { type Origin, VoiceHandle } from './voice.js';

const SETTING_KEYS = ['gain', 'rate', 'loop', 'loopStart', 'loopEnd'];

/** Seconds that a live renderer needs to meet a time: for the call to arrive, or for a stream to be decoded. */
const LEAD = 0.06;
const STREAM_LEAD = 0.2;

/** A checked `play`. */
export interface PlaybackPlan {
  source: Source;
  frames: Frames;
  fields: Payload<'play'>;
  name?: string;
  tempo?: Required<Tempo>;
}

export function planPlayback(
  session: Session,
  clip: Playable,
  options: PlayOptions,
  keys: readonly string[],
): PlaybackPlan {
  const source = checkSource('clip', clip, session);
  const frames = session.checkTiming(options, 0, keys);
  const fields = checkPlayOptions(options, source.shortest);
  const tempo = options.tempo === undefined ? undefined : checkTempo(options.tempo);
  const name = checkName(options.name);
  session.makeRoomForVoices(1);
  session.store.makeRoom(['voice']);
  return { source, frames, fields, name, tempo };
}

export class PlaybackHandle extends VoiceHandle implements Playback, Readable {
  readonly id: number;
  readonly place: number;
  error: Error | null = null;
  private readonly status: number;
  private readonly source: Source;
  private readonly pans: boolean;
  /** The loop's points, and then those of each move that `cancel` may yet drop, with its frame. */
  private loops: (LoopPoints & { at: number })[];
  private readonly beats?: Beats;
  private latest: PlaybackReading;
  /** It has `finished` before this while it fades out, and can still be read. */
  private freed = false;
  private promise?: Promise<void>;
  private resolve?: () => void;

  /** It `pans` if it is not placed in space. */
  constructor(origin: Origin, plan: PlaybackPlan, pans = false) {
    super(origin, 'voice', plan.name);
    const { source, frames, fields } = plan;
    const { session } = origin;
    this.id = ++session.lastId;
    this.status = session.statuses.take();
    this.place = session.statusPlace(this.status);
    this.source = source;
    this.pans = pans;
    this.loops = [{ at: 0, loopStart: fields.loopStart ?? 0, loopEnd: fields.loopEnd ?? 0 }];
    this.latest = { position: fields.offset ?? 0, state: 'scheduled' };
    this.beats = plan.tempo && new Beats(plan.tempo, fields, source, session.config.sampleRate);
    source.retain();
    const names = { id: this.id, place: this.place, emitter: origin.address, source: source.address };
    const endless = fields.loop === 1 && fields.duration === Infinity;
    this.send('play', frames, { ...fields, ...names });
    if (!endless || !('duration' in source)) session.lookOutFor(this);
    session.heldPlays.add(this, origin, plan);
  }

  get ended(): Promise<void> {
    this.promise ??= new Promise((resolve) => {
      if (this.finished) resolve();
      else this.resolve = resolve;
    });
    return this.promise;
  }

  stop(options: Timing = {}): void {
    if (this.finished) return;
    const { session } = this.origin;
    const frames = session.checkTiming(options, STOP_FADE);
    this.send('stop', frames, {});
    session.lookOutFor(this);
    this.stopped = true;
    session.heldPlays.stop(this, frames.at);
  }

  /** Ends it before it has been heard. */
  discard(): void {
    if (this.finished) return;
    const { origin } = this;
    origin.session.send('stop', this.address);
    origin.session.lookOutFor(this);
    if (origin.oneShot) origin.dispose();
    this.finish();
  }

  pause(options: Timing = {}): void {
    this.command('pauseVoice', options);
  }

  resume(options: Timing = {}): void {
    this.command('resumeVoice', options);
  }

  seek(seconds: number, options: Timing = {}): void {
    if (!this.finished) this.command('seek', options, { position: checkSeconds('seconds', seconds) });
  }

  set(settings: PlaybackSettings, options: Timing = {}): void {
    if (this.finished) return;
    const { session, address } = this.origin;
    checkKeys('settings', settings, this.pans ? [...SETTING_KEYS, 'pan'] : SETTING_KEYS);
    const pan = checkPan(settings.pan);
    const frames = session.checkTiming(options, SET_FADE, TIMING_KEYS, pan === undefined ? 1 : 2);
    const fields = checkPlaybackSettings(settings);
    if (fields.loopStart !== undefined || fields.loopEnd !== undefined) {
      const last = this.loops[this.loops.length - 1];
      const { loopStart = last.loopStart, loopEnd = last.loopEnd } = fields;
      checkLoop({ loopStart, loopEnd }, this.source.shortest);
      this.loops.push({ at: frames.at, loopStart, loopEnd });
      while (this.loops[1]?.at <= session.currentFrame) this.loops.shift();
    }
    this.send('setVoice', frames, fields);
    if (pan !== undefined) session.send('setEmitter', address, frames, { pan });
    if (settings.loop === false) session.lookOutFor(this);
  }

  cancel(options: { at?: number } = {}): void {
    if (this.finished) return;
    const { session, address } = this.origin;
    const frames = session.checkTiming(options, 0, ['at'], this.pans ? 2 : 1);
    this.send('cancelVoice', frames, {});
    session.heldPlays.cancel(this);
    if (this.pans) session.send('cancelEmitter', address, frames);
    this.loops = this.loops.filter(({ at }) => at < frames.at || at <= session.currentFrame);
  }

  next(unit: 'beat' | 'bar' | number): number {
    const { beats } = this;
    const { session, group } = this.origin;
    if (!beats)
      throw new Error(
        'Cannot find the next beat: the playback has no tempo. Give play() a tempo, such as { bpm: 120 }',
      );
    const seconds = beats.checkUnit(unit);
    const { sampleRate } = session.config;
    const lead = !session.realTime ? 0 : Math.ceil((session.feeder?.idle === false ? STREAM_LEAD : LEAD) * sampleRate);
    session.collect();
    return (
      (this.finished ? session.currentFrame + lead : beats.next(seconds, lead, this.moment(), group?.pace)) / sampleRate
    );
  }

  read(): PlaybackReading {
    this.origin.session.collect();
    this.refresh();
    const beat = this.beats?.beatAt(this.latest.position);
    return { ...this.latest, ...(beat !== undefined && { beat }), ...(this.finished && { state: 'ended' }) };
  }

  protected override onFinish(): void {
    this.resolve?.();
  }

  protected override onFreed(): void {
    this.freed = true;
    this.refresh();
    this.origin.session.statuses.release(this.status);
    this.source.release();
  }

  private moment(): Moment {
    const { session } = this.origin;
    const reading = session.read(this);
    return {
      frame: session.currentFrame,
      batch: session.outbox.batches + 1,
      reading: reading && unpack('status', reading),
    };
  }

  private refresh(): void {
    const reading = this.origin.session.read(this, this.freed);
    if (reading === null) return;
    const { position, state, damaged } = unpack('status', reading);
    if (damaged) this.error = this.source.error;
    this.latest = { position, state: CHOICES.state[state] };
  }

  private command(name: 'pauseVoice' | 'resumeVoice' | 'seek', options: Timing, payload = {}): void {
    if (!this.finished) this.send(name, this.origin.session.checkTiming(options, STOP_FADE), payload);
  }

  private send<Name extends CommandName>(name: Name, frames: Frames, payload: Payload<Name>): void {
    const { session } = this.origin;
    session.send(name, this.address, frames, payload);
    this.beats?.note(name, frames, payload as Payload<'setVoice'>, this.moment());
    if (this.source.streams) session.feeder?.wake();
  }
}
