// Reading a player's samples, at its rate.

import { all, blend, mul } from '../../common/simd/lanes';
import { fixed } from '../../common/simd/record';
import { QUANTUM } from '../../protocol/constants';
import { time } from '../core/state';
import { agesFrom } from '../dsp/ramp';
import { resample } from '../dsp/resampler';
import { copySignal, SIGNAL } from '../dsp/signal';
import type { SincFilter } from '../dsp/sinc-filter';
import { MAX_SAMPLES, ONE, type Sweep, toFixed } from '../dsp/sweep';
import type { Player } from './player';
import type { Playhead } from './playhead';
import { samplesAt } from './unroll';

const sweep: Sweep = fixed<Sweep>();
const unrolled: usize = memory.data(4 * (MAX_SAMPLES + 4), 16);
const former: usize = memory.data(2 * SIGNAL, 16);
/** An insert works on four signals. */
const filtered: usize = memory.data(4 * SIGNAL, 16);

/** Moves `sweep` back into the loop if it starts beyond its end. Returns whether the loop has been round by then. */
function wrapSweep(playhead: Playhead): bool {
  const start = f64(sweep.start) / f64(ONE);
  if (!playhead.overshoots(start)) return playhead.looped;
  sweep.start = toFixed(playhead.wrap(start));
  return true;
}

/** Resamples one or both planes along `sweep`, from its frame `from` on. */
function read(player: Player, filter: SincFilter, looped: bool, planes: i32, from: i32, frames: i32, out: usize): void {
  const playhead = player.playhead;
  const first = sweep.firstSample(filter);
  if (player.inside) {
    assert(playhead.holds(first, sweep.sampleCount(filter), playhead.looped));
    resample(filter, playhead.samples + 4 * first, planes > 1 ? playhead.stride : 0, sweep, from, frames, out);
    return;
  }
  for (let plane = 0; plane < planes; plane++) {
    const samples = samplesAt(playhead, looped, plane, first, sweep.sampleCount(filter), unrolled);
    resample(filter, samples, 0, sweep, from, frames, out + plane * SIGNAL);
  }
}

/** As `read`, for a sweep that steps from one whole frame to the next. */
function copy(playhead: Playhead, looped: bool, planes: i32, from: i32, frames: i32, out: usize): void {
  for (let plane = 0; plane < planes; plane++, out += SIGNAL) {
    const samples = samplesAt(playhead, looped, plane, i32(sweep.start >> 32), sweep.frames, out) + 4 * from;
    if (samples !== out) copySignal(out, samples, frames);
  }
}

/** Fades `signal` in over a player's ramps, and `from` out. */
function crossfade(player: Player, from: usize, signal: usize, frames: i32): void {
  const pace = all(f32(1) / f32(player.span));
  for (let frame = 0; frame < frames; frame += 4) {
    const share = mul(agesFrom(f32(player.age + frame)), pace);
    v128.store(signal + 4 * frame, blend(v128.load(from + 4 * frame), v128.load(signal + 4 * frame), share));
  }
}

function readUneven(player: Player, planes: i32, frames: i32, out: usize): void {
  if (player.muted) {
    memory.fill(out, 0, planes * SIGNAL);
    return;
  }
  // The sweep is all that the ramps cover of this quantum, so that it is the same wherever blocks end.
  const toCome = QUANTUM - time.intoQuantum;
  const done = min(player.age, time.intoQuantum);
  sweep.takePart(player.sweep, player.age - done, done + min(toCome, player.span - player.age));
  const looped = player.inside ? player.playhead.looped : wrapSweep(player.playhead);
  if (sweep.rate === ONE && sweep.slope === 0 && (sweep.start & (ONE - 1)) === 0) {
    copy(player.playhead, looped, planes, done, frames, out);
    return;
  }
  read(player, player.filter, looped, planes, done, frames, out);
  if (player.formerFilter === player.filter) return;
  read(player, player.formerFilter, looped, planes, done, frames, former);
  for (let plane = 0; plane < planes; plane++) crossfade(player, former + plane * SIGNAL, out + plane * SIGNAL, frames);
}

/** All its planes go through the insert, so that their states keep up. */
function readInserted(player: Player, planes: i32, frames: i32, out: usize): void {
  memory.fill(filtered, 0, 4 * SIGNAL);
  readUneven(player, player.planes, frames, filtered);
  player.cold.insert.run(filtered, frames);
  memory.copy(out, filtered, planes * SIGNAL);
}

/** Points at the next `frames` samples of the mid. `spare` has room for a signal of each of the `planes`. @inline */
export function fetch(player: Player, planes: i32, frames: i32, spare: usize): usize {
  if (player.straight) return player.cursor + 4 * player.age;
  if (player.inserted) readInserted(player, planes, frames, spare);
  else readUneven(player, planes, frames, spare);
  return spare;
}

/** Where the second plane lies, given what `fetch` returned. @inline */
export function sideOf(player: Player, midSignal: usize): usize {
  return midSignal + (player.straight ? player.playhead.stride : SIGNAL);
}
