// The commands to groups that reach their voices.

import type {
  DisposeGroupCommand,
  PauseGroupCommand,
  ResumeGroupCommand,
  SetGroupCommand,
} from '../../protocol/kernel.generated';
import { handle, handleTimed, submitToTarget, targetOf } from '../core/commands';
import { after } from '../core/list';
import { clear } from '../core/schedule';
import { config, given, time } from '../core/state';
import { retargetGroup, setGroup, updateReach } from '../mixer/control';
import { hasEffects } from '../mixer/effect';
import { type Group, groups, pauseGroup, releaseGroup } from '../mixer/group';
import { hurry } from '../playing/pool';
import { type Emitter, emitters } from '../spatial/emitter';
import { followGroupRates, registerGroupRates } from './group-rates';
import { noteDisposal } from './hush';
import { endVoice } from './playback';
import { leaveMix, touchAll } from './presence';
import type { Voice } from './voice';

/** What was already fading out below `target` must be gone within `fade` frames, unless a resume has changed nothing for it. */
function hurryTails(target: Group, fade: f64): void {
  for (let link = groups.first; link; link = after(link)) {
    const group = link.of<Group>();
    group.addressed = group === target || changetype<Group>(group.parent).addressed;
    const resumed = group.toggledAt === time.now && !group.membersClock.paused;
    if (group.addressed && (target.pausedItself || resumed)) hurry(group.bus.players, fade);
  }
}

function fadeOutPaused(fade: f64): void {
  for (let link = emitters.mixed.first; link; link = after(link)) {
    const emitter = link.of<Emitter>();
    for (let each = emitter.clock.paused ? emitter.voices.first : null; each; each = after(each)) {
      const voice = each.of<Voice>();
      leaveMix(voice, fade);
      // One that was nearly stopped must not wait for the clock, and then be heard again.
      if (voice.stopsAt - voice.clock.now <= config.shortFade) endVoice(voice);
    }
  }
}

function changeGroup(command: SetGroupCommand): void {
  const group = targetOf<Group>(command);
  setGroup(group, command);
  retargetGroup(group);
  if (updateReach()) touchAll(0);
  if (given(command.rate)) followGroupRates(command.fade === 0);
}

function pause(command: PauseGroupCommand): void {
  pauseGroup(targetOf<Group>(command), true, command.fade);
  hurryTails(targetOf<Group>(command), command.fade);
  fadeOutPaused(command.fade);
}

function resume(command: ResumeGroupCommand): void {
  pauseGroup(targetOf<Group>(command), false, command.fade);
  hurryTails(targetOf<Group>(command), command.fade);
  emitters.allUnsure = true;
}

/** Its members have been disposed of. What ended one-shots have left to fade out goes too, and so does its effects' ringing. */
function dispose(command: DisposeGroupCommand): void {
  const group = targetOf<Group>(command);
  hurry(group.bus.players, config.shortFade);
  noteDisposal();
  clear(group);
  if (hasEffects(group)) group.gain.begin(0, time.now, config.shortFade);
  retargetGroup(group);
  releaseGroup(group);
}

export function registerGroups(): void {
  registerGroupRates();
  handle<DisposeGroupCommand>(dispose);
  handleTimed<SetGroupCommand>(submitToTarget, changeGroup);
  handleTimed<PauseGroupCommand>(submitToTarget, pause);
  handleTimed<ResumeGroupCommand>(submitToTarget, resume);
}
