// Calling off what has been scheduled for a voice, an emitter or a group.

import {
  CANCEL_EMITTER,
  type CancelEmitterCommand,
  type CancelGroupCommand,
  type CancelVoiceCommand,
  type Command,
  PLAY,
  STOP,
  type StopCommand,
} from '../../protocol/kernel.generated';
import { handleTimed, livingTargetOf, localTimeOf, submit, targetOf } from '../core/commands';
import { dropEvents, type Timeline } from '../core/schedule';
import { time } from '../core/state';
import { retargetGroup, updateReach } from '../mixer/control';
import { holdEffects } from '../mixer/effect';
import type { Group } from '../mixer/group';
import type { Emitter } from '../spatial/emitter';
import { holdSettings } from '../spatial/settings';
import { followGroupRates } from './group-rates';
import { admitApplicants } from './limits';
import { applicants, stopVoice } from './playback';
import { touch, watchEnd } from './presence';
import type { Voice } from './voice';

/** What waits is dropped at once, so that later calls stand. The fades of earlier calls are held when its time comes. */
function receiveCancel(command: Command): void {
  let timeline: Timeline | null = livingTargetOf(command);
  if (timeline && i32(command.op) === CANCEL_EMITTER) timeline = targetOf<Emitter>(command).changes;
  if (timeline) dropEvents(timeline, max(localTimeOf(command, timeline), timeline.clock.now), (op) => op !== PLAY);
  submit(timeline, command);
}

/** A stop that lies ahead takes the place of another. */
function receiveStop(command: Command): void {
  const voice = livingTargetOf(command);
  if (voice && command.at > time.now) dropEvents(voice, voice.clock.now + 1, (op) => op === STOP);
  submit(voice, command);
}

/** One that starts on this frame is still heard for the length of the fade. */
function stop(command: StopCommand): void {
  const voice = targetOf<Voice>(command);
  if (voice.peer.list === applicants && command.fade > 0) admitApplicants();
  if (voice.id === 0) return;
  const wasFinal = voice.stopIsFinal;
  stopVoice(voice, command.fade);
  voice.stopIsFinal = wasFinal;
  // It may have left a quicker stop to do its work.
  voice.envelope.call = time.call;
}

/** What is left of the fade of `play` or `stop` becomes part of its gain, so that `set` can undo it. */
function holdEnvelope(voice: Voice, now: f64): void {
  const gain = voice.gain;
  gain.from = gain.at(now) * voice.envelope.at(now);
  gain.start = now;
  if (gain.end <= now) gain.jump(gain.from);
  voice.envelope.jump(1);
  voice.stopsAt = Infinity;
}

function holdVoice(command: CancelVoiceCommand): void {
  const voice = targetOf<Voice>(command);
  const now = voice.clock.now;
  if (voice.stopIsFinal) return;
  if (voice.started) voice.catchUp();
  voice.gain.hold(now);
  voice.rate.hold(now);
  if (!voice.started) return;
  // A fade-in that has yet to move is part of the start.
  const isSpared = voice.stopsAt < Infinity ? voice.envelope.isLater : voice.isNew;
  if (!isSpared) holdEnvelope(voice, now);
  voice.reviewFades();
  watchEnd(voice);
  touch(voice.emitter);
}

function holdEmitter(command: CancelEmitterCommand): void {
  holdSettings(targetOf<Emitter>(command));
  touch(targetOf<Emitter>(command));
}

function holdGroup(command: CancelGroupCommand): void {
  const group = targetOf<Group>(command);
  const slides = group.rate.end > time.now;
  group.gain.hold(time.now);
  group.rate.hold(time.now);
  holdEffects(group);
  retargetGroup(group);
  updateReach();
  if (slides) followGroupRates(false);
}

export function registerCancels(): void {
  handleTimed<StopCommand>(receiveStop, stop);
  handleTimed<CancelVoiceCommand>(receiveCancel, holdVoice);
  handleTimed<CancelEmitterCommand>(receiveCancel, holdEmitter);
  handleTimed<CancelGroupCommand>(receiveCancel, holdGroup);
}
