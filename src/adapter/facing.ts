import { POSE_SIZE, POSITION_AT, ROTATION_AT, SCALE_AT } from '../geometry/pose.js';
import { NOT_FINITE, readTransform } from '../geometry/transform.js';
import type { Transform } from '../geometry/types.js';

const pose = new Float64Array(POSE_SIZE);
const position = pose.subarray(POSITION_AT, ROTATION_AT);
const rotation = pose.subarray(ROTATION_AT, SCALE_AT);
const scale = pose.subarray(SCALE_AT);
const turned = { position, rotation, scale };

/**
 * Makes a body face the other way with its shape where it was: half a turn about Y, and a mirror in X and Z.
 * `transform` has a matrix. The result lasts until the next call.
 */
export function turnAbout(transform: Transform): Transform {
  if (readTransform('matrixWorld', transform, pose, 0) === NOT_FINITE) return transform;
  const x = rotation[0];
  const y = rotation[1];
  rotation[0] = -rotation[2];
  rotation[1] = rotation[3];
  rotation[2] = x;
  rotation[3] = -y;
  scale[0] *= -1;
  scale[2] *= -1;
  return turned;
}
