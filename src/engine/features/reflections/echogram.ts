// The energy that reaches the listener from one source, by its time after the direct sound, as the listener's paths tell it.

import {
  add,
  all,
  div,
  dot,
  lengthSquared,
  most,
  mul,
  mulAdd,
  root,
  square,
  sub,
  total,
} from '../../../common/simd/lanes';
import { addressOf } from '../../../common/simd/record';
import { isBlocked } from '../obstacles/rays';
import { world } from '../obstacles/records';
import { allX, allY, allZ, along, between, times } from '../obstacles/vectors';
import { BINS, binOf, EARLY_BINS, hitsOf } from './bins';
import type { MirrorImages } from './images';
import { type FourVertices, paths, VERTICES } from './paths';
import { leftByAir, midOf } from './state';

/** Square metres. A nearer vertex counts as this near, or one might outweigh all others. */
const NEAREST: f32 = 0.25;
/** What weighing a vertex, and tallying one, take in the units of `world.work`. */
const VERTICES_TO_A_UNIT = 5;
const TALLYING = 4;

/** The importance of each vertex to the source at hand. */
let importances: usize = 0;

export const IMPORTANCE_BYTES: usize = 4 * VERTICES;

export function supplyImportances(address: usize): void {
  importances = address;
}

/** What four vertices reflect of a source towards the listener, if nothing is between. `mirrors` is 1, or 0 to leave the lobe out. @inline */
function reflected(four: FourVertices, source: v128, mirrors: v128): v128 {
  const x = sub(allX(source), four.x);
  const y = sub(allY(source), four.y);
  const z = sub(allZ(source), four.z);
  const squared = add(lengthSquared(x, y, z), all(1e-6));
  const per = div(all(1), root(squared));
  const cos = most(all(0), mul(dot(x, y, z, four.normalX, four.normalY, four.normalZ), per));
  const lobe = square(square(most(all(0), mul(dot(x, y, z, four.mirrorX, four.mirrorY, four.mirrorZ), per))));
  return div(mul(cos, mulAdd(mul(lobe, mirrors), four.mirrored, four.scattered)), most(squared, all(NEAREST)));
}

@unmanaged
export class Echogram {
  /** Sums over paths, whose fourth lanes count hits. The later bins are softened, and tell only how `sum` is spread. */
  sum: v128;
  bins: InlineArray<v128, typeof BINS>;
  /** The directions from which the early and the later bins come, each times its energy at 1 kHz. */
  early: v128;
  late: v128;
  paths: f32;
  /** The sum of the squares of what each path has brought at 1 kHz. */
  squares: f32;
  /** The same, but fading as `paths` does and not as its square. Over `paths`, it is the variance of one path. */
  scatter: f32;
  /** While gathering: the path at hand, and what it has brought so far. */
  path: u32;
  brought: f32;

  /** At 1 kHz. */
  get energy(): f32 {
    return this.paths > 0 ? midOf(this.sum) / this.paths : 0;
  }

  get hits(): f32 {
    return hitsOf(this.sum);
  }

  /** How many paths of equal weight would tell as much. Its relative error is one over the root of that. */
  get evidence(): f32 {
    const sum = midOf(this.sum);
    return this.squares > 1e-30 ? (sum * sum) / this.squares : 0;
  }

  /** Keeps a share of itself, and adds another. */
  absorb(kept: f32, other: Echogram): void {
    for (let bin = 0; bin < BINS; bin++) {
      const old = hitsOf(this.bins[bin]) < 1e-3 ? all(0) : this.bins[bin];
      this.bins[bin] = along(other.bins[bin], old, kept);
    }
    this.sum = along(other.sum, this.hits < 1e-3 ? all(0) : this.sum, kept);
    const isEmpty = this.hits === 0;
    this.early = isEmpty ? all(0) : along(other.early, this.early, kept);
    this.late = isEmpty ? all(0) : along(other.late, this.late, kept);
    this.squares = isEmpty ? 0 : other.squares + this.squares * kept * kept;
    this.scatter = isEmpty ? 0 : other.squares + this.scatter * kept;
    this.paths = other.paths + this.paths * kept;
  }

  /**
   * Becomes what the last `count` vertices tell of a source. They are all weighed, and about `rays` of them are chosen by
   * that weight to be tested for sight of it. `phase` is from 0 to 1. What its `images` reflect is left to those.
   */
  gather(source: v128, images: MirrorImages, count: i32, rays: i32, phase: f32): void {
    memory.fill(addressOf(this), 0, offsetof<Echogram>());
    const oldest = i32((paths.head - count) & (VERTICES - 1));
    if (count === 0) return;
    this.paths = f32(paths.begun - paths.ring.vertices[oldest].pathsBefore);
    let sums = all(0);
    for (let index = 0; index < count; index += 4) {
      const four = reflected(paths.ring.fours[((oldest + index) & (VERTICES - 1)) >> 2], source, all(1));
      v128.store(importances + 4 * index, four);
      sums = add(sums, four);
    }
    world.work += count / VERTICES_TO_A_UNIT;
    const step = total(sums) / f32(rays);
    if (!(step > 1e-20)) return;
    let left = step * phase;
    for (let four = 0; four < count; four += 4) {
      const sum = total(v128.load(importances + 4 * four));
      if (left >= sum) {
        left -= sum;
        continue;
      }
      for (let index = four; index < four + 4; index++) {
        left -= load<f32>(importances + 4 * index);
        if (left >= 0) continue;
        const chosen = ceil(-left / step) * step;
        left = max<f32>(0, left + chosen);
        this.tally((oldest + index) & (VERTICES - 1), source, images, chosen / load<f32>(importances + 4 * index));
      }
    }
  }

  /** `weight` is one over the chance that the vertex had of being chosen. */
  private tally(index: i32, source: v128, images: MirrorImages, weight: f32): void {
    const vertex = paths.ring.vertices[index];
    if (isBlocked(vertex.point, source)) return;
    world.work += TALLYING;
    const hasImage = vertex.bounces === 1 && images.find(vertex.point, vertex.normal) !== null;
    const lanes = memory.data(16, 16);
    v128.store(lanes, reflected(paths.ring.fours[index >> 2], source, all(hasImage ? 0 : 1)));
    const distance = between(vertex.point, source);
    const share = load<f32>(lanes + 4 * (index & 3)) * weight * 4 * Mathf.PI;
    const energy = times(mul(vertex.weight, leftByAir(distance)), share);
    const bin = binOf(vertex.length + distance - between(source, world.listener));
    const squared = max(distance * distance, NEAREST);
    const softened = times(energy, bin < EARLY_BINS ? 1 : squared / (squared + paths.softening));
    this.sum = add(this.sum, f32x4.replace_lane(energy, 3, 1));
    this.bins[bin] = add(this.bins[bin], f32x4.replace_lane(softened, 3, 1));
    // The first vertex of a path was cast before that was counted.
    const path = vertex.pathsBefore + u32(vertex.bounces === 1);
    if (path !== this.path) this.brought = 0;
    this.path = path;
    this.squares += midOf(energy) * (this.brought * 2 + midOf(energy));
    this.brought += midOf(energy);
    if (bin < EARLY_BINS) this.early = along(this.early, vertex.start, midOf(energy));
    else this.late = along(this.late, vertex.start, midOf(energy));
  }
}
