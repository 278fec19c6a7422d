// Reading a player's samples, at its rate.

import { all, blend, mul } from '../../common/simd/lanes';
import { addressOf, fixed } from '../../common/simd/record';
import { QUANTUM } from '../../protocol/constants';
import { time } from '../core/state';
import { agesFrom } from '../dsp/ramp';
import { resample, resamplePair, secondOut } from '../dsp/resampler';
import { copySignal, SIGNAL } from '../dsp/signal';
import type { SincFilter } from '../dsp/sinc-filter';
import { MAX_SAMPLES, ONE, type Sweep, toFixed } from '../dsp/sweep';
import type { Player } from './player';
import type { Playhead } from './playhead';
import { samplesAt } from './unroll';

const sweep: Sweep = fixed<Sweep>();
const unrolled: usize = memory.data(4 * (MAX_SAMPLES + 4), 16);
const former: usize = memory.data(SIGNAL, 16);
const silence: usize = memory.data(SIGNAL, 16);
/** What has come out of an insert: whose, and on which rendered frame. */
const filtered: usize = memory.data(4 * SIGNAL, 16);
let filteredPlayer: usize = 0;
let filteredAt: f64 = 0;
/** Whether the side signal, which is asked for next, has been resampled with the mid. */
let sideIsRead = false;

/** Moves `sweep` back into the loop if it starts beyond its end. Returns whether the loop has been round by then. */
function wrapSweep(playhead: Playhead): bool {
  const start = f64(sweep.start) / f64(ONE);
  if (!playhead.overshoots(start)) return playhead.looped;
  sweep.start = toFixed(playhead.wrap(start));
  return true;
}

/** Resamples a plane along `sweep`, from its frame `from` on. */
function read(player: Player, filter: SincFilter, looped: bool, plane: i32, from: i32, frames: i32, out: usize): void {
  const playhead = player.playhead;
  const first = sweep.firstSample(filter);
  assert(!player.inside || playhead.holds(first, sweep.sampleCount(filter), playhead.looped));
  const samples = player.inside
    ? playhead.samples + plane * playhead.stride + 4 * first
    : samplesAt(playhead, looped, plane, first, sweep.sampleCount(filter), unrolled);
  resample(filter, samples, sweep, from, frames, out);
}

/** Fades `signal` in over a player's ramps, and `from` out. */
function crossfade(player: Player, from: usize, signal: usize, frames: i32): void {
  const pace = all(f32(1) / f32(player.span));
  for (let frame = 0; frame < frames; frame += 4) {
    const share = mul(agesFrom(f32(player.age + frame)), pace);
    v128.store(signal + 4 * frame, blend(v128.load(from + 4 * frame), v128.load(signal + 4 * frame), share));
  }
}

/** Whether both its planes will be asked for, and can be resampled in one pass. @inline */
function readsPair(player: Player): bool {
  return (
    player.planes > 1 && player.inside && player.formerFilter === player.filter && player.strip(1).gains.lanesOn !== 0
  );
}

function fetchUneven(player: Player, plane: i32, frames: i32, spare: usize): usize {
  if (player.muted) return silence;
  if (sideIsRead) {
    assert(plane === 1);
    sideIsRead = false;
    copySignal(spare, secondOut, frames);
    return spare;
  }
  // The sweep is all that the ramps cover of this quantum, so that it is the same wherever blocks end.
  const toCome = i32(time.quantumEnd - time.now);
  const done = min(player.age, QUANTUM - toCome);
  sweep.takePart(player.sweep, player.age - done, done + min(toCome, player.span - player.age));
  const looped = player.inside ? player.playhead.looped : wrapSweep(player.playhead);
  if (sweep.rate === ONE && sweep.slope === 0 && (sweep.start & (ONE - 1)) === 0) {
    return samplesAt(player.playhead, looped, plane, i32(sweep.start >> 32), sweep.frames, spare) + 4 * done;
  }
  if (plane === 0 && readsPair(player)) {
    const playhead = player.playhead;
    const samples = playhead.samples + 4 * sweep.firstSample(player.filter);
    resamplePair(player.filter, samples, playhead.stride, sweep, done, frames, spare);
    sideIsRead = true;
    return spare;
  }
  read(player, player.filter, looped, plane, done, frames, spare);
  if (player.formerFilter === player.filter) return spare;
  read(player, player.formerFilter, looped, plane, done, frames, former);
  crossfade(player, former, spare, frames);
  return spare;
}

/** Both planes go through the insert at once, when the first is asked for. */
function fetchInserted(player: Player, plane: i32, frames: i32, spare: usize): usize {
  if (filteredPlayer !== addressOf(player) || filteredAt !== time.rendered) {
    filteredPlayer = addressOf(player);
    filteredAt = time.rendered;
    memory.fill(filtered, 0, 4 * SIGNAL);
    for (let each = 0; each < i32(player.planes); each++) {
      memory.copy(filtered + each * SIGNAL, fetchUneven(player, each, frames, spare), 4 * frames);
    }
    player.cold.insert.run(filtered, frames);
  }
  memory.copy(spare, filtered + plane * SIGNAL, 4 * frames);
  return spare;
}

/** Points at the next `frames` samples of one of a player's planes, using `spare` if need be. @inline */
export function fetch(player: Player, plane: i32, frames: i32, spare: usize): usize {
  if (!player.straight)
    return player.inserted ? fetchInserted(player, plane, frames, spare) : fetchUneven(player, plane, frames, spare);
  return player.cursor + 4 * player.age + (plane === 0 ? 0 : player.playhead.stride);
}
