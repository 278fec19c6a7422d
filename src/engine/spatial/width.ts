// Whence each emitter is heard: from its nearest point, or with `spread` from all of its shape.

import {
  above,
  all,
  blend,
  div,
  laneOf,
  lengthSquared,
  most,
  mul,
  only,
  pick,
  square,
  sub,
  transpose,
} from '../../common/simd/lanes';
import { addressOf, type FourVectors, fixed } from '../../common/simd/record';
import { NEAR_FIELD } from '../../geometry/layout';
import { findDirectionOfFour, type Primitives } from '../../geometry/query/primitives';
import { SPREAD } from '../../protocol/kernel.generated';
import type { Pose } from '../motion/pose';
import type { Batch } from './batch';
import type { WidthCache } from './caches';
import { NEEDS_CLOUD } from './emitter';
import type { Arrivals, Members, Poses, Settings, Shapes } from './packet';
import { toColumns, turnColumns } from './poses';

/** Few primitives are due at a time, so they are collected from all packets, four by four. */
const due: Primitives = fixed<Primitives>();
const askers: usize = memory.data(16, 16);
let dueCount = 0;
const ROWS: usize = addressOf(fixed<FourVectors>());

/** Asks the primitives whose width is due, and gives each answer to its emitter's cache. */
export function renewWidths(batch: Batch): void {
  for (let index = 0; index < batch.packetCount; index++) {
    const packet = batch.packets[index];
    collectDue(packet.members, packet.poses, packet.shapes, batch.frame);
  }
  answerDue();
}

function collectDue(members: Members, poses: Poses, shapes: Shapes, frame: f64): void {
  if (!(members.traits & NEEDS_CLOUD)) return;
  const questions = addressOf(fixed<FourVectors>());
  transpose(shapes.listenerX, shapes.listenerY, shapes.listenerZ, shapes.distance, questions);
  for (let lane = 0; lane < members.count; lane++) {
    const emitter = members.at(lane);
    if (!(emitter.traits & NEEDS_CLOUD) || shapes.exactLanes & (1 << lane)) continue;
    const row = questions + 16 * lane;
    const scale = poses.scales[lane];
    if (!emitter.width.asks(frame, v128.load(row), scale, laneOf(shapes.distance, lane), 1)) continue;
    for (let column: usize = 0; column < offsetof<Primitives>('directionX'); column += 16) {
      store<f32>(addressOf(due) + column + 4 * dueCount, load<f32>(addressOf(shapes) + column + 4 * lane));
    }
    store<usize>(askers + 4 * dueCount, addressOf(emitter.width));
    if (++dueCount === 4) answerDue();
  }
}

function answerDue(): void {
  if (dueCount === 0) return;
  findDirectionOfFour(due);
  transpose(due.directionX, due.directionY, due.directionZ, due.width, ROWS);
  for (let lane = 0; lane < dueCount; lane++) {
    changetype<WidthCache>(load<usize>(askers + 4 * lane)).to = v128.load(ROWS + 16 * lane);
  }
  dueCount = 0;
}

/** In the world's frame. */
export function findArrivals(
  members: Members,
  settings: Settings,
  poses: Poses,
  shapes: Shapes,
  frame: f64,
  arrivals: Arrivals,
): void {
  const reach = most(all(f32(NEAR_FIELD)), shapes.distance);
  arrivals.x = div(shapes.offsetX, reach);
  arrivals.y = div(shapes.offsetY, reach);
  arrivals.z = div(shapes.offsetZ, reach);
  arrivals.slack = sub(all(1), square(div(shapes.distance, reach)));
  arrivals.width = all(0);
  if (members.traits & NEEDS_CLOUD) widen(members, settings, shapes, frame, arrivals);
  turnColumns(addressOf(arrivals) + offsetof<Arrivals>('x'), poses.turnX, poses.turnY, poses.turnZ, poses.turnW);
}

/** @inline */
function widen(members: Members, settings: Settings, shapes: Shapes, frame: f64, arrivals: Arrivals): void {
  for (let lane = 0; lane < 4; lane++) {
    const emitter = members.at(lane);
    v128.store(ROWS + 16 * lane, emitter.traits & NEEDS_CLOUD ? emitter.width.at(frame) : all(0));
  }
  toColumns(ROWS, addressOf(shapes) + offsetof<Shapes>('directionX'));
  const spread = only(above(shapes.width, all(0)), settings.of(SPREAD));
  const wide = above(spread, all(0));
  arrivals.x = blend(arrivals.x, shapes.directionX, spread);
  arrivals.y = blend(arrivals.y, shapes.directionY, spread);
  arrivals.z = blend(arrivals.z, shapes.directionZ, spread);
  arrivals.width = only(wide, mul(shapes.width, spread));
  const slack = sub(all(1), lengthSquared(arrivals.x, arrivals.y, arrivals.z));
  arrivals.slack = pick(wide, most(all(0), slack), arrivals.slack);
}

/** Brings them into the listener's frame. */
export function faceListener(head: Pose, arrivals: Arrivals): void {
  const arrival = addressOf(arrivals) + offsetof<Arrivals>('x');
  turnColumns(arrival, all(f32(head.qx)), all(f32(head.qy)), all(f32(head.qz)), all(f32(-head.qw)));
}
