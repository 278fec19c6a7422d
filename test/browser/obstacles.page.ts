import type { Emitter, Obstacle, Renderer } from 'volumetric-audio';
import { BUILDS, CORRIDOR, cuboid, triangles } from '../obstacles/levels.js';
import { BOX, obstaclesOf } from '../reflections/spaces.js';
import { noise, RATE } from '../support/measure.js';
import { bufferSource, clipOf, playConstant, recordLive, renderOffline, sleep } from './rig.js';

const SOURCE = { position: [1, 1.5, 1], rolloffFactor: 0 };

/** A corridor beside so many crates that it is sent in pieces, and an obstacle that is gone before it is built. */
export function corridor(transport) {
  const crates = Array.from({ length: 200 }, (_, i) => [
    [20 + i, 0, 0],
    [20.5 + i, 1, 1],
  ]);
  let emitter: Emitter;
  const setUp = async (renderer) => {
    renderer.listener.setTransform({ position: [14, 1.5, 0.6] });
    const positions = triangles([...CORRIDOR, ...crates]);
    renderer.createObstacle({ shape: { type: 'mesh', positions }, material: 'opaque' });
    positions.fill(0);
    renderer
      .createObstacle(
        cuboid([
          [12, -1, -1],
          [12.2, 4, 3],
        ]),
      )
      .dispose();
    emitter = renderer.createEmitter(SOURCE);
    await playConstant(renderer, emitter);
  };
  return recordLive(0.6, { transport, reflections: 0 }, setUp, async () => {
    emitter.read();
    await sleep(400);
    return { reading: emitter.read() };
  });
}

/** Its boxes are created while the sound plays, and a one-shot follows `flush()`. */
export function shotAfterFlush(transport) {
  let renderer: Renderer;
  const setUp = (given) => {
    renderer = given;
    renderer.listener.setTransform({ position: [1, 1.5, -5] });
  };
  return recordLive(1.5, { transport, reflections: 0 }, setUp, async () => {
    const clip = await renderer.createClip({ sampleRate: 48000, channels: [new Float32Array(4800).fill(1)] });
    for (const box of BUILDS['separate cuboids'](CORRIDOR))
      renderer.createObstacle({ ...box, material: { transmission: [0.015, 0.015, 0.015] } });
    await renderer.flush();
    renderer.playOneShot(clip, SOURCE);
  });
}

/** The corridor is replaced by one just like it, in each of the ways that a game may take, while a sound comes round it. */
export function replaced(transport) {
  let renderer: Renderer;
  const options = () => ({ shape: { type: 'mesh', positions: triangles(CORRIDOR) }, material: 'opaque' }) as const;
  let chunk: Obstacle;
  const setUp = async (given) => {
    renderer = given;
    renderer.listener.setTransform({ position: [14, 1.5, 0.6] });
    chunk = renderer.createObstacle(options());
    await renderer.flush();
    await playConstant(renderer, renderer.createEmitter(SOURCE));
  };
  return recordLive(1.5, { transport, reflections: 0 }, setUp, async () => {
    await sleep(400);
    for (let step = 0; step < 6; step++) {
      if (step % 2) {
        chunk.set({ shape: options().shape });
      } else {
        chunk.dispose();
        chunk = renderer.createObstacle(options());
      }
      await sleep(100);
    }
  });
}

/** Noise that lasts for 0.4 s in a shoebox, from a source node or from a clip. */
export function burstInBox(from: 'input' | 'clip') {
  return renderOffline(1, { reflections: 1, limiter: false }, async (renderer, context) => {
    renderer.listener.setTransform({ position: [7, 1.5, 4.5] });
    for (const obstacle of obstaclesOf(BOX, 'wall')) renderer.createObstacle(obstacle);
    const [emitter, burst] = [renderer.createEmitter({ position: [2, 1.5, 2] }), noise(0.4 * RATE)];
    if (from === 'input') emitter.connectInput(bufferSource(context, [burst]));
    else emitter.play(await clipOf(renderer, burst));
  });
}
