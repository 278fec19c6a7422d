// Reading a row's samples: loops, ends, and rates other than 1.

import {
  CELL,
  PHASES,
  ROW_BLEND,
  ROW_EDGE,
  ROW_FRAMES,
  ROW_LOOP_END,
  ROW_LOOP_START,
  ROW_POSITION,
  ROW_RATE,
  ROW_RATE_SLOPE,
  ROW_SOURCE,
  TAPS,
} from '../layout';
import { integer } from './row';

/** The highest playback rate times the highest Doppler ratio. */
const MAX_RATE = 256;

export const interpolator: usize = memory.data(4 * TAPS * (PHASES + 1), 16);
const unrolled: usize = memory.data(4 * ((CELL + 8) * MAX_RATE + 2 * TAPS), 16);

/** Writes `count` samples from frame `first` on, as if the loop were written out and the clip lay in silence. */
function unroll(row: usize, first: i32, count: i32, out: usize): void {
  const source = usize(integer(row, ROW_SOURCE)) << 2;
  const frames = integer(row, ROW_FRAMES);
  const loopEnd = integer(row, ROW_LOOP_END);
  const loopStart = integer(row, ROW_LOOP_START);
  const edge = integer(row, ROW_EDGE);
  const blend = integer(row, ROW_BLEND);
  let frame = first;
  for (let i = 0; i < count; i++, frame++) {
    if (loopEnd > 0 && frame >= loopEnd) frame = loopStart + ((frame - loopStart) % (loopEnd - loopStart));
    let sample: f32 = 0;
    if (frame >= 0 && frame < frames) {
      let at = frame;
      if (frame < edge) at += frames;
      else if (frame >= frames - edge) at += 2 * edge;
      sample = load<f32>(source + 4 * at);
      if (blend > 0 && frame >= loopEnd - blend) {
        const leadIn = load<f32>(source + 4 * (frame - loopEnd + loopStart));
        sample += ((leadIn - sample) * f32(frame - loopEnd + blend + 1)) / f32(blend);
      }
    }
    store<f32>(out + 4 * i, sample);
  }
}

/** Points at `count` samples from frame `first` on: in the clip itself, or else unrolled into `spare`. */
function samples(row: usize, first: i32, count: i32, spare: usize): usize {
  const edge = integer(row, ROW_EDGE);
  const loopEnd = integer(row, ROW_LOOP_END);
  const end = loopEnd > 0 ? loopEnd - edge - integer(row, ROW_BLEND) : integer(row, ROW_FRAMES);
  if (first >= edge && first + count <= end) return usize(integer(row, ROW_SOURCE) + first) << 2;
  unroll(row, first, count, spare);
  return spare;
}

/** The products of one output frame's taps, summed down to four. `place` has 24 fractional bits. */
function convolve(window: usize, place: i64): v128 {
  const at = window + (usize(place >> 24) << 2);
  // The top nine bits of the fraction, times the bytes of a filter.
  const taps = usize(i32(place) >> 10) & (4 * TAPS * (PHASES - 1));
  const early = f32x4.mul(v128.load(at), v128.load(taps, interpolator));
  return f32x4.add(early, f32x4.mul(v128.load(at, 16), v128.load(taps, interpolator + 16)));
}

function addPairs(a: v128, b: v128): v128 {
  return f32x4.add(v128.shuffle<f32>(a, b, 0, 2, 4, 6), v128.shuffle<f32>(a, b, 1, 3, 5, 7));
}

function interpolate(window: usize, fraction: f64, rate: f64, slope: f64, frames: i32, out: usize): void {
  // Half a phase more, so that cutting off the fraction rounds it.
  let place = i64(fraction * 16777216.0) + (1 << 14);
  let step = i64(rate * 16777216.0);
  const change = i64(slope * 16777216.0);
  for (let at = 0; at < 4 * frames; at += 16) {
    const second = place + step;
    step += change;
    const third = second + step;
    step += change;
    const fourth = third + step;
    step += change;
    const ab = addPairs(inline.always(convolve(window, place)), inline.always(convolve(window, second)));
    const cd = addPairs(inline.always(convolve(window, third)), inline.always(convolve(window, fourth)));
    v128.store(out + at, addPairs(ab, cd));
    place = fourth + step;
    step += change;
  }
}

/** Points at the row's next `frames` samples, using `spare` if need be, and moves the row past them. */
export function fetch(row: usize, frames: i32, spare: usize): usize {
  let position = load<f64>(row, 4 * ROW_POSITION);
  const loopEnd = integer(row, ROW_LOOP_END);
  // Wraps late, so that the taps behind the position are still inside the loop.
  if (loopEnd > 0 && position >= f64(loopEnd + TAPS / 2)) {
    const period = f64(loopEnd - integer(row, ROW_LOOP_START));
    position -= period * (Math.floor((position - f64(loopEnd + TAPS / 2)) / period) + 1);
  }
  const rate = load<f64>(row, 4 * ROW_RATE);
  const slope = load<f64>(row, 4 * ROW_RATE_SLOPE);
  const whole = Math.floor(position);
  if (rate === 1 && slope === 0 && position === whole) {
    store<f64>(row, position + f64(frames), 4 * ROW_POSITION);
    return inline.always(samples(row, i32(whole), frames, spare));
  }
  const travel = rate * f64(frames) + slope * f64((frames * (frames - 1)) / 2);
  const window = samples(row, i32(whole) - (TAPS / 2 - 1), i32(travel) + TAPS + 2, unrolled);
  interpolate(window, position - whole, rate, slope, frames, spare);
  store<f64>(row, position + travel, 4 * ROW_POSITION);
  store<f64>(row, rate + slope * f64(frames), 4 * ROW_RATE);
  return spare;
}
