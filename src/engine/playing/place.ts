// Adds strips to a bus, two at a time: a player's mid and side, or the mids of two players.

import { type Bus, METERED, REVERBS, SHELVES, STEREO } from '../mixer/bus';
import { panToEars } from './ears';
import { idleStrip } from './filters';
import { pan, send, sendBoth, TO_SEND, TO_WIDE } from './pan';
import { sendRouted } from './routes';
import type { Strip } from './strip';

/** A bit for each section of a bus that feeds reverberators. */
export const ROOM_SECTIONS = (1 << METERED) - (1 << REVERBS);

/** Whether stereo panning is all that it needs. @inline */
function isPlain(strip: Strip): bool {
  return ((strip.gains.lanesOn & (1 << TO_SEND)) | strip.routed | i32(strip.hasEars)) === 0;
}

/** Does all but the stereo panning, for a mid and its side or the idle strip. */
function finish(mid: Strip, midSignal: usize, side: Strip, sideSignal: usize, frames: i32, bus: Bus): void {
  const section = bus.section(STEREO);
  const on = mid.gains.lanesOn;
  // Stereo panning takes care of the wide channel itself.
  const wide = mid.hasEars && (on & (1 << TO_WIDE)) !== 0;
  const sends = (on & (1 << TO_SEND)) !== 0;
  if (wide && sends) sendBoth(mid, midSignal, frames, section);
  else if (wide || sends) send(mid.gains, mid.age, midSignal, frames, wide ? TO_WIDE : TO_SEND, section);
  if (mid.routed) sendRouted(mid, ~ROOM_SECTIONS, midSignal, frames, bus);
  if (side.routed) sendRouted(side, ~ROOM_SECTIONS, sideSignal, frames, bus);
  if (!mid.hasEars || (on | side.gains.lanesOn) === 0) return;
  bus.open(SHELVES);
  panToEars(mid, midSignal, side, sideSignal, frames, section);
}

/** @inline */
export function placeMids(a: Strip, signalA: usize, b: Strip, signalB: usize, frames: i32, bus: Bus): void {
  pan(a.hasEars ? idleStrip : a, signalA, b.hasEars ? idleStrip : b, signalB, frames, bus.section(STEREO));
  if (!isPlain(a)) finish(a, signalA, idleStrip, 0, frames, bus);
  if (!isPlain(b)) finish(b, signalB, idleStrip, 0, frames, bus);
}

export function placeAlone(mid: Strip, signal: usize, frames: i32, bus: Bus): void {
  placeMids(mid, signal, idleStrip, signal, frames, bus);
}

/** Only the mid feeds the wide channel and the send. */
export function placeMidAndSide(
  mid: Strip,
  midSignal: usize,
  side: Strip,
  sideSignal: usize,
  frames: i32,
  bus: Bus,
): void {
  assert(side.gains.lanesOn >> TO_WIDE === 0);
  if (!mid.hasEars) pan(mid, midSignal, side, sideSignal, frames, bus.section(STEREO));
  if (!isPlain(mid) || side.routed) finish(mid, midSignal, side, sideSignal, frames, bus);
}
