// Paths are traced from the listener, one after another, and the latest vertices are kept. Every source shares them.

import { sine } from '../../../common/simd/functions';
import { all, first, mul, sub } from '../../../common/simd/lanes';
import type { Random } from '../../../common/simd/random';
import { addressOf, fixed } from '../../../common/simd/record';
import { findNearestHit, type Hit } from '../obstacles/rays';
import { ALL, world } from '../obstacles/records';
import { along, inner, times, unit, vector } from '../obstacles/vectors';
import { countScout, notePlane } from './planes';
import { carried, forgetRide, noteWitness } from './ride';
import { ringing } from './ringing';
import { leftByAir, midOf } from './state';

/** A power of two. A ray that meets nothing takes a place too. */
export const VERTICES = 16_384;
/** While anything moves, only so many of the last are of use. */
export const RECENT = 4096;
const FOURS = VERTICES / 4;
/** Metres: the longest ray, and the height above its face at which a vertex is kept. */
const REACH: f32 = 400;
const HEIGHT: f32 = 0.01;
/** It ends a path between faces that absorb nothing. */
const MOST_BOUNCES = 2000;

/** What a source weighs, for four vertices. */
@unmanaged
export class FourVertices {
  x: v128;
  y: v128;
  z: v128;
  normalX: v128;
  normalY: v128;
  normalZ: v128;
  /** The direction in which a mirror would send the path on. */
  mirrorX: v128;
  mirrorY: v128;
  mirrorZ: v128;
  /** The reflectance per steradian: of the scattered share, and at the peak of the mirrored share's lobe. */
  scattered: v128;
  mirrored: v128;
}

/** What is read only of the vertices that a source has chosen. */
@unmanaged
export class PathVertex {
  /** The energy that the path carries from here to the listener, over its chance of having come so far. */
  weight: v128;
  /** The direction in which the path left the listener. */
  start: v128;
  point: v128;
  normal: v128;
  /** Metres from the listener. */
  length: f32;
  bounces: i32;
  /** How many paths were begun before this ray. */
  pathsBefore: u32;
}

@unmanaged
export class PathRing {
  fours: InlineArray<FourVertices, typeof FOURS>;
  vertices: InlineArray<PathVertex, typeof VERTICES>;
}

@unmanaged
class ListenerPaths {
  /** Of the path under way. It ends where its chance of going on falls to `fate`. */
  point: v128;
  direction: v128;
  start: v128;
  energy: v128;
  length: f32;
  fate: f32;
  /** The first of an echogram's bins that it has yet to reach. */
  bin: i32;
  /** 0 between paths. */
  bounces: i32;
  begun: u32;
  scouts: u32;
  /** Counts the rays, in whole fours between calls. It may wrap. Only the last `valid` are of this place. */
  head: u32;
  valid: i32;
  /** Metres: the mean length of a ray that meets something. */
  freePath: f32;
  random: Inline<Random>;
  ring: PathRing;
  /** The rays since the listener or an obstacle last moved, up to `VERTICES`. */
  atRest: i32;

  /** Square metres that are added to a late vertex's squared distance, or the few near a source would decide its decay. */
  get softening(): f32 {
    return this.freePath * this.freePath;
  }

  /** How many of the last vertices tell how things are now. */
  get current(): i32 {
    return min(this.valid, max(this.atRest, RECENT));
  }
}

export const paths: ListenerPaths = fixed<ListenerPaths>();
const hit: Hit = fixed<Hit>();

export function forgetPaths(): void {
  paths.valid = 0;
  paths.bounces = 0;
  ringing.fade(0);
  forgetRide();
}

export function carryPaths(): void {
  paths.point = carried(paths.point);
  for (let age = paths.current; age > 0; age--) {
    const index = i32((paths.head - age) & (VERTICES - 1));
    const vertex = paths.ring.vertices[index];
    vertex.point = carried(vertex.point);
    scatterLanes(addressOf(paths.ring.fours[index >> 2]) + 4 * (index & 3), vertex.point);
  }
}

/** From 0 to 1: a sequence that fills the range evenly, by a `step` of 32 bits. @inline */
function evenly(index: u32, step: u32): f32 {
  return (f32((index * step) >> 8) + 0.5) / 16777216;
}

/** Even numbers from 0 to 1 give even directions. */
function directionOf(height: f32, turn: f32): v128 {
  const y = height * 2 - 1;
  const half = (turn - 0.5) * Mathf.PI;
  const both = sine(f32x4(half, Mathf.PI / 2 - abs(half), 0, 0));
  const sin = first(both);
  const cos = f32x4.extract_lane(both, 1);
  const radius = sqrt(f32(1) - y * y);
  return vector(radius * (cos * cos - sin * sin), y, radius * 2 * sin * cos);
}

/** The normal of what a ray has met, on the ray's side. */
export function facing(met: Hit, direction: v128): v128 {
  const normal = met.normal;
  return times(normal, inner(normal, direction) > 0 ? -1 : 1);
}

/** A point just short of a face. It lies on the ray, and so never beyond another face. */
export function shortOf(from: v128, direction: v128, distance: f32, normal: v128): v128 {
  return along(from, direction, distance - min(distance / 2, HEIGHT / (abs(inner(normal, direction)) + 1e-6)));
}

