import { createRenderer } from 'volumetric-audio';
import { createOfflineRenderer } from 'volumetric-audio/offline';
import { addDoors, addVoices, building, circling, playAtSpots, visitorAt } from '../level.js';
import { audibleLevel, expectMixed } from '../measure.js';
import { terrain } from '../meshes.js';
import { FRAME_SECONDS, QUANTA_PER_FRAME, QUANTUM_SECONDS, SAMPLE_RATE } from '../scene.js';
import { playingOf } from './context.js';
import { sleep } from './worklets.js';

export const VOICES = 64;

export interface Rendering {
  /** In quanta of real time. */
  mean: number;
  slowest: number;
  megabytes: number;
}

export interface Playing {
  preparingSeconds: number;
  longestTaskMilliseconds: number;
  underruns: number;
}

/** Single quanta, timed on the page's thread. Each counts by its quickest of two equal runs, which leaves out the machine's hiccups. */
export async function render(triangles: number, seconds: number): Promise<Rendering> {
  const memories: WebAssembly.Memory[] = [];
  const { Instance } = WebAssembly;
  // Nothing else tells the size of the engine's memory.
  WebAssembly.Instance = new Proxy(Instance, {
    construct(_, args: [WebAssembly.Module]) {
      const instance = new Instance(...args);
      if (instance.exports.memory) memories.unshift(instance.exports.memory as WebAssembly.Memory);
      return instance;
    },
  });
  const times = new Float64Array(Math.round(seconds / QUANTUM_SECONDS)).fill(Infinity);
  let [mean, megabytes] = [0, 0];
  for (let run = 0; run < 2; run++) {
    const renderer = await createOfflineRenderer();
    await addVoices(renderer, VOICES);
    const before = memories[0].buffer.byteLength;
    if (triangles > 0) renderer.createObstacle({ shape: building(triangles) });
    if (triangles > 0) addDoors(renderer);
    renderer.listener.setTransform(visitorAt(0));
    await renderer.flush();
    megabytes = (memories[0].buffer.byteLength - before) / 1e6;
    mean = 0;
    for (let quantum = 0; quantum < times.length; quantum++) {
      if (quantum % QUANTA_PER_FRAME === 0) renderer.listener.setTransform(visitorAt(renderer.currentTime));
      const start = performance.now();
      const channels = renderer.render(QUANTUM_SECONDS);
      const time = (performance.now() - start) / 1000 / QUANTUM_SECONDS;
      times[quantum] = Math.min(times[quantum], time);
      mean += time / times.length;
      if (quantum === times.length - 1) audibleLevel(channels);
    }
    expectMixed(renderer.stats, VOICES);
    renderer.dispose();
  }
  WebAssembly.Instance = Instance;
  return { mean, slowest: Math.max(...times), megabytes };
}

/** In a running context: a building of so many triangles with its doors, or a mesh, is prepared while the voices play, and then they play on for `seconds`. */
export async function play(
  level: number | Record<'positions' | 'indices', number[]>,
  seconds: number,
): Promise<Playing> {
  const shape =
    typeof level === 'number'
      ? building(level)
      : ({
          type: 'mesh',
          positions: Float32Array.from(level.positions),
          indices: Uint32Array.from(level.indices),
        } as const);
  const context = new AudioContext({ sampleRate: SAMPLE_RATE });
  await context.resume();
  const renderer = await createRenderer(context);
  renderer.connect(context.destination);
  const walk = setInterval(() => renderer.listener.setTransform(visitorAt(context.currentTime)), 1000 * FRAME_SECONDS);
  await addVoices(renderer, VOICES);
  await sleep(1500);
  const before = playingOf(context).underruns;

  const { port1, port2 } = new MessageChannel();
  const start = performance.now();
  renderer.createObstacle({ shape });
  if (typeof level === 'number') addDoors(renderer);
  const flushed = renderer.flush().then(() => performance.now());
  // This task ends once its commands are sent. The loop below would count it together with the next.
  await null;
  let last = performance.now();
  let [lastBusy, longest] = [last, last - start];
  // Once the page has no more to build, this loop would only compete with the audio thread.
  while (last - lastBusy < 100) {
    // Messages take turns with all other tasks. A timer would add the milliseconds for which an idle page sleeps.
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    const now = performance.now();
    if (now - last > 3) lastBusy = now;
    longest = Math.max(longest, now - last);
    last = now;
  }
  const preparingSeconds = ((await flushed) - start) / 1000;
  await sleep(1000 * seconds);
  expectMixed(renderer.stats, VOICES);
  const underruns = playingOf(context).underruns - before;
  clearInterval(walk);
  renderer.dispose();
  await context.close();
  return { preparingSeconds, longestTaskMilliseconds: longest, underruns };
}

