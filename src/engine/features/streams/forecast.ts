// Tells the caller's thread which pages will be read soon. It runs between blocks, and changes nothing.

import { addressOf, blank, copyRecord, fixed } from '../../../common/simd/record';
import { PAGE_FRAMES } from '../../../protocol/constants';
import {
  PAUSE_VOICE,
  PLAY,
  RESUME_VOICE,
  SEEK,
  SET_VOICE,
  type SeekCommand,
  type SetVoiceCommand,
} from '../../../protocol/kernel.generated';
import type { Asset } from '../../core/asset';
import { following, type HeapNode } from '../../core/heap';
import { wantPage } from '../../core/host';
import { after } from '../../core/list';
import type { ScheduledEvent } from '../../core/schedule';
import { framesIn, given, time } from '../../core/state';
import { type Group, groups, root } from '../../mixer/group';
import type { Player } from '../../playing/player';
import type { Clip, Playhead } from '../../playing/playhead';
import { pagedVoices, type Voice } from '../../voices/voice';
import { type Route, speedOf } from './route';

/** Seconds for which playing can go on while the caller's thread is held up. */
const AHEAD = 7.0;
/** A fast playback gets fewer seconds, so that it takes no more memory than this. */
const MOST_SAMPLES: f64 = 32 * PAGE_FRAMES;
/** Of a voice's scheduled calls, so many are followed. Later forecasts come to the rest. */
const MOST_TURNS = 64;

const route: Route = fixed<Route>();
const playhead: Playhead = fixed<Playhead>();

/** `wait` is the frames until it sets out, and `frames` the most for which it goes on. */
function wantRoute(from: Playhead, travel: f64, speed: f64, wait: f64, frames: f64 = Infinity): void {
  if (!from.clip.paged) return;
  route.begin(from, travel, min(min(frames, framesIn(AHEAD) - wait) * speed, MOST_SAMPLES), speed);
  while (route.next()) wantPage(addressOf(from.clip), route.page, wait + route.covered / speed);
}

/** Puts `playhead` where a voice is in one of its clips, or will start. */
function locate(voice: Voice, clip: Clip): void {
  if (voice.started) {
    copyRecord(playhead, voice.currentPlayhead);
    playhead.advance(voice.travel);
  } else {
    blank(playhead).load(clip, voice.loops, voice.loopStart, voice.loopEnd);
    playhead.seek(voice.offset);
    playhead.allowance = Infinity;
  }
}

/** Whether it changes what is read, or when. */
function steers(event: ScheduledEvent): bool {
  const op = i32(event.command.op);
  const change = changetype<SetVoiceCommand>(event.command);
  if (op !== SET_VOICE) return op === SEEK || op === PLAY || op === PAUSE_VOICE || op === RESUME_VOICE;
  return change.loop === 0 || given(change.rate) || given(change.loopStart) || given(change.loopEnd);
}

function precedes(one: HeapNode, other: HeapNode): bool {
  return one.key < other.key || (one.key === other.key && one.tie < other.tie);
}

/** The first that steers a voice after `last`, if that is soon. */
function nextTurn(voice: Voice, last: ScheduledEvent | null): ScheduledEvent | null {
  const until = voice.clock.now + framesIn(AHEAD);
  let next: ScheduledEvent | null = null;
  for (let node = voice.agenda.top; node; node = following(node, until)) {
    const event = changetype<ScheduledEvent>(node);
    const isSooner = event.key <= until && (!last || precedes(last, event)) && (!next || precedes(event, next));
    if (isSooner && steers(event)) next = event;
  }
  return next;
}

/** Where its seeks and changes of loop will take it, one after another. */
function wantAfterTurns(voice: Voice, clip: Clip, fastest: f64): void {
  locate(voice, clip);
  const now = voice.clock.now;
  const scale = speedOf(voice, playhead.step) / voice.rate.peakFrom(now);
  let rate = voice.rate.peakFrom(now);
  let started = voice.started;
  let paused = voice.paused;
  let loopStart = voice.loopStart;
  let loopEnd = voice.loopEnd;
  let wait: f64 = 0;
  for (let turns = 0, event = nextTurn(voice, null); event && turns < MOST_TURNS; turns++) {
    const op = i32(event.command.op);
    const change = changetype<SetVoiceCommand>(event.command);
    const frames = max(0, event.key - now - wait);
    if (started && !paused) playhead.advance(frames * rate * scale);
    wait += frames;
    if (op === SEEK) playhead.seek(changetype<SeekCommand>(event.command).position);
    if (op === PLAY) started = true;
    if (op === PAUSE_VOICE || op === RESUME_VOICE) paused = op === PAUSE_VOICE;
    if (op === SET_VOICE) {
      if (given(change.rate)) rate = change.rate;
      if (change.loop === 0) playhead.leaveLoop();
      if (given(change.loopStart)) loopStart = change.loopStart;
      if (given(change.loopEnd)) loopEnd = change.loopEnd;
      playhead.moveLoop(loopStart, loopEnd);
    }
    wantRoute(playhead, 0, max(fastest, rate * scale), wait);
    event = nextTurn(voice, event);
  }
}

function wantFor(voice: Voice, clip: Clip): void {
  if (!clip.paged) return;
  const wait = voice.started || voice.agenda.next === Infinity ? 0 : max(0, voice.agenda.next - voice.clock.now);
  locate(voice, clip);
  // Slow motion may end at any moment.
  const speed = max(speedOf(voice, playhead.step), playhead.step);
  if (wait <= framesIn(AHEAD)) wantRoute(playhead, 0, speed, wait);
  // It may be told to leave its loop at the last moment.
  const untilEnd = (playhead.loopEnd - playhead.position) / speed;
  if (playhead.loopEnd > 0 && untilEnd < framesIn(1)) {
    playhead.leaveLoop();
    wantRoute(playhead, 0, speed, wait, framesIn(1.25));
  }
  wantAfterTurns(voice, clip, speed);
}

function wantForTails(group: Group): void {
  for (let link = group.bus.players.first; link; link = after(link)) {
    const player = link.of<Player>();
    if (player.filed) wantRoute(player.playhead, player.travel, player.rate, 0, player.key - time.rendered);
  }
}

/** Calls the host's `wantPage` for each, in no order and perhaps more than once. */
export function forecastPages(): void {
  for (let link = pagedVoices.first; link; link = after(link)) {
    const voice = link.of<Voice>();
    const source = changetype<Asset>(voice.source);
    if (voice.started) wantFor(voice, voice.currentPlayhead.clip);
    else if (!source.listsAssets) wantFor(voice, changetype<Clip>(source));
    else if (voice.offset > 0)
      for (let index = 0; index < source.length; index++) wantFor(voice, changetype<Clip>(source.item(index)));
  }
  wantForTails(root);
  for (let link = groups.first; link; link = after(link)) wantForTails(link.of<Group>());
}
