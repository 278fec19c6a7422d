// What obstacles do to each emitter that is being heard. Its shadow is cast now and then, and followed in every cell.

import { all, blend } from '../../common/simd/lanes';
import { addressOf, copyRecord, fixed, within } from '../../common/simd/record';
import { SIZE_AT } from '../../geometry/layout';
import type { Form, PrimitiveSize } from '../../geometry/query/records';
import { CELL } from '../../protocol/constants';
import { SHADOW, SPREAD } from '../../protocol/kernel.generated';
import { type Emitter, IS_DIRECT, IS_GRAIN, IS_ROOM } from '../emitters/emitter';
import type { Vector } from '../motion/pose';
import { fitShelves, shelves } from '../obstacles/bands';
import { castShadow } from '../obstacles/cast';
import { cloud, gatherCloud } from '../obstacles/cloud';
import { HURRY, world } from '../obstacles/records';
import { followShadow, type Shadow } from '../obstacles/shadow';
import { along, between, lengthOf, times } from '../obstacles/vectors';
import { config, time } from '../records/state';
import { leaveOutHome } from '../rooms/heard';
import { gainOfAsked, setAsked } from './distance';
import { aimProbe, listener, probe } from './exact';
import { spotOf } from './poses';
import { batch, type Quad } from './quad';

/** Radians from the middle of a piece of an emitter to its rim: in the open, and in deep shadow. */
const FINEST: f32 = 0.07;
const FINEST_HIDDEN: f32 = 0.2;
/** Metres. After a longer jump of either end, a hasty shadow is better than the old one. */
const JUMP: f32 = 0.3;
/** The work that a cell may borrow from those to come, for shadows that cannot wait. */
const OVERDRAFT = 10_000;

/** Where the ear is that the solver has. */
export const rangerAt: Vector = fixed<Vector>();
/** Stands in for the form of a primitive. */
const primitive: Form = fixed<Form>();

function gather(emitter: Emitter, finest: f32): void {
  const source = emitter.source;
  const form = emitter.form;
  const pose = source.poseAt(time.now);
  aimProbe(emitter, pose, rangerAt);
  if (emitter.features & IS_GRAIN) listener.add(spotOf(emitter, pose), -1);
  copyRecord(within<PrimitiveSize>(addressOf(primitive), 8 * SIZE_AT), emitter.size);
  setAsked(source);
  const rotation = f32x4(f32(pose.qx), f32(pose.qy), f32(pose.qz), f32(pose.qw));
  gatherCloud(form ? changetype<Form>(form.data) : primitive, probe, rotation, finest, gainOfAsked);
  if (emitter.features & IS_ROOM) leaveOutHome(emitter);
}

/** Unless `thorough`, it is cast by one straight line. */
export function castFor(emitter: Emitter, shadow: Shadow, thorough: bool): void {
  const hidden = shadow.targetStraight < 0.1 && shadow.targetDetour > 1;
  gather(emitter, !thorough ? 0 : hidden ? FINEST_HIDDEN : FINEST);
  castShadow(shadow, thorough, gainOfAsked, (emitter.features & IS_ROOM) !== 0);
}

export function hasWorkLeft(): bool {
  return world.deadline - world.work > -OVERDRAFT;
}

/** Whether its shadow has been followed up to now. */
export function isShaded(emitter: Emitter): bool {
  return emitter.shadow.followedTo >= max(1, time.now - CELL);
}

/** Its gains, as far as its `shadow` setting lets them count. */
export function gainsOf(emitter: Emitter, shadow: Shadow): v128 {
  return blend(shadow.gains, all(1), all(1 - emitter.source.setting(SHADOW)));
}

/** Changes `level`, `sendLevel`, `arrival` in the world's frame, `slack` and `arrivalWidth`, and sets `cuts`. */
export function shade(quad: Quad): void {
  for (let lane = 0; lane < quad.count; lane++) {
    const emitter = quad.member(lane);
    const amount = emitter.source.setting(SHADOW);
    v128.store(addressOf(quad.cuts) + 16 * lane, all(0));
    if (emitter.features & IS_DIRECT || amount === 0) continue;
    const shadow = emitter.shadow;
    const gains = gainsOf(emitter, shadow);
    const level = fitShelves(gains);
    const at = addressOf(quad) + 4 * lane;
    v128.store(addressOf(quad.cuts) + 16 * lane, shelves.cuts);
    scale(at + offsetof<Quad>('level'), level);
    scale(at + offsetof<Quad>('sendLevel'), level);
    if (shadow.straight === 1 && !v128.any_true(shadow.bend)) continue;

    const arrival = at + offsetof<Quad>('arrivalX');
    const open = f32x4(load<f32>(arrival), load<f32>(arrival, 16), load<f32>(arrival, 32), 0);
    // What the setting lets through comes straight.
    const share: f32 = amount < 1 ? 1 - (1 - amount) / f32x4.extract_lane(gains, 1) : 1;
    let bent = blend(open, along(shadow.bend, open, shadow.straight), all(share));
    bent = times(bent, 1 / max(1, lengthOf(bent)));
    v128.store32_lane(arrival, bent, 0);
    v128.store32_lane(arrival, bent, 1, 16);
    v128.store32_lane(arrival, bent, 2, 32);
    const length = lengthOf(bent);
    const width =
      load<f32>(at, offsetof<Quad>('arrivalWidth')) + (lengthOf(open) - length) * emitter.source.setting(SPREAD);
    store<f32>(at, max<f32>(0, 1 - length * length), offsetof<Quad>('slack'));
    store<f32>(at, width > 1e-3 ? min(width, 1) : 0, offsetof<Quad>('arrivalWidth'));
  }
}

function scale(at: usize, factor: f32): void {
  store<f32>(at, load<f32>(at) * factor);
}

/** Brings the shadows of a quad to the batch's frame, and lengthens `range` by their detours. */
export function followShadows(quad: Quad): void {
  for (let lane = 0; lane < quad.count; lane++) {
    const emitter = quad.member(lane);
    const amount = emitter.source.setting(SHADOW);
    if (emitter.features & IS_DIRECT || amount === 0) continue;
    const shadow = emitter.shadow;
    let seconds = f32(max(0, batch.frame - shadow.followedTo) / config.sampleRate);
    if (shadow.outdated || !isShaded(emitter)) {
      const thorough = hasWorkLeft();
      let cast = thorough || !isShaded(emitter);
      if (!cast) {
        gather(emitter, 0);
        cast = between(cloud.centre, shadow.source) + between(world.listener, shadow.listener) > JUMP;
      }
      shadow.outdated = true;
      if (cast) castFor(emitter, shadow, thorough);
      if (cast) seconds = Infinity;
      shadow.outdated = false;
      shadow.dueAt = 0;
      if (!thorough) shadow.looseUntil = world.now + HURRY;
    }
    followShadow(shadow, seconds);
    shadow.followedTo = max(1, batch.frame);
    const range = addressOf(quad) + offsetof<Quad>('range') + 4 * lane;
    store<f32>(range, load<f32>(range) + amount * shadow.detour);
  }
}
