import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type BrowserName, IS_ROOT, requireBrowser } from './browser-paths.js';

export const CHROMIUM_FLAGS = [
  '--autoplay-policy=no-user-gesture-required',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** Sound without a click, scripts that may run long, and no calls home. */
const FIREFOX_PREFERENCES = {
  'media.autoplay.default': 0,
  'dom.max_script_run_time': 0,
  'app.normandy.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.region.network.url': '',
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.push.connection.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
};

export interface Launched {
  /** Rejects, with the browser's output, when it ends. */
  crashed: Promise<never>;
  close(): Promise<void>;
}

/** Opens `url` in a browser with a new profile, no window and no driver. */
export async function launch(name: BrowserName, url: string, flags: string[] = []): Promise<Launched> {
  const program = requireBrowser(name);
  const profile = await mkdtemp(join(tmpdir(), `volumetric-audio-${name}-`));
  const [command, ...args] = await commandLine(name, program, profile);
  const child = spawn(command, [...args, ...flags, url], {
    // A process group of its own, so that its helpers end with it.
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
    env: { ...process.env, HOME: profile, TMPDIR: profile, JSC_useSharedArrayBuffer: '1' },
  });
  let output = '';
  child.stderr.on('data', (text) => {
    output += text;
  });
  const exited = once(child, 'exit');
  return {
    crashed: exited.then(() => Promise.reject(new Error(`${name} ended early.\n${output.slice(-2000)}`))),
    async close() {
      endGroup(child);
      await exited;
      await rm(profile, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

async function commandLine(name: BrowserName, program: string, profile: string): Promise<string[]> {
  if (name === 'webkit') return ['xvfb-run', '--auto-servernum', program, '--autoplay-policy=allow'];
  if (name === 'chromium') {
    const flags = [...CHROMIUM_FLAGS, ...(IS_ROOT ? ['--no-sandbox'] : [])];
    return [program, '--headless', '--disable-gpu', `--user-data-dir=${profile}`, ...flags];
  }
  const lines = Object.entries(FIREFOX_PREFERENCES).map(([key, value]) => {
    return `user_pref("${key}", ${JSON.stringify(value)});\n`;
  });
  await writeFile(join(profile, 'user.js'), lines);
  return [program, '--headless', '--no-remote', '--profile', profile];
}

function endGroup({ pid, exitCode, signalCode }: ChildProcess): void {
  if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid);
}
