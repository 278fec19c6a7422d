// One block of the pipeline: commands → poses → propagation → selection → encoding → mixing → buses → outputs.

import { QUANTA_RENDERED, QUANTUM } from '../protocol/constants';
import { endVoicesDue, runDue } from './core/commands';
import { afterCommands } from './core/hook';
import { after, before } from './core/list';
import { appointments } from './core/schedule';
import { count, framesIn, time } from './core/state';
import { startQuantumOfGroups } from './mixer/control';
import { type Group, groups, root } from './mixer/group';
import { afterBusMixed, finishGroup } from './mixer/mix';
import { beginBlock, deliverAll } from './mixer/outlet';
import { listeners } from './motion/body';
import { mixPlayers } from './playing/mix';
import { reapTails } from './playing/pool';
import { type Emitter, emitters } from './spatial/emitter';
import { renewSurveyBudget } from './spatial/query';
import { boundCount, emitterAt } from './voices/bounds';
import { reviewDelays } from './voices/input';
import { admitApplicants } from './voices/limits';
import { enter } from './voices/playback';
import { leaveMix, watchEnd } from './voices/presence';
import { retargetPlayers } from './voices/retarget';
import { triggerQueued } from './voices/scatter';
import { survey } from './voices/survey';
import type { Voice } from './voices/voice';

/** Frames. Over a gap no longer than this, what is being mixed goes on from where it is. */
const SLIP: f64 = 4 * QUANTUM;
/** Seconds. A playback that was to start so shortly before the end of a gap starts then, and loses nothing. */
const GRACE = 0.05;

/** Does what is due on this frame. On a frame on which nothing is, it does nothing, so blocks may end anywhere. */
function control(): void {
  runDue();
  admitApplicants();
  triggerQueued();
  const quantumStarts = time.now === time.quantumEnd;
  if (quantumStarts) {
    time.quantumEnd += QUANTUM;
    count(QUANTA_RENDERED, 1);
    renewSurveyBudget();
    startQuantumOfGroups();
  }
  // Every ramp ends where a listener changes course.
  const horizon = min(time.quantumEnd, min(listeners.panning.due, listeners.attenuation.due));
  afterCommands.run(quantumStarts);
  reviewDelays(quantumStarts);
  survey(horizon, quantumStarts);
  retargetPlayers(horizon, quantumStarts);
}

/** Children come before their parents. */
function mix(offset: i32, frames: i32): void {
  time.intoQuantum = QUANTUM - i32(time.quantumEnd - time.now);
  for (let link = groups.last; link; link = before(link)) {
    const group = link.of<Group>();
    mixPlayers(group.bus, frames);
    afterBusMixed.run(group, frames);
    finishGroup(group, frames);
  }
  mixPlayers(root.bus, frames);
  afterBusMixed.run(root, frames);
  deliverAll(root.bus, offset, frames);
}

/** The frames that are left of this quantum, or all of the next. */
export function restOfQuantum(): i32 {
  return time.now < time.quantumEnd ? i32(time.quantumEnd - time.now) : QUANTUM;
}

/** Renders at most a quantum's worth of frames into the host's channels. */
export function render(frames: i32): void {
  assert(frames <= QUANTUM);
  beginBlock();
  if (time.skipped > 0) startLatecomers();
  for (let done = 0; done < frames; ) {
    control();
    const untilTail = reapTails(false);
    const count = i32(min(min(f64(frames - done), untilTail), min(time.quantumEnd, appointments.next) - time.now));
    assert(count >= 0);
    if (count > 0) mix(done, count);
    done += count;
    time.now += count;
    time.rendered += count;
  }
  endVoicesDue();
}

function startLatecomers(): void {
  const since = time.now - min(time.skipped, framesIn(GRACE));
  for (let row = 0; row < boundCount(); row++) {
    for (let link = emitterAt(row).voices.first; link; link = after(link)) {
      const voice = link.of<Voice>();
      if (voice.player || voice.since !== voice.startedAt || voice.startedAt + voice.clock.lag < since) continue;
      voice.startedAt = voice.clock.now;
      voice.since = voice.startedAt;
      enter(voice, 0);
    }
  }
  time.skipped = 0;
}

/** Lets the time up to `frame` pass unheard, as when the host has stopped asking for sound. */
export function skipTo(frame: f64): void {
  if (frame <= time.now) return;
  const slipped = time.skipped;
  time.skipped += frame - time.now;
  time.skippingTo = frame;
  while (time.skipped > SLIP && emitters.mixed.size > 0) {
    for (let link = emitters.mixed.head<Emitter>().voices.first; link; link = after(link)) {
      const voice = link.of<Voice>();
      if (!voice.player) continue;
      leaveMix(voice, 0);
      // What seemed a slip was the start of a gap.
      voice.since -= slipped;
      watchEnd(voice);
    }
  }
  if (time.skipped > SLIP) reapTails(true);
  while (time.now < frame) {
    time.quantumEnd = time.now;
    runDue();
    admitApplicants();
    time.now = min(frame, appointments.next);
  }
  time.quantumEnd = frame;
  emitters.allUnsure = true;
  emitters.allStale = true;
}

/** As `skipTo`, before commands that were called for on `calledAt`. Those of the gap's last moments wait for its end. */
export function skipToCall(calledAt: f64, hostFrame: f64): void {
  skipTo(calledAt < hostFrame - framesIn(GRACE) ? calledAt : hostFrame);
}
