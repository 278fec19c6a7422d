// What the test files share. It runs in Node.
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { type ModulePage, openPage } from '../support/browser.js';
import { RATE } from '../support/measure.js';

export const TRANSPORTS = ['shared-memory', 'messages'];

/** Keeps `<name>.page.ts` open for a suite, and fails any test that leaves an error in the console. */
export function usePage(name, options) {
  let page: ModulePage;
  beforeAll(async () => {
    page = await openPage(`test/browser/${name}.page.ts`, options);
  });
  afterEach(() => expect(page.errors.splice(0).filter((error) => !options?.expectedErrors?.test(error))).toEqual([]));
  afterAll(() => page?.close());
  return (...call) => page.run(...call);
}

export const onset = (samples) => samples.findIndex((value) => value !== 0);
export const during = (samples, from, to) => samples.subarray(Math.round(from * RATE), Math.round(to * RATE));
