import { parseArgs } from 'node:util';
import {
  BROWSERS,
  type BrowserName,
  type DriverlessPage,
  findBrowser,
  openDriverless,
} from '../test/support/browser.js';
import { choose, positive, refuse } from './arguments.js';
import { printMachine, printTargets, type Target } from './report.js';
import { crowd } from './sections/crowd.js';
import { endurance } from './sections/endurance.js';
import { peers } from './sections/peers.js';
import { big, shapes, voices } from './sections/scaling.js';
import { silence } from './sections/silence.js';
import { garbage, quanta } from './sections/steadiness.js';
import { writes } from './sections/writes.js';
import type { Session } from './session.js';

const SECTIONS = { peers, voices, shapes, big, crowd, writes, silence, quanta, garbage, endurance };
const NAMES = Object.keys(SECTIONS) as (keyof typeof SECTIONS)[];
const USAGE = `npm run bench -- [section ...] [options]
  sections (default: all)
    peers          against PannerNode and Resonance Audio
    voices         cost by the number of voices
    shapes, big    cost by shape, and of big paths and meshes
    crowd          10,000 emitters that compete for 128 voices
    writes         what setTransform costs the caller
    silence        clips that decay through the denormal numbers
    quanta         the slowest calls of process()
    garbage        what the worklet allocates
    endurance      cost and memory in long use
  --browsers a,b   for peers: ${BROWSERS.join(', ')} (default: those installed)
  --rounds n       runs of each contender (default: 3)
  --quick          one round, a tenth as long: it shows that all runs, and is mostly warm-up`;

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      browsers: { type: 'string' },
      rounds: { type: 'string' },
      quick: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  if (values.help) {
    console.log(USAGE);
    process.exit();
  }
  return {
    sections: choose('section', positionals.length > 0 ? positionals : NAMES, NAMES),
    browsers: values.browsers
      ? choose('browser', values.browsers.split(','), BROWSERS)
      : BROWSERS.filter((name) => name === 'chromium' || findBrowser(name)),
    rounds: Math.ceil(positive('--rounds', values.rounds ?? (values.quick ? '1' : '3'))),
    effort: values.quick ? 0.1 : 1,
  };
}

const { sections, ...settings } = refuse(USAGE, readArguments);
let open: { browser: BrowserName; page: DriverlessPage } | undefined;

async function closePage(): Promise<void> {
  const page = open?.page;
  open = undefined;
  await page?.close();
}

const session: Session = {
  ...settings,
  async page(browser) {
    if (open?.browser === browser) return open.page;
    await closePage();
    open = { browser, page: await openDriverless(browser, 'bench/page/index.ts', { built: true }) };
    return open.page;
  },
};

// The browser is in a process group of its own, which Ctrl+C does not reach.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => closePage().finally(() => process.exit(1)));

printMachine(sections.includes('peers') ? settings.browsers : ['chromium']);
if (settings.effort < 1) console.log('**A quick run: these figures are mostly warm-up.**\n');
const targets: Target[] = [];
for (const name of sections) {
  const start = performance.now();
  try {
    targets.push(...(await SECTIONS[name](session)));
  } catch (error) {
    console.log(`**The section \`${name}\` failed.**\n`);
    console.error(error);
    process.exitCode = 1;
  }
  await closePage();
  console.error(`(${name} took ${Math.round((performance.now() - start) / 1000)} s)`);
}
if (targets.length > 0) printTargets(targets);
// A section that failed may have left a port open.
if (process.exitCode) process.exit();