/** In a running context: the listener walks and turns about each of some places for `seconds`, among voices at `spots`. Returns the underruns. */
export async function roam(
  mesh: Record<'positions' | 'indices', number[]>,
  spots: number[][],
  places: number,
  seconds: number,
): Promise<number> {
  const context = new AudioContext({ sampleRate: SAMPLE_RATE });
  await context.resume();
  const renderer = await createRenderer(context);
  renderer.connect(context.destination);
  renderer.createObstacle({ shape: { type: 'mesh', ...mesh } });
  await renderer.flush();
  await playAtSpots(renderer, spots, VOICES);
  await sleep(1500);
  const before = playingOf(context).underruns;
  for (const spot of spots.slice(0, places)) {
    const start = context.currentTime;
    renderer.listener.setTransform(circling(spot, 0), { teleport: true });
    while (context.currentTime < start + seconds) {
      await sleep(1000 * FRAME_SECONDS);
      renderer.listener.setTransform(circling(spot, context.currentTime - start));
    }
  }
  // The count is brought up to date once a second.
  await sleep(1100);
  const underruns = playingOf(context).underruns - before;
  renderer.dispose();
  await context.close();
  return underruns;
}

export interface Churning {
  underruns: number;
  slowestMilliseconds: number;
  longestTaskMilliseconds: number;
}

/** In a running context: ten times a second, a chunk of the ground is given a new shape, or is removed and made again. */
export async function churn(seconds: number): Promise<Churning> {
  const context = new AudioContext({ sampleRate: SAMPLE_RATE });
  await context.resume();
  const renderer = await createRenderer(context);
  renderer.connect(context.destination);
  const shapeOf = (index: number, dent: number) =>
    terrain(27, 16, [16 * (index % 8) - 64, 16 * (index >> 3) - 64], dent);
  const create = (index: number) => renderer.createObstacle({ shape: shapeOf(index, 0), position: [0, -1.5, 0] });
  const chunks = Array.from({ length: 64 }, (_, index) => create(index));
  const walk = setInterval(() => renderer.listener.setTransform(visitorAt(context.currentTime)), 1000 * FRAME_SECONDS);
  await addVoices(renderer, VOICES);
  await renderer.flush();
  await sleep(1500);
  const before = playingOf(context).underruns;

  let [slowestMilliseconds, longestTaskMilliseconds] = [0, 0];
  for (let change = 0; change < 10 * seconds; change++) {
    const [index, start] = [(27 * change) % 64, performance.now()];
    if (change % 2) chunks[index].set({ shape: shapeOf(index, change % 3) });
    else chunks.splice(index, 1, create(index))[0].dispose();
    longestTaskMilliseconds = Math.max(longestTaskMilliseconds, performance.now() - start);
    await renderer.flush();
    slowestMilliseconds = Math.max(slowestMilliseconds, performance.now() - start);
    await sleep(100 - (performance.now() - start));
  }
  const underruns = playingOf(context).underruns - before;
  clearInterval(walk);
  renderer.dispose();
  await context.close();
  return { underruns, slowestMilliseconds, longestTaskMilliseconds };
}
