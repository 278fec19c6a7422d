import fc from 'fast-check';
import { expect, test } from 'vitest';
import { instantiate } from '../support/assembly.js';
import { deviation, join, noise, peak, signal } from '../support/measure.js';

const SHORT = 0;
/** Cycles a frame of the output. */
const STOP = 0.58;

async function open(plan = [STOP, 6.2, 14.2, 420]) {
  const dsp = await instantiate('test/dsp/resampler.entry.ts');
  dsp.open(...plan);
  /** Reads `source`, a function of a sample's number, in blocks that end at `cuts`. Samples that were not asked for are NaN. */
  function read(source, { band, start = 0, rate, slope = 0, frames = 128, cuts = [] }) {
    dsp.choose(band);
    const first = dsp.setSweep(start, rate, slope, frames);
    const input = new Float32Array(dsp.memory.buffer, dsp.inputAddress(), dsp.sampleCount() + 4);
    input.fill(Number.NaN).set(signal(dsp.sampleCount(), (index) => source(first + index)));
    const ends = [0, ...cuts, frames];
    return join(
      ends.slice(1).map((end, block) => {
        dsp.run(ends[block], end - ends[block]);
        return new Float32Array(dsp.memory.buffer, dsp.outputAddress(), end - ends[block]).slice();
      }),
    );
  }
  return { dsp, read };
}

const { dsp, read } = await open();
const wave = (cycles) => (place) => Math.sin(2 * Math.PI * cycles * place + 1);
const placeOf = ({ start, rate, slope }, frame) => start + frame * rate + (slope * frame * (frame - 1)) / 2;
const share = fc.integer({ min: 0, max: 1000 }).map((count) => count / 1000);

/** A sweep whose rate goes anywhere between a quarter of `top` and `top`, with the filter for that. */
const sweeps = fc
  .tuple(fc.integer({ min: -200, max: 800 }), share, share, share, fc.integer({ min: 1, max: 128 }))
  .map(([pitch, from, to, start, frames]) => {
    const top = 2 ** (pitch / 100);
    const [rate, last] = [from, to].map((part) => top * (0.25 + 0.75 * part));
    return {
      band: top > 1.06 ? top : SHORT,
      top,
      start: 1e6 * start - 7.3,
      rate,
      slope: (last - rate) / frames,
      frames,
    };
  });
const check = (property) => fc.assert(property, { seed: 1, numRuns: 150, unbiased: true });

test('reads a tone where the sweep lies, at any rate and slope', () =>
  check(
    fc.property(sweeps, share, (sweep, pitch) => {
      const source = wave((0.2 * pitch) / Math.max(1, sweep.top));
      expect(deviation(read(source, sweep), (frame) => source(placeOf(sweep, frame)))).toBeLessThan(3e-3);
    }),
  ));

test('removes a tone that rises past the stop, by 60 dB', () =>
  check(
    fc.property(fc.integer({ min: 22, max: 800 }), share, (pitch, part) => {
      const rate = 2 ** (pitch / 100);
      const cycles = STOP / rate + part ** 3 * (0.5 - STOP / rate);
      const heard = read(wave(cycles), { band: rate, rate });
      // Near half the source's rate a tone and its image are both there.
      expect(peak(heard)).toBeLessThan(cycles > 0.4 ? 1.5e-3 : 1e-3);
    }),
  ));

test('gives the same bits in any blocks, and reads only the samples that it asks for', () => {
  const hiss = noise(4096);
  const source = (index) => hiss[index & 4095];
  check(
    fc.property(sweeps, fc.uniqueArray(fc.integer({ min: 1, max: 127 }), { maxLength: 5 }), (sweep, ends) => {
      const cuts = ends.filter((end) => end < sweep.frames).sort((a, b) => a - b);
      const whole = read(source, sweep);
      expect(peak(whole)).toBeLessThan(2);
      expect(read(source, { ...sweep, cuts })).toEqual(whole);
    }),
  );
});

test('reads a pair with the bits of two single signals, however unlike their levels', () =>
  check(
    fc.property(sweeps, share, (sweep, part) => {
      const from = Math.floor(part * (sweep.frames - 1));
      const sources = [wave(0.01), (place) => 1e-4 * wave(0.003)(place)];
      const singles = sources.map((source) => read(source, sweep).subarray(from));
      const first = dsp.setSweep(sweep.start, sweep.rate, sweep.slope, sweep.frames);
      const inputs = sources.map((source) => signal(dsp.sampleCount(), (index) => source(first + index)));
      new Float32Array(dsp.memory.buffer, dsp.inputAddress()).set(join(inputs));
      const addresses = [dsp.outputAddress(), dsp.runPair(dsp.sampleCount(), from, sweep.frames - from)];
      expect(addresses.map((at) => new Float32Array(dsp.memory.buffer, at, sweep.frames - from))).toEqual(singles);
    }),
  ));

test.each([SHORT, 1.3, 5, 200])('keeps a constant, by the filter for rate %d', (band) => {
  expect(
    deviation(
      read(() => 0.75, { band, rate: 0.987 * (band || 1) }),
      0.75,
    ),
  ).toBeLessThan(1e-6);
});

test.each([1e-12, 1e-4, 1, 1e6])('is as exact for a signal of size %d', (size) => {
  const sweep = { band: 2, start: 0, rate: 2, slope: 0 };
  const quiet = read((index) => size * wave(0.01)(index), sweep).map((sample) => sample / size);
  expect(deviation(quiet, read(wave(0.01), sweep))).toBeLessThan(2e-4);
});

test.each([
  [STOP, 6.2, 14.2, 420],
  [0.5465, 6.2, 21.4, 420],
  [0.5, 6.2, 32.8, 420],
  [0.5153, 8, 64, 1024],
])('no signal can overflow a filter of the bank %d, %d, %d, %d', async (...plan) => {
  const { dsp } = await open(plan);
  let largest = 0;
  for (let band = 0; band <= 64; band++) {
    const [taps, phases, table] = new Int32Array(
      dsp.memory.buffer,
      dsp.choose(2 ** (band >> 3) * (1 + (band & 7) / 8)),
      3,
    );
    const weights = new Int16Array(dsp.memory.buffer, table, taps * phases);
    for (let row = 0; row < weights.length; row += taps) {
      const lanes = [0, 0, 0, 0];
      for (let tap = 0; tap < taps; tap++) lanes[(tap >> 1) & 3] += Math.abs(weights[row + tap]);
      largest = Math.max(largest, ...lanes);
    }
  }
  expect(largest * 2 ** 15).toBeLessThan(2 ** 31);
  expect(largest * 2 ** 15).toBeGreaterThan(2 ** 30);
});
