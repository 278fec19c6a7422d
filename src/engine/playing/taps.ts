// Delayed copies of players' sound, each with a place of its own. A feature owns the line and sets its taps.
// A line is apart from its players, so that what is on its way goes on after they have ended.

import { add, all, first, mul, mulAdd } from '../../common/simd/lanes';
import { addressOf, blank } from '../../common/simd/record';
import { QUANTUM, type SIGNAL_FRAMES, TAPS } from '../../protocol/constants';
import { OUTPUT_HEADPHONES } from '../../protocol/kernel.generated';
import { after, type Link } from '../core/list';
import { config, output } from '../core/state';
import { type DelayLine, delayLineBytes } from '../dsp/delay';
import { readDelayed } from '../dsp/interpolate';
import { agesFrom, four, type Ramp } from '../dsp/ramp';
import { addTo, SIGNAL } from '../dsp/signal';
import { type Group, releaseGroup } from '../mixer/group';
import { FILTER_ROWS, type Placement } from '../spatial/placement';
import type { Player } from './player';
import { retargetRoutesOf } from './routes';
import { historyBytes, type Strip } from './strip';

/** Frames: the most by which a tap's delay may change during one ramp. */
export const LONGEST_GLIDE = QUANTUM - 8;

/** The two blocks of a line between which a tap glides. */
const blocks: usize = memory.data(2 * SIGNAL, 16);

@unmanaged
export class Tap {
  /** Its delay is `base` whole frames, and the first lane of `glide`, which is 1 or more. */
  glide: Inline<Ramp>;
  base: i32;
  /** Frames, at the end of the ramps. `rebase` ends them where they have got to. */
  delay: f32;
  strip: Inline<Strip>;

  get isSilent(): bool {
    return (this.strip.gains.lanesOn | this.strip.routed) === 0;
  }

  /** Makes the present the start of its ramps. */
  rebase(age: f32, arrived: bool): void {
    const strip = this.strip;
    this.glide.rebase(age, arrived);
    this.delay = f32(this.base) + first(this.glide.start);
    strip.gains.rebase(age, arrived);
    for (let row = 0; row < FILTER_ROWS; row++) strip.filters[row].rebase(age, arrived);
    for (let sections = strip.routed; sections !== 0; sections &= sections - 1)
      strip.routeTo(ctz(sections)).rebase(age, arrived);
  }

  /** For a silent tap: has the next ramps start at this delay and placement, by `gain`. */
  snap(delay: f32, placement: Placement, gain: f32): void {
    const history = this.strip.history;
    const strip = blank(this.strip);
    strip.history = history;
    strip.hasEars = output.choice === OUTPUT_HEADPHONES;
    strip.gains.start = mul(placement.gains, all(gain));
    for (let row = 0; row < FILTER_ROWS; row++) strip.filters[row].start = placement.filters[row];
    retargetRoutesOf(strip, 0, placement, gain, 1, 0);
    this.base = 0;
    this.glide.start = all(delay);
  }

  /** Follows `rebase` or `snap`. `delay` is 1 or more, and within `LONGEST_GLIDE` of the last. `pace` is one over the frames. */
  retarget(delay: f32, placement: Placement, gain: f32, pace: f32): void {
    const strip = this.strip;
    const from = first(this.glide.start);
    const base = max(0, i32(min(from + f32(this.base), delay)) - 1);
    this.glide.start = all(from + f32(this.base - base));
    this.glide.retarget(all(delay - f32(base)), all(pace));
    this.base = base;
    this.delay = delay;
    strip.gains.retarget(mul(placement.gains, all(gain)), all(pace));
    for (let row = 0; row < FILTER_ROWS; row++) strip.filters[row].retarget(placement.filters[row], all(pace));
    retargetRoutesOf(strip, 0, placement, gain, 1, pace);
  }

