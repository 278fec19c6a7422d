// Energy is tallied by its time after the direct sound, in bins that grow longer.

import { exponential, logarithm } from '../../../common/simd/functions';
import { all, first } from '../../../common/simd/lanes';
import { SPEED_OF_SOUND } from '../../../protocol/constants';

export const BINS = 16;
/** The bins that count as early: up to 60 ms. */
export const EARLY_BINS = 4;
/** Seconds at which the first bin ends, and the octaves by which each later one ends later. The last ends at 11.5 s. */
const FIRST_BIN: f32 = 0.016;
const BIN_OCTAVES: f32 = 0.632;

const starts: usize = memory.data(4 * (BINS + 1), 16);

export function tuneBins(): void {
  for (let bin = 1; bin <= BINS; bin++)
    store<f32>(starts + 4 * bin, FIRST_BIN * first(exponential(all(BIN_OCTAVES * f32(bin - 1)))));
}

/** Seconds at which a bin starts, or the last one ends. @inline */
export function startOf(bin: i32): f32 {
  return load<f32>(starts + 4 * bin);
}

/** Of a sound that has gone so many metres farther than the direct one. */
export function binOf(detour: f32): i32 {
  const octaves = first(logarithm(all(max<f32>(detour, 1) / (FIRST_BIN * f32(SPEED_OF_SOUND)))));
  return min(BINS - 1, max(0, i32(ceil(octaves / BIN_OCTAVES))));
}

/** A bin's lanes are the three bands, and a count. @inline */
export function hitsOf(bin: v128): f32 {
  return f32x4.extract_lane(bin, 3);
}
