import { CONE_INNER, CURVE } from '../protocol/events.js';
import { POINT } from './acoustics/point.js';
import type { Emitter } from './emitter.js';
import type { Wait } from './rota.js';
import type { Stage } from './stage.js';

/** The share of the distance that the emitter and the listener may cover between them, unlooked at. */
const SLACK = 0.1;
/** That must not make it louder by more than this: 1.2 dB. */
const TOLERANCE = 1.15;
/** Frames; keeps a position that is advanced in one step exact. */
const LONGEST_SLEEP = 131_072;

/** Lets an emitter that is not mixed miss its turns for as long as it cannot become much louder. Follows `measure`. */
export function planRest(emitter: Emitter, stage: Stage, wait: Wait): void {
  const { settings, law, motion } = emitter;
  const { probe } = stage.hearing;
  wait.frame = -1;
  if ((settings.fading | emitter.group.gain.fading) !== 0) return;
  if (settings.values[CONE_INNER] < 360 || law.model === CURVE) return;
  const slack = SLACK * probe.distance;
  const gain = probe.gain;
  probe.distance -= slack;
  law.attenuate(probe);
  if (probe.gain > TOLERANCE * gain) return;
  const { segment } = motion;
  if (segment.reshapes && emitter.form !== POINT) return;
  const now = stage.now.frame;
  const start = segment.start + emitter.clock.lag;
  const end = segment.end + emitter.clock.lag;
  if (start > now) return;
  let until = now + LONGEST_SLEEP;
  if (end > now) until = Math.min(until, end, now + slack / 2 / segment.topSpeed);
  for (let voice = emitter.voices; voice !== null; voice = voice.following) {
    if (voice.fades.fading !== 0) return;
    until = Math.min(until, voice.endsAt - 2 * stage.restFrames);
  }
  // It is noticed on its next turn, which may be a whole round later.
  wait.frame = until - stage.restFrames;
  wait.walked = stage.hearing.walked + slack / 2;
}
