// A scatter plays scattered sounds: short-lived points within an emitter's shape, each with one voice.

import type { Random } from '../../common/simd/random';
import { addressOf, blank, fixed, recordAt, within } from '../../common/simd/record';
import { HAS_ALL } from '../../geometry/parts';
import { pickPoint, pickPointOfPrimitive } from '../../geometry/query/pick';
import {
  type Command,
  KIND_SCATTER,
  KIND_SCATTERED,
  type ScatterCommand,
  type StopScatterCommand,
} from '../../protocol/kernel.generated';
import { aligned } from '../core/arena';
import { type Asset, exchange, release } from '../core/asset';
import { handleTimed, submit, targetOf } from '../core/commands';
import type { Heap, HeapNode } from '../core/heap';
import { after, type Link } from '../core/list';
import { declareRecord, giveBack } from '../core/record';
import { clear, OF_OTHER, setAlarm, Timeline } from '../core/schedule';
import { config, time } from '../core/state';
import { listeners } from '../motion/body';
import type { Pose } from '../motion/pose';
import { type Emitter, emitterBytes } from '../spatial/emitter';
import type { EmitterQuery } from '../spatial/query';
import { findTraits } from '../spatial/settings';
import { openEmitter, releaseEmitter } from './emitters';
import { admitApplicants, isHeard, measureHeard } from './limits';
import { endVoice, openVoice, startVoice } from './playback';
import { leaveMix } from './presence';
import type { Sound } from './sound';
import { INAUDIBLE, type Voice } from './voice';

/** A scattered sound's record is an emitter's, followed by its voice's. */
function scatteredBytes(): usize {
  return emitterBytes() + aligned(offsetof<Voice>());
}

const query: EmitterQuery = fixed<EmitterQuery>();
const listener: Pose = fixed<Pose>();
/** Those that sound on this frame, in the order of their making. */
const triggering: Heap = fixed<Heap>();
let made: f64 = 0;

@unmanaged
export class Scatter extends Timeline {
  /** None once it has stopped. */
  emitter: Emitter | null;
  source: Asset;
  /** Room for `count` scattered sounds, which are used in turn, and how many turns there have been. One is kept spare. */
  scatteredSounds: Asset;
  count: i32;
  used: i64;
  leastInterval: f64;
  mostInterval: f64;
  radius: f64;
  /** When it next sounds, on its clock. It keeps its fraction of a frame, so that a steady interval does not drift. */
  next: f64;
  serial: f64;
  turn: Inline<HeapNode>;
  random: Inline<Random>;
  listed: Inline<Link>;
}

function receiveScatter(received: Command): void {
  const command = changetype<ScatterCommand>(received);
  const scatter = blank(recordAt<Scatter>(command.target));
  const emitter = recordAt<Emitter>(command.emitter);
  scatter.open(OF_OTHER, addressOf(scatter), emitter.clock, (owner) => queueTrigger(changetype<Scatter>(owner)));
  scatter.emitter = emitter;
  scatter.serial = ++made;
  scatter.source = recordAt<Asset>(command.source);
  scatter.scatteredSounds = recordAt<Asset>(command.scatteredSounds);
  scatter.count = i32(command.count);
  scatter.leastInterval = command.leastInterval;
  scatter.mostInterval = command.mostInterval;
  scatter.radius = command.radius;
  scatter.random.seed(command.seed);
  scatter.source.holds++;
  emitter.users++;
  emitter.scatters.add(scatter.listed, addressOf(scatter));
  submit(scatter, command);
}

/** The scattered sounds that have started play to their ends. */
export function stopScatter(scatter: Scatter): void {
  triggering.remove(scatter.turn);
  clear(scatter);
  scatter.listed.leave();
  release(scatter.source);
  release(scatter.scatteredSounds);
  releaseEmitter(changetype<Emitter>(scatter.emitter));
  scatter.emitter = null;
  giveBack(scatter);
}

/** Puts a point of the shape within the scatter's radius in the query's `nearest`, if there is one. */
function pickSpot(scatter: Scatter, emitter: Emitter): bool {
  listener.take(listeners.attenuation.poseAt(time.now), HAS_ALL);
  query.prepare(emitter, emitter.poseAt(time.now), listener);
  const compiled = emitter.compiled;
  if (compiled) return pickPoint(compiled.data, query, scatter.radius, scatter.random);
  return pickPointOfPrimitive(query.size, query, scatter.radius, scatter.random);
}

