import { Box3, Ray, Vector3 } from 'three';

export const HALL = { x: 22, z: 14, width: 12, depth: 11, height: 4.2, door: 3.2, thickness: 0.6 };

function wall(x: number, z: number, width: number, depth: number): Box3 {
  const centre = new Vector3(HALL.x + x, HALL.height / 2, HALL.z + z);
  return new Box3().setFromCenterAndSize(centre, new Vector3(width, HALL.height, depth));
}

const wing = (HALL.depth - HALL.door) / 2;

/** Whole to the north and south, and with a doorway to the east and west. */
export const walls = [-1, 1].flatMap((side) => [
  wall(0, (side * HALL.depth) / 2, HALL.width + HALL.thickness, HALL.thickness),
  wall(HALL.width / 2, (side * (HALL.door + wing)) / 2, HALL.thickness, wing),
  wall(-HALL.width / 2, (side * (HALL.door + wing)) / 2, HALL.thickness, wing),
]);

/** Rays start from around the head, so that a doorway opens by degrees. */
const RAY_OFFSETS = [new Vector3(), ...[-1, 1].flatMap((side) => [new Vector3(side, 0, 0), new Vector3(0, 0, side)])];

/** How much the hall's walls hide a source from the listener, from 0 to 1. */
export function occlusionBetween(listener: readonly number[], source: readonly number[]): number {
  const target = new Vector3().fromArray(source);
  const ray = new Ray();
  const hit = new Vector3();
  const blocked = RAY_OFFSETS.filter((offset) => {
    ray.origin.fromArray(listener).add(offset);
    ray.lookAt(target);
    const reach = ray.origin.distanceTo(target);
    return walls.some((box) => ray.intersectBox(box, hit) && ray.origin.distanceTo(hit) < reach);
  });
  return (0.8 * blocked.length) / RAY_OFFSETS.length;
}
