import { CatmullRomCurve3, Vector3 } from 'three';
import type { Keyframe } from 'volumetric-audio';
import { yaw } from './pose.js';

export const EAR_HEIGHT = 1.7;
export const WALK_SECONDS = 84;

/** The walk begins slowly, along the river and over it, to give time for comparing. */
const STROLL = { seconds: 13, metres: 17 };

// biome-ignore format: a row for each stretch
const WAYPOINTS = [
  [-6.4, 30.5], [-6.6, 26], [-6.8, 21], [-9.2, 17], [-11, 13], [-8.6, 8.4], [-5, 4], [-6.4, -2], // river
  [-10, -7.5], [-15.4, -14.4], [-15.2, -18.6], [-4, -23], // lake
  [3, -25], [10, -25], [17, -23.5], // roof, lift
  [23, -18], [24.6, -11], [25.6, -3], // conveyor, boiler
  [31, 1], [39, 2.5], [41, 8], [35, 13.4], // train
  [28, 14], [16, 14], // hall
  [10.4, 9.6], [7, 12], [9, 18], [9.4, 25], // fountain, tree
  [5.5, 31], [0, 34], [-4.6, 33.6], // fire
];

export const route = new CatmullRomCurve3(
  WAYPOINTS.map(([x, z]) => new Vector3(x, EAR_HEIGHT, z)),
  true,
);
route.arcLengthDivisions = 2000;

function placeAt(metres: number): Vector3 {
  return route.getPointAt((metres / route.getLength() + 1) % 1);
}

function metresAt(time: number): number {
  if (time < STROLL.seconds) return (STROLL.metres * time) / STROLL.seconds;
  const share = (time - STROLL.seconds) / (WALK_SECONDS - STROLL.seconds);
  return STROLL.metres + share * (route.getLength() - STROLL.metres);
}

/** The guided walk. It faces a little way ahead, which rounds off the turns. */
export function walkKeyframes(): Keyframe[] {
  return Array.from({ length: WALK_SECONDS + 1 }, (_, time) => {
    const metres = metresAt(time);
    const back = placeAt(metres - 2).sub(placeAt(metres + 7));
    return { time, position: placeAt(metres).toArray(), rotation: yaw(Math.atan2(back.x, back.z)) };
  });
}
