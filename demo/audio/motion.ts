import type { Body } from 'volumetric-audio';
import type { SceneBody } from 'volumetric-audio/scene';
import { poseOf } from '../level/pose.js';

type Animation = NonNullable<SceneBody['animations']>[number];

export const MOTION_FIELDS = ['position', 'rotation', 'scale', 'matrix', 'animations', 'transforms'];

/** Replaces a body's motion by that of a scene which began at `start`. It joins in where it should be by now. */
export function scheduleMotion(body: Body, motion: SceneBody, start: number): void {
  body.setTransform(poseOf(motion), { teleport: true, fade: 0.05 });
  const steps = [...(motion.transforms ?? []), ...(motion.animations ?? [])];
  for (const { at = 0, ...step } of inOrder(steps)) {
    if ('keyframes' in step) {
      animateSince(body, step, start + at);
    } else {
      const { teleport, fade, ...transform } = step;
      body.setTransform(transform, { teleport, fade, at: Math.max(0, start + at) });
    }
  }
}

/** The renderer's clock has no time before 0, so an animation that began earlier loses the keyframes before then. */
function animateSince(body: Body, { keyframes, ...options }: Animation, at: number): void {
  const period = keyframes[keyframes.length - 1].time;
  const skipped = options.loop ? -at % period : Math.min(-at, period);
  if (at < 0) {
    const rest = keyframes.filter(({ time }) => time >= skipped).map((key) => ({ ...key, time: key.time - skipped }));
    body.animate(rest, { ...options, loop: false, at: 0 });
  }
  if (at >= 0 || options.loop) body.animate(keyframes, { ...options, at: at < 0 ? period - skipped : at });
}

export function inOrder<Step extends { at?: number }>(steps: readonly Step[] = []): Step[] {
  return steps.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0));
}
