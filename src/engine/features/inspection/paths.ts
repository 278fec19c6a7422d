// The rows of paths: how a voice's sound comes round the obstacles, and which of them stands in its way.

import { first, laneOf } from '../../../common/simd/lanes';
import { addressOf, within } from '../../../common/simd/record';
import { PATH_POINTS, TAPS } from '../../../protocol/constants';
import type { BodyReading, PathRow } from '../../../protocol/kernel.generated';
import { time } from '../../core/state';
import { listeners } from '../../motion/body';
import { Vector } from '../../motion/pose';
import type { Emitter } from '../../spatial/emitter';
import { readShadow } from '../obstacles/reading';
import { world } from '../obstacles/records';
import { between } from '../obstacles/vectors';
import { heardSourceOf } from '../reflections/reading';
import { midOf, reflections } from '../reflections/state';
import { findVoice, isCurrent } from './find';

@unmanaged
class ReflectionRow extends Vector {
  gain: f64;
}

const REFLECTIONS_AT: usize = offsetof<PathRow>() + offsetof<BodyReading>() + 3 * sizeof<f32>() * PATH_POINTS;
export const PATH_ROW_BYTES: usize = REFLECTIONS_AT + offsetof<ReflectionRow>() * TAPS;

function listReflections(row: PathRow, emitter: Emitter): void {
  const source = heardSourceOf(emitter);
  row.reflections = 0;
  if (!source) return;
  const straight = between(source.point, world.listener);
  for (let bits = source.images.live; bits !== 0; bits &= bits - 1) {
    const image = source.images.items[ctz(bits)];
    const at = REFLECTIONS_AT + offsetof<ReflectionRow>() * usize(row.reflections++);
    const reflection = within<ReflectionRow>(addressOf(row), at);
    reflection.set(
      world.originX + first(image.point),
      world.originY + laneOf(image.point, 1),
      world.originZ + laneOf(image.point, 2),
    );
    reflection.gain = reflections.gain.at(time.now) * source.factor * midOf(image.gains(world.listener, straight));
  }
}

/** Returns the effort spent. */
export function fillPath(row: PathRow): i32 {
  const voice = isCurrent(row) ? findVoice(row.address, i32(row.nth)) : null;
  if (!voice || f64(addressOf(voice)) !== row.voice || world.count === 0) {
    row.id = 0;
    return 0;
  }
  const reading = within<BodyReading>(addressOf(row), offsetof<PathRow>());
  within<Vector>(addressOf(reading), offsetof<BodyReading>('earX')).copy(listeners.attenuation.poseAt(time.now));
  reading.shadowGain = 1;
  listReflections(row, voice.emitter);
  return readShadow(voice.emitter, reading, false);
}
