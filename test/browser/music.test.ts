// @module-tag long
import { expect, test } from 'vitest';
import { TRANSPORTS, usePage } from './suite.js';

const run = usePage('music', { expectedErrors: /cannot be played past/ });

test.each(TRANSPORTS)(
  'a stream seeks on its frame, and plays on through a blocked page and with no timers, by %s',
  async (transport) => {
    const heard = await run('blockedAndHidden', transport);
    expect(heard).toMatchObject({ transport, underruns: 0 });
    expect(heard.error).toBeLessThan(1e-6);
    // The click was played at the next bar, and a bar is a second of the clip.
    expect(heard.clickAt).toBeGreaterThan(1.5);
    expect(heard.clickAt).toBeCloseTo(Math.round(heard.clickAt), 5);
  },
);

test.each(TRANSPORTS)('a stream plays up to its damage, and ends with an error, by %s', async (transport) => {
  const { message, position } = await run('damaged', transport);
  expect(message).toContain('cannot be played past 1.4 s');
  expect(position).toBeCloseTo(1.36, 1);
});

test.each(TRANSPORTS)('a stream that runs dry fades, is counted, and rejoins in place, by %s', async (transport) => {
  const heard = await run('runDry', transport);
  expect(heard).toMatchObject({ underruns: 1, dry: 0 });
  expect(heard.step).toBeLessThan(1 / 240);
  expect(heard.error).toBeLessThan(1e-6);
});