/** Casts rays that only look for planes. */
export function scout(rays: i32): void {
  for (let ray = 0; ray < rays; ray++) {
    const index = paths.scouts++;
    const direction = directionOf(evenly(index, 0xc13fa9a9), evenly(index, 0x91e10da5));
    countScout();
    if (!findNearestHit(world.listener, along(world.listener, direction, REACH), ALL, hit)) continue;
    notePlane(along(world.listener, direction, hit.share * REACH), facing(hit, direction));
  }
}

function beginPath(): void {
  // The steps are those of the R₃ sequence, so the paths' directions and lengths are spread evenly.
  const index = paths.begun++;
  paths.start = directionOf(evenly(index, 0xd1b54a33), evenly(index, 0xabc98389));
  paths.fate = evenly(index, 0x8cb92ba7);
  paths.direction = paths.start;
  paths.point = world.listener;
  paths.energy = f32x4(1, 1, 1, 0);
  paths.length = 0;
  paths.bin = 0;
  countScout();
}

/** Writes the three lanes of a vector down three columns. @inline */
function scatterLanes(column: usize, value: v128): void {
  v128.store32_lane(column, value, 0);
  v128.store32_lane(column + 16, value, 1);
  v128.store32_lane(column + 32, value, 2);
}

/** The integral of a cos⁴ lobe times the cosine to the normal, by the cosine at which its axis leaves the face. */
function areaOfLobe(cos: f32): f32 {
  const rest = f32(1) - cos;
  return cos * 1.047 + rest * rest * rest * 0.196;
}

function extend(): void {
  const index = i32(paths.head++ & (VERTICES - 1));
  const vertex = paths.ring.vertices[index];
  const lane = addressOf(paths.ring.fours[index >> 2]) + 4 * (index & 3);
  vertex.pathsBefore = paths.begun;
  if (paths.bounces === 0) beginPath();
  const direction = paths.direction;
  const met = findNearestHit(paths.point, along(paths.point, direction, REACH), ALL, hit);
  const distance = hit.share * REACH;
  noteWitness(index, met ? hit.obstacle : null);
  // A path that has run into the very corner of two faces cannot leave it.
  if (!met || distance < 1e-4) {
    for (let column: usize = 0; column < offsetof<FourVertices>(); column += 16) store<f32>(lane + column, 0);
    vertex.point = paths.point;
    paths.bounces = 0;
    return;
  }
  const normal = facing(hit, direction);
  const cos = -inner(normal, direction);
  const mirror = along(direction, normal, cos * 2);
  const scattering = midOf(hit.obstacle.scattering);
  if (paths.bounces === 0) notePlane(along(paths.point, direction, distance), normal);
  paths.point = shortOf(paths.point, direction, distance, normal);
  paths.length += distance;
  paths.freePath += (distance - paths.freePath) / f32(min(paths.valid + 4, 1024));
  const chance = paths.bounces === 0 ? f32(1) : chanceOf(paths.energy);
  paths.bin = ringing.noteFlight(paths.bin, paths.length, times(paths.energy, f32(1) / chance));
  paths.energy = mul(mul(paths.energy, sub(all(1), hit.obstacle.absorption)), leftByAir(distance));

  vertex.weight = times(paths.energy, f32(1) / chance);
  vertex.start = paths.start;
  vertex.point = paths.point;
  vertex.normal = normal;
  vertex.length = paths.length;
  vertex.bounces = ++paths.bounces;
  ringing.noteVertex(sub(world.listener, vertex.point), normal, vertex.length, vertex.weight, paths.softening);
  const reflects: f32 = chanceOf(paths.energy) > 0 ? 1 : 0;
  scatterLanes(lane + offsetof<FourVertices>('x'), paths.point);
  scatterLanes(lane + offsetof<FourVertices>('normalX'), normal);
  scatterLanes(lane + offsetof<FourVertices>('mirrorX'), mirror);
  store<f32>(lane, (reflects * scattering) / Mathf.PI, offsetof<FourVertices>('scattered'));
  store<f32>(lane, (reflects * (f32(1) - scattering)) / areaOfLobe(cos), offsetof<FourVertices>('mirrored'));

  if (chanceOf(paths.energy) < paths.fate || paths.bounces === MOST_BOUNCES) paths.bounces = 0;
  paths.direction = mirror;
  if (f32(paths.random.next()) >= scattering) return;
  // Lambert's law.
  paths.direction = unit(along(normal, directionOf(f32(paths.random.next()), f32(paths.random.next())), 0.999));
}

/** That a path with so much energy left goes on. It falls half as fast as the energy, so the late part of a tail has vertices too. */
function chanceOf(energy: v128): f32 {
  return max(sqrt(midOf(energy)), max(first(energy), f32x4.extract_lane(energy, 2)));
}

/** Casts so many rays, or as many as fit in `work`. */
export function tracePaths(rays: i32, work: i32): void {
  const deadline = world.work + work;
  let cast = 0;
  for (; cast < rays && !world.hasSpent(deadline); cast += 4) {
    for (let lane = 0; lane < 4; lane++) extend();
    paths.valid = min(paths.valid + 4, VERTICES);
    paths.atRest = min(paths.atRest + 4, VERTICES);
  }
  ringing.fade(f32(1) - f32(cast) / f32(max(paths.atRest, RECENT)));
}
