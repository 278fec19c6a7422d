// @module-tag long
import { expect, test } from 'vitest';
import { balance, decibels, dot, peak } from '../support/measure.js';
import { during, onset, TRANSPORTS, usePage } from './suite.js';

const run = usePage('obstacles');

test.each(TRANSPORTS)('sound comes round a corridor that was built in slices, by %s', async (transport) => {
  const { left, right, reading } = await run('corridor', transport);
  const [late, lateRight] = [left, right].map((channel) => during(channel.subarray(onset(left)), 0.1, 0.3));
  expect(balance(late, lateRight)).toBeCloseTo(-3.1 / Math.hypot(3.1, 1.3), 1);
  expect(decibels(reading.shadowGain ** 2)).toBeCloseTo(-25, 1);
  expect(reading.path.slice(1, -1).map(([x, , z]) => [x, z].map((value) => Math.round(10 * value) / 10))).toEqual([
    [3.1, 1.9],
    [4.9, 6.1],
    [9.1, 6.1],
    [10.9, 1.9],
  ]);
});

test.each(TRANSPORTS)('obstacles act on the first sample after flush(), by %s', async (transport) => {
  const { left } = await run('shotAfterFlush', transport);
  expect(peak(left)).toBeCloseTo(0.015 * Math.SQRT1_2, 4);
});

test.each(TRANSPORTS)('a chunk is replaced with no gap and no dropout, by %s', async (transport) => {
  const { left } = await run('replaced', transport);
  const steady = during(left.subarray(onset(left)), 0.3, 1.1);
  expect(steady.length).toBeGreaterThan(30_000);
  expect(decibels((peak(steady) / steady.reduce((least, sample) => Math.min(least, sample))) ** 2)).toBeLessThan(0.5);
});

test('a live input rings the level as a clip does', async () => {
  const [input, clip] = [await run('burstInBox', 'input'), await run('burstInBox', 'clip')];
  const levelOf = ({ left }, from, to) => decibels(dot(during(left, from, to), during(left, from, to)));
  expect(levelOf(clip, 0.5, 0.7)).toBeGreaterThan(levelOf(clip, 0.2, 0.4) - 40);
  for (const from of [0.2, 0.5]) {
    expect(Math.abs(levelOf(input, from, from + 0.2) - levelOf(clip, from, from + 0.2))).toBeLessThan(1.5);
  }
});
