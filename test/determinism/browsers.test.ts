import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { BROWSERS, openDriverless } from '../support/browser.js';
import { hashOffline } from './render.js';
import { FIRST_OUTPUTS, OUTPUTS } from './scene.js';

const TRANSPORTS = ['shared-memory', 'messages'];
const pages = {};

beforeAll(async () => {
  // WebKitGTK's background compiler can corrupt any running WebAssembly: see docs/testing.md. Every tier still runs.
  vi.stubEnv('JSC_useConcurrentJIT', '0');
  for (const browser of BROWSERS) pages[browser] = await openDriverless(browser, 'test/determinism/render.ts');
});
afterAll(() => Promise.all(Object.values(pages).map((page) => page.close())));

const hashes = new Map();
/** Node's own tests show that the transport makes no difference there. */
function hashOfNode({ options: { output, handedness = 'right' }, cued = false }) {
  const key = `${output} ${handedness} ${cued}`;
  if (!hashes.has(key)) hashes.set(key, hashOffline({ options: { output, handedness }, cued }));
  return hashes.get(key);
}

// A first output also fixes the number of channels. The browsers take turns at the other ones.
test.each(
  OUTPUTS.filter((output) => !FIRST_OUTPUTS.includes(output)).map((output, i) => [
    output,
    BROWSERS[i % BROWSERS.length],
  ]),
)('the scene from %s has the bits of Node through the worklet in %s', async (output, browser) => {
  const take = { options: { output } };
  expect(await pages[browser].run('hashWorklet', take)).toMatchObject({ hash: await hashOfNode(take) });
});

describe.each(FIRST_OUTPUTS)('the scene from %s', (output) => {
  async function expectBitsOfNode(browser, { transport, cued = false, blockSize = 128, handedness = 'right' }) {
    const take = { options: { output, transport, handedness }, cued };
    const hash = await hashOfNode(take);
    expect(await pages[browser].run('hashWorklet', take, blockSize)).toEqual({ hash, transport, blockSize });
  }

  describe.each(TRANSPORTS)('through the worklet over %s has the bits of Node', (transport) => {
    test.each(BROWSERS)('in %s', (browser) => expectBitsOfNode(browser, { transport }));

    test.each(BROWSERS)('in %s, left-handed', (browser) =>
      expectBitsOfNode(browser, { transport, handedness: 'left' }),
    );

    // Only Chromium honours renderSizeHint.
    test.each([1, 64, 192, 2048])('in chromium, in blocks of %i frames', (blockSize) => {
      return expectBitsOfNode('chromium', { transport, blockSize });
    });

    // Only Chromium can suspend an OfflineAudioContext.
    test.each([128, 2048])('in chromium, with calls between blocks of %i frames', (blockSize) => {
      return expectBitsOfNode('chromium', { transport, blockSize, cued: true });
    });
  });

  test.each(BROWSERS)(
    'from the offline renderer in %s, with calls along the way, has the bits of Node',
    async (browser) => {
      const take = { options: { output }, cued: true };
      expect(await pages[browser].run('hashOffline', take, [1, 500, 77])).toBe(await hashOfNode(take));
    },
  );

  test('with live inputs, which Node lacks, has the same bits in every browser and block size', async () => {
    const take = { options: { output }, inputs: true };
    const { hash } = await pages.chromium.run('hashWorklet', take);
    expect(hash).not.toBe(await hashOfNode(take));
    expect(await pages.chromium.run('hashWorklet', take, 192)).toMatchObject({ hash });
    expect(await pages.firefox.run('hashWorklet', take)).toMatchObject({ hash });
    expect(await pages.webkit.run('hashWorklet', take)).toMatchObject({ hash });
  });
});
