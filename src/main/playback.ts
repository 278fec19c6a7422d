import { checkFlag, checkKeys, checkNumber, outOfRange } from '../common/check.js';
import { NONE, PLAY, SET_VOICE, STOP } from '../protocol/events.js';
import { VOICE_ENDED } from '../protocol/feedback.js';
import { type ClipHandle, checkClip } from './clip.js';
import type { EmitterHandle } from './emitter.js';
import { type Frames, MAX_GAIN, MAX_TIME, readTiming, SET_FADE, STOP_FADE, TIMING_KEYS } from './options.js';
import type { Session, Tenant } from './session.js';
import type { Clip, Playback, PlaybackSettings, PlayOptions, Timing } from './types.js';

export const PLAY_KEYS: readonly string[] = ['at', 'fade', 'offset', 'loop', 'loopStart', 'loopEnd', 'gain', 'rate'];
const MAX_RATE = 64;
/** Frames over which a loop hides the fraction of a frame that rate conversion has taken from its length. */
const SEAM_BLEND = 64;

/** A checked `play`. */
export interface PlaybackPlan {
  frames: Frames;
  /** The `PLAY_` fields from the address on. */
  fields: number[];
  loops: boolean;
  /** What must last as long as the voice. */
  hold: { retain(): void; finish?(): void; release(): void };
}

export class PlaybackHandle implements Playback, Tenant {
  private readonly emitter: EmitterHandle;
  private readonly slot: number;
  private readonly hold: PlaybackPlan['hold'];
  private finished = false;
  private promise?: Promise<void>;
  private resolve?: () => void;

  constructor(emitter: EmitterHandle, { frames, fields, loops, hold }: PlaybackPlan) {
    const { session } = emitter;
    this.emitter = emitter;
    this.hold = hold;
    this.slot = session.admit(VOICE_ENDED, this);
    hold.retain();
    emitter.playbacks.add(this);
    session.send(PLAY, this.slot, frames, [emitter.slot, ...fields]);
    if (!loops) session.lookOutFor(this);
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
    const { session } = this.emitter;
    const frames = readTiming(options, TIMING_KEYS, STOP_FADE, session.config.sampleRate);
    session.requireRoom(frames);
    session.send(STOP, this.slot, frames);
    session.lookOutFor(this);
  }

  set(settings: PlaybackSettings, options: Timing = {}): void {
    if (this.finished) return;
    const { session } = this.emitter;
    checkKeys('settings', settings, ['gain', 'rate']);
    const frames = readTiming(options, TIMING_KEYS, SET_FADE, session.config.sampleRate);
    const payload = readGainAndRate(settings, Number.NaN);
    session.requireRoom(frames);
    session.send(SET_VOICE, this.slot, frames, payload);
  }

  /** It is over for the application, though it may still be fading out. */
  finish(): void {
    if (this.finished) return;
    this.finished = true;
    this.emitter.playbacks.delete(this);
    this.hold.finish?.();
    this.resolve?.();
  }

  vacate(): void {
    this.finish();
    this.hold.release();
  }
}

export function planPlayback(
  session: Session,
  clip: Clip,
  options: PlayOptions,
  keys: readonly string[],
): PlaybackPlan {
  const hold = checkClip(clip, session);
  const frames = readTiming(options, keys, 0, session.config.sampleRate);
  const loops = checkFlag('loop', options.loop);
  const offset = Math.round(toClipFrames('offset', options.offset, hold));
  const loop = planLoop(hold, options, loops);
  const start = loops && offset >= loop[1] ? loop[0] + ((offset - loop[0]) % (loop[1] - loop[0])) : offset;
  const position = [Math.min(start, hold.frames), ...loop, ...readGainAndRate(options, 1)];
  session.requireRoom(frames);
  return { frames, loops, hold, fields: [hold.address, hold.frames, hold.planes, hold.edge, ...position, NONE] };
}

function readGainAndRate({ gain, rate }: PlaybackSettings, absent: number): number[] {
  if (typeof rate === 'number' && !(rate > 0)) throw outOfRange('rate', rate, `above 0, and at most ${MAX_RATE}`);
  return [
    gain === undefined ? absent : checkNumber('gain', gain, 0, MAX_GAIN),
    rate === undefined ? absent : checkNumber('rate', rate, 0, MAX_RATE),
  ];
}

function toClipFrames(field: string, seconds: number | undefined, clip: ClipHandle): number {
  return seconds === undefined ? 0 : (checkNumber(field, seconds, 0, MAX_TIME) * clip.frames) / clip.duration;
}

/** Start, end and blend, in frames. */
function planLoop(clip: ClipHandle, options: PlayOptions, loops: boolean): number[] {
  const exactStart = toClipFrames('loopStart', options.loopStart, clip);
  const exactEnd = Math.min(clip.frames, toClipFrames('loopEnd', options.loopEnd, clip) || clip.frames);
  if (!loops) return [0, 0, 0];
  if (exactStart >= exactEnd) {
    const end = Math.min(clip.duration, options.loopEnd || clip.duration);
    throw outOfRange('loopStart', options.loopStart, `before the loop's end, at ${end} s`);
  }
  const length = Math.max(1, Math.round(exactEnd - exactStart));
  const start = Math.min(Math.round(exactStart), clip.frames - length);
  if (clip.edge === 0 || length === clip.frames) return [start, start + length, 0];
  // The blend is with what precedes the start, so a loop at the very beginning is taken a little later.
  const shifted = Math.min(Math.max(start, SEAM_BLEND + clip.edge), clip.frames - length);
  return [shifted, shifted + length, Math.min(SEAM_BLEND, shifted, length)];
}
