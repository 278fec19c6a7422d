import { checkChoice, checkFlag, checkKeys, checkNumber, outOfRange, wrongType } from '../common/check.js';
import { ROTATION_AT, SCALE_AT } from '../geometry/pose.js';
import { requireTransform } from '../geometry/transform.js';
import { KEY_JUMPS, KEY_PARTS, KEY_POSE, KEY_SIZE, KEY_TIME, type Track } from '../protocol/track.js';
import { MAX_TIME } from './options.js';
import type { AnimateOptions, Keyframe } from './types.js';

export const TRANSFORM_KEYS: readonly string[] = ['position', 'rotation', 'scale', 'matrix'];
const KEYFRAME_KEYS = ['time', ...TRANSFORM_KEYS];
const MAX_KEYFRAMES = 1_000_000;
/** Poses nearer than this are the same: a circle's last point is seldom exactly its first. */
const SAME = 1e-6;

export function prepareTrack(keyframes: readonly Keyframe[], options: AnimateOptions, sampleRate: number): Track {
  const loop = checkFlag('loop', options.loop);
  const smooth = checkChoice('interpolation', options.interpolation ?? 'linear', ['linear', 'smooth']) === 'smooth';
  if (!Array.isArray(keyframes)) throw wrongType('keyframes', keyframes, 'an array');
  if (keyframes.length === 0 || keyframes.length > MAX_KEYFRAMES) {
    throw outOfRange('keyframes', keyframes, `a list of 1 to ${MAX_KEYFRAMES}`);
  }
  // Key 0 is spare: it leads in to a first keyframe that is later than 0.
  let keys = new Float64Array((keyframes.length + 1) * KEY_SIZE);
  let time = 0;
  for (const [index, keyframe] of keyframes.entries()) {
    const field = `keyframes[${index}]`;
    const at = (index + 1) * KEY_SIZE;
    checkKeys(field, keyframe, KEYFRAME_KEYS);
    if (checkNumber(`${field}.time`, keyframe.time, 0, MAX_TIME) < time) {
      throw outOfRange(`${field}.time`, keyframe.time, `no earlier than the one before it, ${time}`);
    }
    time = keyframe.time;
    keys.copyWithin(at, at - KEY_SIZE, at);
    keys[at + KEY_TIME] = toFrames(time, sampleRate);
    keys[at + KEY_PARTS] |= requireTransform(field, keyframe, keys, at + KEY_POSE);
    const sudden = index > 0 && keys[at + KEY_TIME] === keys[at - KEY_SIZE + KEY_TIME];
    if (sudden && !samePose(keys, at, at - KEY_SIZE)) keys[at + KEY_JUMPS]++;
  }
  if (loop && time * sampleRate < 1) throw outOfRange("A loop's last keyframe time", time, 'at least one frame');
  if (keys[KEY_SIZE + KEY_TIME] === 0) {
    keys = keys.slice(KEY_SIZE);
  } else if (loop) {
    keys.copyWithin(KEY_POSE, keys.length - KEY_SIZE + KEY_POSE);
    keys[KEY_PARTS] = keys[KEY_SIZE + KEY_PARTS];
  }
  return { keys, loop, smooth, closed: samePose(keys, 0, keys.length - KEY_SIZE) };
}

/** A time that is a whole frame but for rounding is that frame; others keep their fraction, so loops do not drift. */
function toFrames(seconds: number, sampleRate: number): number {
  const frames = seconds * sampleRate;
  return Math.abs(frames - Math.round(frames)) < 1e-6 ? Math.round(frames) : frames;
}

/** Compares position and scale, which are what set the distance. */
function samePose(keys: Float64Array, a: number, b: number): boolean {
  for (const part of [KEY_POSE, KEY_POSE + SCALE_AT]) {
    for (let i = part; i < part + ROTATION_AT; i++) if (Math.abs(keys[a + i] - keys[b + i]) > SAME) return false;
  }
  return true;
}
