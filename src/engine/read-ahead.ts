import { Primitive } from '../geometry/shapes/primitive.js';
import type { Emitter } from './emitter.js';
import { ROW_NEXT, ROW_NEXT_SPAN } from './kernels/layout.js';
import type { Voice } from './voice.js';

/** Takes what was read, or the compiler would drop the reading. */
const sink = new Float64Array(1);

/**
 * Reads a number from each cache line that updating these emitters will need, and changes nothing. An update waits for
 * its lines one after another, while these reads wait together. The second pass follows pointers that the first loaded.
 */
export function readAhead(emitters: readonly Emitter[], indices: Int32Array, count: number, rows: Float32Array): void {
  let sum = 0;
  for (let i = 0; i < count; i++) {
    const { settings, pace, law, form, motion, doppler, voices } = emitters[indices[i]];
    const { playhead, fades, strands, claim, endsAt } = voices as Voice;
    sum += settings.fading + pace.cells + law.model + motion.segment.end + motion.next.key + doppler.ratio;
    sum += playhead.wanted + fades.fading + strands.gain + claim.loudness + endsAt;
    if (form instanceof Primitive) sum += form.core.x + form.half.x;
  }
  for (let i = 0; i < count; i++) {
    const { settings, pace, width, motion, voices } = emitters[indices[i]];
    const { fades, strands } = voices as Voice;
    const { poses } = motion.segment;
    sum += poses[0] + poses[8] + poses[16] + poses[19] + settings.values[0] + settings.values[8];
    sum += width.state[0] + width.state[8] + width.state[16] + pace.state[0] + pace.state[8] + pace.state[16];
    sum += fades.values[0] + fades.values[4] + rows[strands.mid + ROW_NEXT] + rows[strands.mid + ROW_NEXT_SPAN];
  }
  sink[0] = sum;
}
