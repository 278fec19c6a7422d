// A reverberator that sources with like decays share. It follows the mean of what they ask for, by how much of its sound is each one's.

import { exponential, logarithm } from '../../../common/simd/functions';
import {
  all,
  blend,
  clamp,
  div,
  first,
  largest,
  magnitude,
  mul,
  mulAdd,
  squaredNorm,
  sub,
} from '../../../common/simd/lanes';
import { addressOf, copyRecord, within } from '../../../common/simd/record';
import { QUANTUM } from '../../../protocol/constants';
import { GAIN, REVERB, ROLLOFF_FACTOR, SHADOW } from '../../../protocol/kernel.generated';
import { after, type Link, type List } from '../../core/list';
import { config, time } from '../../core/state';
import { agesFrom } from '../../dsp/ramp';
import { SIGNAL } from '../../dsp/signal';
import { root } from '../../mixer/group';
import { type Emitter, IS_REVERB } from '../../spatial/emitter';
import { resetSettings, seekSettings, setAtOnce } from '../../spatial/settings';
import { openEmitter } from '../../voices/emitters';
import { jump, touch } from '../../voices/presence';
import { isBlocked } from '../obstacles/rays';
import { world } from '../obstacles/records';
import { along, between, times } from '../obstacles/vectors';
import { FAINTEST, Reverberator } from '../reverberation/reverberator';
import { type Decay, freePathFor } from './fit';
import { leftAfter, midOf, reflections } from './state';

/** Seconds in which a gain covers most of the way to its target. */
export const SMOOTHING: f32 = 0.05;
/** The most by which its decay may differ from that which its lines were laid out for. */
const STRETCH: f32 = 1.6;
/** Retuning takes time, so a smaller change of the decay is not followed. */
const LEAST_RETUNING: f32 = 0.02;
/** The range of `gain`: in which it takes feeds, and beyond which it does not go. */
const FED_RANGE: f32 = 100;
const RANGE: f32 = 1000;
/** The most by which the feeds' own account of its sound is taken to fall short. */
const MISJUDGED: f32 = 4;
/** The most by which the energies of a feed and its heir may differ, and the most metres between them. */
const ALIKE: f32 = 10;
const NEARBY: f32 = 6;

/** One of a source's two decays, and its place in a tail. */
@unmanaged
export class TailFeed {
  decay: Inline<Decay>;
  /** Where its source was last traced from. */
  point: v128;
  listed: Inline<Link>;
  /** The second that `held` has been brought to. */
  heldAt: f64;
  /** The tail's, or −1. */
  slot: i32;
  /** The share by which a tail's decay may differ from its own, without a change being worth it. */
  tolerance: f32;
  /** What it is fed by. It follows that of `decay`. */
  energy: f32;
  /** The mean square of the source's signal: now, and as a tail would hold it. */
  power: f32;
  held: f32;
}

/** Its emitter follows it in memory. */
@unmanaged
export class Tail extends Reverberator {
  used: bool;
  feeds: Inline<List>;
  decay: Inline<Decay>;
  /** The decay at 1 kHz that its lines are for. */
  laidOutFor: f32;
  /**
   * Its output is multiplied by this, and its input divided. So a change of it scales only the sound that it holds,
   * which is what happens to a real tail when the listener moves, or a door.
   */
  gain: f32;
  targetGain: f32;
  /** The mean square of its output: by its feeds' account, by its input, and once its feeds have filled it. */
  held: f32;
  measured: f32;
  demand: f32;

  /** @inline */
  get emitter(): Emitter {
    return within<Emitter>(addressOf(this), (offsetof<Tail>() + 15) & ~15);
  }

  get level(): f32 {
    return max(this.demand, max(this.held, this.measured));
  }

  get takesFeeds(): bool {
    return this.used && !this.closing && max(this.targetGain, f32(1) / this.targetGain) < FED_RANGE;
  }

  open(lines: usize, decay: Decay): void {
    memory.fill(addressOf(this), 0, offsetof<Tail>());
    this.lines = lines;
    this.used = true;
    this.intake = 1;
    this.gain = 1;
    this.targetGain = 1;
    copyRecord(this.decay, decay);
    this.laidOutFor = midOf(decay.times);
    const emitter = this.emitter;
    openEmitter(emitter, root, NaN, NaN, NaN);
    resetSettings(emitter);
    emitter.traits = IS_REVERB;
    emitter.users = 1;
    setAtOnce(emitter, ROLLOFF_FACTOR, 0);
    setAtOnce(emitter, SHADOW, 0);
    setAtOnce(emitter, REVERB, 0);
    this.takeGain();
  }

  /** Has its emitter's gain be the renderer's setting, with its fade. */
  takeGain(): void {
    const emitter = this.emitter;
    copyRecord(emitter.fadeOf(GAIN), reflections.gain);
    emitter.fading |= 1 << GAIN;
    seekSettings(emitter, time.now);
    if (!this.started) return;
    if (reflections.gain.end <= time.now) jump(emitter, 0, false);
    touch(emitter);
  }

  /** How ill it suits a feed. Up to 1 is good enough. */
  misfit(feed: TailFeed): f32 {
    const octaves = logarithm(div(feed.decay.times, this.decay.times));
    const late = squaredNorm(mul(octaves, times(f32x4(0.3, 1, 0.3, 0), Mathf.LN2 / feed.tolerance)));
    const aside = squaredNorm(sub(feed.decay.direction, this.decay.direction));
    return late + aside / (feed.tolerance * 0.4 + 0.03);
  }

