// A strip's ways into the banks that stereo does not use: the rooms' feeds, and those for more than two channels.

import { all, blend, mul } from '../../common/simd/lanes';
import type { Bus } from '../buses/bus';
import type { Placement } from '../outputs/placement';
import type { Channel } from './channel';
import { send } from './pan';
import type { Strip } from './strip';

/**
 * Follows a channel's `aim`, or with a `pace` of 0 its `snap`. `crossed` is how far it will have come from its ghost.
 * A route starts from nothing, and is dropped once it is back there.
 */
export function aimRoutes(channel: Channel, placement: Placement, gain: f32, crossed: f32, pace: f32): void {
  for (let plane = 0; plane < i32(channel.planes); plane++) {
    const strip = channel.strip(plane);
    const wanted = placement.banksOf(plane);
    for (let banks = strip.routed | wanted; banks !== 0; banks &= banks - 1) {
      const bit = banks & -banks;
      const route = strip.routeTo(ctz(banks));
      if (!(strip.routed & bit)) {
        route.start = all(0);
        route.ghost = all(0);
      }
      let end = wanted & bit ? v128.load(placement.routeTo(ctz(banks), plane)) : all(0);
      if (crossed < 1) end = blend(route.ghost, end, all(crossed));
      if (pace === 0) route.start = mul(end, all(gain));
      route.aim(mul(end, all(gain)), all(pace));
      strip.routed = route.lanesOn !== 0 || crossed < 1 ? strip.routed | bit : strip.routed & ~bit;
    }
  }
}

/** Adds a strip to some of the banks that it has routes to. */
export function sendRouted(strip: Strip, some: i32, signal: usize, frames: i32, bus: Bus): void {
  for (let banks = strip.routed & some; banks !== 0; banks &= banks - 1) {
    const route = strip.routeTo(ctz(banks));
    for (let lanes = route.lanesOn; lanes !== 0; lanes &= lanes - 1) {
      send(route, strip.age, signal, frames, ctz(lanes), bus.open(ctz(banks)));
    }
  }
}
