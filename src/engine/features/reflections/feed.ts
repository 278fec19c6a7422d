// Where reflections join the stages that every emitter goes through.

import { all, blend, laneOf, most, mul } from '../../../common/simd/lanes';
import { addressOf, blank, fixed } from '../../../common/simd/record';
import type { REVERBERATORS } from '../../../protocol/constants';
import { framesIn } from '../../core/state';
import { TRACED_REVERBS } from '../../mixer/bus';
import type { Batch } from '../../spatial/batch';
import type { Emitter } from '../../spatial/emitter';
import type { Placement } from '../../spatial/placement';
import type { Voice } from '../../voices/voice';
import { followWorld, takeFirstTurn } from './control';
import { connect, handOver, retargetEchoes } from './echoes';
import { findNearestOf } from './origin';
import { factorOf, isReflected, openSource, outsideRooms, type ReflectedSource, tieOf, untie } from './source';
import { isWanted, reflections } from './state';
import { SMOOTHING, type TailFeed } from './tail';
import { placeTails } from './tails';

/** Metres. An emitter that sounds again, or teleports, farther from where it last did leaves its old tail there. */
const ELSEWHERE = 1;

/** The energy that goes into each tail. */
@unmanaged
class TailTargets {
  energies: InlineArray<f32, typeof REVERBERATORS>;
}

const targets: TailTargets = fixed<TailTargets>();

export function noteWidths(batch: Batch): void {
  for (let index = 0; reflections.inUse && index < batch.size; index++) {
    tieOf(batch.member(index)).width = laneOf(batch.packets[index >> 2].arrivals.width, index & 3);
  }
}

export function placeAllTails(batch: Batch): void {
  for (let index = 0; reflections.inUse && index < batch.packetCount; index++) placeTails(batch.packets[index]);
}

/** The source of an emitter that is being heard, or is about to be. */
function sourceOf(emitter: Emitter): ReflectedSource | null {
  const tie = tieOf(emitter);
  const known = tie.source;
  if (!known) return openSource(emitter);
  if (emitter.players > 0 && !tie.hasJumped) return known;
  followWorld();
  const step = findNearestOf(emitter);
  step.between(known.at, step);
  if (step.length <= ELSEWHERE) return known;
  untie(emitter);
  const source = openSource(emitter);
  if (source && emitter.players > 0) handOver(known, source);
  return source;
}

function addTarget(feed: TailFeed, share: f32): void {
  if (feed.slot >= 0) targets.energies[feed.slot] += feed.energy * share;
}

/** Brings a source's gains to a frame, and makes routes of them. A sound that `starts` has its gains at once. */
function route(source: ReflectedSource, outside: f32, starts: bool, frame: f64, placement: Placement): void {
  blank(targets);
  addTarget(source.long, outside);
  addTarget(source.brief, outside);
  // In step with the gains of the tails, which glide in every quantum.
  const lapse = f32(max(0, frame - source.followedTo) / framesIn(SMOOTHING));
  const share: f32 = starts ? 1 : min<f32>(1, lapse / (lapse / 2 + 1));
  source.followedTo = max(frame, source.followedTo);
  for (let section = 0; section < 2; section++) {
    const at = addressOf(source.gains) + 16 * section;
    const target = f32x4.sqrt(v128.load(addressOf(targets.energies) + 16 * section));
    const gains = blend(v128.load(at), target, all(share));
    // It does arrive, so that a route can end.
    v128.store(at, v128.and(gains, f32x4.gt(most(target, mul(gains, all(1e-3))), all(1e-9))));
    placement.setRoute(TRACED_REVERBS + section, 0, mul(v128.load(at), all(source.factor)));
  }
}

/** Adds routes to the placements of the batch. */
export function encodeReflections(batch: Batch): void {
  for (let index = 0; reflections.inUse && index < batch.size; index++) {
    const emitter = batch.member(index);
    const tie = tieOf(emitter);
    if (!isReflected(emitter) && tie.source) {
      changetype<ReflectedSource>(tie.source).factor = 0;
      untie(emitter);
    }
    const source = isReflected(emitter) && isWanted() ? sourceOf(emitter) : null;
    const hasJumped = tie.hasJumped;
    tie.hasJumped = false;
    if (!source) continue;
    const starts = emitter.players === 0 || (hasJumped && source.turns === 0);
    source.factor = factorOf(emitter) * tie.law;
    // A wide source has no one image.
    source.focus = f32(1) - tie.width;
    if (starts) takeFirstTurn(source, emitter);
    if (starts && source.echoes) retargetEchoes(source);
    route(source, outsideRooms(emitter), starts, batch.frame, batch.placements[index]);
  }
}

export function noteJump(emitter: Emitter): void {
  tieOf(emitter).hasJumped = true;
}

export function connectVoice(voice: Voice): void {
  const source = tieOf(voice.emitter).source;
  if (source) connect(voice, source);
}
