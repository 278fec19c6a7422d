// A source's turn: it learns from the vertices that are new, looks after its images, and sets what it feeds.

import { add } from '../../../common/simd/lanes';
import { addressOf, fixed } from '../../../common/simd/record';
import { type Emitter, loudnessOf } from '../../spatial/emitter';
import { world } from '../obstacles/records';
import { between } from '../obstacles/vectors';
import { LEVEL_WINDOW, levelAhead } from '../reverberation/signal';
import { claimEchoes } from './echoes';
import type { Echogram } from './echogram';
import { type Decay, fitDecays } from './fit';
import { DISTURBED_SECONDS, keptOf } from './memory';
import { locate, pointOfTurn } from './origin';
import { paths, RECENT, VERTICES } from './paths';
import { closeSource, outsideRooms, type ReflectedSource, sources, tieOf } from './source';
import { reflections } from './state';
import type { TailFeed } from './tail';
import { levelOfTails, placeFeed, tailAt } from './tails';

/** Seconds between the turns of a source that is young, of one that has settled, and of one that is faint. */
export const SOON: f32 = 0.016;
export const BETWEEN_TURNS: f32 = 0.05;
export const SELDOM: f32 = 0.15;
/** Among more sources than these, one that has less than this share of the tails' sound is faint. */
const FEW_SOURCES = 8;
const FAINT: f32 = 0.04;
/** Seconds for which a source has its turns sooner, after its echogram was begun. */
const YOUTH = 0.12;
/** Seconds for which a change of the obstacles counts. */
const STIRRING = 0.5;
/** A source that is heard, and gains less evidence than this in a turn, has more rays cast for it if there is time. */
const SCANT_EVIDENCE: f32 = 12;
/** Metres that a source moves between turns, beyond which its echogram is of no use. */
const LEAP: f32 = 4;
/** Metres between turns that hardly count as motion. */
const STILL: f32 = 0.002;
/** Nepers a second: the most that a walker's energy changes, which is 15 dB. It rises at least as it would from `LEAST_RISE`. */
const WALKING_RATE: f32 = 3.5;
const WALKING_SPEED: f32 = 2;
const LEAST_RISE: f32 = 1e-4;
/** Seconds in which the shape of its decays follows the echogram. */
const FOLLOWING: f32 = 0.25;
/** A silent source seeks an heir once it has less than the first share of the tails' sound, and is forgotten below the second. */
const MINOR: f32 = 0.1;
const NEGLIGIBLE: f32 = 1e-4;
/** The vertices that a new echogram weighs for each of its rays, beyond the recent. A turn that is short of work has few rays. */
const VERTICES_TO_A_RAY = 128;
/** The least mean square that a sounding signal counts as. */
const LEAST_POWER: f32 = 1e-8;
/** What it takes to look at one voice's samples, and to fit and place the decays, in the units of `world.work`. */
const LOOKING_AHEAD = 60;
const FITTING = 150;

const long: Decay = fixed<Decay>();
const brief: Decay = fixed<Decay>();
const fresh: Echogram = fixed<Echogram>();

/** Over about the `seconds` to its next turn. */
function measurePower(source: ReflectedSource, emitter: Emitter, seconds: f32): void {
  const gain = loudnessOf(emitter, source.factor);
  const level = levelAhead(emitter, min<f64>(seconds, LEVEL_WINDOW));
  source.power = min<f32>(1e20, gain * gain * max(level * level, LEAST_POWER));
  world.work += LOOKING_AHEAD * emitter.voices.size;
}

/** One that is not among the loudest checks them only in every fourth turn. */
function reviewImages(source: ReflectedSource, isNew: bool, tries: i32): void {
  if (!isNew && !source.echoes && source.turns & 3) return;
  const origin = add(source.point, source.toAir);
  if (source.imagesStale) source.images.review(origin);
  source.images.seek(origin, isNew ? tries : source.imagesStale ? 4 : 2);
  source.imagesStale = false;
  source.imageEnergy = source.images.energy(origin);
}

/** Moves a source's decays a `share` of the way to those just fitted. Their energy may change by the ratio `most`. */
function follow(source: ReflectedSource, share: f32, most: f32): void {
  const before = source.long.energy + source.brief.energy;
  const fitted = long.energy + brief.energy;
  const energy = min(max(fitted, before / most), before + max(before, LEAST_RISE) * (most - 1));
  let ofLong = source.long.energy / (before + 1e-30);
  if (fitted > 0) {
    const step: f32 = before > 0 ? share : 1;
    ofLong += (long.energy / fitted - ofLong) * step;
    source.long.decay.approach(long, step);
    source.brief.decay.approach(brief, step);
  }
  source.long.decay.energy = energy * ofLong;
  source.brief.decay.energy = energy * (f32(1) - ofLong);
}

