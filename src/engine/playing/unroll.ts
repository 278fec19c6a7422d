// A clip's samples as they are played: with its loop written out, and silence all round.

import { fixed } from '../../common/simd/record';
import { resample } from '../dsp/resampler';
import { MAX_FRAMES, MAX_SAMPLES, type Sweep, toFixed } from '../dsp/sweep';
import { copyFromPages } from './pages';
import type { Clip, Playhead } from './playhead';
import { convertingFilter } from './read-filters';

/** Frames. Rounding a very short clip's length can raise its rate of conversion by half, so this leaves room. */
const SEAM_PIECE: i32 = MAX_FRAMES / 2;

/** One plane of samples, with a loop on whole frames. The fields are as a playhead's. */
@unmanaged
class Tape {
  /** A streamed clip and its plane, which are read in place of `samples`. */
  paged: Clip | null;
  plane: i32;
  samples: usize;
  frames: i32;
  edge: i32;
  loopStart: i32;
  loopEnd: i32;
  looped: bool;

  /** Writes `count` samples from frame `first` on, and may spoil the three after them. */
  read(first: i32, count: i32, out: usize): void {
    const paged = this.paged;
    const frames = this.frames;
    const edge = this.edge;
    const loopStart = this.loopStart;
    const loopEnd = this.loopEnd;
    const end = loopEnd > 0 ? loopEnd : frames;
    const period = loopEnd - loopStart;
    let frame = first;
    if (loopEnd > 0 && (frame >= end || (this.looped && frame < loopStart))) {
      frame = loopStart + ((((frame - loopStart) % period) + period) % period);
    }
    for (let done = 0; done < count; ) {
      const until = frame < 0 ? 0 : frame < edge ? edge : frame < end - edge ? end - edge : end;
      const run = frame < end ? min(count - done, until - frame) : count - done;
      const at = frame < edge ? frame + frames : frame >= frames - edge ? frame + 2 * edge : frame;
      if (frame < 0 || frame >= end) memory.fill(out + 4 * done, 0, 4 * run);
      else if (paged) copyFromPages(paged, this.plane, frame, run, out + 4 * done);
      else copySamples(this.samples + 4 * at, run, out + 4 * done);
      done += run;
      frame += run;
      if (frame === loopEnd && loopEnd > 0) frame = loopStart;
    }
  }
}

/** By whole vectors. A short loop takes many runs, and `memory.copy` is slow to start. @inline */
function copySamples(from: usize, count: i32, to: usize): void {
  for (let at: usize = 0; at < usize(4 * count); at += 16) v128.store(to + at, v128.load(from + at));
}

const tape: Tape = fixed<Tape>();
const seamSweep: Sweep = fixed<Sweep>();
const originals: usize = memory.data(4 * (MAX_SAMPLES + 4), 16);
const seamPiece: usize = memory.data(4 * SEAM_PIECE, 16);

/** Conversion has smeared what lies outside a loop into its ends, so frames there are converted again, as part of the loop. */
function convertSeam(playhead: Playhead, looped: bool, plane: i32, first: i32, count: i32, out: usize): void {
  const clip = playhead.clip;
  const rate = f64(clip.originalFrames) / clip.frames;
  const filter = convertingFilter(rate);
  tape.samples = clip.original + 4 * plane * clip.originalFrames;
  tape.frames = clip.originalFrames;
  tape.edge = 0;
  tape.loopStart = i32(nearest(playhead.loopStart * rate));
  tape.loopEnd = i32(nearest(playhead.loopEnd * rate));
  tape.looped = looped;
  seamSweep.rate = toFixed(rate);
  for (let done = 0; done < count; done += SEAM_PIECE) {
    seamSweep.start = toFixed(rate * (first + done));
    seamSweep.frames = min(SEAM_PIECE, count - done);
    tape.read(seamSweep.firstSample(filter), seamSweep.sampleCount(filter), originals);
    resample(filter, originals, 0, seamSweep, 0, seamSweep.frames, seamPiece);
    memory.copy(out + 4 * done, seamPiece, 4 * seamSweep.frames);
  }
}

function unroll(playhead: Playhead, looped: bool, plane: i32, first: i32, count: i32, out: usize): void {
  const seam = playhead.seam;
  tape.samples = playhead.samples + plane * playhead.stride;
  tape.paged = playhead.paged ? playhead.clip : null;
  tape.plane = plane;
  tape.frames = playhead.frames;
  tape.edge = playhead.edge;
  tape.loopStart = i32(playhead.loopStart);
  tape.loopEnd = seam > 0 ? 0 : i32(playhead.loopEnd);
  tape.looped = looped;
  tape.read(first, count, out);
  if (seam === 0) return;
  // The frames between these two are far enough from both ends of the loop.
  const from = looped ? min(max(i32(ceil(playhead.loopStart)) + seam - first, 0), count) : 0;
  const to = min(max(i32(playhead.loopEnd) - seam - first, from), count);
  convertSeam(playhead, looped, plane, first, from, out);
  convertSeam(playhead, looped, plane, first + to, count - to, out + 4 * to);
}

/**
 * Points at `count` samples of a plane from frame `first` on: in the clip itself, or else in `spare`, which must have
 * room for three more. If the playhead has `looped`, what lies before the loop's start is the loop's end. @inline
 */
export function samplesAt(playhead: Playhead, looped: bool, plane: i32, first: i32, count: i32, spare: usize): usize {
  if (playhead.holds(first, count, looped)) return playhead.samples + plane * playhead.stride + 4 * first;
  unroll(playhead, looped, plane, first, count, spare);
  return spare;
}
