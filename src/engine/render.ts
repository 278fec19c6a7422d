import { BUS_LEFT, BUS_REVERB, BUS_RIGHT, CACHED_VOICES, CELL } from './kernels/layout.js';
import { readAhead } from './read-ahead.js';
import type { Rota } from './rota.js';
import type { Stage } from './stage.js';
import { Instant } from './time.js';
import { update } from './update.js';

/** As a processor gets them: by input or output, then by channel. */
export type Ports = readonly (readonly Float32Array[])[];

const NO_CHANNELS: readonly Float32Array[] = [];
/** A multiple of every period at which emitters take turns, up to 16 cells. */
const CELL_CYCLE = 720_720;
const stop = new Instant();
const batch = new Int32Array(16);

/**
 * Renders a block of any length. Ramps are aimed only where a cell starts or something happens,
 * so the bits do not depend on where blocks end.
 */
export function render(stage: Stage, inputs: Ports, outputs: Ports, frames: number): void {
  const { mixer, now } = stage;
  for (let done = 0; done < frames; ) {
    control(stage);
    const count = Math.min(frames - done, stop.frame - now.frame) | 0;
    captureInputs(stage, inputs, done, count);
    mixer.mix(count);
    mixer.copyBus(BUS_LEFT, outputs[0][0], done, count);
    mixer.copyBus(BUS_RIGHT, outputs[0][1], done, count);
    if (outputs.length > 1 && outputs[1].length > 0) mixer.copyBus(BUS_REVERB, outputs[1][0], done, count);
    done += count;
    now.frame += count;
    stage.rendered += count;
    for (let i = 0; i < stage.paused.size; i++) stage.paused.members[i].membersClock.lag += count;
    if (now.frame >= stage.nextEnding) reap(stage);
  }
}

/** Moves the clock on to `host`, over frames that the host never asked for. Playbacks go on from where they are. */
export function skipTo(stage: Stage, host: Instant): void {
  const gap = host.frame - stage.now.frame;
  stage.now.frame = stage.cellEnd = host.frame;
  for (let i = 0; i < stage.paused.size; i++) stage.paused.members[i].membersClock.lag += gap;
  for (let slot = 0; slot < stage.voices.length; slot++) stage.voices[slot].playhead.since += gap;
  stage.allDue = true;
}

/** Does what is due on this frame, and sets `stop` to the next frame on which something is. */
function control(stage: Stage): void {
  const { now, schedule, seats } = stage;
  schedule.run();
  const cellStarts = now.frame === stage.cellEnd;
  if (cellStarts) {
    stage.cellEnd += CELL;
    stage.cell = (stage.cell + 1) % CELL_CYCLE;
  }
  if (stage.allDue || stage.nextDue <= now.frame) updateActive(stage);
  if (cellStarts) {
    stage.hearing.followListener(now);
    updateDue(stage, stage.resting[stage.cell % stage.resting.length], false);
  }
  if (cellStarts || seats.changed) seats.settle();
  if (stage.nextDue <= now.frame) updateActive(stage);
  // What those updates claimed waits for the next cell or change, or the end of a block would decide when it is heard.
  seats.changed = false;
  stop.frame = Math.min(stage.nextDue, stage.cellEnd);
  if (schedule.appointments.size > 0) stop.frame = Math.min(stop.frame, schedule.appointments.top.key);
  stage.mixer.reapTails(now, stop);
}

function updateActive(stage: Stage): void {
  stage.nextDue = stage.cellEnd;
  updateDue(stage, stage.active, stage.allDue);
  stage.allDue = false;
}

/** Updates the emitters whose wait is over, or `all`, a batch at a time. */
function updateDue(stage: Stage, rota: Rota, all: boolean): void {
  const { members, dueFrames, dueWalked } = rota;
  const now = stage.now.frame;
  const { walked } = stage.hearing;
  const active = rota === stage.active;
  for (let i = rota.size - 1; i >= 0; ) {
    let count = 0;
    for (; i >= 0 && count < batch.length; i--) {
      if (all || dueFrames[i] <= now || dueWalked[i] <= walked) batch[count++] = i;
      else if (active && dueFrames[i] < stage.nextDue) stage.nextDue = dueFrames[i];
    }
    if (stage.playing > CACHED_VOICES) readAhead(members, batch, count, stage.mixer.floats);
    for (let next = 0; next < count; next++) update(members[batch[next]], stage);
  }
}

/** Ends the voices that are over, as soon as the clock gets there. */
function reap(stage: Stage): void {
  const { active, now } = stage;
  stage.nextEnding = Infinity;
  for (let i = active.size - 1; i >= 0; i--) {
    for (let voice = active.members[i].voices; voice !== null; voice = voice.following) {
      // The rate may have fallen since the end was foreseen.
      if (voice.endsAt <= now.frame) voice.advance(now);
      if (voice.endsAt <= now.frame) voice.end();
      else if (voice.endsAt <= stage.cellEnd) stage.nextEnding = Math.min(stage.nextEnding, voice.endsAt);
    }
  }
}

function captureInputs(stage: Stage, inputs: Ports, from: number, frames: number): void {
  const { mixer } = stage;
  for (let i = 0; i < stage.inputs.size; i++) {
    const { playhead } = stage.inputs.members[i];
    mixer.stage(playhead.input < inputs.length ? inputs[playhead.input] : NO_CHANNELS, from, frames);
    mixer.capture(playhead.address, playhead.frames, (stage.now.frame % playhead.frames) | 0, frames);
  }
}
