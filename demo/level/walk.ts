import { CatmullRomCurve3, MathUtils, Vector3 } from 'three';
import type { Keyframe } from 'volumetric-audio';
import { yaw } from './pose.js';

export const EAR_HEIGHT = 1.7;
export const WALK_SECONDS = 112;

/** The second at which the walk comes up to the hall. */
export const AT_HALL = 60;

/** Each stretch has the second at which it begins. The walk is slow by the river and the hall, for comparing. */
// biome-ignore format: a row for each stretch
const STRETCHES: [from: number, waypoints: number[][]][] = [
  [0, [[-6.4, 30.5], [-6.6, 26], [-6.8, 21], [-9.2, 17]]], // river
  [13, [[-10.6, 13], [-8.6, 8.4], [-4, 4.5], [2, 1], [3, -4], [-3, -7.5]]], // wood
  [27, [[-10, -9], [-15.4, -14.4], [-15.2, -18.6], [-4, -23], [3, -25], [10, -25], [17, -23.5]]], // lake, roof, lift
  [44, [[23, -18], [24.6, -11], [25.6, -3], [31, 1], [39, 2.5]]], // conveyor, boiler
  [55.5, [[41, 6], [37, 8.4]]], // train
  [AT_HALL, [[33.4, 9], [32.4, 12]]], // outside the hall
  [70, [[28, 13.6], [24, 13.2], [20, 13.4], [18.8, 15.6], [21, 17], [24, 15]]], // inside
  [84, [[28, 14.3], [31, 15.6], [31.4, 20]]], // round its corner
  [93, [[28, 22.4], [22, 22.5], [15, 21.4], [10.6, 20.2], [9.8, 25], [6, 31], [0, 34], [-4.6, 33.6]]], // fountain, tree, fire
];

const waypoints = STRETCHES.flatMap(([, points]) => points);

export const route = new CatmullRomCurve3(
  waypoints.map(([x, z]) => new Vector3(x, EAR_HEIGHT, z)),
  true,
);
const DIVISIONS_PER_WAYPOINT = 50;
route.arcLengthDivisions = DIVISIONS_PER_WAYPOINT * waypoints.length;

/** The share of the route that is behind at each time. */
const milestones = [
  ...STRETCHES.map(([time, [first]]) => ({
    time,
    share: route.getLengths()[DIVISIONS_PER_WAYPOINT * waypoints.indexOf(first)] / route.getLength(),
  })),
  { time: WALK_SECONDS, share: 1 },
];

function placeAt(seconds: number): Vector3 {
  const time = MathUtils.euclideanModulo(seconds, WALK_SECONDS);
  const next = milestones.findIndex((milestone) => milestone.time > time);
  const [from, to] = milestones.slice(next - 1);
  return route.getPointAt(MathUtils.mapLinear(time, from.time, to.time, from.share, to.share));
}

/** The guided walk. It faces a little way ahead, which rounds off the turns. */
export function walkKeyframes(): Keyframe[] {
  return Array.from({ length: WALK_SECONDS + 1 }, (_, time) => {
    const back = placeAt(time - 1).sub(placeAt(time + 2.5));
    return { time, position: placeAt(time).toArray(), rotation: yaw(Math.atan2(back.x, back.z)) };
  });
}
