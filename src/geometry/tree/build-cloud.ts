import { SECOND_AT } from './layout.js';
import { Moments } from './moments.js';

export type Triple = readonly number[];

/** A straight, even piece of a shape. Every kind of shape is hatched into rods, because they are easy to cut. */
export interface Rod {
  middle: Triple;
  /** From one end to the other. */
  span: Triple;
  mass: number;
  /** A unit vector: the tangent of a length, the normal of an area, anything for a volume. */
  facing: Triple;
}

export function mix(a: Triple, timesA: number, b: Triple, timesB: number): Triple {
  return [a[0] * timesA + b[0] * timesB, a[1] * timesA + b[1] * timesB, a[2] * timesA + b[2] * timesB];
}

export function lengthOf(vector: Triple): number {
  return Math.sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

/**
 * Builds a cloud by halving the rods' mass `depth` times, so that its size does not follow the shape's detail.
 * `thickness` is the variance of every rod about its own line, in x, y and z.
 */
export function buildCloud(allRods: Rod[], depth: number, thickness: Triple = [0, 0, 0]): Float64Array {
  const nodes: number[] = [];
  const build = (rods: Rod[], levels: number): void => {
    const moments = new Moments();
    const facings = [0, 0, 0];
    for (const { middle, span, mass, facing } of rods) {
      moments.add(middle, 0, mass);
      moments.spread(span[0], span[1], span[2], mass / 12);
      for (let i = 0; i < 3; i++) facings[i] += mass * facing[i] * facing[i];
    }
    const { mass, centre, scatter } = moments;
    const axis = moments.widest();
    const isLeaf = levels === 0 || rods.length === 1 || scatter[4 * axis] <= mass * Math.max(...thickness);

    const node = nodes.length;
    for (let i = 0; i < 3; i++) scatter[4 * i] += mass * thickness[i];
    // An even box has a variance of a third of its half-axis squared.
    const axes = moments
      .diagonalize()
      .map((x, i) => x * Math.sqrt((3 * Math.abs(scatter[4 * Math.floor(i / 3)])) / mass));
    nodes.push(...centre, ...axes, 0, ...facings.map((sum) => Math.sqrt(sum * mass)));
    if (isLeaf) return;

    const [below, above] = cut(rods, axis, centre[axis]);
    if (below.length === 0 || above.length === 0) return;
    build(below, levels - 1);
    nodes[node + SECOND_AT] = nodes.length;
    build(above, levels - 1);
  };
  build(allRods, depth);
  return new Float64Array(nodes);
}

/** The rods on each side of a plane. Those that cross it are cut in two. */
function cut(rods: Rod[], axis: number, plane: number): Rod[][] {
  const sides: Rod[][] = [[], []];
  for (const rod of rods) {
    const { middle, span, mass, facing } = rod;
    const share = 0.5 + (plane - middle[axis]) / span[axis];
    if (share > 1e-6 && share < 1 - 1e-6) {
      const first = span[axis] > 0 ? 0 : 1;
      const part = (size: number, shift: number): Rod => ({
        middle: mix(middle, 1, span, shift),
        span: mix(span, size, span, 0),
        mass: mass * size,
        facing,
      });
      sides[first].push(part(share, (share - 1) / 2));
      sides[1 - first].push(part(1 - share, share / 2));
    } else sides[middle[axis] < plane ? 0 : 1].push(rod);
  }
  return sides;
}
