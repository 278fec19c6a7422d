import { addressOf, fixed, recordAt, strideOf, within } from '../../common/simd/record';
import { aligned } from '../core/arena';
import type { Clock } from '../core/clock';
import type { Fade } from '../core/fade';
import { after, type Link, type List } from '../core/list';
import { Readable } from '../core/readable';
import { giveBack } from '../core/record';
import { setPaused } from '../core/schedule';
import { time } from '../core/state';
import type { Ramp } from '../dsp/ramp';
import { BUS_BYTES, type Bus } from './bus';
import type { Meter } from './meter';

/** A bus and a clock that emitters and other groups share. Its own settings keep the engine's time, paused or not. */
@unmanaged
export class Group extends Readable {
  /** The most that it and the groups above it will multiply by, ducks apart. */
  reach: f32;
  parent: Group | null;
  /** Its handle, and whatever sounds in it or listens to it. */
  users: i32;
  /** A bit for each group output that it has been connected to, and the share of its sound that goes to its parent. */
  outputs: i32;
  toParent: Inline<Fade>;
  /** The engine's frame on which it was last connected, or taken back. */
  reroutedAt: f64;
  pausedItself: bool;
  /** Whether the latest pause or resume was called on it, or on a group above it. */
  addressed: bool;
  /** Whether its gain has stepped on this frame. */
  gainSteps: bool;
  /** Frames of the fade with which its clock last stopped or started, and the engine's frame then. */
  pauseFade: f64;
  toggledAt: f64;
  /** Its gain and its ducks', since the engine's frame `rampStart`. */
  ramp: Inline<Ramp>;
  rampStart: f64;
  /** The product of its ducks at the start of this quantum, and at its end. */
  duckFrom: f32;
  duckTo: f32;
  gain: Inline<Fade>;
  rate: Inline<Fade>;
  /** Its rate times those above it; and while that is being renewed, what it will be and whether that differs. */
  speed: Inline<Fade>;
  nextSpeed: Inline<Fade>;
  speedChanges: bool;
  listed: Inline<Link>;
  ducks: Inline<List>;
  membersClock: Inline<Clock>;
  meter: Inline<Meter>;

  /** @inline */
  get bus(): Bus {
    return within<Bus>(addressOf(this), strideOf<Group>());
  }

  /** What it and the groups above it multiply by now. */
  get gainNow(): f64 {
    let gain: f64 = 1;
    for (let group: Group | null = this; group; group = group.parent) gain *= group.gain.at(time.now) * group.duckTo;
    return gain;
  }
}

/** With its bus. The states of its effects follow. */
export const GROUP_BYTES: usize = aligned(strideOf<Group>() + BUS_BYTES);

/** In the order of their making, so a parent comes before its children. The root is not among them. */
export const groups: List = fixed<List>();
export const root: Group = changetype<Group>(memory.data(strideOf<Group>() + BUS_BYTES, 16));

/** The group that a command's field names, or the root. */
export function groupAt(address: f64): Group {
  return address > 0 ? recordAt<Group>(address) : root;
}

export function releaseGroup(released: Group): void {
  for (let group: Group | null = released; group && --group.users === 0; group = group.parent) {
    group.withdraw();
    group.listed.leave();
    giveBack(group);
  }
}

/** Stops or starts the clocks of a group and of all below it, but for those that are held by another pause. */
export function pauseGroup(target: Group, paused: bool, fade: f64): void {
  target.pausedItself = paused;
  for (let link: Link | null = target.listed; link; link = after(link)) {
    const group = link.of<Group>();
    const stands = group.pausedItself || changetype<Group>(group.parent).membersClock.paused;
    if (stands === group.membersClock.paused) continue;
    setPaused(group.membersClock, stands);
    group.pauseFade = fade;
    group.toggledAt = time.now;
  }
}
