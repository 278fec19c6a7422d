import { recordAt } from '../../common/simd/record';
import {
  type Command,
  type CreateEmitterCommand,
  type DisposeEmitterCommand,
  KIND_EMITTER,
  type SetEmitterCommand,
} from '../../protocol/kernel.generated';
import { afterUpload } from '../core/asset';
import { handle, handleTimed, livingTargetOf, submit, targetOf } from '../core/commands';
import { after } from '../core/list';
import { declareRecord } from '../core/record';
import { groupAt } from '../mixer/group';
import { type Emitter, emitterBytes, emitters } from '../spatial/emitter';
import { applySettings, findTraits, resetSettings, takeShape } from '../spatial/settings';
import { beforeEmitterDisposed, openEmitter, releaseEmitter } from './emitters';
import { silence, startVoice } from './playback';
import { jump, muteTails, touch } from './presence';
import { type Scatter, stopScatter } from './scatter';
import type { Voice } from './voice';

function createEmitter(command: CreateEmitterCommand): void {
  const emitter = recordAt<Emitter>(command.target);
  openEmitter(emitter, groupAt(command.group), command.id, command.place, command.serial);
  resetSettings(emitter);
  emitter.movable = command.oneShot === 0;
  emitter.users = i32(emitter.movable);
}

/** Starts the playbacks that have been waiting for its first shape, if it has one by now. */
function startOverdue(emitter: Emitter): void {
  for (let link = emitter.waiting.first; link && emitter.overdue && !emitter.shapeless; ) {
    const voice = link.of<Voice>();
    link = link.next;
    if (voice.overdue) startVoice(voice, voice.fadeIn);
  }
  emitter.overdue = emitter.overdue && emitter.shapeless;
}

/** A `receive` for the commands that change an emitter. Those that move it wait apart, and are dropped apart. */
export function submitToEmitter(command: Command): void {
  submit(livingTargetOf(command) ? targetOf<Emitter>(command).changes : null, command);
}

function setEmitter(command: SetEmitterCommand): void {
  const emitter = targetOf<Emitter>(command);
  if (applySettings(emitter, command)) jump(emitter, command.fade, true);
  else if (command.fade === 0) jump(emitter, 0, false);
  for (let link = emitter.voices.first; link; link = after(link)) muteTails(link.of<Voice>());
  touch(emitter);
  startOverdue(emitter);
}

function disposeEmitter(command: DisposeEmitterCommand): void {
  const emitter = targetOf<Emitter>(command);
  beforeEmitterDisposed.run(emitter);
  emitter.giveUpPlace();
  // A one-shot's handle has no hold on it, so this one keeps it for now.
  if (!emitter.movable) emitter.users++;
  while (emitter.scatters.size > 0) stopScatter(emitter.scatters.head<Scatter>());
  silence(emitter, command.fade);
  releaseEmitter(emitter);
}

function takeArrivedShapes(_upload: f64): void {
  for (let link = emitters.awaitingShapes.first; link; link = after(link)) {
    const emitter = link.of<Emitter>();
    if (!takeShape(emitter)) continue;
    findTraits(emitter);
    jump(emitter, emitter.nextShapeFade, true);
    touch(emitter);
    startOverdue(emitter);
  }
}

export function registerEmitters(): void {
  declareRecord(KIND_EMITTER, emitterBytes());
  handle<CreateEmitterCommand>(createEmitter);
  handleTimed<SetEmitterCommand>(submitToEmitter, setEmitter);
  handleTimed<DisposeEmitterCommand>(submitToEmitter, disposeEmitter);
  afterUpload.add(takeArrivedShapes);
}
