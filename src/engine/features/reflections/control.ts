// Shares each quantum's work out among the listener's paths and the sources' turns.

import { fixed } from '../../../common/simd/record';
import { QUANTUM, REVERBERATORS } from '../../../protocol/constants';
import type { List } from '../../core/list';
import { config, framesIn, time } from '../../core/state';
import type { Emitter } from '../../spatial/emitter';
import { catchUp } from '../obstacles/placing';
import { isBlocked } from '../obstacles/rays';
import { world } from '../obstacles/records';
import { between } from '../obstacles/vectors';
import { carryImages, stepEchoes } from './echoes';
import { carryPaths, forgetPaths, paths, RECENT, scout, tracePaths, VERTICES } from './paths';
import { carryPlanes, fadePlanes, forgetPlanes } from './planes';
import { carried, carry, dropAnchor, hasRidden } from './ride';
import { closeSource, forEachSource, type ReflectedSource, sources } from './source';
import { isWanted, reflections } from './state';
import { closeTail, stepTails, tailAt, takeClosed } from './tails';
import { BETWEEN_TURNS, SELDOM, SOON, takeTurn } from './turn';

/** For each second: the rays of the listener's paths and the work that is set aside for them, the rays that look for planes, and the work for turns. */
const PATH_RAYS: f32 = 24_000;
const PATH_WORK: f32 = 400_000;
const SCOUT_RAYS: f32 = 2250;
const TURN_WORK: f32 = 1_000_000;
/** How many times as much is spent while the ring of vertices fills. */
const HASTE: f32 = 3;
/** How many times as many paths may be traced then, and while few reach a source. */
const SCANT_HASTE: f32 = 5;
/** The rays that all but the faint sources share in each second, and the fewest and the most for one. */
const SHARED_RAYS: f32 = 20_000;
const FEWEST_RAYS: f32 = 320;
const MOST_RAYS: f32 = 5000;
/** Seconds in which the counts of the planes' hits fade. */
const PLANE_MEMORY: f32 = 1;
/** Metres that the listener moves at once, beyond which what was traced is of no use. */
const JUMP: f32 = 0.5;
/** Seconds. After a longer gap in the host's time, what rang before it is over. */
const LONGEST_GAP = 0.1;
/** A sound that starts cannot wait, and borrows work from the quanta to come. It gets fewer rays as the debt grows. */
const FIRST_RAYS = 160;
export const MOST_DEBT = 36_000;
/** Where fewer vertices have been traced, a first turn starts with so many scouts, and so much work for paths. */
const FEWEST_VERTICES = RECENT / 2;
const FIRST_SCOUT_RAYS = 96;
const FIRST_WORK = 30_000;

/** As of the last quantum. */
@unmanaged
class TracingState {
  listener: v128;
  steppedAt: f64;
  /** The work that turns have lately left over in a quantum. It goes to paths, so more sources do not make more work. */
  spare: f32;
}

const tracing: TracingState = fixed<TracingState>();

/** Takes what has been spent since `mark` off the obstacles' count, which has a budget of its own. */
function charge(mark: i32): i32 {
  const spent = world.work - mark;
  world.work = mark;
  return spent;
}

function carrySource(source: ReflectedSource): void {
  carry(source.at);
  source.listener = carried(source.listener);
  carryImages(source);
}

/** Brings the solver's world to now, and notices what has changed in it. */
export function followWorld(): void {
  catchUp();
  if (reflections.changes !== world.changes) {
    reflections.changes = world.changes;
    reflections.changedAt = reflections.inUse ? world.now : -Infinity;
    paths.atRest = 0;
    if (hasRidden()) {
      tracing.listener = carried(tracing.listener);
      carryPaths();
      carryPlanes();
      forEachSource(carrySource);
    }
  }
  dropAnchor();
  const travel = between(tracing.listener, world.listener);
  if (travel > 0) paths.atRest = 0;
  if (!(travel <= JUMP) || !reflections.inUse) {
    // What no source accounts for any longer is not heard in another place.
    const isElsewhere = !reflections.inUse || isBlocked(tracing.listener, world.listener);
    for (let slot = 0; isElsewhere && slot < REVERBERATORS; slot++) if (tailAt(slot).feeds.size === 0) closeTail(slot);
    forgetPaths();
    forgetPlanes();
    reflections.jumps++;
  }
  reflections.inUse = true;
  tracing.listener = world.listener;
}

