import { buildCloud, lengthOf, mix, type Rod, type Triple } from './build-cloud.js';
import { Crossings } from './crossings.js';
import { SEGMENT, TRIANGLE } from './layout.js';

const ALONG_X: Triple = [1, 0, 0];
/** How many lines along X look for the inside of a mesh, and of a polygon. */
const GRID_LINES = 2048;
const POLYGON_ROWS = 512;
const POLYGON_RODS = 20_000;

function cornerAt(corners: Float64Array, at: number): Triple {
  return [corners[at], corners[at + 1], corners[at + 2]];
}

function rodBetween(from: Triple, to: Triple, mass: number, facing: Triple): Rod {
  return { middle: mix(from, 0.5, to, 0.5), span: mix(to, 1, from, -1), mass, facing };
}

/** The cloud of the first edge of every piece, thickened to `radius`. With no length at all, it is a point or ball. */
export function cloudOfLength(corners: Float64Array, stride: number, radius = 0): Float64Array {
  const rods: Rod[] = [];
  for (let at = 0; at < corners.length; at += stride) {
    const rod = rodBetween(cornerAt(corners, at), cornerAt(corners, at + 3), 0, ALONG_X);
    rod.mass = lengthOf(rod.span);
    rod.facing = mix(rod.span, 1 / rod.mass, rod.span, 0);
    if (rod.mass > 1e-30) rods.push(rod);
  }
  if (rods.length === 0) rods.push(rodBetween(cornerAt(corners, 0), cornerAt(corners, 0), 1, ALONG_X));
  const variance = (radius * radius) / 4;
  return buildCloud(rods, 12, [variance, variance, variance]);
}

interface Face {
  at: number;
  /** The corner, 0 to 2, opposite the longest edge, and the length of that edge. */
  apex: number;
  base: number;
  area: number;
  facing: Triple;
}

/** The triangles that have an area, and the sum of their areas. */
function measureFaces(corners: Float64Array): { faces: Face[]; total: number } {
  const faces: Face[] = [];
  let total = 0;
  for (let at = 0; at < corners.length; at += TRIANGLE) {
    const [a, b, c] = [0, 3, 6].map((i) => cornerAt(corners, at + i));
    const u = mix(b, 1, a, -1);
    const v = mix(c, 1, a, -1);
    const normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    const area = lengthOf(normal) / 2;
    const opposite = [lengthOf(mix(u, 1, v, -1)), lengthOf(v), lengthOf(u)];
    const base = Math.max(...opposite);
    if (area <= 1e-12 * base * base + 1e-60) continue;
    total += area;
    faces.push({ at, apex: opposite.indexOf(base), base, area, facing: mix(normal, 0.5 / area, normal, 0) });
  }
  return { faces, total };
}

/** The cloud of triangles, each hatched along its longest edge, or null if they have no area. */
export function cloudOfArea(corners: Float64Array): Float64Array | null {
  const { faces, total } = measureFaces(corners);
  if (total === 0) return null;

  const spacing = Math.sqrt(total) / 128;
  const rods: Rod[] = [];
  for (const { at, apex, base, area, facing } of faces) {
    const [tip, left, right] = [0, 1, 2].map((i) => cornerAt(corners, at + 3 * ((apex + i) % 3)));
    // A long sliver needs a few rods too, to taper.
    const count = Math.ceil(Math.max((2 * area) / base / spacing, Math.min(3, base / spacing / 8)));
    for (let i = 0; i < count; i++) {
      const t = (i + 0.5) / count;
      rods.push(rodBetween(mix(tip, 1 - t, left, t), mix(tip, 1 - t, right, t), (2 * area * t) / count, facing));
    }
  }
  return buildCloud(rods, 10);
}

/** The cloud of what a closed mesh encloses, or null if that is too thin for a grid of lines to find. */
export function cloudOfVolume(corners: Float64Array, bounds: Float64Array, woundAlike: boolean): Float64Array | null {
  const [bottom, tall] = extentOf(corners, 1);
  const [back, deep] = extentOf(corners, 2);
  if (tall === 0 || deep === 0) return null;
  const layers = Math.min(Math.max(Math.round(Math.sqrt((GRID_LINES * tall) / deep)), 12), 170);
  const rows = Math.ceil(GRID_LINES / layers);
  const dy = tall / layers;
  const dz = deep / rows;
  const crossings = new Crossings(corners, bounds, TRIANGLE, 0, woundAlike);
  const rods: Rod[] = [];
  for (let layer = 0.5; layer < layers; layer++) {
    for (let row = 0.5; row < rows; row++) addInside(crossings, bottom + layer * dy, back + row * dz, rods);
  }
  const volume = rods.reduce((sum, rod) => sum + rod.mass, 0) * dy * dz;
  const meanThickness = (2 * volume) / measureFaces(corners).total;
  return meanThickness > Math.sqrt(dy * dz) ? buildCloud(rods, 10, [0, (dy * dy) / 12, (dz * dz) / 12]) : null;
}

/** The cloud of a polygon, extruded to `height`, or null if it has no area. */
export function cloudOfPrism(corners: Float64Array, bounds: Float64Array, height: number): Float64Array | null {
  const [back, deep] = extentOf(corners, 2);
  let travel = 0;
  for (let at = 0; at < corners.length; at += SEGMENT) travel += Math.abs(corners[at + 5] - corners[at + 2]);
  // An outline that zigzags crosses every row many times, so it gets fewer rows.
  const rows = Math.ceil(Math.min(POLYGON_ROWS, (8 * POLYGON_RODS * deep) / travel));
  const dz = deep / rows;
  const crossings = new Crossings(corners, bounds, SEGMENT, 0);
  const plan: Rod[] = [];
  for (let row = 0.5; row < rows; row++) addInside(crossings, 0, back + row * dz, plan);
  if (plan.length === 0) return null;

  // A rod is not cut across its thickness, so a tall polygon is stacked from thin layers.
  const area = plan.reduce((sum, rod) => sum + rod.mass, 0) * dz;
  const layers = Math.ceil(Math.min((16 * height) / Math.sqrt(area), 16, POLYGON_RODS / plan.length)) || 1;
  const dy = height / layers;
  const rods: Rod[] = [];
  for (let layer = 0.5; layer < layers; layer++) {
    for (const rod of plan) rods.push({ ...rod, middle: [rod.middle[0], layer * dy - height / 2, rod.middle[2]] });
  }
  return buildCloud(rods, 10, [0, (dy * dy) / 12, (dz * dz) / 12]);
}

function extentOf(corners: Float64Array, axis: number): [start: number, size: number] {
  let low = Infinity;
  let high = -Infinity;
  for (let at = axis; at < corners.length; at += 3) {
    low = Math.min(low, corners[at]);
    high = Math.max(high, corners[at]);
  }
  return [low, high - low];
}

/** Adds a rod for each stretch of a line along X that is inside. */
function addInside(crossings: Crossings, y: number, z: number, rods: Rod[]): void {
  const found: [x: number, sense: number][] = [];
  crossings.origin.set(0, y, z);
  crossings.count(found);
  found.sort((a, b) => a[0] - b[0]);
  const total = crossings.ahead + crossings.behind;
  crossings.behind = 0;
  for (let i = 1; i < found.length; i++) {
    const [from, sense] = found[i - 1];
    const [to] = found[i];
    crossings.behind += sense;
    crossings.ahead = total - crossings.behind;
    if (to - from > 1e-9 && crossings.isInside()) rods.push(rodBetween([from, y, z], [to, y, z], to - from, ALONG_X));
  }
}