/** Follows `follow`: the share of the change in its energy that its own `travel` explains. Where a door may be the cause, that is no more than a walker's. */
function ownShare(source: ReflectedSource, travel: f32, walked: f32, isDisturbed: bool): f32 {
  const share = travel / (travel + walked + STILL);
  const energy = source.long.decay.energy + source.brief.decay.energy;
  const change = abs(source.long.energy + source.brief.energy - energy) / (energy + 1e-20);
  return isDisturbed ? min(share, (travel * WALKING_RATE) / (WALKING_SPEED * change + 1e-6)) : share;
}

function feed(part: TailFeed, point: v128, power: f32, jumped: bool, own: f32): void {
  part.point = point;
  if (part.slot >= 0) tailAt(part.slot).catchUp(part);
  part.power = power;
  placeFeed(part, part.decay.energy > 1e-12 ? part.decay.energy : 0, jumped, own);
  if (power === 0 && part.slot >= 0 && part.held * part.energy < MINOR * levelOfTails())
    tailAt(part.slot).bequeath(part);
}

function isHeard(source: ReflectedSource): bool {
  const held = source.long.held * source.long.energy + source.brief.held * source.brief.energy;
  return source.echoes !== 0 || held > max<f32>(1e-12, NEGLIGIBLE * levelOfTails());
}

function isFaint(source: ReflectedSource): bool {
  const power = max(source.long.power, max(source.long.held, source.brief.held));
  return sources.count > FEW_SOURCES && power * (source.echogram.energy + source.imageEnergy) < FAINT * levelOfTails();
}

/** Casts about `rays` at the vertices. `emitter` is the source's, if that is sounding or about to. */
export function takeTurn(source: ReflectedSource, emitter: Emitter | null, rays: i32): void {
  const seconds = f32(world.now - source.turnAt);
  const position = source.position;
  const leap = emitter ? locate(source, emitter) : f32(0);
  const walked = between(source.listener, world.listener);
  const metres = leap + walked;
  const jumped = source.turns > 0 && source.jumps !== reflections.jumps;
  const stirred = source.turnAt - reflections.changedAt < STIRRING;
  let isNew: bool = source.turns === 0 || jumped || leap > LEAP;
  const point = emitter ? pointOfTurn(source, emitter) : add(source.point, source.toClear);
  if (metres > 0 || source.changes !== world.changes) source.imagesStale = true;
  reviewImages(source, isNew, rays / 4);

  const wasFaint = source.listed.list === sources.faint;
  const usable = min(paths.current, wasFaint ? RECENT / 4 : VERTICES);
  const count = isNew
    ? min(usable, max(RECENT, rays * VERTICES_TO_A_RAY))
    : i32(min<u32>(paths.head - source.head, usable));
  fresh.gather(point, source.images, count, rays, f32(paths.random.next()));
  source.isScant = fresh.evidence < SCANT_EVIDENCE && source.echogram.energy + fresh.energy > LEAST_RISE;
  if (source.isScant && !wasFaint) reflections.scantAt = world.now;
  if (stirred && !isNew) {
    source.drift.note(source.echogram, fresh, seconds);
    isNew = source.drift.isSurprised(source.echogram, fresh, !emitter);
    if (isNew) source.drift.disturb();
  }
  const isDisturbed = stirred && source.drift.isDisturbed;
  source.echogram.absorb(isNew ? 0 : keptOf(source.echogram, fresh, metres, seconds, isDisturbed), fresh);
  if (isNew) source.begunAt = world.now;
  fitDecays(source.echogram, source.imageEnergy, long, brief);
  world.work += FITTING;

  const isYoung = world.now - source.begunAt < YOUTH;
  const interval = sources.count > FEW_SOURCES ? SELDOM : BETWEEN_TURNS;
  if (emitter) measurePower(source, emitter, isYoung ? SOON * 1.25 : max(seconds, interval));
  if (emitter && source.images.live && source.focus > 0 && !source.echoes) claimEchoes(source, emitter);
  // Images that no tap plays join the brief decay, but not where little else is reflected, as on open ground.
  const unplayed = source.imageEnergy * (source.echoes ? f32(1) - source.focus * source.focus : 1);
  brief.energy += min(unplayed, source.echogram.energy * 2);

  const most: f32 = isYoung || isDisturbed ? 1e12 : WALKING_RATE * max(seconds, metres / WALKING_SPEED) + 1;
  follow(source, isYoung ? 1 : min<f32>(1, seconds / (isDisturbed ? DISTURBED_SECONDS : FOLLOWING)), most);
  const power = emitter ? source.power * outsideRooms(emitter) : f32(0);
  const own: f32 = jumped ? 0 : ownShare(source, between(position, source.position), walked, isDisturbed);
  feed(source.long, point, power, jumped, own);
  feed(source.brief, point, power, jumped, own);
  if (emitter) tieOf(emitter).note(source);

  source.listener = world.listener;
  source.turnAt = world.now;
  source.head = paths.head;
  source.jumps = reflections.jumps;
  source.changes = world.changes;
  source.turns = max<u32>(1, source.turns + 1);
  source.listed.leave();
  (isYoung ? sources.young : isFaint(source) ? sources.faint : sources.settled).add(source.listed, addressOf(source));
  if (!emitter && !isHeard(source)) closeSource(source);
}
