// Links join junctions that see each other, across obstacles. Most are made when the listener's search first needs them.
// A link is only a hint: every leg of a path is tested against the faces before it is heard.

import { fixed } from '../../../common/simd/record';
import type { List } from '../../core/list';
import { isBuried, junctionFor, junctionOf, layersOf, placeJunction, pool } from './junctions';
import { isBlocked } from './rays';
import { LOOSE, type Obstacle, world } from './records';
import { epochs, hasChangedAlong, hasChangedAt } from './regions';
import { HORIZON, look, NEIGHBOURS } from './sight';
import { type Junction, MAX_JUNCTIONS, MAX_LINKS, type View } from './workspace';

/** Metres that a junction looks. A loose obstacle's look less far, since they may have to look often. */
const RANGE: f32 = 1000;
const LOOSE_RANGE: f32 = 8;
/** One junction in so many looks as far as it can, however many neighbours it has. */
const SCOUTS = 4;

@unmanaged
class Linker {
  /** Obstacles whose waypoints are all to be linked: those with a new shape, which `flush()` waits for, and loose ones. */
  awaited: Inline<List>;
  due: Inline<List>;
  /** Counts the junctions that have been linked. */
  linked: u32;
  /** Whether the host is having `awaited` linked between its blocks. */
  betweenBlocks: bool;
}

export const linker = fixed<Linker>();
const view = fixed<View>();

/** Whether what is around it has changed since it was linked. */
export function isOutdated(junction: Junction): bool {
  return junction.bereft || hasChangedAt(junction.position, junction.linkedIn);
}

export function link(junction: Junction): void {
  const layers = layersOf(junction);
  const isLoose = junction.owner.layer === LOOSE;
  const before = junction.position;
  if (isLoose || hasChangedAt(before, junction.placedIn)) placeJunction(junction);
  const moved = isLoose || v128.any_true(v128.xor(before, junction.position));

  let kept = 0;
  for (let i = 0; i < junction.linkCount; i++) {
    const other = junctionOf(junction.links[i]);
    if (!other) continue;
    const doubtful = moved || hasChangedAlong(junction.position, other.position, junction.linkedIn);
    if (!(doubtful && isBlocked(junction.position, other.position, layers))) junction.links[kept++] = other.handle;
  }
  junction.linkCount = kept;
  junction.linkedIn = epochs.present;
  junction.bereft = false;
  linker.linked++;
  if (isBuried(junction)) return;

  look(
    junction.position,
    layers,
    layers,
    isLoose ? LOOSE_RANGE : RANGE,
    junction.waypoint % SCOUTS ? NEIGHBOURS : HORIZON,
    view,
  );
  for (let i = 0; i < view.count; i++) {
    const other = junctionOf(view.handles[i]);
    if (!other) continue;
    join(junction, other, i);
    join(other, junction, isLoose ? i : -1);
  }
}

/** If `from` has no room, the link replaces the one that `place` chooses, or with a negative one is left out. */
function join(from: Junction, to: Junction, place: i32): void {
  world.work += 2;
  for (let i = 0; i < from.linkCount; i++) if (from.links[i] === to.handle) return;
  if (from.linkCount < MAX_LINKS) from.links[from.linkCount++] = to.handle;
  else if (place >= 0) from.links[MAX_LINKS - 1 - (place % MAX_LINKS)] = to.handle;
}

/** Has all of an obstacle's waypoints linked, unless they are so many that most would never be used. */
export function queueForLinking(obstacle: Obstacle, queue: List): void {
  if (obstacle.linking.list || obstacle.block.waypointCount > MAX_JUNCTIONS) return;
  obstacle.nextPart = 0;
  obstacle.nextWaypoint = 0;
  queue.add(obstacle.linking, changetype<usize>(obstacle));
}

/** Links the waypoints of a `queue` of obstacles until `work` reaches a deadline. */
export function linkQueued(queue: List, deadline: i32): void {
  while (queue.size > 0 && !world.hasSpent(deadline)) {
    const obstacle = queue.head<Obstacle>();
    const isLoose = obstacle.layer === LOOSE;
    world.work++;
    // Once the records have all been used, they go only to what the search reaches.
    if (obstacle.nextPart >= max(1, obstacle.block.partCount) || (pool.used === MAX_JUNCTIONS && !isLoose)) {
      obstacle.linking.leave();
    } else if (obstacle.nextWaypoint === obstacle.meshOf(obstacle.nextPart).waypointCount) {
      obstacle.nextPart++;
      obstacle.nextWaypoint = 0;
    } else if (obstacle.meshOf(obstacle.nextPart).waypoint(obstacle.nextWaypoint).behind && !isLoose) {
      obstacle.nextWaypoint++;
    } else {
      const junction = junctionFor(obstacle, obstacle.nextPart, obstacle.nextWaypoint++);
      if (junction && (isLoose || !junction.linkedIn)) link(junction);
    }
  }
}