/** The turn of a sound that starts, which is skipped if too many have started together. */
export function takeFirstTurn(source: ReflectedSource, emitter: Emitter): void {
  if (reflections.debt >= MOST_DEBT * 2) return;
  const mark = world.work;
  followWorld();
  if (paths.valid < FEWEST_VERTICES && reflections.debt < MOST_DEBT) {
    scout(FIRST_SCOUT_RAYS);
    tracePaths(RECENT - paths.valid, FIRST_WORK);
  }
  takeTurn(source, emitter, FIRST_RAYS >> min(4, (reflections.debt * 4) / MOST_DEBT));
  reflections.debt += charge(mark);
}

/** Turns are spread evenly over the quanta, and come later if there are more than fit in the budget. */
function takeTurns(list: List, interval: f32, seconds: f32, deadline: i32): void {
  const shared = list === sources.faint ? f32(0) : SHARED_RAYS / f32(sources.count - sources.faint.size);
  const rate = min(max(shared, FEWEST_RAYS), MOST_RAYS);
  for (let left = i32(ceil((f32(list.size) * seconds) / interval)) + 1; left > 0 && list.size > 0; left--) {
    const source = list.head<ReflectedSource>();
    const isDue = source.turns === 0 || source.jumps !== reflections.jumps;
    if (world.hasSpent(deadline) || (world.now - source.turnAt < interval && !isDue) || paths.valid < RECENT / 4)
      return;
    const rays = i32(rate * BETWEEN_TURNS) * (source.isScant && rate === MOST_RAYS ? 2 : 1);
    if (source.turns === 0 && !source.isSounding && !source.echoes) closeSource(source);
    else takeTurn(source, source.isSounding ? source.emitter : null, rays);
  }
}

function trace(seconds: f32): void {
  const mark = world.work;
  followWorld();
  const haste: f32 = paths.valid < RECENT ? HASTE : 1;
  const isScant = world.now - reflections.scantAt < 2 * BETWEEN_TURNS;
  const isFresh = paths.current === VERTICES;
  if (sources.count > 0 || !isFresh) {
    fadePlanes(f32(1) - min<f32>(1, seconds / PLANE_MEMORY));
    scout(i32(ceil(SCOUT_RAYS * seconds * haste)));
    const work = PATH_WORK * seconds * (haste > 1 ? SCANT_HASTE : 1) + tracing.spare * (isScant ? HASTE : 1);
    tracePaths(i32(ceil(PATH_RAYS * seconds * (isScant || haste > 1 ? SCANT_HASTE : 1))), i32(work));
  }
  charge(mark);
  // Half of the budget pays debts, so that the sources that have settled keep their turns however many start.
  const budget = i32(TURN_WORK * seconds * haste);
  const paid = min(reflections.debt, budget / 2);
  takeTurns(sources.young, SOON, seconds, mark + (budget - paid) / 2);
  takeTurns(sources.settled, BETWEEN_TURNS, seconds, max(world.work - mark + 1, ((budget - paid) * 3) / 4) + mark);
  takeTurns(sources.faint, SELDOM, seconds, mark + budget - paid);
  const owed = reflections.debt + charge(mark) - budget;
  reflections.debt = min(MOST_DEBT * 3, max(0, owed));
  tracing.spare += (min(f32(-owed), TURN_WORK * seconds) - tracing.spare) * 0.05;
  tracing.spare = max<f32>(tracing.spare, 1);
}

/** A bit for each tail that has closed in this quantum. */
let closed = 0;

function dropClosedGains(source: ReflectedSource): void {
  for (let bits = closed; bits !== 0; bits &= bits - 1) source.gains[ctz(bits)] = 0;
}

export function controlReflections(quantumStarts: bool): void {
  // They may begin on any frame, and a sound may start on that one.
  if (!quantumStarts && !reflections.inUse && isWanted()) {
    followWorld();
    tracing.steppedAt = time.now;
  }
  if (!quantumStarts || !(reflections.inUse || isWanted())) return;
  const seconds = f32(QUANTUM / config.sampleRate);
  const expired = time.now - tracing.steppedAt > framesIn(LONGEST_GAP) && tracing.steppedAt > 0;
  tracing.steppedAt = time.now;
  world.now = time.now / config.sampleRate;
  if (isWanted()) trace(seconds);
  for (let slot = 0; slot < REVERBERATORS; slot++) {
    if (expired && tailAt(slot).used) tailAt(slot).hush();
    if (!isWanted()) closeTail(slot);
  }
  const used = stepTails(seconds) + stepEchoes(false, expired || !isWanted());
  closed = takeClosed();
  if (closed) forEachSource(dropClosedGains);
  if (isWanted()) return;
  forEachSource((source) => {
    if (!source.echoes) closeSource(source);
  });
  reflections.inUse = used > 0;
}
