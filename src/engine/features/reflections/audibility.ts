// A sound that is turned away, or walled off, may still be heard by its reflections. It competes for a real voice by those too.

import { all, laneOf, least, most, mul, withLane } from '../../../common/simd/lanes';
import { type Batch, TO_HEAR, TO_READ, TO_SURVEY } from '../../spatial/batch';
import type { Emitter } from '../../spatial/emitter';
import { world } from '../obstacles/records';
import { noteAudibility } from '../obstacles/shade';
import { shadowOf } from '../obstacles/shadow';
import { MOST_DEBT } from './control';
import { paths } from './paths';
import { traceOnce } from './reading';
import { factorOf, isReflected, tieOf } from './source';
import { isWanted, reflections } from './state';

/** The share of its distance gain at which a sound that is turned away competes, until it has been traced. */
const UNTRACED: f32 = 0.1;
/** A virtual voice that claims a place is traced again after so many seconds, by so many rays. */
const STALE: f32 = 0.5;
const RAYS = 16;

/** Finds how far each distance model departs from the inverse law, and raises `loudness` to what is reflected. */
export function countReflections(batch: Batch): void {
  for (let index = 0; reflections.inUse && batch.purpose !== TO_READ && index < batch.packetCount; index++) {
    const packet = batch.packets[index];
    const levels = packet.levels;
    const laws = least(all(1e6), mul(levels.distanceGain, most(all(1), levels.range)));
    for (let lane = 0; lane < packet.members.count; lane++) {
      const emitter = packet.members.at(lane);
      const tie = tieOf(emitter);
      const distanceGain = laneOf(levels.distanceGain, lane);
      const gain: f32 = isWanted() && isReflected(emitter) ? factorOf(emitter) * f32(reflections.gain.to) : 0;
      const traced = gain * tie.traced * laneOf(laws, lane);
      // The bounds of virtual voices know only the distance gain.
      const reflected = min(distanceGain, tie.traced > 0 ? traced : gain * UNTRACED * distanceGain);
      levels.loudness = most(levels.loudness, withLane(all(0), lane, reflected));
      shadowOf(emitter).reflected = traced / (laneOf(levels.loudness, lane) + 1e-30);
      if (batch.purpose === TO_SURVEY && emitter.hidden > 0) noteAudibility(emitter, shadowOf(emitter));
      if (batch.purpose === TO_HEAR) tie.law = laneOf(laws, lane);
    }
  }
}

/** For an emitter that contests a place. The answer counts from its next survey. */
export function estimateReflections(emitter: Emitter): void {
  const tie = tieOf(emitter);
  if (!reflections.inUse || !isWanted() || !isReflected(emitter) || paths.valid === 0) return;
  if ((tie.traced > 0 && f32(world.now) - tie.tracedAt < STALE) || reflections.debt > MOST_DEBT / 16) return;
  const mark = world.work;
  tie.note(traceOnce(emitter, RAYS));
  reflections.debt += world.work - mark;
  world.work = mark;
}
