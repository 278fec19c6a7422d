/** The control-rate work for one emitter: from poses and settings to its voices' next ramps. */

import { DOPPLER, GAIN } from '../protocol/events.js';
import type { Hearing } from './acoustics/hearing.js';
import { Placement } from './acoustics/placement.js';
import type { Emitter } from './emitter.js';
import { CELL } from './kernels/layout.js';
import { planRest } from './rest.js';
import { Wait } from './rota.js';
import type { Stage } from './stage.js';
import { type Instant, Span } from './time.js';

const span = new Span();
const wait = new Wait();
const from = new Placement();
const to = new Placement();

export function update(emitter: Emitter, stage: Stage): void {
  const { hearing } = stage;
  chooseSpan(emitter, stage);
  hearing.measure(emitter, span.end);
  if (emitter.isMixed() && !emitter.pace.follow(hearing, span, stage.rampCells)) shorten(emitter, stage);
  findLoudness(emitter, hearing);

  let seated = false;
  let starts = false;
  let busy = false;
  for (let voice = emitter.voices; voice !== null; voice = voice.following) {
    voice.compete(span);
    seated ||= voice.claim.seated;
    starts ||= voice.claim.seated && (voice.steps || voice.strands.mid === 0 || voice.mayLeap);
    busy ||= voice.changesRate || voice.endsAt <= stage.cellEnd + stage.restFrames;
  }
  if (seated) place(emitter, stage, starts);
  else emitter.forget();
  const rests = !seated && !busy;
  if (rests) {
    planRest(emitter, stage, wait);
  } else {
    wait.frame = span.end.frame;
    wait.walked = Infinity;
    if (wait.frame < stage.nextDue) stage.nextDue = wait.frame;
  }
  for (let voice = emitter.voices; voice !== null; voice = voice.following) voice.aim(span, from, to);
  const rota = rests ? stage.resting[emitter.turn % stage.resting.length] : stage.active;
  if (rota !== emitter.rota) stage.assign(emitter, rota);
  rota.postpone(emitter, wait);
}

/** How an emitter sounds at `instant`, with the width that it holds. */
export function hearAt(emitter: Emitter, hearing: Hearing, instant: Instant, out: Placement): void {
  hearing.measure(emitter, instant);
  if (emitter.wide && emitter.width.lost) emitter.width.findAfresh(emitter.form, hearing.probe, instant);
  else if (emitter.wide) emitter.width.recall(instant, hearing.probe);
  hearing.place(emitter, out);
}

/** As many whole cells as the pace allows, staggered between emitters, but not past a change of course. */
function chooseSpan(emitter: Emitter, stage: Stage): void {
  const { settings, group, motion } = emitter;
  const { listener } = stage.hearing;
  const { cells } = emitter.pace;
  const fading = (settings.fading | group.gain.fading) !== 0;
  span.start.frame = stage.now.frame;
  span.cellEnd = stage.cellEnd;
  span.end.frame = stage.cellEnd + (fading ? 0 : CELL * (cells - 1 - ((stage.cell + emitter.turn) % cells)));
  motion.limit(span);
  listener.limit(span);
  if (fading) {
    settings.limit(span, emitter.clock);
    group.gain.limit(span, group.clock);
  }
  for (let voice = emitter.voices; voice !== null; voice = voice.following) voice.limit(span);
}

function shorten(emitter: Emitter, stage: Stage): void {
  if (span.end.frame <= span.cellEnd) return;
  span.end.frame = span.cellEnd;
  stage.hearing.measure(emitter, span.end);
}

/** A sound that is fading in competes with the gain that it will have. */
function findLoudness(emitter: Emitter, hearing: Hearing): void {
  const own = emitter.settings;
  const shared = emitter.group.gain;
  emitter.loudness = Math.max(hearing.arrival.level, hearing.sendLevel);
  if ((own.fading | shared.fading) === 0) {
    emitter.loudness *= hearing.gain;
    return;
  }
  emitter.loudness *= Math.max(own.values[GAIN], own.values[own.targetOf(GAIN)]);
  emitter.loudness *= Math.max(shared.values[0], shared.values[shared.targetOf(0)]);
  if (own.fading !== 0) emitter.width.outdated = true;
}

/** Fills `to` and, if a voice `starts` its ramps anew, `from`. */
function place(emitter: Emitter, stage: Stage, starts: boolean): void {
  const { hearing } = stage;
  const { doppler, motion, settings } = emitter;
  const shifts = settings.values[DOPPLER] > 0;
  if (starts || (shifts && doppler.notedAt !== span.start.frame)) {
    // A voice may be about to fade in.
    if (starts) span.end.frame = Math.min(span.end.frame, span.cellEnd);
    hearAt(emitter, hearing, span.start, from);
    doppler.jumps = motion.jumps + hearing.view.jumps;
    doppler.note(span.start, hearing.probe);
    hearing.measure(emitter, span.end);
  }
  if (emitter.wide) emitter.width.find(emitter.form, hearing.probe, span);
  else emitter.width.lost = true;
  hearing.place(emitter, to);
  if (shifts) {
    doppler.jumps = motion.jumps + hearing.view.jumps;
    doppler.measure(span.end, hearing.probe, settings.values, stage.config, motion.live || hearing.listener.live);
  } else {
    doppler.reset();
  }
}
