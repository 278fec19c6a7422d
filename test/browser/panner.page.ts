import { nearestPoint } from 'volumetric-audio';
import { noise, RATE } from '../support/measure.js';
import { bufferSource, channelsOf, clipOf, renderOffline } from './rig.js';

const FRAMES = 256;
const SAMPLES = noise(FRAMES);

const aboutY = (angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
const facing = (angle) => [-Math.sin(angle), 0, -Math.cos(angle)];

/** Plays each of `places` in turn, from an emitter and from a PannerNode at its nearest point. */
export async function compare(shape, settings, listener, places) {
  const seconds = (places.length * FRAMES) / RATE;
  const transforms = places.map(({ position, turn, scale }) => ({ position, rotation: aboutY(turn), scale }));
  const ours = await renderOffline(seconds, {}, async (renderer) => {
    const clip = await clipOf(renderer, SAMPLES);
    renderer.listener.setTransform({ position: listener.position, rotation: aboutY(listener.turn) });
    for (const [i, transform] of transforms.entries()) {
      renderer.createEmitter({ shape, spread: 0, ...settings, ...transform }).play(clip, { at: (i * FRAMES) / RATE });
    }
  });

  const context = new OfflineAudioContext(2, ours.left.length, RATE);
  context.listener.setPosition(...listener.position);
  context.listener.setOrientation(...facing(listener.turn), 0, 1, 0);
  const points = transforms.map((transform) => nearestPoint(shape, transform, listener.position));
  for (const [i, [positionX, positionY, positionZ]] of points.entries()) {
    const [orientationX, orientationY, orientationZ] = facing(places[i].turn);
    const pose = { positionX, positionY, positionZ, orientationX, orientationY, orientationZ };
    // Padding, because a start time between two frames would be interpolated.
    const padded = new Float32Array(context.length);
    padded.set(SAMPLES.subarray(0, context.length - i * FRAMES), i * FRAMES);
    bufferSource(context, [padded])
      .connect(new PannerNode(context, { ...settings, ...pose }))
      .connect(context.destination);
  }
  return { ours: [ours.left, ours.right], native: await channelsOf(context), points, frames: FRAMES };
}
