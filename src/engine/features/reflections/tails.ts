// Shares the tails out among the sources' decays. The loudest get tails of their own, and the rest the one that suits them best.

import { all, first, laneOf, mul, withLane } from '../../../common/simd/lanes';
import { addressOf, fixed, strideOf, within } from '../../../common/simd/record';
import { REVERBERATORS } from '../../../protocol/constants';
import { aligned } from '../../core/arena';
import { config } from '../../core/state';
import { fitShelves, type ShelfFit } from '../../dsp/shelves';
import { SIGNAL } from '../../dsp/signal';
import { TRACED_REVERBS } from '../../mixer/bus';
import type { Group } from '../../mixer/group';
import { emitterBytes, IS_REVERB } from '../../spatial/emitter';
import type { Packet } from '../../spatial/packet';
import { world } from '../obstacles/records';
import { lengthOf } from '../obstacles/vectors';
import { midOf } from './state';
import type { Tail, TailFeed } from './tail';

/** So many are kept free or closing, so that a new loud sound need not wait for one. */
const SPARES = 2;
/** To open a tail, a feed's level times its misfit must be this share of all tails' levels. */
const WORTHWHILE: f32 = 0.01;
const WORST_MISFIT: f32 = 25;
/** No feed goes to a tail that is so many times longer than it should be. */
const TOO_LONG: f32 = 3;

let tails: usize = 0;
let lines: usize = 0;
let bytesOfLines: usize = 0;
let turn = 0;
const fit: ShelfFit = fixed<ShelfFit>();

/** A bit for each tail that has closed, until the sources have dropped their gains into it. */
let closed = 0;

function tailBytes(): usize {
  return aligned(strideOf<Tail>() + emitterBytes());
}

export function bytesOfTails(): usize {
  return REVERBERATORS * tailBytes();
}

export function supplyTails(address: usize, linesAt: usize, bytesEach: usize): void {
  tails = address;
  lines = linesAt;
  bytesOfLines = bytesEach;
  for (let slot = 0; slot < REVERBERATORS; slot++) tailAt(slot).used = false;
}

export function tailAt(slot: i32): Tail {
  return within<Tail>(tails, slot * tailBytes());
}

export function leaveTail(feed: TailFeed): void {
  feed.listed.leave();
  feed.slot = -1;
  feed.held = 0;
}

export function closeTail(slot: i32): void {
  const tail = tailAt(slot);
  if (!tail.used || tail.closing) return;
  while (tail.feeds.size > 0) leaveTail(tail.feeds.head<TailFeed>());
  tail.close();
  closed |= 1 << slot;
}

export function takeClosed(): i32 {
  const slots = closed;
  closed = 0;
  return slots;
}

/** Of those that are open: how many there are, the sum of their levels, and the faintest. */
@unmanaged
class TailCensus {
  open: i32;
  free: i32;
  faintest: i32;
  level: f32;

  take(): TailCensus {
    this.open = 0;
    this.free = -1;
    this.faintest = -1;
    this.level = 0;
    for (let slot = REVERBERATORS - 1; slot >= 0; slot--) {
      const tail = tailAt(slot);
      if (!tail.used) this.free = slot;
      if (!tail.used || tail.closing) continue;
      this.open++;
      this.level += tail.level;
      if (this.faintest < 0 || tail.level < tailAt(this.faintest).level) this.faintest = slot;
    }
    return this;
  }
}

const census: TailCensus = fixed<TailCensus>();

/** The mean square of all tails together. */
export function levelOfTails(): f32 {
  return census.take().level;
}

/** Opens a tail for a feed that fits the others so ill, if that is worth it. Returns its slot, or −1. */
function openFor(feed: TailFeed, misfit: f32): i32 {
  const level = feed.power * feed.decay.energy;
  const slot = census.take().free;
  if (slot < 0 || level * min(misfit, WORST_MISFIT) < WORTHWHILE * census.level) return -1;
  if (census.open >= REVERBERATORS - SPARES) {
    if (level < 2 * tailAt(census.faintest).level) return -1;
    closeTail(census.faintest);
  }
  tailAt(slot).open(lines + slot * bytesOfLines, feed.decay);
  return slot;
}

