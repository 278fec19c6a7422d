// Mixes a bus's players into it: read, filter, and place.

import { TAPS } from '../../protocol/constants';
import { after } from '../core/list';
import { time } from '../core/state';
import { SIGNAL } from '../dsp/signal';
import { type Bus, STEREO } from '../mixer/bus';
import { fillLane, filterLanes, idleStrip, laneSignal, laneStrip } from './filters';
import { placeAlone, placeMidAndSide, placeMids, ROOM_SECTIONS } from './place';
import type { Player } from './player';
import { PREFETCH_RUN, prefetch } from './prefetch';
import { sendRouted } from './routes';
import { fetch, sideOf } from './source';
import type { Strip } from './strip';
import type { TapLine } from './taps';

/** The lanes of a strip's tone that are poles. */
const POLES = 3;

/** Room for the samples of a mid that is held, and of the next player. */
const spares: usize = memory.data(3 * SIGNAL, 16);

/** How many strips wait for the filters, and a bit for each of those that is the side of the one before. */
let lanes = 0;
let sides = 0;

/** @inline */
function needsFilters(strip: Strip): bool {
  return ((strip.tone.lanesOn & POLES) | strip.cuts.lanesOn) !== 0;
}

/** Starts a strip's block. If it needs the filters, it waits for them. @inline */
function begin(strip: Strip, age: i32, signal: usize, filters: bool): void {
  strip.age = f32(age);
  if (filters) fillLane(lanes++, strip, signal);
  else strip.bypassed = true;
}

function placeLanes(frames: i32, bus: Bus): void {
  filterLanes(lanes, frames);
  for (let lane = 0; lane < lanes; ) {
    const strip = laneStrip(lane);
    const signal = laneSignal(lane++);
    if (lane === lanes || sides & (2 << lane)) placeAlone(strip, signal, frames, bus);
    else if (sides & (1 << lane)) placeMidAndSide(strip, signal, laneStrip(lane), laneSignal(lane++), frames, bus);
    else placeMids(strip, signal, laneStrip(lane), laneSignal(lane++), frames, bus);
  }
  lanes = 0;
  sides = 0;
}

/** Follows the players that write to them. */
function mixTaps(bus: Bus, frames: i32): void {
  for (let link = bus.tapLines.first; link; link = after(link)) {
    const line = link.of<TapLine>();
    assert(line.age + frames <= line.span);
    line.commit(frames);
    for (let index = 0; index < TAPS; index++) {
      const tap = line.taps[index];
      if (tap.isSilent) continue;
      const strip = tap.strip;
      const filters = needsFilters(strip);
      if (filters && lanes === 4) placeLanes(frames, bus);
      const signal = filters ? laneSignal(lanes) : spares;
      line.read(tap, frames, signal);
      begin(strip, line.age, signal, filters);
      if (!filters) placeAlone(strip, signal, frames, bus);
    }
    line.age += frames;
  }
}

/** How many of a player's planes go anywhere. Marks the filters and histories that will not keep up. @inline */
function choosePlanes(player: Player): i32 {
  const mid = player.mid;
  let on = mid.gains.lanesOn;
  let planes = on | mid.routed | i32(player.tapLine) ? 1 : 0;
  if (player.planes > 1) {
    const side = player.strip(1);
    on |= side.gains.lanesOn;
    if (side.gains.lanesOn === 0) side.sounding = false;
    if (side.gains.lanesOn | side.routed) planes = 2;
    else side.bypassed = true;
  }
  if (on === 0) mid.sounding = false;
  if (planes === 0) mid.bypassed = true;
  return planes;
}

/** Reads a player, and feeds what takes it unfiltered. Returns its mid's signal. @inline */
function readAndFeed(player: Player, planes: i32, filters: bool, frames: i32, spare: usize, bus: Bus): usize {
  const signal = fetch(player, planes, frames, spare);
  begin(player.mid, player.age, signal, filters);
  // What reaches a room has yet to be dulled by the path to the listener.
  if (player.mid.routed) sendRouted(player.mid, ROOM_SECTIONS, signal, frames, bus);
  if (player.tapLine) changetype<TapLine>(player.tapLine).write(player, signal, frames);
  if (planes === 1) return signal;
  const side = player.strip(1);
  if (filters) sides |= 1 << lanes;
  begin(side, player.age, sideOf(player, signal), filters);
  if (side.routed) sendRouted(side, ROOM_SECTIONS, sideOf(player, signal), frames, bus);
  return signal;
}

/** The next `frames` frames, at most a quantum. */
export function mixPlayers(bus: Bus, frames: i32): void {
  if (bus.players.size + bus.tapLines.size === 0) return;
  bus.open(STEREO);
  // A mid that waits for another to be placed with.
  let held = idleStrip;
  let heldSignal: usize = 0;
  // In players. Only a quantum's first block prefetches, since it does so for the whole quantum.
  let untilPrefetch = time.intoQuantum === 0 ? 0 : bus.players.size;
  for (let link = bus.players.first; link; link = after(link)) {
    const player = link.of<Player>();
    if (untilPrefetch <= 0 && player.straight) {
      prefetch(link);
      untilPrefetch = PREFETCH_RUN;
    }
    untilPrefetch--;
    assert(player.age + frames <= player.span);
    const planes = choosePlanes(player);
    if (planes > 0 && player.toned && needsFilters(player.mid)) {
      if (lanes + planes > 4) placeLanes(frames, bus);
      readAndFeed(player, planes, true, frames, laneSignal(lanes), bus);
    } else if (planes > 0) {
      const signal = readAndFeed(player, planes, false, frames, held === idleStrip ? spares : spares + SIGNAL, bus);
      if (planes > 1) placeMidAndSide(player.mid, signal, player.strip(1), sideOf(player, signal), frames, bus);
      else if (held === idleStrip) {
        held = player.mid;
        heldSignal = signal;
      } else {
        placeMids(held, heldSignal, player.mid, signal, frames, bus);
        held = idleStrip;
      }
    }
    player.age += frames;
  }
  if (held !== idleStrip) placeAlone(held, heldSignal, frames, bus);
  if (bus.tapLines.size > 0) mixTaps(bus, frames);
  if (lanes > 0) placeLanes(frames, bus);
}
