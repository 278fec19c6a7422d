import { checkKeys } from '../common/check.js';
import type { Transform } from '../geometry/types.js';
import { TRANSFORM_KEYS } from './keyframes.js';

/** Catches a misspelt field, at no cost to a transform that holds a known one. */
export function checkNotMisspelt(transform: Transform): void {
  const known = transform?.position ?? transform?.matrix ?? transform?.rotation ?? transform?.scale;
  if (known === undefined) checkKeys('transform', transform, TRANSFORM_KEYS);
}

export function warnOfIgnoredTransform(): void {
  console.warn(
    'volumetric-audio: a transform held NaN, Infinity or no rotation at all, so the body keeps its last good pose. ' +
      'stats.ignoredTransforms counts these.',
  );
}
