import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/paths.js';
import type { Loading } from '../page/loading.js';
import { race } from '../race.js';
import { printTable, type Target, target } from '../report.js';
import { inBrowser, type Section } from '../section.js';

const FORMATS = ['ogg', 'opus', 'mp3', 'flac', 'wav'];

/** Four minutes of 44.1 kHz stereo noise, by ffmpeg. */
function fileOf(extension: string): Buffer {
  const folder = join(ROOT, 'node_modules/.cache/bench');
  const [path, unfinished] = ['music', 'unfinished'].map((name) => join(folder, `${name}.${extension}`));
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    const inputs = [1, 2].flatMap((seed) => ['-f', 'lavfi', '-i', `anoisesrc=d=240:c=pink:r=44100:a=0.5:seed=${seed}`]);
    execFileSync('ffmpeg', [
      '-v',
      'error',
      '-y',
      ...inputs,
      '-filter_complex',
      'amerge',
      '-ac',
      '2',
      '-sample_fmt',
      ...(extension === 'flac' || extension === 'wav' ? ['s16'] : [extension === 'opus' ? 'flt' : 'fltp']),
      unfinished,
    ]);
    renameSync(unfinished, path);
  }
  return readFileSync(path);
}

export const music: Section = async (quick) => {
  const routes = Object.fromEntries(FORMATS.map((extension) => [`/music.${extension}`, fileOf(extension)]));
  const rows: [string, ...number[]][] = [];
  const targets: Target[] = [];
  await inBrowser(
    'music',
    async (run) => {
      for (const [url, { length }] of Object.entries(routes)) {
        const streamed = await run<Loading>('load', url, true);
        const whole = await run<Loading>('load', url, false);
        const share = await run<number>('play', url, quick ? 20 : 200);
        rows.push([
          url.slice(1),
          length / 1e6,
          streamed.whole,
          streamed.longest,
          100 * share,
          whole.whole,
          whole.longest,
        ]);
        targets.push(
          target(`${url.slice(1)}: a stream can play after`, streamed.whole, 'at most', 300, ' ms'),
          target(
            `${url.slice(1)}: the longest task of loading`,
            Math.max(streamed.longest, whole.longest),
            'at most',
            16,
            ' ms',
          ),
        );
      }
    },
    'chromium',
    routes,
  );
  printTable(
    '`loadClip` of four minutes of stereo, each decoder on its first use',
    [
      '',
      'File, MB',
      'Stream: ready, ms',
      'Its longest task, ms',
      'Playing it, % of a core',
      'Whole: ready, ms',
      'Its longest task, ms',
    ],
    rows,
  );
  return targets;
};

export const controls: Section = async (quick) => {
  const voices = 256;
  await race(quick, {
    title: '256 moving cuboids with filters of their own',
    compare: 'cost',
    budget: 40,
    rows: {
      None: { voices },
      'A low-pass on each': { voices, settings: { lowpass: 3400 } },
      'A high-pass on each': { voices, settings: { highpass: 300 } },
      Both: { voices, settings: { lowpass: 3400, highpass: 300 } },
    },
  });
  return [];
};
