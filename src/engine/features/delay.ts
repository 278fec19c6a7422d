// The setting `delay`: a playback starts when its wavefront, which spreads from where it was played, reaches the listener.

import { first } from '../../common/simd/lanes';
import { fixed } from '../../common/simd/record';
import { SPEED_OF_SOUND } from '../../protocol/constants';
import { DELAY } from '../../protocol/kernel.generated';
import { afterCommands } from '../core/hook';
import { after } from '../core/list';
import { setAlarm } from '../core/schedule';
import { framesIn, time } from '../core/state';
import { listeners } from '../motion/body';
import type { Vector } from '../motion/pose';
import { type Batch, TO_HEAR, TO_READ } from '../spatial/batch';
import type { Emitter } from '../spatial/emitter';
import { measure, propagate } from '../spatial/propagate';
import { travellers } from '../voices/playback';
import type { Voice } from '../voices/voice';

/** Seconds. */
const LONGEST = 60.0;

const batch: Batch = fixed<Batch>();
const offset: Vector = fixed<Vector>();

function rangeOf(emitter: Emitter, purpose: i32, frame: f64): f32 {
  batch.begin(purpose, frame);
  batch.add(emitter);
  // Only what is to be heard is traced round obstacles.
  if (purpose === TO_HEAR) propagate(batch);
  else measure(batch);
  return first(batch.packets[0].levels.range);
}

function findDetour(voice: Voice): void {
  const distance = rangeOf(voice.emitter, TO_READ, time.now);
  voice.wavefront.detour = rangeOf(voice.emitter, TO_HEAR, time.now) - distance;
  if (voice.wavefront.settlesAt <= voice.clock.now) voice.wavefront.settlesAt = Infinity;
}

function setOut(voice: Voice): void {
  const emitter = voice.emitter;
  const wavefront = voice.wavefront;
  // A live write says where the emitter is, though it has yet to glide there.
  wavefront.settlesAt = emitter.live ? max(voice.clock.now, emitter.segment.end) : voice.clock.now;
  const frame = wavefront.settlesAt + voice.clock.lag;
  rangeOf(emitter, TO_READ, frame);
  const pose = emitter.poseAt(frame);
  wavefront.origin.copy(batch.query.nearest);
  pose.turn(wavefront.origin, 1);
  wavefront.origin.add(pose, 1);
  findDetour(voice);
  wavefront.framesPerMetre = framesIn(emitter.fadeOf(DELAY).to / SPEED_OF_SOUND);
}

/** Each voice's alarm starts it. */
function timeArrivals(quantumStarts: bool): void {
  for (let link = travellers.first; link; link = after(link)) {
    const voice = link.of<Voice>();
    const wavefront = voice.wavefront;
    if (voice.alarm === Infinity) setOut(voice);
    else if (!quantumStarts) continue;
    else if (wavefront.settlesAt <= voice.clock.now) findDetour(voice);
    offset.copy(listeners.attenuation.poseAt(time.now));
    offset.add(wavefront.origin, -1);
    const frames = min((offset.length + wavefront.detour) * wavefront.framesPerMetre, framesIn(LONGEST));
    setAlarm(voice, max(voice.clock.now, wavefront.since + nearest(frames)));
  }
}

export function registerDelay(): void {
  afterCommands.add(timeArrivals);
}
