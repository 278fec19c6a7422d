/** Reads the transforms that callers write into packed poses. */

import { describe, MAX_COORDINATE, outOfRange, wrongType } from '../common/check.js';
import { decompose } from './decompose.js';
import { HAS_ALL, HAS_POSITION, HAS_ROTATION, HAS_SCALE, POSE_SIZE, Pose } from './pose.js';
import type { Quat, Transform, Vec3 } from './types.js';
import type { Vector } from './vector.js';

/** What `readTransform` returns for NaN, Infinity, a number past the limit, or a zero quaternion or matrix. */
export const NOT_FINITE = -1;

const VECTOR = '[x, y, z] or { x, y, z }';
const IN_RANGE = `finite, and within ±${MAX_COORDINATE.toExponential()}`;

const pose = new Pose();
const columns = new Float64Array(9);

/** The field that last gave `NOT_FINITE`. */
let culprit: keyof Transform = 'position';

/**
 * Writes the parts that `transform` gives to the packed pose at `at`, and returns their `HAS_*` mask, or
 * `NOT_FINITE` with `out` untouched. A wrong structure throws. Allocates nothing.
 */
export function readTransform(field: string, transform: Transform, out: Float64Array, at: number): number {
  if (typeof transform !== 'object' || transform === null || Array.isArray(transform)) {
    throw wrongType(field, transform, 'an object with position, rotation and scale, or with matrix');
  }
  const { position, rotation, scale, matrix } = transform;
  let parts = 0;
  let finite = true;
  if (position !== undefined) {
    parts |= HAS_POSITION;
    if (!readVector(position, pose.position)) throw wrongType(`${field}.position`, position, VECTOR);
    finite = isInRange(pose.position) || blame('position');
  }
  if (matrix !== undefined) {
    if (position !== undefined || rotation !== undefined || scale !== undefined) {
      throw new TypeError(`${field} takes either matrix, or position, rotation and scale, but has both`);
    }
    if (!readMatrix(field, matrix)) return NOT_FINITE;
    pose.pack(out, at, HAS_ALL);
    return HAS_ALL;
  }
  if (rotation !== undefined) {
    parts |= HAS_ROTATION;
    finite = readRotation(field, rotation) && finite;
  }
  if (scale !== undefined) {
    parts |= HAS_SCALE;
    if (typeof scale === 'number') pose.scale.set(scale, scale, scale);
    else if (!readVector(scale, pose.scale)) throw wrongType(`${field}.scale`, scale, `a number, ${VECTOR}`);
    finite = (isInRange(pose.scale) || blame('scale')) && finite;
  }
  if (!finite) return NOT_FINITE;
  pose.pack(out, at, parts);
  return parts;
}

/** As `readTransform`, but throws where that returns `NOT_FINITE`. */
export function requireTransform(field: string, transform: Transform, out: Float64Array, at: number): number {
  const parts = readTransform(field, transform, out, at);
  if (parts !== NOT_FINITE) return parts;
  const allowed = culprit === 'rotation' || culprit === 'matrix' ? `${IN_RANGE}, and not all zeros` : IN_RANGE;
  throw outOfRange(`${field}.${culprit}`, listed(transform[culprit]), allowed);
}

/** Reads a point into `out`, or throws. */
export function requireVector(field: string, value: Vec3, out: Vector): void {
  if (!readVector(value, out)) throw wrongType(field, value, VECTOR);
  if (!isInRange(out)) throw outOfRange(field, listed(value), IN_RANGE);
}

/** `{ x, y, z }` as a list, so that a message shows its numbers. */
function listed(value: unknown): unknown {
  const { x, y, z, w } = value as Record<string, unknown>;
  return x === undefined ? value : [x, y, z, w].filter((item) => item !== undefined);
}

function blame(name: keyof Transform): false {
  culprit = name;
  return false;
}

function isInRange({ x, y, z }: Vector): boolean {
  return Math.abs(x) <= MAX_COORDINATE && Math.abs(y) <= MAX_COORDINATE && Math.abs(z) <= MAX_COORDINATE;
}

type Loose = { length?: number; [index: number]: unknown; x?: unknown; y?: unknown; z?: unknown; w?: unknown };

/** Says whether `value` has the structure of a vector. Its branches stay apart, or V8 boxes the numbers. */
function readVector(value: Vec3, out: Vector): boolean {
  if (typeof value !== 'object' || value === null) return false;
  const loose = value as Loose;
  if (loose.length === 3) {
    const x = loose[0];
    const y = loose[1];
    const z = loose[2];
    if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') return false;
    out.set(x, y, z);
  } else {
    const { x, y, z } = loose;
    if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') return false;
    out.set(x, y, z);
  }
  return true;
}

function readRotation(field: string, value: Quat): boolean {
  const { rotation } = pose;
  const loose = value as Loose | null;
  if (loose?.length === 4) {
    const x = loose[0];
    const y = loose[1];
    const z = loose[2];
    const w = loose[3];
    if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number' || typeof w !== 'number') {
      throw notQuaternion(field, value);
    }
    rotation.x = x;
    rotation.y = y;
    rotation.z = z;
    rotation.w = w;
  } else {
    if (loose === null) throw notQuaternion(field, value);
    const { x, y, z, w } = loose;
    if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number' || typeof w !== 'number') {
      throw notQuaternion(field, value);
    }
    rotation.x = x;
    rotation.y = y;
    rotation.z = z;
    rotation.w = w;
  }
  const { x, y, z, w } = rotation;
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  if (!(length > 1e-100 && length <= MAX_COORDINATE)) return blame('rotation');
  rotation.x = x / length;
  rotation.y = y / length;
  rotation.z = z / length;
  rotation.w = w / length;
  return true;
}

function notQuaternion(field: string, value: unknown): TypeError {
  const found = (value as { isEuler?: boolean } | null)?.isEuler ? 'an Euler (pass .quaternion)' : describe(value);
  return new TypeError(`${field}.rotation must be a quaternion, [x, y, z, w] or { x, y, z, w }, but is ${found}`);
}

function readMatrix(field: string, matrix: NonNullable<Transform['matrix']>): boolean {
  const wrapper = matrix as { elements?: ArrayLike<number>; m?: ArrayLike<number> } | null;
  const elements = wrapper?.elements ?? wrapper?.m ?? (matrix as ArrayLike<number>);
  let numbers = elements?.length === 16;
  let finite = true;
  let empty = true;
  for (let i = 0; numbers && i < 16; i++) {
    const element = elements[i];
    numbers = typeof element === 'number';
    finite &&= numbers && Math.abs(element) <= MAX_COORDINATE;
    empty &&= element === 0;
  }
  if (!numbers) throw wrongType(`${field}.matrix`, elements, '16 numbers, column-major, or { elements } with them');
  if (empty || !finite) return blame('matrix');
  for (let i = 0; i < 3; i++) for (let k = 0; k < 3; k++) columns[3 * i + k] = elements[4 * i + k];
  pose.position.set(elements[12], elements[13], elements[14]);
  decompose(columns, pose);
  return true;
}

/** The pose that `transform` gives, with defaults for what it leaves out. */
export function toPose(field: string, transform: Transform): Pose {
  const packed = new Float64Array(POSE_SIZE);
  const result = new Pose();
  result.unpack(packed, 0, requireTransform(field, transform, packed, 0));
  return result;
}
