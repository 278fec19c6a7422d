import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deviation, noise, RATE, tone } from '../support/measure.js';
import { parts, through, UNEVEN } from './parts.js';

test('a line gives silence and then its input, for any delay and any lengths of block', () => {
  const input = noise(6000);
  const blocks = fc.array(fc.integer({ min: 1, max: 128 }), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 1500 }), blocks, (delay, blocks) => {
      parts.reset();
      parts.openDelay(delay);
      expect(deviation(through(parts.delay, input, { blocks }), (frame) => input[frame - delay] ?? 0)).toBe(0);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  [1, 1],
  [7.3, 7.3],
  [1, 30],
  [400, 2],
])('a delay that glides from %d to %d frames reads a tone of 1 kHz within −80 dB', (from, to) => {
  const frames = 4000;
  parts.startRamp(from, to, frames);
  const heard = through(parts.glide, tone(1000).subarray(0, frames), { blocks: UNEVEN });
  const expected = (frame) => Math.sin((2 * Math.PI * 1000 * (frame - from - ((to - from) * frame) / frames)) / RATE);
  expect(deviation(heard.subarray(512), (frame) => expected(frame + 512))).toBeLessThan(1e-4);
});

test.each([
  [3.9, 4.2],
  [1, 30],
  [500, 1],
])('a delay that glides from %d to %d frames gives the same bits wherever its blocks end', (from, to) => {
  parts.startRamp(from, to, 1000);
  const [whole, cut] = [[128], UNEVEN].map((blocks) => through(parts.glide, noise(1000), { blocks }));
  expect(deviation(cut, whole)).toBe(0);
});
