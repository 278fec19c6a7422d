// The kernel's exports. Addresses that cross this boundary are in floats.

import {
  AIR_POLE,
  BUS_LEFT,
  BUS_REVERB,
  BUS_RIGHT,
  BUS_SHADOW,
  BUS_SIZE,
  BUS_WIDE,
  BUSES,
  CACHED_VOICES,
  OCCLUSION_POLE,
  REVERB,
  ROW_AGE,
  ROW_BYPASSED,
  ROW_FOLLOWING,
  WIDE,
} from '../layout';
import { addWidth, tuneDecorrelator } from './decorrelator';
import { addShelves, panToEars, tuneHead } from './head';
import { staging } from './input';
import { fillLane, filterLanes, laneRow, laneSignal } from './lowpass';
import { pan, send } from './pan';
import { ROWS_AHEAD, readAhead } from './read-ahead';
import { aim, bus, buses, idleRow, integer, isOn, SILENCE } from './row';
import { fetch, interpolator } from './source';

export { capture } from './input';

/** Room for the samples of both rows of a pair. */
const spares: usize = memory.data(2 * 4 * BUS_SIZE, 16);
let headphones = false;

export function busAddress(): i32 {
  return i32(buses >> 2);
}

export function stagingAddress(): i32 {
  return i32(staging >> 2);
}

export function interpolatorAddress(): i32 {
  return i32(interpolator >> 2);
}

export function endAddress(): i32 {
  return i32(__heap_base >> 2);
}

/** An `earHistory` of 0 means stereo output. */
export function configure(sampleRate: f32, earHistory: i32): void {
  headphones = earHistory > 0;
  tuneHead(sampleRate, earHistory);
  tuneDecorrelator(sampleRate);
}

/** Does all for a row but the stereo panning. */
function finish(row: usize, signal: usize, frames: i32): void {
  if (headphones) {
    panToEars(row, signal, frames);
    send(row, signal, frames, WIDE, bus(BUS_WIDE));
  }
  if (isOn(row, REVERB)) send(row, signal, frames, REVERB, bus(BUS_REVERB));
  store<i32>(row, integer(row, ROW_AGE) + frames, 4 * ROW_AGE);
}

function place(a: usize, signalA: usize, b: usize, signalB: usize, frames: i32): void {
  if (!headphones) inline.always(pan(a, signalA, b, signalB, frames));
  inline.always(finish(a, signalA, frames));
  if (b !== idleRow) inline.always(finish(b, signalB, frames));
}

function placeLanes(count: i32, frames: i32): void {
  filterLanes(count, frames);
  for (let lane = 0; lane < count; lane += 2) {
    place(laneRow(lane), laneSignal(lane), laneRow(lane + 1), laneSignal(lane + 1), frames);
  }
}

function dropSilence(signal: usize, frames: i32): void {
  for (let at = signal; at < signal + 4 * frames; at += 16) {
    const sample = v128.load(at);
    v128.store(at, v128.and(sample, f32x4.ge(f32x4.abs(sample), f32x4.splat(SILENCE))));
  }
}

/** Mixes the next `frames` frames, at most a cell, of the list of rows that starts at `first`. */
export function mix(first: i32, frames: i32): void {
  memory.fill(buses, 0, 4 * BUS_SIZE * (headphones ? BUSES : BUS_SHADOW));
  let lanes = 0;
  // A row that waits for another to be placed with.
  let held: usize = 0;
  let heldSignal: usize = 0;
  for (let address = first, count = 0; address !== 0; count++) {
    if (count >= CACHED_VOICES && count % ROWS_AHEAD === 0) readAhead(address);
    const row = usize(address) << 2;
    address = integer(row, ROW_FOLLOWING);
    aim(row);
    if (isOn(row, AIR_POLE) || isOn(row, OCCLUSION_POLE)) {
      fillLane(lanes, row, fetch(row, frames, laneSignal(lanes)));
      if (++lanes === 4) {
        placeLanes(lanes, frames);
        lanes = 0;
      }
    } else {
      store<i32>(row, 1, 4 * ROW_BYPASSED);
      const signal = inline.always(fetch(row, frames, held === 0 ? spares : spares + 4 * BUS_SIZE));
      if (held !== 0) inline.always(place(held, heldSignal, row, signal, frames));
      held = held === 0 ? row : 0;
      heldSignal = signal;
    }
  }
  if (held !== 0) place(held, heldSignal, idleRow, heldSignal, frames);
  if (lanes > 0) placeLanes(lanes, frames);
  if (headphones) addShelves(frames);
  addWidth(frames);
  dropSilence(bus(BUS_LEFT), frames);
  dropSilence(bus(BUS_RIGHT), frames);
  dropSilence(bus(BUS_REVERB), frames);
}
