// Adds, moves and removes obstacles, and tells the links where that has happened.

import { add, all, div, laneOf, magnitude, square, sub } from '../../../common/simd/lanes';
import type { Asset } from '../../core/asset';
import type { Affine, ShapeBlock } from './blocks';
import { fileObstacle, unfileObstacle } from './layers';
import { linker, queueForLinking } from './links';
import { FIXED, LOOSE, type Obstacle, type ObstacleMaterial, toWorld, world } from './records';
import { noteChange } from './regions';
import { between, highest, inner, lengthOf, lowest, rotate, times, vector } from './vectors';

/** Metres across. A smaller obstacle that moves is loose. */
const SMALL: f32 = 6;
/** Metres: the most that a panel measures along each of its three sides, the shortest first. It is loose even at rest. */
const PANEL_DEPTH: f32 = 0.25;
const PANEL_WIDTH: f32 = 2.6;
const PANEL_LENGTH: f32 = 3.2;
/** One that is smaller than this, in metres or as a share of its first size, is not in the way: games hide things by a scale of 0. */
const SPECK: f32 = 0.02;
const SHRUNK: f32 = 0.001;
/** Metres that an obstacle moves before the links take notice, and the least seconds between two such times. */
const STRAY: f32 = 0.04;
const NOTICE_REST: f64 = 0.2;

let serials: u32 = 0;

/** Gives an obstacle that has none a shape, which acts from its next `placeObstacle`. */
export function addObstacle(obstacle: Obstacle, blocks: Asset, isNew: bool): void {
  obstacle.blocks = blocks;
  obstacle.block = changetype<ShapeBlock>(blocks.item(0).data);
  obstacle.serial = ++serials;
  obstacle.pose = 0;
  obstacle.layer = FIXED;
  obstacle.movedAt = -Infinity;
  world.count++;
  if (isNew) queueForLinking(obstacle, linker.awaited);
}

export function removeObstacle(obstacle: Obstacle): void {
  if (obstacle.pose) leaveLayer(obstacle);
  obstacle.linking.leave();
  obstacle.blocks = null;
  obstacle.serial = 0;
  world.count--;
  world.changes++;
}

function leaveLayer(obstacle: Obstacle): void {
  unfileObstacle(obstacle);
  if (obstacle.layer === FIXED) noteChange(obstacle.noticedLow, obstacle.noticedHigh);
}

export function isPanel(obstacle: Obstacle): bool {
  const map = obstacle.map;
  const sides = times(
    f32x4.mul(obstacle.block.half, vector(lengthOf(map.columnX), lengthOf(map.columnY), lengthOf(map.columnZ))),
    2,
  );
  const width = inner(sides, vector(1, 1, 1)) - lowest(sides) - highest(sides);
  return lowest(sides) <= PANEL_DEPTH && width <= PANEL_WIDTH && highest(sides) <= PANEL_LENGTH;
}

/** `rotation` is a unit quaternion. */
export function poseObstacle(obstacle: Obstacle, x: f64, y: f64, z: f64, rotation: v128, scale: v128): void {
  const block = obstacle.block;
  const map = obstacle.map;
  const ratios = f32x4.replace_lane(div(scale, block.builtScale), 3, 1);
  const sizes = v128.or(f32x4.pmax(magnitude(ratios), all(1e-4)), v128.and(ratios, all(-0.0)));
  const back = f32x4.mul(rotation, f32x4(-1, -1, -1, 1));
  map.columnX = times(rotate(vector(1, 0, 0), rotation), f32x4.extract_lane(sizes, 0));
  map.columnY = times(rotate(vector(0, 1, 0), rotation), f32x4.extract_lane(sizes, 1));
  map.columnZ = times(rotate(vector(0, 0, 1), rotation), f32x4.extract_lane(sizes, 2));
  map.inverseX = div(rotate(vector(1, 0, 0), back), sizes);
  map.inverseY = div(rotate(vector(0, 1, 0), back), sizes);
  map.inverseZ = div(rotate(vector(0, 0, 1), back), sizes);
  map.stretch = highest(magnitude(sizes));
  obstacle.x = x + offsetOfBlock(block, map, 0);
  obstacle.y = y + offsetOfBlock(block, map, 1);
  obstacle.z = z + offsetOfBlock(block, map, 2);
}

/** One row of a map, times the block's centre. It is in doubles, since that may be far from the shape's origin. */
function offsetOfBlock(block: ShapeBlock, map: Affine, row: i32): f64 {
  return (
    block.centreX * laneOf(map.columnX, row) +
    block.centreY * laneOf(map.columnY, row) +
    block.centreZ * laneOf(map.columnZ, row)
  );
}

/** Brings it to where `poseObstacle` has put it. Unless it `hasMoved`, it has just come, or the world's origin has moved. */
export function placeObstacle(obstacle: Obstacle, hasMoved: bool): void {
  const arriving = obstacle.pose++ === 0;
  const map = obstacle.map;
  map.position = toWorld(obstacle.x, obstacle.y, obstacle.z);
  const half = map.boxOut(obstacle.block.half);
  obstacle.low = sub(map.position, half);
  obstacle.high = add(map.position, half);
  const size = lengthOf(half) * 2;
  if (hasMoved) obstacle.movedAt = world.now;

  const layer =
    isPanel(obstacle) || (obstacle.movedAt > -Infinity && size < (obstacle.layer === LOOSE ? SMALL * 2 : SMALL))
      ? LOOSE
      : FIXED;
  const switched = layer !== obstacle.layer;
  if (switched && !arriving) leaveLayer(obstacle);
  obstacle.layer = layer;
  if (size > max(SPECK, SHRUNK * lengthOf(obstacle.block.half)) && size < Infinity) fileObstacle(obstacle);
  else unfileObstacle(obstacle);
  world.changes++;
  if (!hasMoved || switched) notice(obstacle);
}

/** Has the links take notice of where a moving obstacle is, now and then. Returns whether they are yet to. */
export function noticeMove(obstacle: Obstacle): bool {
  if (!(max(between(obstacle.low, obstacle.noticedLow), between(obstacle.high, obstacle.noticedHigh)) > STRAY))
    return false;
  if (world.now - obstacle.noticedAt < NOTICE_REST) return true;
  if (obstacle.layer === FIXED) noteChange(obstacle.noticedLow, obstacle.noticedHigh);
  notice(obstacle);
  return false;
}

function notice(obstacle: Obstacle): void {
  obstacle.noticedLow = obstacle.low;
  obstacle.noticedHigh = obstacle.high;
  obstacle.noticedAt = world.now;
  if (obstacle.layer === FIXED) noteChange(obstacle.low, obstacle.high);
  else queueForLinking(obstacle, linker.due);
}

export function setMaterial(obstacle: Obstacle, material: ObstacleMaterial): void {
  const transmission = square(material.gains);
  // What goes through is not reflected too.
  const absorption = f32x4.pmax(material.absorption, transmission);
  const reflects = v128.or(
    v128.xor(obstacle.absorption, absorption),
    v128.xor(obstacle.scattering, material.scattering),
  );
  if (v128.any_true(v128.or(v128.xor(obstacle.transmission, transmission), reflects))) world.changes++;
  obstacle.transmission = transmission;
  obstacle.absorption = absorption;
  obstacle.scattering = material.scattering;
}
