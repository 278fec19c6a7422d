// What reflections add to obstacles, offline and in a live context, as the listener walks and turns among voices of many pitches.
import { createOfflineRenderer } from 'volumetric-audio/offline';
import { circling, playAtSpots } from '../level.js';
import { printTable, type Target, target } from '../report.js';
import { QUANTA_PER_FRAME, QUANTUM_SECONDS } from '../scene.js';
import { inBrowser, type Section } from '../section.js';
import { buildingOf, type Level, readLevel } from './levels.js';

/** Seconds of walking about each place. */
const WALK = 2;
const JUDGED = 64;

/** The time of each quantum, as a share of its length. The listener teleports to each of some places, and walks a circle there. */
async function walk({ mesh, spots }: Level, voices: number, reflections: number, places: number): Promise<number[]> {
  const renderer = await createOfflineRenderer({ reflections });
  renderer.createObstacle({ shape: mesh });
  await playAtSpots(renderer, spots, voices);
  renderer.render(1);
  const times: number[] = [];
  for (const spot of spots.slice(0, places)) {
    for (let quantum = 0; quantum < WALK / QUANTUM_SECONDS; quantum++) {
      if (quantum % QUANTA_PER_FRAME === 0)
        renderer.listener.setTransform(circling(spot, quantum * QUANTUM_SECONDS), { teleport: quantum === 0 });
      const start = performance.now();
      renderer.render(QUANTUM_SECONDS);
      times.push((performance.now() - start) / 1000 / QUANTUM_SECONDS);
    }
  }
  renderer.dispose();
  return times;
}

/** Each quantum counts by its quickest of two equal runs, which leaves out the machine's hiccups. */
async function measure(...setting: Parameters<typeof walk>): Promise<{ mean: number; slowest: number }> {
  const [first, second] = [await walk(...setting), await walk(...setting)];
  const times = first.map((time, quantum) => Math.min(time, second[quantum]));
  return { mean: (100 * times.reduce((sum, time) => sum + time)) / times.length, slowest: Math.max(...times) };
}

export const reflections: Section = async (quick, _, files) => {
  const rows: (string | number)[][] = [];
  const targets: Target[] = [];
  for (const level of files.length > 0 ? files.map(readLevel) : [buildingOf(60_000)]) {
    for (const voices of [1, JUDGED, 256]) {
      const [off, on] = [
        await measure(level, voices, 0, quick ? 3 : 8),
        await measure(level, voices, 0.3, quick ? 3 : 8),
      ];
      rows.push([level.name, voices, off.mean, on.mean, on.slowest]);
      if (voices !== JUDGED) continue;
      targets.push(
        target(`${level.name}, with reflections: share of real time`, on.mean, 'under', 20, ' %'),
        target(`${level.name}, with reflections: slowest quantum`, on.slowest, 'under', 1, ' quanta'),
      );
    }
    const mesh = { positions: [...level.mesh.positions], indices: [...level.mesh.indices] };
    const underruns = await inBrowser('obstacles', (run) =>
      run<number>('roam', mesh, level.spots, quick ? 6 : 16, WALK),
    );
    targets.push(target(`${level.name}, with reflections: underruns`, underruns, 'at most', 0, ''));
  }
  printTable('Reflections', ['Level', 'Voices', 'Without, % of real time', 'With, %', 'Slowest quantum'], rows);
  return targets;
};
