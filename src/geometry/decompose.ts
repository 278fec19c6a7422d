import type { Pose } from './pose.js';

const MAX_SWEEPS = 32;

/** The three axes of the rotation being sought, one after another. */
const axes = new Float64Array(9);

/**
 * Sets the rotation and scale of `pose` to those closest, in least squares, to a 3×3 column-major
 * matrix. A mirror becomes a negative X scale, as in three.js.
 */
export function decompose(matrix: Float64Array, pose: Pose): void {
  if (!takeSquareColumns(matrix)) {
    for (let i = 0; i < 9; i++) axes[i] = i % 4 === 0 ? 1 : 0;
    for (let sweep = 0, turned = true; turned && sweep < MAX_SWEEPS; sweep++) {
      turned = false;
      for (let i = 0; i < 9; i += 3) turned = alignPair(matrix, i, (i + 3) % 9) || turned;
    }
  }
  const y = axes[3] * matrix[3] + axes[4] * matrix[4] + axes[5] * matrix[5];
  const z = axes[6] * matrix[6] + axes[7] * matrix[7] + axes[8] * matrix[8];
  // Reversing axes in pairs keeps them right-handed.
  for (let i = 0; i < 3; i++) {
    if (y < 0) axes[3 + i] = -axes[3 + i];
    if (z < 0) axes[6 + i] = -axes[6 + i];
    if (y < 0 !== z < 0) axes[i] = -axes[i];
  }
  pose.scale.x = axes[0] * matrix[0] + axes[1] * matrix[1] + axes[2] * matrix[2];
  pose.scale.y = Math.abs(y);
  pose.scale.z = Math.abs(z);
  takeRotation(pose);
}

/** The usual case: if the columns are at right angles, to single precision, they are the axes. */
function takeSquareColumns(matrix: Float64Array): boolean {
  for (let i = 0; i < 9; i += 3) {
    const length = Math.sqrt(matrix[i] * matrix[i] + matrix[i + 1] * matrix[i + 1] + matrix[i + 2] * matrix[i + 2]);
    if (length < 1e-100) return false;
    for (let k = i; k < i + 3; k++) axes[k] = matrix[k] / length;
  }
  const volume =
    axes[0] * (axes[4] * axes[8] - axes[5] * axes[7]) +
    axes[1] * (axes[5] * axes[6] - axes[3] * axes[8]) +
    axes[2] * (axes[3] * axes[7] - axes[4] * axes[6]);
  if (volume < 0) for (let k = 0; k < 3; k++) axes[k] = -axes[k];
  return Math.abs(volume) > 1 - 1e-13;
}

/** Turns the axes at `i` and `j` in their plane to fit their columns best, and says whether they moved. */
function alignPair(matrix: Float64Array, i: number, j: number): boolean {
  let ii = 0;
  let ij = 0;
  let ji = 0;
  let jj = 0;
  for (let k = 0; k < 3; k++) {
    ii += axes[i + k] * matrix[i + k];
    ij += axes[i + k] * matrix[j + k];
    ji += axes[j + k] * matrix[i + k];
    jj += axes[j + k] * matrix[j + k];
  }
  // The fit is a sinusoid in twice the angle, with these two amplitudes.
  const even = ii * ii + jj * jj - ij * ij - ji * ji;
  const odd = 2 * (ii * ji - jj * ij);
  const amplitude = Math.sqrt(even * even + odd * odd);
  if (amplitude === 0 || Math.abs(odd) < 1e-13 * even) return false;
  const tangent = odd / (Math.abs(even) + amplitude);
  const norm = 1 / Math.sqrt(1 + tangent * tangent);
  const cosine = even < 0 ? tangent * norm : norm;
  const sine = even < 0 ? norm : tangent * norm;
  for (let k = 0; k < 3; k++) {
    const first = axes[i + k];
    axes[i + k] = cosine * first + sine * axes[j + k];
    axes[j + k] = cosine * axes[j + k] - sine * first;
  }
  return true;
}

function takeRotation({ rotation }: Pose): void {
  // Each branch is the quaternion times one of its components, chosen to be far from zero.
  let x = axes[5] - axes[7];
  let y = axes[6] - axes[2];
  let z = axes[1] - axes[3];
  let w = 1 + axes[0] + axes[4] + axes[8];
  if (w < 1) {
    if (axes[0] > axes[4] && axes[0] > axes[8]) {
      w = x;
      x = 1 + axes[0] - axes[4] - axes[8];
      y = axes[1] + axes[3];
      z = axes[2] + axes[6];
    } else if (axes[4] > axes[8]) {
      w = y;
      x = axes[1] + axes[3];
      y = 1 - axes[0] + axes[4] - axes[8];
      z = axes[5] + axes[7];
    } else {
      w = z;
      x = axes[2] + axes[6];
      y = axes[5] + axes[7];
      z = 1 - axes[0] - axes[4] + axes[8];
    }
  }
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  rotation.x = x / length;
  rotation.y = y / length;
  rotation.z = z / length;
  rotation.w = w / length;
}
