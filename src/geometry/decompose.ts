import type { Pose } from './pose.js';
import { Vector } from './vector.js';

const MAX_SWEEPS = 24;

/** The axes of the rotation being sought. */
const axes = [new Vector(), new Vector(), new Vector()];
const candidate = new Vector();

/**
 * Sets the rotation and scale of `pose` to those closest, in least squares, to the matrix with these
 * three columns. A mirror becomes a negative X scale, as in three.js.
 */
export function decompose(columns: readonly Vector[], pose: Pose): void {
  guessAxes(columns);
  for (let sweep = 0, turned = true; turned && sweep < MAX_SWEEPS; sweep++) {
    turned = false;
    for (let i = 0; i < 3; i++) turned = alignPair(columns, i, (i + 1) % 3) || turned;
  }
  for (let i = 1; i < 3; i++) {
    if (axes[i].dot(columns[i]) >= 0) continue;
    axes[i].times(-1);
    axes[0].times(-1);
  }
  pose.scale.set(axes[0].dot(columns[0]), axes[1].dot(columns[1]), axes[2].dot(columns[2]));
  takeRotation(pose);
}

/** Gram–Schmidt, longest column first; exact unless the matrix is sheared. */
function guessAxes(columns: readonly Vector[]): void {
  let first = 0;
  for (let i = 1; i < 3; i++) if (columns[i].dot(columns[i]) > columns[first].dot(columns[first])) first = i;
  const main = axes[first];
  main.copy(columns[first]);
  if (!main.normalize()) main.set(1, 0, 0);

  let second = -1;
  // The last terms try the world's axes, for a matrix whose columns lie on one line.
  for (let i = 1; second < 0; i++) {
    const index = (first + i) % 3;
    if (index === first) continue;
    if (i < 3) candidate.copy(columns[index]);
    else candidate.set(+(index === 0), +(index === 1), +(index === 2));
    if (i > 6) candidate.set(+(first === 0), +(first === 1), +(first === 2));
    if (!candidate.normalize()) continue;
    candidate.add(main, -candidate.dot(main));
    if (candidate.dot(candidate) > 1e-8) second = index;
  }
  candidate.normalize();
  axes[second].copy(candidate);
  const third = 3 - first - second;
  axes[third].cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
}

/** Turns two axes in their plane to fit their columns best, and says whether they moved. */
function alignPair(columns: readonly Vector[], i: number, j: number): boolean {
  const a = axes[i];
  const b = axes[j];
  const aa = a.dot(columns[i]);
  const ba = b.dot(columns[i]);
  const ab = a.dot(columns[j]);
  const bb = b.dot(columns[j]);
  // The fit is a sinusoid in twice the angle, with these two amplitudes.
  const even = aa * aa + bb * bb - ab * ab - ba * ba;
  const odd = 2 * (aa * ba - bb * ab);
  if (!(Math.abs(odd) > 1e-13 * Math.abs(even))) return false;
  const tangent = odd / (Math.abs(even) + Math.sqrt(even * even + odd * odd));
  const norm = 1 / Math.sqrt(1 + tangent * tangent);
  const cosine = even < 0 ? tangent * norm : norm;
  const sine = even < 0 ? norm : tangent * norm;
  candidate.copy(a);
  a.times(cosine);
  a.add(b, sine);
  b.times(cosine);
  b.add(candidate, -sine);
  return true;
}

function takeRotation({ rotation }: Pose): void {
  const a = axes[0];
  const b = axes[1];
  const c = axes[2];
  // Each branch is the quaternion times one of its components, chosen to be far from zero.
  let x = b.z - c.y;
  let y = c.x - a.z;
  let z = a.y - b.x;
  let w = 1 + a.x + b.y + c.z;
  if (w < 1) {
    if (a.x > b.y && a.x > c.z) {
      w = x;
      x = 1 + a.x - b.y - c.z;
      y = a.y + b.x;
      z = a.z + c.x;
    } else if (b.y > c.z) {
      w = y;
      x = a.y + b.x;
      y = 1 - a.x + b.y - c.z;
      z = b.z + c.y;
    } else {
      w = z;
      x = a.z + c.x;
      y = b.z + c.y;
      z = 1 - a.x - b.y + c.z;
    }
  }
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  rotation.x = x / length;
  rotation.y = y / length;
  rotation.z = z / length;
  rotation.w = w / length;
}
