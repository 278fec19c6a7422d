import { defineConfig } from 'vitest/config';
import { BUILD } from './scripts/generated.js';
import { SOURCE_ALIASES } from './scripts/paths.js';

const IN_CHROMIUM = ['test/browser/**/*.test.ts', 'test/*/browser.test.ts'];
const AS_SHIPPED = ['test/{demo,packaging}/**/*.test.ts'];
const IN_EVERY_BROWSER = ['test/determinism/browsers.test.ts'];
const WITH_OTHER_DECODERS = ['test/formats/*.test.ts'];
// Live audio drops out when it must compete for a core, so these files run one at a time, after the others.
const ALONE = { fileParallelism: false, testTimeout: 180_000, hookTimeout: 600_000, sequence: { groupOrder: 1 } };
const TIMEOUT = BUILD === 'release' ? 60_000 : 600_000;

export default defineConfig({
  resolve: { alias: SOURCE_ALIASES },
  test: {
    globalSetup: 'scripts/generated.ts',
    setupFiles: BUILD === 'release' ? [] : ['test/support/checked-kernel.ts'],
    tags: [{ name: 'long', description: 'Run by `npm run test:long`, and not by `npm test`.' }],
    // Some tests expect errors, which React and three.js also log.
    silent: 'passed-only',
    // Every few renderers' memory sets off a collection, and the other cores have tests of their own.
    execArgv: ['--single-threaded-gc'],
    testTimeout: TIMEOUT,
    hookTimeout: TIMEOUT,
    projects: [
      {
        extends: true,
        test: {
          name: 'node',
          include: ['test/**/*.test.ts'],
          exclude: [...IN_CHROMIUM, ...AS_SHIPPED, ...IN_EVERY_BROWSER, ...WITH_OTHER_DECODERS],
        },
      },
      { extends: true, test: { name: 'formats', include: WITH_OTHER_DECODERS } },
      { extends: true, test: { name: 'chromium', include: IN_CHROMIUM, ...ALONE } },
      { extends: true, test: { name: 'shipped', include: AS_SHIPPED, ...ALONE } },
      { extends: true, test: { name: 'browsers', include: IN_EVERY_BROWSER, ...ALONE } },
    ],
  },
});
