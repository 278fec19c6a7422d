// What a frame of live transforms costs the caller, beside a running AudioContext.
import { createRenderer, type Transport } from 'volumetric-audio';
import { expectCount } from '../measure.js';
import { playVoices, SAMPLE_RATE } from '../scene.js';
import { playPanners } from './peers.js';
import { sleep } from './worklets.js';

export type Writer = Transport | 'ramps';

const FRAME_SECONDS = 1 / 60;

/** Each returns what writes one frame, with `x` as every source's first coordinate. */
async function ourWriter(context: AudioContext, sources: number, transport: Transport) {
  const renderer = await createRenderer(context, { transport });
  renderer.connect(context.destination);
  const emitters = await playVoices(renderer, { voices: sources, motion: 'none' });
  await renderer.flush();
  const position = { x: 0, y: 0.5, z: 0 };
  const rotation = { x: 0, y: 0, z: 0, w: 0.9 };
  return {
    write(x: number): void {
      for (let source = 0; source < sources; source++) {
        position.x = x;
        position.z = source / 10;
        rotation.y = x / 10;
        emitters[source].setTransform({ position, rotation });
      }
    },
    heard: () => emitters.map((emitter) => Number(emitter.read()?.position[0])),
    close: () => renderer.dispose(),
  };
}

/** The calls of three.js's PositionalAudio. At k-rate, lest an overloaded audio thread hold them up. */
function rampWriter(context: AudioContext, sources: number) {
  const panners = playPanners(context, sources, 'k-rate', 0);
  return {
    write(x: number): void {
      for (let source = 0; source < sources; source++) {
        const panner = panners[source];
        const end = context.currentTime + FRAME_SECONDS;
        panner.positionX.linearRampToValueAtTime(x, end);
        panner.positionY.linearRampToValueAtTime(0.5, end);
        panner.positionZ.linearRampToValueAtTime(source / 10, end);
        panner.orientationX.linearRampToValueAtTime(x / 10, end);
        panner.orientationY.linearRampToValueAtTime(0, end);
        panner.orientationZ.linearRampToValueAtTime(0.9, end);
      }
    },
    heard: () => panners.map((panner) => panner.positionX.value),
    close() {},
  };
}

/** Nanoseconds per source in each of `frames` frames, after half as many to warm up. */
export async function timeWrites(writer: Writer, sources: number, frames: number): Promise<number[]> {
  const context = new AudioContext({ sampleRate: SAMPLE_RATE });
  await context.resume();
  const { write, heard, close } =
    writer === 'ramps' ? rampWriter(context, sources) : await ourWriter(context, sources, writer);
  const costs: number[] = [];
  let x = 0;
  for (let frame = -frames / 2; frame < frames; frame++) {
    await sleep(1000 * FRAME_SECONDS);
    x += 0.01;
    const start = performance.now();
    write(x);
    // The library publishes in a microtask, which runs before this one.
    await null;
    if (frame >= 0) costs.push((1e6 * (performance.now() - start)) / sources);
  }
  const arrived = () => heard().filter((position) => Math.abs(position - x) < 0.005).length;
  for (let tries = 0; tries < 100 && arrived() < sources; tries++) await sleep(20);
  expectCount('sources at the last position written', arrived(), sources);
  close();
  await context.close();
  return costs;
}
