import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { SCALE_AT } from '../../src/geometry/pose.js';
import { Board, READING_SIZE } from '../../src/protocol/feedback.js';
import * as live from '../../src/protocol/live.js';
import { RING_BYTES, Ring } from '../../src/protocol/ring.js';

const WRITER = new URL('./writer.ts', import.meta.url).href;
const LOAD = `import('tsx/esm/api').then(({ tsImport }) => tsImport(${JSON.stringify(WRITER)}, ${JSON.stringify(WRITER)}))`;

/** Calls `read` until it returns `count`, while another thread writes. Returns how many different values it saw. */
async function race(workerData, read) {
  const pace = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(LOAD, { eval: true, workerData: { ...workerData, pace } });
  const failed = once(worker, 'error').then(([error]) => Promise.reject(error));
  let different = 0;
  try {
    for (let last = 0, idle = 0; last < workerData.count; ) {
      const newest = read();
      if (newest > last) {
        different++;
        last = newest;
        idle = 0;
        if (workerData.job !== 'ring') Atomics.store(pace, 0, last);
      } else if (++idle % 10_000 === 0) {
        await Promise.race([failed, new Promise(setImmediate)]);
      }
    }
  } finally {
    await worker.terminate();
  }
  return different;
}

test('a million frames cross between threads with none torn, mixed or missing a body', async () => {
  const bodies = 4;
  const memory = new SharedArrayBuffer(live.TripleBuffer.bytesFor(bodies));
  const buffer = new live.TripleBuffer(memory, 'reader');
  const known = new Array(bodies).fill(0);
  const faults = [];
  const taken = await race({ job: 'frames', memory, bodies, count: 1_000_000 }, () => {
    if (!buffer.take()) return 0;
    const { frame } = buffer;
    const number = frame[live.FRAME_BATCH];
    for (let i = 0; i < frame[live.FRAME_COUNT]; i++) {
      const at = live.FRAME_HEADER + i * live.LIVE_SIZE;
      const body = frame[at + live.LIVE_BODY];
      const pose = at + live.LIVE_POSE;
      known[body] = frame[pose];
      const whole = frame[pose + 1] === -frame[pose] && frame[pose + 2] === body;
      if (!whole || frame[pose + SCALE_AT + 2] !== frame[pose]) faults.push(`torn at ${number}`);
    }
    // Frames are skipped, yet every body must be where this frame has it.
    if (known.some((x, body) => x !== number - (number % (body + 1)))) faults.push(`mixed at ${number}`);
    return number;
  });
  expect(faults.slice(0, 5)).toEqual([]);
  expect(taken).toBeGreaterThan(150);
});

test('the ring delivers every record whole and in order, though it is often full', async () => {
  const memory = new SharedArrayBuffer(RING_BYTES);
  const ring = new Ring(memory);
  const record = new Float64Array(64);
  let expected = 0;
  let faults = 0;
  const taken = await race({ job: 'ring', memory, count: 200_000 }, () => {
    if (ring.size === 0) return 0;
    ring.peek(record, 1);
    const length = record[0];
    ring.peek(record, length);
    ring.drop(length);
    expected++;
    for (let i = 1; i < length; i++) if (record[i] !== expected) faults++;
    return record[1];
  });
  expect({ faults, taken }).toEqual({ faults: 0, taken: 200_000 });
});

test('a reading is never half of one and half of the next', async () => {
  const memory = new SharedArrayBuffer(Board.bytesFor(1));
  const board = new Board(memory, 1);
  const reading = new Float64Array(READING_SIZE);
  let torn = 0;
  const taken = await race({ job: 'board', memory, count: 1_000_000 }, () => {
    if (!board.read(0, reading)) return 0;
    for (let i = 2; i < READING_SIZE; i++) if (reading[i] !== reading[1]) torn++;
    return reading[1];
  });
  expect(torn).toBe(0);
  expect(taken).toBeGreaterThan(150);
});
