// The static build, served from a sub-path with no special headers, and a browser to visit it.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, BrowserContextOptions } from 'playwright-core';
import { build } from 'vite';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { ROOT } from '../../scripts/paths.js';
import { launchChromium, type Site, serve } from '../support/browser.js';
import { type Visitor, visit } from './visitor.js';

export const VITE = { configFile: join(ROOT, 'demo/vite.config.ts'), logLevel: 'error' } as const;

/** Registers the hooks of a test file. A test fails if its page has written an error or a warning. */
export function setUpSite() {
  let folder: string;
  let site: Site;
  let browser: Browser;
  const visitors: Visitor[] = [];

  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'volumetric-audio-demo-'));
    await build({ ...VITE, build: { outDir: join(folder, 'some/sub-path') } });
    site = await serve({ root: folder, isolated: false });
    browser = await launchChromium(['--use-fake-device-for-media-stream', '--deny-permission-prompts']);
  });

  afterEach(async () => {
    for (const { page, complaints } of visitors.splice(0)) {
      await page.close();
      expect(complaints).toEqual([]);
    }
  });

  afterAll(async () => {
    await browser?.close();
    await site?.close();
    await rm(folder, { recursive: true, force: true });
  });

  return {
    /** A path in a folder that is removed afterwards. */
    scratch: (name: string) => join(folder, name),
    async arrive(options?: BrowserContextOptions, url = `${site.url}/some/sub-path/index.html`) {
      const visitor = await visit(browser, url, options);
      visitors.push(visitor);
      return visitor;
    },
  };
}