  /** Follows `rebase`: holds all as it is, but for the gains, which go to nothing. */
  fadeOut(pace: f32): void {
    const strip = this.strip;
    this.glide.retarget(this.glide.start, all(pace));
    strip.gains.retarget(all(0), all(pace));
    for (let row = 0; row < FILTER_ROWS; row++) strip.filters[row].retarget(strip.filters[row].start, all(pace));
    for (let sections = strip.routed; sections !== 0; sections &= sections - 1) {
      const route = strip.routeTo(ctz(sections));
      route.retarget(all(0), all(pace));
      if (route.lanesOn === 0) strip.routed &= ~(sections & -sections);
    }
  }
}

/** For a line of so many frames, and its taps' histories. */
export function tapLineBytes(frames: i32): usize {
  return TAPS * historyBytes() + delayLineBytes(frames + QUANTUM);
}

/** The players that point to it write their mids into it, by their own gains. They must be of its group. */
@unmanaged
export class TapLine {
  /** None while it is closed. */
  group: Group | null;
  listed: Inline<Link>;
  /** Frames since the ramps started, and their length. They must be retargeted by then. */
  age: i32;
  span: i32;
  /** Frames for which nothing has been written. */
  quiet: i32;
  /** Whether it has joined a sound that was under way, which it must then fade in. */
  cutsIn: bool;
  samples: Inline<DelayLine>;
  input: InlineArray<f32, typeof SIGNAL_FRAMES>;
  taps: InlineArray<Tap, typeof TAPS>;

  /** Takes `tapLineBytes(frames)` at `memory`. */
  open(group: Group, memory: usize, frames: i32, cutsIn: bool): void {
    blank(this).group = group;
    this.cutsIn = cutsIn;
    for (let index = 0; index < TAPS; index++) this.taps[index].strip.history = memory + index * historyBytes();
    this.samples.layOut(memory + TAPS * historyBytes(), frames + QUANTUM);
    group.users++;
    group.bus.tapLines.add(this.listed, addressOf(this));
  }

  /** Its taps should be silent by now. */
  close(): void {
    const group = changetype<Group>(this.group);
    for (let link = group.bus.players.first; link; link = after(link)) {
      if (link.of<Player>().tapLine === addressOf(this)) link.of<Player>().tapLine = 0;
    }
    this.listed.leave();
    this.group = null;
    releaseGroup(group);
  }

  /** Starts new ramps of so many frames. Each tap that is not silent must then be retargeted or faded out. */
  rebase(frames: i32): void {
    for (let index = 0; index < TAPS; index++) this.taps[index].rebase(f32(this.age), this.age >= this.span);
    this.age = 0;
    this.span = frames;
  }

  write(player: Player, signal: usize, frames: i32): void {
    const start = all(player.gainStart);
    const slope = all((player.gainEnd - player.gainStart) / f32(player.span));
    const step = four();
    let age = agesFrom(f32(player.age));
    for (let at = 0; at < 4 * frames; at += 16) {
      addTo(addressOf(this.input) + at, mul(v128.load(signal + at), mulAdd(slope, age, start)));
      age = add(age, step);
    }
    this.quiet = -frames;
  }

  /** Call once all its players have written so many frames. */
  commit(frames: i32): void {
    const samples = this.samples;
    for (let frame = 0; this.cutsIn && frame < frames && samples.written + frame < i32(config.shortFade); frame++) {
      this.input[frame] *= f32(samples.written + frame) / f32(config.shortFade);
    }
    memory.copy(samples.input, addressOf(this.input), 4 * frames);
    memory.fill(addressOf(this.input), 0, SIGNAL);
    samples.commit(frames);
    this.quiet = min(this.quiet + frames, samples.length);
  }

  /** Writes a tap's copy of the frames that were last committed to `out`. */
  read(tap: Tap, frames: i32, out: usize): void {
    const present = blocks + 4 * QUANTUM;
    assert(first(tap.glide.at(f32(this.age))) < f32(QUANTUM - 2));
    memory.copy(blocks, this.samples.tap(tap.base + frames + QUANTUM), 4 * QUANTUM);
    memory.copy(present, this.samples.tap(tap.base + frames), 4 * QUANTUM);
    const signal = readDelayed(present, 0, tap.glide, 0, f32(this.age), frames, out);
    if (signal !== out) memory.copy(out, signal, 4 * frames);
  }
}
