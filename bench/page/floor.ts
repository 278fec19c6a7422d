// The kernel alone, with no motion, geometry, acoustics or Web Audio around it.
import { KERNEL_BYTES } from '../../src/engine/kernels/binary.generated.js';
import * as layout from '../../src/engine/kernels/layout.js';
import { audibleLevel } from '../measure.js';
import { clipOf, clipSamples, offsetOf, pathOf, QUANTUM, SAMPLE_RATE } from '../scene.js';

interface Kernel {
  memory: WebAssembly.Memory;
  endAddress(): number;
  busAddress(): number;
  configure(sampleRate: number, earHistory: number): void;
  mix(firstRow: number, frames: number): void;
}

const PAGE_FLOATS = 16_384;
const roundUp = (floats: number): number => 16 * Math.ceil(floats / 16);

/** Mixes the clips to left, right and the wide bus along one long ramp. Reads the clock before each `half` of quanta. */
export async function timeMixLoop(voices: number, half: number): Promise<{ times: number[]; level: number }> {
  const kernel = (await WebAssembly.instantiate(KERNEL_BYTES)).instance.exports as unknown as Kernel;
  kernel.configure(SAMPLE_RATE, 0);
  let end = roundUp(kernel.endAddress());
  const reserve = (floats: number): number => {
    end += roundUp(floats);
    return end - roundUp(floats);
  };
  const rows = Array.from({ length: voices }, () => reserve(layout.ROW_HISTORY));
  const clips = clipSamples().map((samples) => ({ samples, address: reserve(samples.length) }));
  kernel.memory.grow(Math.ceil(end / PAGE_FLOATS));
  const { buffer } = kernel.memory;
  const [floats, integers, doubles] = [new Float32Array(buffer), new Int32Array(buffer), new Float64Array(buffer)];

  for (const { samples, address } of clips) floats.set(samples, address);
  for (const [voice, row] of rows.entries()) {
    const { samples, address } = clipOf(clips, voice);
    const gain = 0.7 / Math.max(1, Math.hypot(...pathOf(voice)[0]));
    floats.set([gain, gain, 0.1 * gain], row + layout.ROW_NEXT + layout.LEFT);
    doubles[(row + layout.ROW_POSITION) / 2] = offsetOf(voice) * SAMPLE_RATE;
    doubles[(row + layout.ROW_RATE) / 2] = 1;
    integers[row + layout.ROW_NEXT_SPAN] = 2 * half * QUANTUM;
    integers[row + layout.ROW_SOURCE] = address;
    integers[row + layout.ROW_FRAMES] = samples.length;
    integers[row + layout.ROW_LOOP_END] = samples.length;
    integers[row + layout.ROW_FOLLOWING] = rows[voice + 1] ?? 0;
  }

  const times = [performance.now()];
  while (times.length < 3) {
    for (let quantum = 0; quantum < half; quantum++) kernel.mix(rows[0], QUANTUM);
    times.push(performance.now());
  }
  const bus = (index: number) => floats.subarray(kernel.busAddress() + index * layout.BUS_SIZE).subarray(0, QUANTUM);
  return { times, level: audibleLevel([bus(layout.BUS_LEFT), bus(layout.BUS_RIGHT)]) };
}
