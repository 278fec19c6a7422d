import { buildCloud, lengthOf, mix, type Rod, type Triple } from './build-cloud.js';
import { Crossings } from './crossings.js';
import { SEGMENT, TRIANGLE } from './layout.js';

const ALONG_X: Triple = [1, 0, 0];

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

/** The cloud of triangles, each hatched along its longest edge, or null if they have no area. */
export function cloudOfArea(corners: Float64Array): Float64Array | null {
  const triangles = [];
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
    triangles.push({ at, apex: opposite.indexOf(base), base, area, facing: mix(normal, 0.5 / area, normal, 0) });
  }
  if (total === 0) return null;

  const spacing = Math.sqrt(total) / 128;
  const rods: Rod[] = [];
  for (const { at, apex, base, area, facing } of triangles) {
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

/**
 * The cloud of what a closed mesh encloses, or a polygon extruded to `height`, from a grid of lines along X.
 * Null if that is nothing.
 */
export function cloudOfInside(
  corners: Float64Array,
  bounds: Float64Array,
  stride: number,
  height = 0,
): Float64Array | null {
  const low = [Infinity, -height / 2, Infinity];
  const high = [-Infinity, height / 2, -Infinity];
  if (stride === TRIANGLE) low[1] = high[1] = corners[1];
  corners.forEach((value, at) => {
    low[at % 3] = Math.min(low[at % 3], value);
    high[at % 3] = Math.max(high[at % 3], value);
  });
  const [, tall, deep] = mix(high, 1, low, -1);
  if (deep === 0) return null;
  const lines = stride === SEGMENT ? 512 : 2048;
  const layers = Math.min(
    Math.max(Math.round(Math.sqrt((lines * tall) / deep)), stride === SEGMENT ? 1 : 12),
    lines / 16,
  );
  const rows = Math.ceil(lines / layers);
  const dy = tall / layers;
  const dz = deep / rows;

  const rods: Rod[] = [];
  const crossings = new Crossings(corners, bounds, stride, 0);
  for (let line = 0; line < layers * rows; line++) {
    const y = low[1] + (Math.floor(line / rows) + 0.5) * dy;
    const z = low[2] + ((line % rows) + 0.5) * dz;
    const found: [x: number, sense: number][] = [];
    crossings.origin.set(0, stride === SEGMENT ? 0 : y, z);
    crossings.count(found);
    found.sort((a, b) => a[0] - b[0]);
    const total = crossings.ahead + crossings.behind;
    crossings.behind = 0;
    for (let i = 1; i < found.length; i++) {
      crossings.behind += found[i - 1][1];
      crossings.ahead = total - crossings.behind;
      const length = found[i][0] - found[i - 1][0];
      if (length > 1e-9 * deep && crossings.isInside()) {
        rods.push(rodBetween([found[i - 1][0], y, z], [found[i][0], y, z], length, ALONG_X));
      }
    }
  }
  return rods.length > 0 ? buildCloud(rods, 10, [0, (dy * dy) / 12, (dz * dz) / 12]) : null;
}
