// @module-tag long
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { deviation, largestStep, peak, RATE } from '../support/measure.js';
import { during, onset, TRANSPORTS, usePage } from './suite.js';

const run = usePage('interruptions', { flags: ['--js-flags=--expose-gc'] });
const MEBIBYTE = 2 ** 20;

const count = (samples, condition) => samples.filter(condition).length;

describe.each(TRANSPORTS)('by %s', (transport) => {
  describe('while nothing pulls the node, time goes on', () => {
    test('20 one-shots have ended when it is connected again', async () => {
      const { left, ended } = await run('shotsWhileUnplugged', transport);
      expect(peak(left)).toBe(0);
      expect(ended).toBe(20);
    });

    test.each(['before', 'during'])('a long sound that started %s the gap is where it should be', async (when) => {
      const { right, at } = await run('longSoundWhileUnplugged', transport, when);
      const first = right.length - 0.1 * RATE;
      expect(deviation(right.subarray(first, -1024), (frame) => (first + frame) / RATE - at)).toBeLessThan(1e-4);
    });

    test.each([128, 441, 1000])('with quanta of %d frames, clips after the gap are on time', async (size) => {
      const { left, right, called, quantum, took } = await run('shortClipAfterGap', transport, size);
      expect(quantum).toBe(size);
      expect.soft(onset(right)).toBe(Math.round((called + 0.2) * RATE));
      expect.soft(count(right, (value) => value > 0.999)).toBe(480);
      expect.soft(peak(left)).toBeGreaterThan(0.5);
      // Mostly the wait for the news to reach this thread.
      expect.soft(took).toBeLessThan(0.2);
    });
  });

  describe('while the context is suspended', () => {
    test.each([
      ['after it has run', true],
      ['before the first click', false],
    ])('%s, 1,510 one-shots neither throw nor pile up', async (_, running) => {
      const { right, ended } = await run('shotsWhileSuspended', transport, running);
      expect(peak(right)).toBeLessThan(1.001);
      expect(ended).toBe(1510);
    });

    test.each([false, true])('a scene that is prepared still plays whole (among one-shots: %s)', async (withShots) => {
      const { left, start } = await run('sceneBeforeFirstClick', transport, withShots);
      const expected = (frame) =>
        2 + (frame < 0.1 * RATE ? 1 : 0) + (frame >= 0.2 * RATE && frame < 0.3 * RATE ? 4 : 0);
      expect(deviation(during(left, start, start + 0.4), expected)).toBeLessThan(1e-5);
    });

    test('a one-shot from the click that resumes it plays whole', async () => {
      const { right } = await run('shotFromFirstClick', transport);
      expect(count(right, (value) => value > 0.999)).toBe(0.05 * RATE);
    });
  });

  test.each([
    ['mix', 0],
    ['send', 1],
  ])('disposing of the renderer fades its %s out in 5 ms', async (_, output) => {
    const { left } = await run('disposeWhileSounding', transport, output);
    const fade = left.subarray(left.findLastIndex((value) => value > 0.999));
    expect(fade[0]).toBeCloseTo(1, 2);
    expect(largestStep(fade)).toBeLessThan(0.005);
    expect(Math.abs(fade.indexOf(0) - 0.005 * RATE)).toBeLessThanOrEqual(2);
    expect(peak(fade.subarray(0.006 * RATE))).toBe(0);
  });

  test('the send can come back as an input, through a DelayNode', async () => {
    const { left, right } = await run('sendFedBack', transport);
    expect(deviation(left.subarray(-4800, -1024), 1)).toBeLessThan(1e-5);
    expect(deviation(right.subarray(-4800, -1024), 0.5)).toBeLessThan(1e-5);
  });

  describe.each(['live', 'offline'])('the memory of a %s renderer', (host) => {
    test('is freed by its disposal, though every handle is still held', async () => {
      const { before, after } = await run('handlesAfterDisposal', host, transport);
      expect(before).toBeGreaterThan(32 * MEBIBYTE);
      expect(after).toBeLessThanOrEqual(2 * MEBIBYTE);
    });

    test('does not grow from one level to the next', async () => {
      const [first, ...later] = await run('levelAfterLevel', host, transport);
      expect(first).toBeGreaterThan(24 * MEBIBYTE);
      expect(Math.max(...later) - first).toBeLessThan(MEBIBYTE);
    });
  });
});

test.each(['offline', 'OfflineAudioContext'])('disposal frees the memory after a long render (%s)', async (host) => {
  const { before, after } = await run('disposalAfterLongRender', host);
  expect(before).toBeGreaterThan(32 * MEBIBYTE);
  expect(after).toBeLessThanOrEqual(2 * MEBIBYTE);
});

test("terminated workers' buffers are released, while another worker drives on", async () => {
  const { driving, terminated, moved } = await run('terminatedWorkers', 3);
  expect(moved).toEqual([true, false, false, false]);
  expect(driving).toBeGreaterThan(0);
  expect(terminated).toBe(0);
});

test('the manual says that a cycle through connectInput needs a DelayNode', () => {
  expect(readFileSync('docs/api.md', 'utf8')).toMatch(/connectInput.*`DelayNode`/);
});