/** The slot that a feed should have, or −1. */
function chooseFor(feed: TailFeed): i32 {
  let best = -1;
  let least: f32 = Infinity;
  for (let slot = 0; slot < REVERBERATORS; slot++) {
    const tail = tailAt(slot);
    if (!tail.takesFeeds) continue;
    const isOwn = slot === feed.slot;
    // A tail follows the feed that makes most of its sound.
    if (isOwn && tail.canFollow(feed) && max(feed.held, feed.power) * feed.energy > 0.6 * max(tail.held, tail.demand))
      return slot;
    if (midOf(tail.decay.times) > TOO_LONG * midOf(feed.decay.times)) continue;
    const misfit = tail.misfit(feed) * (isOwn ? 0.4 : 1);
    if (misfit >= least) continue;
    least = misfit;
    best = slot;
  }
  const opened = least > 1 ? openFor(feed, least) : -1;
  return opened >= 0 ? opened : best;
}

/**
 * Gives a feed a new `energy`, and a tail that suits its decay. After the listener has `jumped`, it leaves nothing behind in the old one.
 * The `own` share of the change comes of the source's motion, which does nothing to the sound that is already ringing.
 */
export function placeFeed(feed: TailFeed, energy: f32, jumped: bool, own: f32): void {
  const former = feed.slot;
  // One that has fallen silent only stands for what its tail still holds.
  const slot = energy === 0 ? -1 : feed.power === 0 ? former : chooseFor(feed);
  if (former >= 0 && feed.slot >= 0) {
    tailAt(former).catchUp(feed);
    const ringing = energy + (feed.energy - energy) * own;
    tailAt(former).rescale(feed, jumped && slot !== former ? 0 : ringing);
    if (energy > 0) feed.held *= ringing / energy;
  }
  feed.energy = energy;
  if (slot === feed.slot) return;
  leaveTail(feed);
  if (slot < 0) return;
  feed.slot = slot;
  feed.heldAt = world.now;
  tailAt(slot).feeds.add(feed.listed, addressOf(feed));
  tailAt(slot).demand += feed.power * energy;
}

/** Call at the start of each quantum, which lasts `seconds`. Returns how many are in use. */
export function stepTails(seconds: f32): i32 {
  let used = 0;
  turn = (turn + 1) % REVERBERATORS;
  for (let slot = 0; slot < REVERBERATORS; slot++) {
    const tail = tailAt(slot);
    if (!tail.used) continue;
    used++;
    if (slot === turn && !tail.closing) tail.review(min<f32>(1, seconds * f32(REVERBERATORS) * 12));
    tail.step();
    if (tail.isSpent) closeTail(slot);
  }
  return used;
}

/** The feeds pass through all groups, so each group's gain and filter reach a tail once. */
export function takeTailFeeds(group: Group, frames: i32): void {
  for (let slot = 0; slot < REVERBERATORS; slot++) {
    if (!tailAt(slot).used || !(group.bus.fed & (1 << (TRACED_REVERBS + (slot >> 2))))) continue;
    tailAt(slot).takeFeed(group.bus.section(TRACED_REVERBS) + SIGNAL * slot, frames);
  }
}

/** Gives the tails in a packet their directions, in the world's frame, and their colours. */
export function placeTails(packet: Packet): void {
  const arrivals = packet.arrivals;
  for (let lane = 0; packet.members.traits & IS_REVERB && lane < packet.members.count; lane++) {
    const at = addressOf(packet.members.at(lane)) - tails;
    if (at >= bytesOfTails()) continue;
    const decay = tailAt(i32(at / tailBytes())).decay;
    const focus = min<f32>(1, lengthOf(decay.direction));
    arrivals.x = withLane(arrivals.x, lane, first(decay.direction));
    arrivals.y = withLane(arrivals.y, lane, laneOf(decay.direction, 1));
    arrivals.z = withLane(arrivals.z, lane, laneOf(decay.direction, 2));
    arrivals.slack = withLane(arrivals.slack, lane, f32(1) - focus * focus);
    arrivals.width = withLane(arrivals.width, lane, f32(1) - focus);
    fitShelves(decay.colour, config.crossovers, fit);
    packet.tones.cuts[lane] = fit.cuts;
    packet.levels.direct = mul(packet.levels.direct, withLane(all(1), lane, fit.level));
  }
}