  canFollow(feed: TailFeed): bool {
    const ratio = midOf(feed.decay.times) / this.laidOutFor;
    return max(ratio, f32(1) / ratio) < STRETCH || !this.ringing;
  }

  /** Brings a feed's part of `held` up to now. */
  catchUp(feed: TailFeed): void {
    const before = feed.held;
    const left = leftAfter(f32(world.now - feed.heldAt), midOf(this.decay.times));
    feed.held = feed.power + (before - feed.power) * left;
    if (feed.held < 1e-20) feed.held = 0;
    feed.heldAt = world.now;
    this.held = max<f32>(0, this.held + (feed.held - before) * feed.energy);
  }

  /** Scales its sound as if a feed had always had this energy. Follows `catchUp`. */
  rescale(feed: TailFeed, energy: f32): void {
    const before = max(this.held, feed.held * feed.energy) + this.unaccounted;
    const change = feed.held * (energy - feed.energy);
    if (before < 1e-20) return;
    const ratio = max<f32>(0, before + change) / before;
    this.targetGain = min(this.targetGain * sqrt(ratio), RANGE);
    this.measured *= ratio;
    this.held = max<f32>(0, this.held + change);
  }

  /** Has the oldest feed that is beside a silent one answer for its sound too, since a door does the same to both. */
  bequeath(feed: TailFeed): void {
    for (let link = this.feeds.first; link !== feed.listed; link = after(link)) {
      const heir = changetype<Link>(link).of<TailFeed>();
      if (heir.held === 0 || max(heir.energy, feed.energy) > ALIKE * min(heir.energy, feed.energy)) continue;
      if (between(feed.point, heir.point) > NEARBY || isBlocked(feed.point, heir.point)) continue;
      heir.held += (feed.held * feed.energy) / heir.energy;
      feed.held = 0;
      return;
    }
  }

  /** Follows its feeds by a `share` of the way. */
  review(share: f32): void {
    let octaves = all(0);
    let direction = all(0);
    let colour = all(0);
    let weights: f32 = 0;
    let held: f32 = 0;
    this.demand = 0;
    for (let link = this.feeds.first; link; link = after(link)) {
      const feed = link.of<TailFeed>();
      this.catchUp(feed);
      held += feed.held * feed.energy;
      this.demand += feed.power * feed.energy;
      const weight = ((feed.held + feed.power * 0.1) * feed.energy) / feed.tolerance;
      octaves = along(octaves, logarithm(feed.decay.times), weight);
      direction = along(direction, feed.decay.direction, weight);
      colour = along(colour, feed.decay.colour, weight);
      weights += weight;
    }
    this.held = held;
    if (weights < 1e-25) return;
    const decay = this.decay;
    const part = (held + 1e-20) / (held + this.unaccounted + 1e-20);
    decay.direction = blend(decay.direction, times(direction, f32(1) / weights), all(share * part));
    decay.colour = blend(decay.colour, times(colour, f32(1) / weights), all(share * part));
    const now = logarithm(decay.times);
    const change = times(sub(times(octaves, f32(1) / weights), now), part);
    if (largest(mul(magnitude(change), f32x4(0.5, 1, 0.5, 0))) < LEAST_RETUNING / Mathf.LN2) return;
    const wanted = exponential(along(now, change, 1));
    if (!this.ringing) this.laidOutFor = midOf(wanted);
    const reached = first(clamp(all(midOf(wanted)), all(this.laidOutFor / STRETCH), all(this.laidOutFor * STRETCH)));
    decay.times = times(wanted, reached / midOf(wanted));
  }

  /** At the start of a quantum: makes that quantum's sound from the last one's input. Frees itself once it has closed. */
  step(): void {
    if (this.closing && this.windDown()) {
      this.emitter.retargeting.leave();
      this.emitter.surveying.leave();
      this.emitter.finish();
      this.used = false;
      return;
    }
    if (!this.started && !this.closing) this.start(this.emitter);
    const seconds = f32(QUANTUM / config.sampleRate);
    const from = this.gain;
    const to = max(from + (this.targetGain - from) * min<f32>(1, seconds / SMOOTHING), f32(1) / RANGE);
    const decay = midOf(this.decay.times);
    const faintest = FAINTEST / (to * max<f32>(1, this.emitter.setting(GAIN)));
    const energy = this.ring(freePathFor(decay), this.decay.times, f32(1) / to, faintest);
    const power = (energy * to * to) / f32(QUANTUM);
    this.measured = this.ringing ? power + (this.measured - power) * leftAfter(seconds, decay) : 0;
    if (this.measured < 1e-20) this.measured = 0;
    this.gain = to;
    for (let frame = 0; this.ringing && frame < QUANTUM; frame += 4) {
      const gain = mulAdd(agesFrom(f32(frame)), all((to - from) / f32(QUANTUM)), all(from));
      const at = addressOf(this.output) + 4 * frame;
      v128.store(at, mul(v128.load(at), gain));
      v128.store(at + SIGNAL, mul(v128.load(at + SIGNAL), gain));
    }
    this.publish();
  }

  /** Whether nothing more will be heard of it. */
  get isSpent(): bool {
    return (this.feeds.size === 0 && this.started && !this.ringing) || this.gain <= f32(1) / RANGE;
  }

  /** The part of its sound that is plainly not its feeds': of sources that have gone, or moved to another. */
  private get unaccounted(): f32 {
    return max<f32>(0, this.measured - MISJUDGED * this.held);
  }
}
