// What is known of one emitter's reflections. It outlasts the emitter's sound for as long as that is still heard in a tail or an echo.

import { add, all, sub } from '../../../common/simd/lanes';
import { addressOf, blank, fixed, strideOf, within } from '../../../common/simd/record';
import type { REVERBERATORS } from '../../../protocol/constants';
import { OCCLUSION, REVERB } from '../../../protocol/kernel.generated';
import type { Link, List } from '../../core/list';
import type { Vector } from '../../motion/pose';
import { attachToEmitters, type Emitter, IS_DIRECT, IS_REVERB, NEEDS_CONE } from '../../spatial/emitter';
import { OCCLUSION_LOSS } from '../../spatial/level';
import { toWorld, world } from '../obstacles/records';
import { radiatedBy } from '../reverberation/signal';
import { rooms, sharesOf } from '../rooms/records';
import type { Echogram } from './echogram';
import type { MirrorImages } from './images';
import type { Drift } from './memory';
import type { TailFeed } from './tail';
import { leaveTail } from './tails';

export const MAX_SOURCES = 2048;

@unmanaged
export class ReflectedSource {
  /** Among those that take turns, or the free. */
  listed: Inline<Link>;
  /** None once that has ended, or has gone on to sound elsewhere. */
  emitter: Emitter | null;
  /** Its `EarlyEchoes`, or 0. */
  echoes: usize;
  /** The emitter's nearest point. */
  at: Inline<Vector>;
  /** From there to the open air, and to where it is clear of all faces. */
  toAir: v128;
  toClear: v128;
  /** From the emitter's position to the open air. */
  fromEmitter: v128;
  /** Where the listener was at its last turn, the second of that, and of the turn that began its echogram. */
  listener: v128;
  turnAt: f64;
  begunAt: f64;
  /** As they were then: `paths.head`, `reflections.jumps` and `world.changes`. */
  head: u32;
  jumps: u32;
  changes: u32;
  turns: u32;
  /** Whether its images may have changed since they were checked. */
  imagesStale: bool;
  /** Whether few paths reached it in its last turn. */
  isScant: bool;
  /** What its emitter's settings multiply its reflections by, and the share of that which it sends as images. */
  factor: f32;
  focus: f32;
  /** The mean square of its signal, with all gains. */
  power: f32;
  /** At 1 kHz. */
  imageEnergy: f32;
  /** Its gain into each tail, and the engine's frame that these have been followed to. */
  followedTo: f64;
  gains: InlineArray<f32, typeof REVERBERATORS>;
  drift: Inline<Drift>;
  long: Inline<TailFeed>;
  brief: Inline<TailFeed>;
  echogram: Inline<Echogram>;
  images: Inline<MirrorImages>;

  /** In the solver's world. */
  get point(): v128 {
    return toWorld(this.at.x, this.at.y, this.at.z);
  }

  /** Of its emitter, at its last turn. */
  get position(): v128 {
    return sub(add(this.point, this.toAir), this.fromEmitter);
  }

  get isSounding(): bool {
    const emitter = this.emitter;
    return emitter !== null && emitter.players > 0;
  }

  /** Starts knowing nothing. */
  open(): ReflectedSource {
    blank(this).long.slot = -1;
    this.brief.slot = -1;
    this.long.tolerance = 0.1;
    this.brief.tolerance = 0.5;
    this.long.decay.times = all(1);
    this.brief.decay.times = all(1);
    this.focus = 1;
    return this;
  }
}

/** What every emitter has. */
@unmanaged
export class ReflectionTie {
  source: ReflectedSource | null;
  /** As it was last heard: its distance gain over that of the inverse law, and its width in the open. */
  law: f32;
  width: f32;
  /** The gain of its reflections as they were last traced, for `factorOf` and a setting of 1. 0 if they never were. */
  traced: f32;
  /** The second at which that was. */
  tracedAt: f32;
  /** Whether it, or the listener, has teleported since it was last placed. */
  hasJumped: bool;

  note(source: ReflectedSource): void {
    this.traced = sqrt(source.echogram.energy + source.imageEnergy) + 1e-20;
    this.tracedAt = f32(world.now);
  }
}

const TIE_AT: usize = attachToEmitters<ReflectionTie>();

/** @inline */
export function tieOf(emitter: Emitter): ReflectionTie {
  return within<ReflectionTie>(addressOf(emitter), TIE_AT);
}

/** @inline */
export function isReflected(emitter: Emitter): bool {
  return !(emitter.traits & (IS_DIRECT | IS_REVERB)) && emitter.source.setting(REVERB) > 0;
}

/** What an emitter's settings multiply its reflections by, but for its distance model. */
export function factorOf(emitter: Emitter): f32 {
  const source = emitter.source;
  const radiated: f32 = emitter.traits & NEEDS_CONE ? radiatedBy(source) : 1;
  return source.setting(REVERB) * radiated * (f32(1) - OCCLUSION_LOSS * source.setting(OCCLUSION));
}

/** The share of an emitter that is in no room, and so has a traced tail. */
export function outsideRooms(emitter: Emitter): f32 {
  return rooms.inUse && sharesOf(emitter).turn.list ? max<f32>(0, f32(1) - sharesOf(emitter).inside * 1.0001) : 1;
}

@unmanaged
class ReflectedSources {
  /** The next to have its turn comes first. Those that have only just begun have theirs sooner, and the faint later. */
  young: Inline<List>;
  settled: Inline<List>;
  faint: Inline<List>;
  free: Inline<List>;
  /** Where the records lie, and how many have ever been used. */
  records: usize;
  used: i32;

  get count(): i32 {
    return this.young.size + this.settled.size + this.faint.size;
  }
}

export const sources: ReflectedSources = fixed<ReflectedSources>();

export function bytesOfSources(): usize {
  return MAX_SOURCES * strideOf<ReflectedSource>();
}

/** Calls a function for each that is open, in no order that may be relied on. */
export function forEachSource(visit: (source: ReflectedSource) => void): void {
  for (let index = 0; index < sources.used; index++) {
    const source = within<ReflectedSource>(sources.records, index * strideOf<ReflectedSource>());
    if (source.listed.list !== sources.free) visit(source);
  }
}

/** Returns none if all are in use. */
export function openSource(emitter: Emitter): ReflectedSource | null {
  if (sources.count === MAX_SOURCES) return null;
  const source =
    sources.free.size > 0
      ? sources.free.shift<ReflectedSource>()
      : within<ReflectedSource>(sources.records, sources.used++ * strideOf<ReflectedSource>());
  source.open().emitter = emitter;
  tieOf(emitter).source = source;
  sources.young.add(source.listed, addressOf(source));
  return source;
}

/** Its source stays where it was, for as long as it is heard. */
export function untie(emitter: Emitter): void {
  const source = tieOf(emitter).source;
  if (source) source.emitter = null;
  tieOf(emitter).source = null;
}

/** It must have no echoes. */
export function closeSource(source: ReflectedSource): void {
  if (source.emitter) untie(changetype<Emitter>(source.emitter));
  leaveTail(source.long);
  leaveTail(source.brief);
  sources.free.add(source.listed, addressOf(source));
}
