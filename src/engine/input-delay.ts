import { DOPPLER } from '../protocol/events.js';
import { MAX_RATIO, SPEED_OF_SOUND } from './acoustics/doppler.js';
import type { Emitter } from './emitter.js';
import { CELL, TAPS } from './kernels/layout.js';
import type { Playhead } from './playhead.js';
import type { Stage } from './stage.js';

/** Seconds of delay beyond what the way to the listener will use up. */
const SPARE_DELAY = 0.01;
/** A fresh delay is this much more than the sound's travel time, and at most this share of the history. */
const HEADROOM = 1.25;
const LONGEST_SHARE = 0.75;

/**
 * A live input rises in pitch by using up stored delay, and falls by storing more. If its delay has run out
 * or over, or is no longer needed, this chooses another and returns true: the voice must then cross over to it.
 */
export function chooseInputDelay(playhead: Playhead, emitter: Emitter, stage: Stage, starting: boolean): boolean {
  const amount = emitter.settings.values[DOPPLER];
  if (amount === 0) {
    if (playhead.delay === 0) return false;
    playhead.delay = 0;
    return true;
  }
  const { sampleRate } = stage.config;
  // Enough for this cell and for a fade after it.
  const ahead = CELL + stage.mixer.shortFade;
  const least = TAPS + ahead * Math.max(0.1, emitter.doppler.ratio - 1);
  if (!starting && playhead.delay >= least && playhead.delay <= playhead.frames - MAX_RATIO * ahead) return false;
  const travel = (amount * stage.hearing.probe.distance) / SPEED_OF_SOUND;
  const wanted = least + (HEADROOM * travel + SPARE_DELAY) * sampleRate;
  playhead.delay = Math.round(Math.min(wanted, LONGEST_SHARE * playhead.frames));
  return true;
}
