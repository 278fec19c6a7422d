// What obstacles do to each emitter that is being heard. Its shadow is cast now and then, and followed in every quantum.

import { all, blend, laneOf, mul, withLane } from '../../../common/simd/lanes';
import { copyRecord, fixed } from '../../../common/simd/record';
import { type CompiledShape, sizeIn } from '../../../geometry/query/records';
import { QUANTUM } from '../../../protocol/constants';
import { SHADOW, SPREAD } from '../../../protocol/kernel.generated';
import type { Hook } from '../../core/hook';
import { config, time } from '../../core/state';
import { fitShelves, type ShelfFit } from '../../dsp/shelves';
import { falloffOf } from '../../spatial/distance';
import { type Emitter, IS_DIRECT, IS_REVERB, IS_SCATTERED } from '../../spatial/emitter';
import type { Arrivals, Levels, Members, Tones } from '../../spatial/packet';
import { spotOf } from '../../spatial/poses';
import type { EmitterQuery } from '../../spatial/query';
import { castShadow } from './cast';
import { cloud, gatherCloud } from './cloud';
import { catchUp, earAt } from './placing';
import { HURRY, world } from './records';
import { followShadow, type Shadow, shadowOf } from './shadow';
import { along, between, highest, lengthOf, times, vector } from './vectors';

/** Radians from the middle of a piece of an emitter to its rim: in the open, and in deep shadow. */
const FINEST: f32 = 0.07;
const FINEST_HIDDEN: f32 = 0.2;
/** Metres. After a longer jump of either end, a hasty shadow is better than the old one. */
const JUMP: f32 = 0.3;
/** The work that a quantum may borrow from those to come, for shadows that cannot wait. */
const OVERDRAFT = 10_000;
/** However walled in a voice is, it still ranks by its own loudness among its like. This is below `INAUDIBLE`. */
const LEAST_GAIN: f32 = 1e-6;

/** Stands in for the compiled shape of a primitive. */
const primitive: CompiledShape = fixed<CompiledShape>();

const fit: ShelfFit = fixed<ShelfFit>();
const query: EmitterQuery = fixed<EmitterQuery>();

/** Runs once `cloud` holds the points that stand for an emitter. */
export const afterCloudGathered: Hook<Emitter> = fixed<Hook<Emitter>>();

function gather(emitter: Emitter, finest: f32): void {
  const source = emitter.source;
  const compiled = emitter.compiled;
  const pose = source.poseAt(time.now);
  query.prepare(emitter, pose, earAt);
  if (emitter.traits & IS_SCATTERED) query.listener.add(spotOf(emitter, pose), -1);
  copyRecord(sizeIn(primitive), emitter.size);
  const rotation = f32x4(f32(pose.qx), f32(pose.qy), f32(pose.qz), f32(pose.qw));
  gatherCloud(
    compiled ? changetype<CompiledShape>(compiled.data) : primitive,
    query,
    rotation,
    finest,
    falloffOf(source),
  );
  afterCloudGathered.run(emitter);
}

/** Unless `thorough`, it is cast by one straight line. */
export function castFor(emitter: Emitter, shadow: Shadow, thorough: bool): void {
  const hidden = shadow.targetStraight < 0.1 && shadow.targetDetour > 1;
  gather(emitter, !thorough ? 0 : hidden ? FINEST_HIDDEN : FINEST);
  castShadow(shadow, thorough, falloffOf(emitter.source), (emitter.traits & IS_REVERB) !== 0);
}

export function hasWorkLeft(): bool {
  return world.deadline - world.work > -OVERDRAFT;
}

/** Whether its shadow has been followed up to now. */
export function isShaded(emitter: Emitter): bool {
  return shadowOf(emitter).followedTo >= max(1, time.now - QUANTUM);
}

/** Its gains, as far as its `shadow` setting lets them count. */
export function gainsOf(emitter: Emitter, shadow: Shadow): v128 {
  return blend(shadow.gains, all(1), all(1 - emitter.source.setting(SHADOW)));
}

/** Sets the emitter's `hidden` by its shadow. Bass alone counts for less, since it is hard to hear. */
export function noteAudibility(emitter: Emitter, shadow: Shadow): void {
  const gain = max(highest(mul(shadow.targetGains, vector(0.3, 1, 1))), max(shadow.reflected, LEAST_GAIN));
  emitter.hidden = emitter.source.setting(SHADOW) * (1 - min<f32>(gain, 1));
}

/** Changes all three of the last. `arrivals` are in the world's frame. */
export function shade(members: Members, levels: Levels, tones: Tones, arrivals: Arrivals): void {
  for (let lane = 0; lane < members.count; lane++) {
    const emitter = members.at(lane);
    const amount = emitter.source.setting(SHADOW);
    emitter.hidden = 0;
    if (emitter.traits & IS_DIRECT || amount === 0) continue;
    const shadow = shadowOf(emitter);
    noteAudibility(emitter, shadow);
    const gains = gainsOf(emitter, shadow);
    fitShelves(gains, config.crossovers, fit);
    const level = withLane(all(1), lane, fit.level);
    tones.cuts[lane] = fit.cuts;
    levels.direct = mul(levels.direct, level);
    levels.send = mul(levels.send, level);
    if (shadow.straight === 1 && !v128.any_true(shadow.bend)) continue;

    const open = f32x4(laneOf(arrivals.x, lane), laneOf(arrivals.y, lane), laneOf(arrivals.z, lane), 0);
    // What the setting lets through comes straight.
    const share: f32 = amount < 1 ? 1 - (1 - amount) / f32x4.extract_lane(gains, 1) : 1;
    let bent = blend(open, along(shadow.bend, open, shadow.straight), all(share));
    bent = times(bent, 1 / max(1, lengthOf(bent)));
    arrivals.x = withLane(arrivals.x, lane, f32x4.extract_lane(bent, 0));
    arrivals.y = withLane(arrivals.y, lane, f32x4.extract_lane(bent, 1));
    arrivals.z = withLane(arrivals.z, lane, f32x4.extract_lane(bent, 2));
    const length = lengthOf(bent);
    const width = laneOf(arrivals.width, lane) + (lengthOf(open) - length) * emitter.source.setting(SPREAD);
    arrivals.slack = withLane(arrivals.slack, lane, max<f32>(0, 1 - length * length));
    arrivals.width = withLane(arrivals.width, lane, width > 1e-3 ? min(width, 1) : 0);
  }
}

/** Brings the shadows of a packet to a frame, and lengthens `range` by their detours. */
export function followShadows(members: Members, frame: f64, levels: Levels): void {
  for (let lane = 0; lane < members.count; lane++) {
    const emitter = members.at(lane);
    const amount = emitter.source.setting(SHADOW);
    if (emitter.traits & IS_DIRECT || amount === 0) continue;
    const shadow = shadowOf(emitter);
    let seconds = f32(max(0, frame - shadow.followedTo) / config.sampleRate);
    if (shadow.outdated || !isShaded(emitter)) {
      catchUp();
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
      if (!thorough) shadow.freeUntil = world.now + HURRY;
    }
    followShadow(shadow, seconds);
    shadow.followedTo = max(1, frame);
    levels.range = withLane(levels.range, lane, laneOf(levels.range, lane) + amount * shadow.detour);
  }
}
