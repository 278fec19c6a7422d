import { execSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { ROOT } from '../../scripts/paths.js';

export const BROWSERS = ['chromium', 'firefox', 'webkit'] as const;
export type BrowserName = (typeof BROWSERS)[number];

export const IS_ROOT = process.getuid?.() === 0;

/** The setting that names each browser's program, and the Debian packages that hold it. */
const SOURCES = {
  chromium: { setting: 'CHROME_PATH', packages: 'chromium' },
  firefox: { setting: 'FIREFOX_PATH', packages: 'firefox-esr' },
  webkit: { setting: 'WEBKIT_PATH', packages: 'webkit2gtk-driver xvfb xauth' },
};

function onPath(...names: string[]): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name)));
}

function usualPlaces(name: BrowserName): string[] {
  if (name === 'chromium') {
    return [
      ...onPath('chromium', 'google-chrome', 'google-chrome-stable', 'chromium-browser', 'chrome', 'chrome.exe'),
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      chromium.executablePath(),
    ];
  }
  if (name === 'firefox') {
    return [...onPath('firefox-esr', 'firefox'), '/Applications/Firefox.app/Contents/MacOS/firefox'];
  }
  if (process.platform !== 'linux') return [];
  const folders = ['/usr/libexec', ...readdirSync('/usr/lib').map((architecture) => join('/usr/lib', architecture))];
  return folders.flatMap((folder) => ['4.1', '4.0'].map((api) => join(folder, `webkit2gtk-${api}/MiniBrowser`)));
}

/** The browser's program, if it is installed. */
export function findBrowser(name: BrowserName): string | undefined {
  const { setting } = SOURCES[name];
  const chosen = process.env[setting];
  if (chosen && !existsSync(chosen)) throw new Error(`${setting} is ${chosen}, which does not exist.`);
  return chosen || usualPlaces(name).find(existsSync);
}

/** The browser's program. Installs a missing one where that is possible, and otherwise says how to. */
export function requireBrowser(name: BrowserName): string {
  const found = findBrowser(name) ?? install(name);
  if (found) return found;
  const { setting, packages } = SOURCES[name];
  throw new Error(`Found no ${name}. Set ${setting} to its program, or install it (on Debian: ${packages}).`);
}

function install(name: BrowserName): string | undefined {
  const { setting, packages } = SOURCES[name];
  let command: string;
  if (IS_ROOT && existsSync('/etc/debian_version')) {
    command = `apt-get update -qq && apt-get install -y -qq --no-install-recommends ${packages}`;
  } else if (name === 'chromium') {
    command = 'npx --no -- playwright-core install --no-shell chromium';
  } else {
    return undefined;
  }
  process.stderr.write(`Found no ${name} on PATH, and ${setting} is not set. Getting one: ${command}\n`);
  execSync(command, { cwd: ROOT, stdio: ['ignore', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  return findBrowser(name);
}
