/** All that is seen and makes no sound. */

import {
  BoxGeometry,
  type BufferGeometry,
  CircleGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  DodecahedronGeometry,
  type Group,
  InstancedMesh,
  Object3D,
  RingGeometry,
  Vector3,
} from 'three';
import { HALL } from '../level/hall.js';
import { GROVE, ISLAND_RADIUS, TRACK_RADIUS } from '../level/shapes.js';
import { route } from '../level/walk.js';
import { seededRandom, TAU } from '../sounds/loop.js';
import { glow, group, matte, part, shadowless, WOOD } from './parts.js';

const LAKE = new Vector3(-17, 0, -17);
const BUILDING = new Vector3(HALL.x, 0, HALL.z);
const BIRDS = new Vector3(GROVE.x, 0, GROVE.z);

/** Many copies in one draw call. `place` poses each one, and returns its colour. */
function copies<Item>(geometry: BufferGeometry, items: Item[], place: (copy: Object3D, item: Item) => Color | number) {
  const mesh = new InstancedMesh(geometry, matte(0xffffff), items.length);
  for (const [index, item] of items.entries()) {
    const copy = new Object3D();
    mesh.setColorAt(index, new Color(place(copy, item)));
    copy.updateMatrix();
    mesh.setMatrixAt(index, copy.matrix);
  }
  mesh.castShadow = true;
  return mesh;
}

function ground(): Object3D {
  const grass = part(new CircleGeometry(ISLAND_RADIUS, 48).rotateX(-TAU / 4), matte(0x27575a));
  grass.receiveShadow = true;
  const rock = new CylinderGeometry(ISLAND_RADIUS, ISLAND_RADIUS - 9, 9, 48, 1, true);
  return shadowless(group(grass, part(rock, matte(0x4a3f66), [0, -4.5, 0])));
}

function track(): Object3D {
  const ring = (radius: number, width: number, color: number, y: number) =>
    part(new RingGeometry(radius - width / 2, radius + width / 2, 96).rotateX(-TAU / 4), glow(color), [0, y, 0]);
  const angles = Array.from({ length: 190 }, (_, index) => (TAU * index) / 190);
  const sleepers = copies(new BoxGeometry(2.4, 0.1, 0.4), angles, (copy, angle) => {
    copy.position.set(TRACK_RADIUS * Math.cos(angle), 0.06, -TRACK_RADIUS * Math.sin(angle));
    copy.rotation.y = angle;
    return 0x7a6260;
  });
  const rails = [-0.75, 0.75].map((side) => ring(TRACK_RADIUS + side, 0.14, 0xb4b8d8, 0.16));
  return shadowless(group(ring(TRACK_RADIUS, 3.2, 0x34394f, 0.03), sleepers, ...rails));
}

/** Flagstones along the guided walk, and planks where it crosses water. */
function footpath(riverBed: Vector3[]): Object3D {
  const steps = route.getSpacedPoints(220).map((point) => point.setY(0));
  const isIndoors = ({ x, z }: Vector3) =>
    Math.abs(x - HALL.x) < HALL.width / 2 && Math.abs(z - HALL.z) < HALL.depth / 2;
  const outdoors = [...steps.keys()].slice(1).filter((index) => !isIndoors(steps[index]));
  const paving = copies(new BoxGeometry(1, 0.1, 0.7), outdoors, (copy, index) => {
    const overWater =
      steps[index].distanceTo(LAKE) < 14 || riverBed.some((point) => steps[index].distanceTo(point) < 3);
    copy.position.copy(steps[index]);
    copy.lookAt(steps[index - 1]);
    if (overWater) copy.scale.set(1.5, 5, 1.2);
    return overWater ? WOOD : 0x5a7f7a;
  });
  return shadowless(paving);
}

/** Pines and boulders, clear of the walk and of what sounds. */
function woods(clearings: Vector3[]): Object3D {
  const random = seededRandom(5);
  const walk = route.getSpacedPoints(200);
  const avoided = [...walk, ...clearings.filter((place) => place.distanceTo(BIRDS) > GROVE.radius / 2)];
  // Where the birds are, the pines stand close to the walk.
  const isClear = (place: Vector3): boolean =>
    place.distanceTo(BIRDS) < GROVE.radius
      ? walk.every((step) => place.distanceTo(step) > 3)
      : place.distanceTo(LAKE) > 15.5 &&
        place.distanceTo(BUILDING) > 11 &&
        avoided.every((other) => place.distanceTo(other) > 7);
  const places = Array.from({ length: 560 }, () =>
    new Vector3().setFromCylindricalCoords((TRACK_RADIUS - 4) * Math.sqrt(random(0, 1)), random(0, TAU), 0),
  ).filter(isClear);
  const pines = [...places.filter((_, index) => index % 4 > 0), new Vector3(-18.6, 0, -17.4)];
  const sizes = pines.map(() => random(0.6, 1.2));
  const tier = (radius: number, y: number) =>
    copies(new ConeGeometry(radius, 2.6, 6).translate(0, y, 0), [...pines.keys()], (copy, index) => {
      copy.position.copy(pines[index]);
      copy.scale.setScalar(sizes[index]);
      copy.rotation.y = index;
      return new Color().setHSL(0.3 + sizes[index] / 7, 0.72, 0.06 + y / 36);
    });
  const boulders = places.filter((_, index) => index % 4 === 0);
  const rocks = copies(new DodecahedronGeometry(1), boulders, (copy, place) => {
    copy.position.copy(place);
    copy.scale.set(random(0.4, 1.1), random(0.3, 0.7), random(0.4, 1));
    copy.rotation.y = random(0, TAU);
    return 0x6f7394;
  });
  return group(tier(1.6, 1.5), tier(1.15, 3), rocks);
}

export function createLandscape(clearings: Vector3[], riverBed: Vector3[]): Group {
  return group(ground(), track(), footpath(riverBed), woods([...clearings, ...riverBed]));
}
