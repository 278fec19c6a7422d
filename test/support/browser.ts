// Runs the exported functions of a page module, a TypeScript file of this repository, in a real browser.
import { relative, resolve, sep } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { ROOT } from '../../scripts/paths.js';
import { CHROMIUM_FLAGS, launch } from './browser-launch.js';
import { type BrowserName, requireBrowser } from './browser-paths.js';
import { type ServeOptions, serve } from './browser-server.js';

export { BROWSERS, type BrowserName, findBrowser } from './browser-paths.js';
export { type ServeOptions, type Site, serve } from './browser-server.js';

export interface PageOptions extends ServeOptions {
  /** More command-line flags for the browser. */
  flags?: string[];
}

export interface Tab {
  page: Page;
  /** Console errors and uncaught exceptions so far. */
  errors: string[];
}

export interface ModulePage extends Tab {
  /** The server's origin. */
  url: string;
  /** Calls an export of the page module. Typed arrays survive the trip. */
  run<Result>(name: string, ...args: unknown[]): Promise<Result>;
  close(): Promise<void>;
}

/** Headless Chromium under Playwright, with autoplay allowed and WebGL in software. */
export function launchChromium(flags: string[] = []): Promise<Browser> {
  return chromium.launch({
    executablePath: requireBrowser('chromium'),
    args: [...CHROMIUM_FLAGS, '--enable-unsafe-swiftshader', ...flags],
  });
}

export async function openTab(browser: Browser, url: string, options?: BrowserContextOptions): Promise<Tab> {
  const page = await browser.newPage(options);
  const errors: string[] = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(String(error)));
  await page.goto(url);
  return { page, errors };
}

/** Opens a blank page in Chromium, from which to call `module`: a file URL, or a path from the repository's root. */
export async function openPage(module: string | URL, options: PageOptions = {}): Promise<ModulePage> {
  const browser = await launchChromium(options.flags);
  const site = await serve(options);
  const tab = await openTab(browser, site.url);
  // As text, because Vitest would rewrite an import() in a function.
  const exports = () => tab.page.evaluateHandle(`import(${quotedUrl(module)}).then((exports) => ({ ...exports }))`);
  return {
    ...tab,
    url: site.url,
    async run<Result>(name: string, ...args: unknown[]) {
      return (await exports()).evaluate(
        (exports, { name, args }) => (exports as Record<string, (...args: unknown[]) => Result>)[name](...args),
        { name, args },
      );
    },
    async close() {
      await browser.close();
      await site.close();
    },
  };
}

export interface DriverlessPage extends Pick<ModulePage, 'url' | 'close'> {
  /** Calls an export of the page module, one call at a time. Arguments and result travel as JSON. */
  run<Result>(name: string, ...args: unknown[]): Promise<Result>;
}

/** Like `openPage`, in any of the three browsers: the page posts each result, and the reply is its next call. */
export async function openDriverless(
  browser: BrowserName,
  module: string | URL,
  options: PageOptions = {},
): Promise<DriverlessPage> {
  type Turn = { value?: unknown; error?: string; reply(call: string): void };
  let arrive: (turn: Turn) => void;
  const nextTurn = () =>
    new Promise<Turn>((resolve) => {
      arrive = resolve;
    });
  let turn = nextTurn();

  const routes: ServeOptions['routes'] = {
    ...options.routes,
    '/': '<!doctype html><title>Test</title><script type="module" src="/calls.js"></script>',
    '/calls.js': `for (let outcome = {}; ; ) {
      const { name, args } = await (await fetch('/turn', { method: 'POST', body: JSON.stringify(outcome) })).json();
      outcome = await import(${quotedUrl(module)})
        .then((exports) => exports[name](...args))
        .then((value) => ({ value }), (error) => ({ error: error + '\\n' + error?.stack }));
    }`,
    '/turn': async (request) => {
      const outcome = (await json(request)) as Omit<Turn, 'reply'>;
      return new Promise<string>((reply) => arrive({ ...outcome, reply }));
    },
  };
  const site = await serve({ ...options, routes });
  const launched = await launch(browser, `${site.url}/`, options.flags).catch(async (error) => {
    await site.close();
    throw error;
  });
  const unlessCrashed = (promise: Promise<Turn>) => Promise.race([promise, launched.crashed]);
  const close = () => launched.close().finally(site.close);
  await unlessCrashed(turn).catch(async (error) => {
    await close();
    throw error;
  });
  return {
    url: site.url,
    async run<Result>(name: string, ...args: unknown[]) {
      const { reply } = await unlessCrashed(turn);
      turn = nextTurn();
      reply(JSON.stringify({ name, args }));
      const { value, error } = await unlessCrashed(turn);
      if (error) throw new Error(`${name} failed in ${browser}: ${error}`);
      return value as Result;
    },
    close,
  };
}

function quotedUrl(module: string | URL): string {
  const file = module instanceof URL ? fileURLToPath(module) : resolve(ROOT, module);
  return JSON.stringify(`/${relative(ROOT, file).replaceAll(sep, '/')}`);
}
