// Dijkstra's search from the listener over the junctions, a few at a time. One serves every emitter, and no change to the
// obstacles starts it again. A junction keeps what the last search found until this one reaches it.

import { fixed } from '../../../common/simd/record';
import { isBuried, junctionOf, pool } from './junctions';
import { isOutdated, link, linker } from './links';
import { findAnyHit, type Hit, isBlocked } from './rays';
import { ALL, FIXED, LOOSE, world } from './records';
import { epochs, hasChangedAlong } from './regions';
import { IN_DEPTH, look } from './sight';
import { between } from './vectors';
import { type Junction, MAX_JUNCTIONS, MAX_OFFERS, type View, workspace } from './workspace';

/** It ends after so many junctions, which leaves records for those at its frontier. */
const MOST_SETTLED = (MAX_JUNCTIONS * 5) / 8;
/** Junctions that one search links again: those near a change, and those that only a distant one may have affected. */
const MOST_RELINKED = 256;
const MOST_REFRESHED = 8;
/** Metres that a route pays to pass through a loose obstacle, for each time that this divides its gain. */
const TOLL_PER_LOSS: f32 = 3;
const MOST_TOLL: f32 = 500;

@unmanaged
class Search {
  from: v128;
  /** When it began, and `world.changes` and `linker.linked` then. */
  begunAt: f64;
  changes: u32;
  linked: u32;
  /** Counts searches, and those that have ended. */
  number: u32;
  ended: u32;
  /** The oldest whose findings still hold. */
  oldest: u32;
  running: bool;
  /** Whether it is the first since the listener jumped. */
  afterJump: bool;
  /** Whether the listener sees many backs of faces, as in a level that is wound the other way. */
  fromBehind: bool;
  /** Whether it has left junctions to be linked again by the next. */
  unfinished: bool;
  settled: i32;
  relinked: i32;
  refreshed: i32;
  offerCount: i32;
}

export const search = fixed<Search>();
const view = fixed<View>();
const hit = fixed<Hit>();

/** Whether a junction has a route to the listener. @inline */
export function isReached(junction: Junction): bool {
  return junction.settledIn >= search.oldest;
}

/** Starts from where the listener is. If it has `jumped`, what was found before is forgotten. */
export function beginSearch(jumped: bool): void {
  search.from = world.listener;
  search.begunAt = world.now;
  search.changes = world.changes;
  search.linked = linker.linked;
  pool.search = ++search.number;
  if (jumped) search.oldest = search.number;
  pool.keptSince = search.oldest;
  search.running = true;
  search.afterJump = jumped;
  search.unfinished = false;
  search.settled = 0;
  search.relinked = 0;
  search.refreshed = 0;
  search.offerCount = 0;
  look(search.from, ALL, FIXED, 1000, IN_DEPTH, view);
  let backs = 0;
  for (let i = 0; i < view.count; i++) {
    const junction = junctionOf(view.handles[i]);
    if (!junction) continue;
    if (junction.behind) backs++;
    offer(junction, between(junction.position, search.from) + tollBetween(search.from, junction.position), 0);
  }
  search.fromBehind = 3 * backs > view.count;
}

/** Goes on until it ends, or `work` reaches a deadline. */
export function continueSearch(deadline: i32): void {
  while (search.running && !world.hasSpent(deadline)) {
    if (search.offerCount > 0 && search.settled < MOST_SETTLED) {
      const junction = junctionOf(takeCheapest());
      world.work += 5;
      if (junction && junction.settledIn !== search.number && junction.offeredIn === search.number) settle(junction);
      continue;
    }
    search.running = false;
    search.oldest = search.number;
    search.ended++;
  }
}

function settle(junction: Junction): void {
  const parent = junctionOf(junction.offeredBy);
  search.settled++;
  junction.settledIn = search.number;
  junction.parent = junction.offeredBy;
  junction.root = parent ? parent.root : junction.handle;
  junction.cost = junction.offer;
  if (needsLinking(junction)) {
    link(junction);
    // Its own links are no reason to search again.
    search.linked++;
  }

  const position = junction.position;
  const isLoose = junction.owner.layer === LOOSE;
  for (let i = 0; i < junction.linkCount; i++) {
    const next = junctionOf(junction.links[i]);
    world.work++;
    if (next) {
      next.usedIn = search.number;
      if (next.settledIn === search.number || isBuried(next)) continue;
      const cost = junction.cost + between(position, next.position) + next.toll;
      if (next.offeredIn === search.number && cost >= next.offer) continue;
      const doubtful =
        isLoose || next.owner.layer === LOOSE || hasChangedAlong(position, next.position, junction.linkedIn);
      if (!(doubtful && isBlocked(position, next.position, FIXED))) {
        offer(next, cost + tollBetween(position, next.position), junction.handle);
        continue;
      }
    }
    junction.links[i--] = junction.links[--junction.linkCount];
    if (next && next.owner.layer === LOOSE) continue;
    junction.bereft = true;
    search.unfinished = true;
  }
}

function needsLinking(junction: Junction): bool {
  // A level that leaks would have the search stall in the void behind its walls.
  if (!junction.linkedIn && (!junction.behind || search.fromBehind)) return true;
  if (junction.linkedIn && !isOutdated(junction))
    return junction.linkedIn !== epochs.present && search.refreshed++ < MOST_REFRESHED;
  if (search.relinked++ < MOST_RELINKED) return true;
  search.unfinished = true;
  return false;
}

/** Metres that a route pays for a loose obstacle in its way. It is infinite if that lets nothing through. */
export function tollBetween(from: v128, to: v128): f32 {
  if (!findAnyHit(from, to, LOOSE, hit)) return 0;
  const power = hit.obstacle.transmission;
  if (!v128.any_true(power)) return Infinity;
  return min(TOLL_PER_LOSS / sqrt(f32x4.extract_lane(power, 1)), MOST_TOLL);
}

function offer(junction: Junction, cost: f32, by: u32): void {
  if (search.offerCount === MAX_OFFERS - 1 || !(cost < Infinity)) return;
  if (junction.offeredIn === search.number && cost >= junction.offer) return;
  junction.offer = cost;
  junction.offeredBy = by;
  junction.offeredIn = search.number;
  const heap = workspace.offers;
  const entry = ((<u64>reinterpret<u32>(cost)) << 32) | <u64>junction.handle;
  let index = ++search.offerCount;
  for (; index > 1 && heap[index >> 1] > entry; index >>= 1) heap[index] = heap[index >> 1];
  heap[index] = entry;
  world.work += 2;
}

function takeCheapest(): u32 {
  const heap = workspace.offers;
  const cheapest = <u32>heap[1];
  const last = heap[search.offerCount--];
  let index = 1;
  for (let child = 2; child <= search.offerCount; child = 2 * index) {
    if (heap[child + 1] < heap[child]) child++;
    if (heap[child] >= last) break;
    heap[index] = heap[child];
    index = child;
  }
  heap[index] = last;
  return cheapest;
}
