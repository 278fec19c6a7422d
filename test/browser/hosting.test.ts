// @module-tag long
import { describe, expect, test } from 'vitest';
import { WORKLET_SOURCE } from '../../src/main/worklet-source.generated.js';
import { VERSION } from '../../src/protocol/version.js';
import { openPage, serve } from '../support/browser.js';
import { usePage } from './suite.js';

const routes = {
  '/worklet.js': WORKLET_SOURCE,
  '/old.js': WORKLET_SOURCE.replaceAll(VERSION, '0.0.0-old'),
  '/unrelated.js': 'const unrelated = true;',
  '/index.html': '<!doctype html>',
};
const playing = (transport) => ({ level: 0.5, transport });

describe('on an isolated page', () => {
  const run = usePage('hosting', { routes, expectedErrors: /404|MIME type/ });

  test('the transport is shared memory unless messages are asked for', async () => {
    expect(await run('playLive')).toEqual(playing('shared-memory'));
    expect(await run('playLive', { transport: 'messages' })).toEqual(playing('messages'));
  });

  test.each([1, 2])('two renderers created at once, from %d copies of the library, both play', async (copies) => {
    expect(await run('playTogether', copies)).toEqual({ copies, levels: [0.5, 0.25] });
  });

  test('nothing is loaded if the module was added, even twice', async () => {
    expect(await run('playPreloaded')).toEqual(playing('shared-memory'));
  });

  test('a failed load names the URL, and the context can try again', async () => {
    const failure = expect.stringMatching(/Could not load .*workletUrl \/missing\.js/);
    expect(await run('playAfterFailure')).toEqual({ failure, ...playing('shared-memory') });
  });

  test('a workletUrl that is another file is named', async () => {
    expect(await run('refusal', { workletUrl: '/index.html' })).toMatch(/index\.html.*as JavaScript/);
    expect(await run('refusal', { workletUrl: '/unrelated.js' })).toMatch(/unrelated\.js is not the worklet/);
  });

  test('a worklet of another version is refused, naming both', async () => {
    const refusal = await run('refusal', { workletUrl: '/old.js' });
    expect(refusal).toContain('version 0.0.0-old');
    expect(refusal).toContain(`version ${VERSION}`);
  });

  test('a native context from another frame needs no option', async () => {
    expect(await run('playOnContextOfFrame')).toMatchObject({ level: 0.5 });
  });

  test('a context from another copy of a wrapper asks for createNode, and plays with it', async () => {
    expect(await run('playOnForeignWrapper')).toMatchObject({
      failure: expect.stringMatching(/createNode/),
      level: 0.5,
    });
  });

  test('what is not an open context is refused', async () => {
    const notContext = expect.stringMatching(/^TypeError: context must be an AudioContext/);
    expect(await run('badContexts')).toEqual([notContext, notContext, notContext, expect.stringMatching(/closed/)]);
  });
});

describe('with no special headers', () => {
  const run = usePage('hosting', { isolated: false });

  test('it plays over messages', async () => {
    expect(await run('playLive')).toEqual(playing('messages'));
  });

  test('asking for shared memory names the two headers', async () => {
    const refusal = await run('refusal', { transport: 'shared-memory' });
    expect(refusal).toContain('Cross-Origin-Opener-Policy');
    expect(refusal).toContain('Cross-Origin-Embedder-Policy');
  });
});

test('a game that sends the headers plays over messages in the iframe of a portal that does not', async ({
  onTestFinished,
}) => {
  const game = await serve({ isolated: true });
  const portal = await openPage('test/browser/hosting.page.ts', { isolated: false });
  onTestFinished(() => portal.close().finally(game.close));
  await portal.run('openFrame', game.url);
  const [, frame] = portal.page.frames();
  const heard = await frame.evaluate("import('/test/browser/hosting.page.ts').then((page) => page.playLive())");
  expect(heard).toEqual(playing('messages'));
});

const withPolicy = (policy) =>
  usePage('hosting', {
    routes,
    headers: { 'Content-Security-Policy': policy },
    expectedErrors: /Content Security Policy|Failed to fetch|AbortError/,
  });

describe("under script-src 'self' 'wasm-unsafe-eval'", () => {
  const run = withPolicy("script-src 'self' 'wasm-unsafe-eval'");

  test('workletUrl plays', async () => {
    expect(await run('playLive', { workletUrl: '/worklet.js' })).toEqual(playing('shared-memory'));
  });

  test('the embedded worklet is refused, naming the directive and the option', async () => {
    expect(await run('refusal')).toMatch(/workletUrl.*blob: in script-src/);
    expect(await run('wrappedRefusal')).toMatch(/blob: in script-src and connect-src/);
  });
});

describe('under a policy that allows blob:', () => {
  const run = withPolicy("script-src 'self' blob: 'wasm-unsafe-eval'; connect-src blob:");

  test('the embedded worklet plays, in native and wrapped contexts', async () => {
    expect(await run('playOffline')).toEqual(playing('shared-memory'));
    expect(await run('playWrapped')).toEqual(playing('shared-memory'));
  });
});

describe("under script-src 'self'", () => {
  const run = withPolicy("script-src 'self'");

  test('the refusal names what WebAssembly needs', async () => {
    const refusal = await run('refusal', { workletUrl: '/worklet.js' });
    expect(refusal).toContain('wasm-unsafe-eval');
    expect(refusal).toContain('script-src');
  });
});

describe('on a page that has used up its WebAssembly memories', () => {
  const run = usePage('hosting');

  test('the refusal says so, and does not blame a policy', async () => {
    const { failure, taken } = await run('refusalWithNoMemory');
    expect(taken).toBeGreaterThan(0);
    expect(failure).toMatch(/^RangeError: Out of memory.*Dispose/);
    expect(failure).not.toContain('Policy');
  });
});

test('an insecure page is told to use https', async ({ onTestFinished }) => {
  const { page, url, close } = await openPage('test/browser/hosting.page.ts');
  onTestFinished(close);
  const source = await (await fetch(`${url}/test/browser/hosting.page.ts`)).text();
  await page.goto('data:text/html,');
  expect(await page.evaluate('isSecureContext')).toBe(false);
  const module = `URL.createObjectURL(new Blob([${JSON.stringify(source)}], { type: 'text/javascript' }))`;
  const refusals = await page.evaluate(`import(${module}).then((m) => Promise.all([m.refusal(), m.wrappedRefusal()]))`);
  for (const refusal of refusals) expect(refusal).toMatch(/secure context.*https/);
});
