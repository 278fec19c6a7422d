// A sound's `maxInstances` and `cooldown`. What cannot be heard takes nothing from what can.

import { after } from '../core/list';
import { config, time } from '../core/state';
import { applicants, beginVoice, endVoice, stopVoice } from './playback';
import { beforeContest } from './selection';
import type { Sound } from './sound';
import { measureVoice } from './survey';
import { INAUDIBLE, type Voice } from './voice';

/** A play 60 dB below the one that it would end is masked by it. */
const MASKED: f32 = 1e-3;

/** One that lacks only a real voice counts as heard. */
export function isHeard(voice: Voice): bool {
  return voice.audible && !voice.paused && !voice.clock.paused && 1 - voice.emitter.hidden >= INAUDIBLE;
}

/** How loud it would be on this frame, behind whatever hides it. */
export function measureHeard(voice: Voice): f32 {
  beforeContest.run(voice.emitter);
  const loudness = measureVoice(voice);
  return loudness * (1 - voice.emitter.hidden);
}

/** The oldest instance that cannot be heard, or else the oldest. */
function leastMissed(sound: Sound): Voice {
  for (let link = sound.instances.first; link; link = after(link)) {
    if (!isHeard(link.of<Voice>())) return link.of<Voice>();
  }
  return sound.instances.head<Voice>();
}

function outranks(loudness: f64, instance: Voice): bool {
  return !isHeard(instance) || loudness >= MASKED * measureHeard(instance);
}

function admit(voice: Voice, sound: Sound): void {
  const loudness: f64 = sound.cooling ? 0 : measureHeard(voice) * sound.mostGain;
  const audible = loudness >= INAUDIBLE;
  voice.audible = audible;
  const loser = sound.instances.size >= sound.maxInstances ? leastMissed(sound) : null;
  if (sound.cooling || (loser && !(isHeard(voice) && outranks(loudness, loser)))) {
    endVoice(voice);
    return;
  }
  // One that has yet to be heard needs no fade, so a burst on one frame is no louder than the limit.
  if (loser) stopVoice(loser, loser.isNew ? 0 : config.shortFade);
  if (audible) sound.readyAt = time.now + sound.cooldown;
  beginVoice(voice);
  voice.audible = audible;
}

/** Starts or ends each voice that waits for its sound's permission. */
export function admitApplicants(): void {
  while (applicants.size > 0) {
    const voice = applicants.shift<Voice>();
    admit(voice, changetype<Sound>(voice.source));
  }
}
