// A voice's ways into and out of the mix, and what has its emitter looked at again.

import { addressOf, copyRecord, fixed } from '../../common/simd/record';
import { MIXED_VOICES, VIRTUAL_VOICES } from '../../protocol/constants';
import { GAIN } from '../../protocol/kernel.generated';
import type { Fade } from '../core/fade';
import type { Hook } from '../core/hook';
import { after } from '../core/list';
import { setAlarm } from '../core/schedule';
import { config, count, time } from '../core/state';
import type { Player } from '../playing/player';
import { closePlayer, hurry, letRing, openPlayer } from '../playing/pool';
import { type Emitter, emitters, IS_REVERB } from '../spatial/emitter';
import { renewBound, setResting } from './bounds';
import type { Voice } from './voice';

/** Runs when an emitter that is being heard has jumped, or a listener has. */
export const afterEmitterJumped: Hook<Emitter> = fixed<Hook<Emitter>>();
/** Runs when a voice has been given a player, which has yet to be placed. */
export const afterVoiceJoined: Hook<Voice> = fixed<Hook<Voice>>();

/** Call when an emitter has gained or lost a voice or a player. */
export function refile(emitter: Emitter): void {
  if (emitter.players > 0) emitters.mixed.add(emitter.mixing, addressOf(emitter));
  else emitter.mixing.leave();
  setResting(emitter, emitter.voices.size > emitter.players);
  renewBound(emitter);
}

/** Has its ramps retargeted on this frame. @inline */
export function makeStale(emitter: Emitter): void {
  emitters.stale.add(emitter.retargeting, addressOf(emitter));
}

/** Its course has changed. */
export function redirect(emitter: Emitter): void {
  if (emitter.players > 0) makeStale(emitter);
  renewBound(emitter);
  for (let link = emitter.scatteredSounds.first; link; link = after(link)) redirect(link.of<Emitter>());
}

/** Its loudness may have changed too. */
export function touch(emitter: Emitter): void {
  if (emitter.players > 0) makeStale(emitter);
  renewBound(emitter);
  if (emitter.voices.size > 0) emitters.unsure.add(emitter.surveying, addressOf(emitter));
  for (let link = emitter.scatteredSounds.first; link; link = after(link)) touch(link.of<Emitter>());
}

/** Makes its next ramps start with a step. */
export function stepVoice(voice: Voice): void {
  voice.steps = true;
  voice.emitter.restarts = true;
  makeStale(voice.emitter);
}

/** Something has switched. Without `crossing` it is a setting, which steps. Follow it with `touch`. */
export function jump(emitter: Emitter, fade: f64, crossing: bool): void {
  emitter.jumpFrame = time.now;
  emitter.jumpFade = fade;
  if (crossing) emitter.width.known = false;
  if (crossing && emitter.players > 0) afterEmitterJumped.run(emitter);
  const now = emitter.clock.now;
  for (let link = emitter.voices.first; link; link = after(link)) {
    const voice = link.of<Voice>();
    const player = voice.player;
    if (!player) continue;
    if (crossing) voice.crossed.rise(now, fade > 0 && player.keepCrossfadeSource() ? fade : 0);
    if (!crossing || voice.crossed.end <= now) stepVoice(voice);
    voice.reviewFades();
  }
  for (let link = emitter.scatteredSounds.first; link; link = after(link)) jump(link.of<Emitter>(), fade, crossing);
}

/** All sound may be louder or quieter from this frame, and what becomes audible takes `fade` over it. */
export function touchAll(fade: f64): void {
  emitters.allUnsure = true;
  emitters.jumpFrame = time.now;
  emitters.jumpFade = fade;
}

/** A listener has jumped. */
export function crossOverAll(fade: f64): void {
  for (let link = emitters.mixed.first; link; link = after(link)) jump(link.of<Emitter>(), fade, true);
  emitters.allStale = true;
  touchAll(fade);
}

function countAsMixed(voice: Voice, change: i32): void {
  voice.emitter.players += change;
  refile(voice.emitter);
  if (voice.emitter.traits & IS_REVERB) return;
  count(MIXED_VOICES, change);
  count(VIRTUAL_VOICES, -change);
}

/** Returns false if no player is to be had. */
export function joinMix(voice: Voice): bool {
  voice.player = openPlayer(voice.emitter.group, voice.catchUp(), !voice.isNew);
  if (!voice.player) return false;
  countAsMixed(voice, 1);
  voice.crossed.jump(1);
  setAlarm(voice, voice.stopsAt);
  afterVoiceJoined.run(voice);
  return true;
}

/** Leaves the players that are fading out to its emitter. They must be silent within `fade` frames. */
export function dropTails(voice: Voice, fade: f64): void {
  hurry(voice.tails, fade);
  while (voice.tails.size > 0) {
    const tail = voice.tails.head<Player>();
    voice.emitter.source.tails.add(tail.fading, addressOf(tail));
  }
}

function framesToZero(gain: Fade, now: f64): f64 {
  return gain.to === 0 ? gain.end - now : Infinity;
}

/** The players that it has left to fade out follow no gain, so they must end when its own or its emitter's reaches 0. */
export function muteTails(voice: Voice): void {
  const now = voice.clock.now;
  const frames = min(framesToZero(voice.gain, now), framesToZero(voice.emitter.fadeOf(GAIN), now));
  if (frames < Infinity) hurry(voice.tails, max(frames, config.shortFade));
}

/** Becomes virtual, and fades out over `fade` frames; or if its samples have `runOut`, rings on for so long. */
export function leaveMix(voice: Voice, fade: f64, runOut: bool = false): void {
  voice.selection.leave();
  const player = voice.player;
  if (!player) return;
  copyRecord(voice.playhead, voice.catchUp());
  voice.player = null;
  countAsMixed(voice, -1);
  watchEnd(voice);
  if (fade === 0) {
    closePlayer(player);
    return;
  }
  hurry(voice.tails, fade);
  player.muted = runOut;
  voice.tails.add(player.fading, addressOf(player));
  // What `duration` cuts off must not be heard in the fade.
  letRing(player, runOut ? fade : min(fade, max(1, floor(player.playhead.allowance / player.rate))), runOut ? 1 : 0);
  muteTails(voice);
}

/** Sets its alarm for the earliest that it can run out, or for its stop. */
export function watchEnd(voice: Voice): void {
  const player = voice.player;
  const now = voice.clock.now;
  const fastest = player ? max(player.rate, player.rateEnd) : max(1e-30, voice.peakRate * voice.playhead.step);
  const frames = max(0, ceil((voice.currentPlayhead.left - voice.travel) / fastest));
  setAlarm(voice, voice.paused ? voice.stopsAt : min(voice.stopsAt, now + frames));
}
