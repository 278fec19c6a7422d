// A voice's life, from `play` to its end.

import { addressOf, blank, copyRecord, fixed } from '../../common/simd/record';
import { VIRTUAL_VOICES } from '../../protocol/constants';
import { DELAY, type PlayCommand, type SetVoiceCommand } from '../../protocol/kernel.generated';
import { type Asset, exchange, release } from '../core/asset';
import { after, type List } from '../core/list';
import { giveBack } from '../core/record';
import { OF_VOICE } from '../core/schedule';
import { config, count, given, output, time } from '../core/state';
import { root } from '../mixer/group';
import type { Clip } from '../playing/playhead';
import { hurry } from '../playing/pool';
import { type Emitter, IS_REVERB, IS_SCATTERED } from '../spatial/emitter';
import { releaseEmitter } from './emitters';
import { noteDisposal } from './hush';
import { dropTails, leaveMix, muteTails, refile, stepVoice, touch, watchEnd } from './presence';
import type { Sound } from './sound';
import { inputs, pagedVoices, type Voice } from './voice';

/** The voices of limited sounds whose time has come. They wait for the frame's other commands, which may yet move them. */
export const applicants: List = fixed<List>();

/** The voices whose time has come, and whose sound is still on its way to the listener. */
export const travellers: List = fixed<List>();

/** It plays all of its source once, unless it is then told otherwise. */
export function openVoice(voice: Voice, emitter: Emitter, source: Asset, id: f64, place: f64): void {
  blank(voice).open(OF_VOICE, addressOf(voice), emitter.clock, (owner) => onAlarm(changetype<Voice>(owner)));
  voice.enrol(id, place);
  voice.emitter = emitter;
  voice.source = exchange(null, source);
  voice.input = -1;
  voice.duration = Infinity;
  voice.stopsAt = Infinity;
  voice.gainFactor = 1;
  voice.rateFactor = 1;
  voice.speed = emitter.group.speed;
  voice.firstLag = time.now - emitter.clock.now;
  voice.gain.jump(1);
  voice.rate.jump(1);
  voice.presence.jump(1);
  voice.crossed.jump(1);
  if (source.paged) pagedVoices.add(voice.paging, addressOf(voice));
  emitter.users++;
  emitter.waiting.add(voice.listed, addressOf(voice));
}

export function takeOptions(voice: Voice, command: PlayCommand): void {
  voice.offset = command.offset;
  voice.duration = command.duration;
  voice.loops = command.loop === 1;
  voice.loopStart = command.loopStart;
  voice.loopEnd = command.loopEnd;
  voice.gain.jump(command.gain);
  voice.rate.jump(command.rate);
}

/** Draws a clip, a gain and a rate. */
function draw(voice: Voice, sound: Sound): Clip {
  sound.instances.add(voice.peer, addressOf(voice));
  voice.gainFactor = sound.between(sound.leastGain, sound.mostGain);
  voice.rateFactor = sound.between(sound.leastRate, sound.mostRate);
  return sound.nextClip();
}

function isDelayed(voice: Voice): bool {
  const emitter = voice.emitter;
  return voice.input < 0 && !(emitter.traits & IS_SCATTERED) && emitter.fadeOf(DELAY).to > 0;
}

export function startVoice(voice: Voice, fade: f64): void {
  const emitter = voice.emitter;
  const source = changetype<Asset>(voice.source);
  voice.fadeIn = fade;
  voice.overdue = emitter.shapeless;
  if (voice.overdue) {
    emitter.overdue = true;
  } else if (!voice.wavefront.arrived && isDelayed(voice)) {
    voice.wavefront.since = voice.clock.now;
    travellers.add(voice.peer, addressOf(voice));
  } else if (source.listsAssets && changetype<Sound>(source).isLimited) {
    applicants.add(voice.peer, addressOf(voice));
  } else {
    beginVoice(voice);
  }
}

/** Starts it whatever its sound's limits are. */
export function beginVoice(voice: Voice): void {
  const emitter = voice.emitter;
  const source = changetype<Asset>(voice.source);
  const clip = source.listsAssets ? draw(voice, changetype<Sound>(source)) : changetype<Clip>(source);
  const playhead = voice.playhead;
  playhead.load(clip, voice.loops, voice.loopStart, voice.loopEnd);
  playhead.seek(voice.offset);
  // A duration that is a whole number of frames but for rounding is that number.
  playhead.allowance = voice.duration * playhead.framesPerSecond - 1e-6;
  // What is recorded as it plays cannot be slowed.
  if (voice.input >= 0 || emitter.traits & IS_REVERB) voice.speed = root.speed;
  voice.started = true;
  voice.audible = true;
  voice.envelope.rise(voice.clock.now, voice.fadeIn);
  voice.reviewFades();
  voice.startedAt = voice.clock.now;
  voice.since = voice.startedAt;
  emitter.stereo = clip.planes > 1 || clip.dualMono;
  emitter.voices.add(voice.listed, addressOf(voice));
  if (voice.input >= 0) inputs.add(voice.peer, addressOf(voice));
  if (!(emitter.traits & IS_REVERB)) count(VIRTUAL_VOICES, 1);
  refile(emitter);
  enter(voice, 0);
}

