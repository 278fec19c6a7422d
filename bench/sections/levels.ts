// Large levels on the offline renderer, by the processor time of this process, and a world of chunks in a live context.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Emitter, type OfflineRenderer, prepareShape, type Shape } from 'volumetric-audio';
import { createOfflineRenderer } from 'volumetric-audio/offline';
import { building } from '../level.js';
import { finer, indexed, type Mesh, parseObj, spotsIn, terrain } from '../meshes.js';
import type { Churning, Playing } from '../page/obstacles.js';
import { figure, printTable, type Target, target } from '../report.js';
import { clipOf, createClips, FRAME_SECONDS, offsetOf, seeded } from '../scene.js';
import { inBrowser, type Section } from '../section.js';
import type { Point } from '../shapes.js';

export interface Level {
  name: string;
  mesh: Mesh;
  spots: Point[];
}

const SPOTS = 32;

async function timed(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

export function buildingOf(triangles: number): Level {
  const random = seeded(4);
  const rooms = Math.round(Math.sqrt(triangles / 96) / 2 - 0.5) + 0.49;
  const spots = Array.from({ length: SPOTS }, (): Point => {
    const [x, z] = [0, 0].map(() => 6 * Math.round(Math.min(rooms, 8) * random()) + random());
    return [x, 1.6, z];
  });
  return { name: 'Rooms', mesh: indexed(building(triangles).positions), spots };
}

function hills(): Level {
  const mesh = terrain(173, 130);
  return { name: 'Hills', mesh, spots: spotsIn(mesh, SPOTS) };
}

/** A `spots.json` beside the file may list places in it, under the file's name without `.obj`. */
export function readLevel(file: string): Level {
  const [mesh, list] = [parseObj(readFileSync(file, 'utf8')), join(dirname(file), 'spots.json')];
  const spots = existsSync(list) ? JSON.parse(readFileSync(list, 'utf8'))[basename(file, '.obj')] : undefined;
  return { name: basename(file), mesh, spots: spots ?? spotsIn(mesh, SPOTS) };
}

/** Reflections have a section of their own. */
async function load(shape: Shape): Promise<{ renderer: OfflineRenderer; seconds: number }> {
  const renderer = await createOfflineRenderer({ reflections: 0 });
  const seconds = await timed(() => {
    renderer.createObstacle({ shape });
    return renderer.flush();
  });
  return { renderer, seconds };
}

async function addVoices(renderer: OfflineRenderer, spots: Point[], shape?: Shape): Promise<Emitter[]> {
  const clips = await createClips(renderer);
  return spots.map((position, voice) => {
    const emitter = renderer.createEmitter({ position, shape });
    emitter.play(clipOf(clips, voice), { loop: true, offset: offsetOf(voice) });
    return emitter;
  });
}

/** The loss of every voice, in dB, 0.25 s after each of some teleports and once it has settled. */
function teleport(
  renderer: OfflineRenderer,
  emitters: Emitter[],
  spots: Point[],
): { early: number[]; settled: number[] } {
  const [early, settled]: number[][] = [[], []];
  for (const [x, y, z] of spots) {
    renderer.listener.setTransform({ position: [x, y + 0.1, z] }, { teleport: true });
    for (const [losses, seconds] of [
      [early, 0.25],
      [settled, 1.75],
    ] as const) {
      renderer.render(seconds);
      losses.push(...emitters.map((emitter) => Math.min(100, -20 * Math.log10(emitter.read()?.shadowGain ?? 1))));
    }
  }
  return { early, settled };
}

const percentWithin = (a: number[], b: number[], most: number): number =>
  (100 * a.filter((value, index) => Math.abs(value - b[index]) < most).length) / a.length;

/** The share of real time while the listener walks in circles at 1.5 m/s, and turns. */
async function walk(renderer: OfflineRenderer, spots: Point[]): Promise<number> {
  const frames = Math.round(3 / FRAME_SECONDS);
  let seconds = 0;
  for (const [x, y, z] of spots) {
    renderer.listener.setTransform({ position: [x, y, z] }, { teleport: true });
    renderer.render(0.5);
    seconds += await timed(() => {
      for (let frame = 0; frame < frames; frame++) {
        const angle = 1.5 * frame * FRAME_SECONDS;
        const rotation = [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
        renderer.listener.setTransform({ position: [x + Math.sin(angle), y, z + Math.cos(angle) - 1], rotation });
        renderer.render(FRAME_SECONDS);
      }
    });
  }
  return (100 * seconds) / (spots.length * frames * FRAME_SECONDS);
}

export async function tryLevels(quick: boolean, levels: Level[]): Promise<Target[]> {
  const rows: (string | number)[][] = [];
  const targets: Target[] = [];
  for (const { name, mesh, spots } of levels) {
    const { renderer, seconds } = await load(mesh);
    const { early, settled } = teleport(renderer, await addVoices(renderer, spots), spots.slice(0, quick ? 6 : 16));
    await addVoices(renderer, spots, { type: 'cuboid', width: 0.5, height: 0.5, depth: 0.5 });
    const [near, share] = [percentWithin(early, settled, 6), await walk(renderer, spots.slice(0, quick ? 3 : 8))];
    renderer.dispose();
    rows.push([name, mesh.indices.length / 3, seconds, near, share]);
    targets.push(
      target(`${name}: ready`, seconds, 'under', 2, ' s'),
      target(`${name}: shadows that are off after a teleport`, 100 - near, 'at most', 3, ' %'),
      target(`${name}: share of real time`, share, 'under', 10, ' %'),
    );
  }
  printTable(
    'Levels',
    ['Level', 'Triangles', 'Ready, s', 'Within 6 dB after 0.25 s, %', '64 voices, % of real time'],
    rows,
  );
  return targets;
}

/** It comes first, and the meshes grow, since a process only knows the most memory that it has ever had. */
export async function grow(quick: boolean): Promise<Target[]> {
  const rows: number[][] = [];
  for (const cells of quick ? [250, 1000] : [250, 500, 1000, 2000]) {
    const mesh = terrain(cells, cells / 2);
    const before = process.memoryUsage.rss();
    const { renderer, seconds } = await load(mesh);
    rows.push([mesh.indices.length / 3, seconds, (1024 * process.resourceUsage().maxRSS - before) / 1e6]);
    renderer.dispose();
  }
  printTable('One mesh of rough hills', ['Triangles', 'Ready, s', 'Most memory, MB'], rows);
  const [, seconds, megabytes] = rows.find(([triangles]) => triangles === 2e6) as number[];
  return [
    target('2 million triangles: ready', seconds, 'under', 10, ' s'),
    target('2 million triangles: memory', megabytes, 'under', 300, ' MB'),
  ];
}

export async function cutFiner(quick: boolean, { mesh, spots }: Level = buildingOf(8000)): Promise<Target[]> {
  const heard: number[][] = [];
  const rows: number[][] = [];
  for (const shape of [mesh, finer(mesh, 16)]) {
    const { renderer, seconds } = await load(shape);
    heard.push(teleport(renderer, await addVoices(renderer, spots), spots.slice(0, quick ? 4 : 16)).settled);
    renderer.dispose();
    rows.push([shape.indices.length / 3, seconds, percentWithin(heard[0], heard[heard.length - 1], 3)]);
  }
  printTable('One level, and the same cut 256 times finer', ['Triangles', 'Ready, s', 'Pairs within 3 dB, %'], rows);
  return [target('Pairs that a finer cut changes by over 3 dB', 100 - rows[1][2], 'at most', 10, ' %')];
}

export async function copy(tile: Mesh = indexed(building(2000).positions)): Promise<Target[]> {
  const shape = await prepareShape(tile);
  const renderer = await createOfflineRenderer();
  const add = (from: number, to: number) =>
    timed(() => {
      for (let i = from; i < to; i++) renderer.createObstacle({ shape, position: [32 * (i % 32), 0, 32 * (i >> 5)] });
      return renderer.flush();
    });
  const [first, rest] = [await add(0, 10), await add(10, 1000)];
  renderer.dispose();
  const title = `Copies of a prepared tile of ${figure(tile.indices.length / 3)} triangles`;
  printTable(title, ['The first ten, ms', 'All 1,000, ms'], [[1000 * first, 1000 * (first + rest)]]);
  return [target('1,000 copies, against the first ten', (first + rest) / first, 'at most', 10, ' times')];
}

export async function loadLive(levels: Level[]): Promise<Target[]> {
  const rows: (string | number)[][] = [];
  const targets: Target[] = [];
  await inBrowser('obstacles', async (run) => {
    for (const { name, mesh } of levels) {
      const live = await run<Playing>('play', { positions: [...mesh.positions], indices: [...mesh.indices] }, 2);
      rows.push([name, live.preparingSeconds, live.longestTaskMilliseconds, live.underruns]);
      targets.push(
        target(`${name}: the longest task`, live.longestTaskMilliseconds, 'at most', 16, ' ms'),
        target(`${name}: underruns`, live.underruns, 'at most', 0, ''),
      );
    }
  });
  printTable(
    'Levels that load while 64 voices play',
    ['Level', 'Until `flush()` resolves, s', 'Longest task, ms', 'Underruns'],
    rows,
  );
  return targets;
}

export async function churn(quick: boolean): Promise<Target[]> {
  const { underruns, slowestMilliseconds, longestTaskMilliseconds } = await inBrowser('obstacles', (run) =>
    run<Churning>('churn', quick ? 4 : 16),
  );
  printTable(
    'Ten changes a second to 64 chunks of 1,458 triangles, with 64 voices in a live context',
    ['Underruns', 'Slowest change, until `flush()` resolves, ms', 'Longest call, ms'],
    [[underruns, slowestMilliseconds, longestTaskMilliseconds]],
  );
  return [
    target('Chunks: underruns', underruns, 'at most', 0, ''),
    target('Chunks: slowest change', slowestMilliseconds, 'under', 100, ' ms'),
  ];
}

export const levels: Section = async (quick, _recordings, files) => {
  const growth = await grow(quick);
  const chosen = files.length > 0 ? files.map(readLevel) : [buildingOf(60_000), hills()];
  const offline = [await tryLevels(quick, chosen), await cutFiner(quick), await copy()];
  return [growth, ...offline, await loadLive(chosen), await churn(quick)].flat();
};
