import { POSE_SIZE } from '../geometry/pose.js';

/** In frames from the animation's start. The first key is at 0. */
export const KEY_TIME = 0;
/** The parts that this key or an earlier one gave. The others come from the body when the animation starts. */
export const KEY_PARTS = 1;
/** How many times the pose has jumped, up to and including this key. */
export const KEY_JUMPS = 2;
export const KEY_POSE = 3;
export const KEY_SIZE: number = KEY_POSE + POSE_SIZE;

/** An animation, ready for the audio thread. */
export interface Track {
  keys: Float64Array<ArrayBuffer>;
  loop: boolean;
  smooth: boolean;
  /** Whether it ends in the pose that it starts in. */
  closed: boolean;
}
