// Shares each quantum's work out among linking, the listener's search and the emitters' shadows.

import { add, all, div, least, most, sub } from '../../../common/simd/lanes';
import { QUANTUM } from '../../../protocol/constants';
import { after } from '../../core/list';
import { config, framesIn, time } from '../../core/state';
import { type Emitter, emitters } from '../../spatial/emitter';
import { jump, touch } from '../../voices/presence';
import { changes } from './body';
import { keptBy } from './kept';
import { linker, linkQueued } from './links';
import { catchUp, placeObstacles } from './placing';
import { HURRY, world } from './records';
import { beginSearch, continueSearch, search } from './search';
import { castFor, isShaded } from './shade';
import { type Shadow, shadowOf } from './shadow';
import { between, highest, lowest } from './vectors';

/** The work for one second, and how many times that is spent after a jump of the listener. */
const WORK_PER_SECOND: f64 = 2_000_000;
const HASTE = 7;
/** Seconds: the longest hurry, if the search that follows a jump takes so long. */
const LONGEST_HURRY = 1;
/** Seconds between the casts of one shadow: at the least, and while nothing moves. */
const SOONEST = 0.016;
const AT_REST = 0.25;
/** Metres that the listener moves before it searches again, and the least seconds between two searches. */
const STRAY: f32 = 0.3;
const SEARCH_REST = 0.03;
/** Metres beside a line or a path within which a sudden change has its shadow cast at once. */
const VICINITY: f32 = 2;
/** For one message between blocks: about half a millisecond. */
const LINKING_WORK = 16_000;

/** The place, among the emitters that are mixed, of the next to have its turn. */
let turn = 0;

/** Does nothing unless a quantum starts, or something sudden has happened on this frame. */
export function controlObstacles(quantumStarts: bool): void {
  if (!changes.sudden && !(world.count > 0 && (quantumStarts || emitters.jumpFrame === time.now))) return;
  const debt = max(0, world.work - world.deadline);
  const start = world.work;
  world.frame = -1;
  catchUp();
  if (changes.sudden) crossOverNearChanges();
  changes.sudden = false;
  if (!quantumStarts) return;

  if (search.running && search.afterJump && world.now - search.begunAt < LONGEST_HURRY) {
    world.hurryUntil = world.now + HURRY;
    world.freeUntil = world.hurryUntil;
  }
  // The audio thread has no time for both, least of all while a first level's code is still cold.
  const hurry = world.now < world.hurryUntil && !linker.betweenBlocks;
  const budget = i32((WORK_PER_SECOND * QUANTUM * (hurry ? HASTE : 1)) / config.sampleRate);
  world.deadline = start + budget - min(debt, 8 * budget);
  linkQueued(linker.due, world.work + (world.deadline - world.work) / 6);
  updateSearch(world.work + ((world.deadline - world.work) * (hurry ? 3 : 1)) / 4);
  castDue(hurry);
  continueSearch(world.deadline);
  // No message follows a shape that was scheduled.
  linkQueued(linker.awaited, world.deadline);
}

function updateSearch(deadline: i32): void {
  if (!search.running && world.now - search.begunAt > SEARCH_REST) {
    const changed = search.changes !== world.changes || search.linked !== linker.linked || search.unfinished;
    if (changed || between(search.from, world.listener) > STRAY) beginSearch(false);
  }
  continueSearch(deadline);
}

function castDue(hurry: bool): void {
  let link = emitters.mixed.first;
  for (let index = 0; link && index < turn; index++) link = after(link);
  for (; link; link = after(link), turn++) {
    if (world.hasSpent(world.deadline)) return;
    const emitter = link.of<Emitter>();
    const shadow = shadowOf(emitter);
    const source = emitter.source;
    const waited = world.now - shadow.castAt;
    if (!isShaded(emitter) || shadow.outdated || waited < SOONEST || (world.now < shadow.dueAt && !hurry)) continue;
    const moved = source.animated || framesIn(shadow.castAt) <= source.segment.end + source.clock.lag;
    const changed = moved || shadow.changes !== world.changes || between(shadow.listener, world.listener) > 0;
    const searched = shadow.routedIn !== search.ended && shadow.shaded;
    if (!changed && !(searched && hurry) && waited < (searched || search.running ? AT_REST / 4 : AT_REST)) continue;
    const before = world.work;
    castFor(emitter, shadow, true);
    // Each has an even share of the work, so those that are near, and quick to cast, are not held up by the far.
    shadow.dueAt = world.now + min(AT_REST, (f64(world.work - before) * emitters.mixed.size) / WORK_PER_SECOND);
  }
  turn = 0;
}

/** The sounds that pass near a sudden change cross over to their new shadows. The rest do not notice it. */
function crossOverNearChanges(): void {
  for (let link = emitters.mixed.first; link; link = after(link)) {
    const emitter = link.of<Emitter>();
    if (world.count > 0 && isShaded(emitter) && !passesNearChanges(shadowOf(emitter))) continue;
    emitter.hidden = 0;
    jump(emitter, changes.fade, true);
    touch(emitter);
    shadowOf(emitter).freeUntil = world.now + HURRY;
  }
}

function passesNearChanges(shadow: Shadow): bool {
  if (meetsChanges(shadow.source, shadow.listener, VICINITY + shadow.radius)) return true;
  const kept = keptBy(shadow);
  if (!kept) return false;
  let from = kept.source;
  for (let i = 0; i < kept.bestCount; i++) {
    const to = kept.corners[i].point;
    if (meetsChanges(from, to, VICINITY)) return true;
    from = to;
  }
  return meetsChanges(from, kept.listener, VICINITY);
}

/** Whether a segment comes within about `margin` of the box of the sudden changes. */
function meetsChanges(from: v128, to: v128, margin: f32): bool {
  const per = div(all(1), add(sub(to, from), all(1e-9)));
  const low = f32x4.mul(sub(sub(changes.low, all(margin)), from), per);
  const high = f32x4.mul(sub(add(changes.high, all(margin)), from), per);
  return !(max<f32>(highest(least(low, high)), 0) > min<f32>(lowest(most(low, high)), 1));
}

/** For the host, between blocks: links the obstacles whose shapes are new, for a while. Returns whether there is more to do. */
export function linkObstacles(): bool {
  if (linker.awaited.size > 0) {
    const left = world.deadline - world.work;
    placeObstacles(true);
    linkQueued(linker.awaited, world.work + LINKING_WORK);
    world.deadline = world.work + left;
  }
  linker.betweenBlocks = linker.awaited.size > 0;
  return linker.betweenBlocks;
}
