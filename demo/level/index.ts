import type { Keyframe } from 'volumetric-audio';
import { parseScene, type Scene, type SceneEmitter } from 'volumetric-audio/scene';
import { shapeFromGeometry } from 'volumetric-audio/three';
import { HALL } from './hall.js';
import { yaw } from './pose.js';
import { bellGeometry, carriages, lake, river, TRACK_RADIUS } from './shapes.js';
import { WALK_SECONDS, walkKeyframes } from './walk.js';

/** Full level within `refDistance` of the shape, and silence from `maxDistance`, so that things stay apart. */
function heard(refDistance: number, maxDistance: number): SceneEmitter {
  return { distanceModel: 'tapered', refDistance, maxDistance };
}

/** Six laps to a walk, at 20 m/s, timed to pass as the walk reaches the track. */
function trainLap(): Keyframe[] {
  const steps = 56;
  return Array.from({ length: steps + 1 }, (_, step) => {
    const angle = 2 * Math.PI * (step / steps + 0.02);
    const position = [TRACK_RADIUS * Math.cos(angle), 1.7, -TRACK_RADIUS * Math.sin(angle)];
    return { time: ((WALK_SECONDS / 6) * step) / steps, position, rotation: yaw(angle) };
  });
}

function liftRide(): Keyframe[] {
  // biome-ignore format: one row
  const stops = [[0, 2.2], [2.5, 2.2], [6.5, 10], [7.5, 10], [11.5, 2.2], [12, 2.2]];
  return stops.map(([time, y]) => ({ time, position: [20, y, -27] }));
}

/** A body that starts at its first keyframe, and repeats them for ever. */
function looping(keyframes: Keyframe[], interpolation: 'linear' | 'smooth'): SceneEmitter {
  const { time, ...start } = keyframes[0];
  return { ...start, animations: [{ keyframes, loop: true, interpolation }] };
}

/** The level as a scene file. Each emitter loops the synthesized sound of its own name. */
export function createLevel(): Scene {
  const emitters = {
    river: { shape: river, position: [-9, 0, 15], ...heard(2.5, 40) },
    lake: { shape: lake, position: [-17, 0, -17], ...heard(2.5, 30) },
    rain: { shape: { type: 'rect', width: 11, depth: 8 }, position: [6, 4, -25], ...heard(2.5, 22) },
    lift: {
      shape: { type: 'cuboid', width: 3.4, height: 4, depth: 3.4 },
      ...looping(liftRide(), 'linear'),
      ...heard(2.5, 20),
    },
    conveyor: {
      shape: { type: 'line', length: 14 },
      position: [27.4, 1, -11],
      rotation: yaw(Math.PI / 2),
      ...heard(2.2, 24),
    },
    boiler: {
      shape: { type: 'capsule', radius: 1.3, height: 2.4 },
      position: [28.6, 3, 3.8],
      ...heard(2.5, 34),
    },
    train: {
      shape: { type: 'union', parts: carriages },
      ...looping(trainLap(), 'smooth'),
      gain: 1.5,
      doppler: 1,
      airAbsorption: 1,
      ...heard(4, 38),
    },
    bell: {
      shape: shapeFromGeometry(bellGeometry()),
      position: [HALL.x, 3, HALL.z - 3],
      gain: 0.8,
      send: 0.9,
      ...heard(3, 30),
    },
    fountain: {
      shape: { type: 'cylinder', radius: 2.4, height: 3.6 },
      position: [6.5, 2, 6],
      gain: 0.8,
      ...heard(2.5, 24),
    },
    tree: { shape: { type: 'sphere', radius: 3.2 }, position: [13, 6, 25], ...heard(2.5, 18) },
    fire: { shape: { type: 'circle', radius: 1.3 }, position: [4.4, 0.3, 34.8], ...heard(2.5, 14) },
  };
  const names = Object.keys(emitters);
  return parseScene({
    version: 1,
    duration: WALK_SECONDS,
    emitters: Object.fromEntries(
      Object.entries(emitters).map(([name, emitter]) => [
        name,
        { ...emitter, playbacks: [{ clip: name, loop: true }] },
      ]),
    ),
    listener: looping(walkKeyframes(), 'smooth'),
    clips: Object.fromEntries(names.map((name) => [name, `synth:${name}`])),
  });
}
