// Live inputs are written round and round a clip, which a looping row plays.

import { BUS_SIZE } from '../layout';
import { SILENCE } from './row';

const MAX_SAMPLE: f32 = 1e6;

/** The engine puts an input's left and right channels here, `BUS_SIZE` apart. */
export const staging: usize = memory.data(4 * 2 * BUS_SIZE, 16);

/** Zeroes what is not a number, absurdly large, or nearly denormal. */
function clean(samples: v128): v128 {
  const size = f32x4.abs(samples);
  return v128.and(samples, v128.and(f32x4.ge(size, f32x4.splat(SILENCE)), f32x4.le(size, f32x4.splat(MAX_SAMPLE))));
}

/** Stores the staged frames as mid and side, from frame `head` of a clip of `length` frames on. */
export function capture(address: i32, length: i32, head: i32, frames: i32): void {
  const mid = usize(address) << 2;
  const side = mid + 4 * length;
  const half = f32x4.splat(0.5);
  // Frames past the last whole vector, or the end of the clip, are stored one by one.
  for (let done = 0; done < frames; ) {
    const left = clean(v128.load(staging + 4 * done));
    const right = clean(v128.load(staging + 4 * done, 4 * BUS_SIZE));
    const sum = f32x4.mul(half, f32x4.add(left, right));
    const difference = f32x4.mul(half, f32x4.sub(left, right));
    const frame = head + done < length ? head + done : head + done - length;
    if (done + 4 <= frames && frame + 4 <= length) {
      v128.store(mid + 4 * frame, sum);
      v128.store(side + 4 * frame, difference);
      done += 4;
    } else {
      v128.store32_lane(mid + 4 * frame, sum, 0);
      v128.store32_lane(side + 4 * frame, difference, 0);
      done += 1;
    }
  }
}