/** Has it join the mix on this frame if it can, over `fade` frames. */
export function enter(voice: Voice, fade: f64): void {
  voice.entersAt = voice.clock.now;
  voice.entryFade = fade;
  watchEnd(voice);
  touch(voice.emitter);
}

/** A point that is not given stays. Points that would leave no loop change nothing. */
function moveLoop(voice: Voice, loopStart: f64, loopEnd: f64): void {
  const start = given(loopStart) ? loopStart : voice.loopStart;
  const end = given(loopEnd) ? loopEnd : voice.loopEnd;
  if (end > 0 && start >= end) return;
  voice.loopStart = start;
  voice.loopEnd = end;
  if (!voice.started) return;
  const player = voice.player;
  if (player) copyRecord(voice.playhead, player.playhead);
  const leaps = voice.playhead.moveLoop(start, end);
  if (player && !leaps) copyRecord(player.playhead, voice.playhead);
  if (!player || !leaps) return;
  leaveMix(voice, config.shortFade);
  voice.playhead.moveLoop(start, end);
  enter(voice, config.shortFade);
}

export function setVoice(voice: Voice, command: SetVoiceCommand): void {
  const now = voice.clock.now;
  if (voice.started) voice.catchUp();
  if (given(command.gain)) voice.gain.begin(command.gain, now, command.fade);
  if (given(command.rate)) voice.rate.begin(command.rate, now, command.fade);
  if (command.loop === 0) voice.loops = false;
  if (given(command.loopStart) || given(command.loopEnd)) moveLoop(voice, command.loopStart, command.loopEnd);
  if (!voice.started) return;
  muteTails(voice);
  if (command.loop === 0) voice.currentPlayhead.leaveLoop();
  if (command.fade === 0) {
    stepVoice(voice);
    voice.jumpFrame = time.now;
  }
  voice.reviewFades();
  watchEnd(voice);
  touch(voice.emitter);
}

/** Its place in the clip holds from this frame, while what was sounding fades out. */
export function pauseVoice(voice: Voice, fade: f64): void {
  if (voice.started) voice.catchUp();
  voice.paused = true;
  hurry(voice.tails, fade);
  leaveMix(voice, fade);
  if (voice.started) watchEnd(voice);
}

export function resumeVoice(voice: Voice, fade: f64): void {
  if (!voice.paused) return;
  voice.paused = false;
  voice.since = voice.clock.now;
  hurry(voice.tails, fade);
  if (voice.started) enter(voice, fade);
}

export function seek(voice: Voice, seconds: f64, fade: f64): void {
  voice.offset = seconds;
  if (!voice.started) return;
  leaveMix(voice, fade);
  voice.catchUp().seek(seconds);
  enter(voice, voice.isNew ? 0 : fade);
}

export function stopVoice(voice: Voice, fade: f64): void {
  const now = voice.clock.now;
  if (voice.input < 0) voice.peer.leave();
  voice.stopIsFinal = true;
  if (!voice.started || fade === 0 || voice.paused || voice.clock.paused) {
    dropTails(voice, fade);
    endVoice(voice);
  } else if (now + fade < voice.stopsAt) {
    hurry(voice.tails, fade);
    voice.stopsAt = now + fade;
    voice.envelope.begin(0, now, fade);
    voice.reviewFades();
    watchEnd(voice);
    touch(voice.emitter);
  }
}

function onAlarm(voice: Voice): void {
  if (!voice.started) {
    voice.alarm = Infinity;
    voice.wavefront.arrived = true;
    voice.peer.leave();
    startVoice(voice, voice.fadeIn);
  } else if (voice.clock.now >= voice.stopsAt) {
    endVoice(voice);
  } else if (voice.currentPlayhead.left > voice.travel) {
    watchEnd(voice);
  } else {
    leaveMix(voice, output.lag, true);
    endVoice(voice);
  }
}

export function endVoice(voice: Voice): void {
  const emitter = voice.emitter;
  leaveMix(voice, 0);
  dropTails(voice, config.shortFade);
  if (voice.started && !(emitter.traits & IS_REVERB)) count(VIRTUAL_VOICES, -1);
  voice.offset = voice.position;
  voice.lastId = voice.id;
  voice.lastPlace = voice.place;
  voice.hasLastReading = voice.place >= 0;
  voice.withdraw();
  voice.peer.leave();
  voice.paging.leave();
  voice.listed.leave();
  release(voice.source);
  // Their voices lie within records of their own.
  if (!(emitter.traits & (IS_SCATTERED | IS_REVERB))) giveBack(voice);
  refile(emitter);
  releaseEmitter(emitter);
}

/** Fades out the voices that are being heard, and ends the others. */
export function silence(emitter: Emitter, fade: f64): void {
  while (emitter.waiting.size > 0) endVoice(emitter.waiting.head<Voice>());
  for (let link = emitter.voices.first; link; link = after(link)) {
    const voice = link.of<Voice>();
    if (voice.player) stopVoice(voice, fade);
    else endVoice(voice);
  }
  for (let link = emitter.scatteredSounds.first; link; link = after(link)) silence(link.of<Emitter>(), fade);
  hurry(emitter.tails, fade);
  noteDisposal();
}