/** @inline */
function unscaled(value: f64, scale: f64): f64 {
  return scale === 0 ? 0 : value / scale;
}

/** @inline */
function voiceOf(scattered: Emitter): Voice {
  return within<Voice>(addressOf(scattered), emitterBytes());
}

function takeVacant(scatter: Scatter): Emitter {
  let scattered: Emitter;
  do {
    scattered = within<Emitter>(scatter.scatteredSounds.data, usize(scatter.used % scatter.count) * scatteredBytes());
  } while (scatter.used++ >= scatter.count && voiceOf(scattered).id !== 0);
  return scattered;
}

/** If the newcomer has taken the spare room, one must go: the newcomer or the oldest that cannot be heard, or else the oldest. */
function keepSpare(scatter: Scatter, emitter: Emitter, newcomer: Voice): void {
  let loser = newcomer;
  let sounding = 0;
  for (let link = emitter.scatteredSounds.first; link; link = after(link)) {
    if (link.of<Emitter>().storage !== scatter.scatteredSounds) continue;
    const voice = voiceOf(link.of<Emitter>());
    if (sounding++ === 0 || (isHeard(loser) && !isHeard(voice))) loser = voice;
  }
  if (sounding < scatter.count) return;
  if (measureHeard(newcomer) < INAUDIBLE) loser = newcomer;
  leaveMix(loser, config.shortFade);
  endVoice(loser);
}

function playScattered(scatter: Scatter, emitter: Emitter): void {
  const scattered = takeVacant(scatter);
  const voice = voiceOf(scattered);
  openEmitter(scattered, emitter.group, NaN, NaN, NaN);
  scattered.source = emitter;
  scattered.storage = exchange(null, scatter.scatteredSounds);
  scattered.spot.x = unscaled(query.nearest.x, query.scaleX);
  scattered.spot.y = unscaled(query.nearest.y, query.scaleY);
  scattered.spot.z = unscaled(query.nearest.z, query.scaleZ);
  emitter.users++;
  emitter.scatteredSounds.add(scattered.sibling, addressOf(scattered));
  findTraits(emitter);
  openVoice(voice, scattered, scatter.source, NaN, NaN);
  startVoice(voice, 0);
  admitApplicants();
  keepSpare(scatter, emitter, voice);
}

/** Plays a scattered sound, and sets the alarm for the next. */
function trigger(scatter: Scatter): void {
  const emitter = changetype<Emitter>(scatter.emitter);
  const now = scatter.clock.now;
  // A scattered sound that would be silent must not take the room of one that sounds.
  const cooling = scatter.source.listsAssets && changetype<Sound>(scatter.source).cooling;
  if (!cooling && !emitter.shapeless && pickSpot(scatter, emitter)) playScattered(scatter, emitter);
  // What a gap has passed over is not made up for.
  if (scatter.next < now - 1) scatter.next = now;
  scatter.next += scatter.leastInterval + (scatter.mostInterval - scatter.leastInterval) * scatter.random.next();
  setAlarm(scatter, max(now + 1, floor(scatter.next + 0.5)));
}

/** Its alarm has gone. It waits for the rest of the frame's commands, which may yet move, pause or stop it. */
function queueTrigger(scatter: Scatter): void {
  scatter.alarm = Infinity;
  triggering.file(scatter.turn, scatter.serial, 0);
}

export function triggerQueued(): void {
  while (triggering.top) {
    const scatter = changetype<Scatter>(addressOf(triggering.pop<HeapNode>()) - offsetof<Scatter>('turn'));
    if (scatter.clock.paused) {
      scatter.alarm = scatter.clock.now;
      scatter.clock.parked.add(scatter.parking, addressOf(scatter));
    } else {
      trigger(scatter);
    }
  }
}

function startScatter(command: ScatterCommand): void {
  const scatter = targetOf<Scatter>(command);
  scatter.next = scatter.clock.now;
  queueTrigger(scatter);
}

function receiveStop(command: Command): void {
  const scatter = targetOf<Scatter>(command);
  submit(scatter.emitter ? scatter : null, command);
}

export function registerScatters(): void {
  declareRecord(KIND_SCATTER, offsetof<Scatter>());
  declareRecord(KIND_SCATTERED, scatteredBytes());
  handleTimed<ScatterCommand>(receiveScatter, startScatter);
  handleTimed<StopScatterCommand>(receiveStop, (command) => stopScatter(targetOf<Scatter>(command)));
}
