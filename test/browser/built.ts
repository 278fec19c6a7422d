// Opens pages on which /dist/ is the package as it is published. It runs in Node.
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { ROOT } from '../../scripts/paths.js';
import { type ModulePage, openPage, type PageOptions } from '../support/browser.js';

const changedAt = (path: string) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function buildIfStale(): void {
  const inputs = ['src', 'scripts'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => /(?<!generated)\.ts$/.test(name))
      .map((name) => changedAt(join(folder, name))),
  );
  // The build writes the schema last.
  if (Math.max(...inputs) > changedAt('dist/scene.schema.json')) execSync('npm run -s build', { cwd: ROOT });
}

/** Loads the page afresh for each test, and fails any that leaves an error in the console or asks another host. */
export function keepBuiltPage(module: string, options?: PageOptions) {
  let tab: ModulePage;
  let requests: string[] = [];
  beforeAll(async () => {
    buildIfStale();
    tab = await openPage(module, options);
    tab.page.on('request', (request) => requests.push(request.url()));
  });
  beforeEach(async () => {
    await tab.page.reload();
    requests = [];
  });
  afterEach(() => {
    expect(tab.errors.splice(0).filter((error) => !/status of 503/.test(error))).toEqual([]);
    expect(requests.filter((url) => !url.replace(/^blob:/, '').startsWith(tab.url))).toEqual([]);
  });
  afterAll(() => tab?.close());
  return {
    run: (...call) => tab.run(...call),
    /** The names of the package's files that the page has asked for, without their hashes. */
    fetched: () => requests.flatMap((url) => url.match(/\/dist\/([a-z]+)/)?.[1] ?? []),
    /** The next request for this file of the package fails. */
    failOnce: (name: string) =>
      tab.page.route(`**/dist/${name}-*`, (route) => route.fulfill({ status: 503 }), { times: 1 }),
  };
}
