/** The few building blocks that the level is modelled from. */

import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  type ColorRepresentation,
  CylinderGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  type Vector3,
} from 'three';
import { seededRandom } from '../sounds/loop.js';

export type Place = readonly [x: number, y: number, z: number];

/** The picture of a body. */
export interface Prop {
  /** Follows the body. */
  body: Object3D;
  /** Stays at the body's first pose. */
  base?: Object3D;
  update?(time: number): void;
}

export const STONE = 0x9a94b4;
export const WOOD = 0xa9795a;
export const IRON = 0x3b4262;
export const LAMP = 0xffdf9e;

export function matte(color: ColorRepresentation): MeshLambertMaterial {
  return new MeshLambertMaterial({ color, flatShading: true });
}

export function glow(color: ColorRepresentation, opacity = 1): MeshBasicMaterial {
  return new MeshBasicMaterial({ color, opacity, transparent: opacity < 1, depthWrite: opacity === 1 });
}

export function part(geometry: BufferGeometry, material: Material, place: Place = [0, 0, 0]): Mesh {
  const mesh = new Mesh(geometry, material);
  mesh.position.set(...place);
  mesh.castShadow = material instanceof MeshLambertMaterial && !material.transparent;
  return mesh;
}

export function box(size: Place, material: Material, place?: Place): Mesh {
  return part(new BoxGeometry(...size), material, place);
}

export function drum(radius: number, height: number, material: Material, place?: Place): Mesh {
  return part(new CylinderGeometry(radius, radius, height, radius > 1 ? 18 : 8), material, place);
}

export function group(...parts: Object3D[]): Group {
  return new Group().add(...parts);
}

/** Shadows are drawn once, so what moves must cast none. */
export function shadowless<Part extends Object3D>(object: Part): Part {
  object.traverse((child) => {
    child.castShadow = false;
  });
  return object;
}

export function corners(x: number, z: number): [x: number, z: number][] {
  return [-x, x].flatMap((cornerX) => [-z, z].map((cornerZ): [number, number] => [cornerX, cornerZ]));
}

interface StreakOptions {
  count: number;
  color: ColorRepresentation;
  /** Seconds. */
  life: number;
  /** As a share of the life. */
  length: number;
  /** Where a particle is at `age`; `u` and `v` are its own random numbers. All three go from 0 to 1. */
  path(age: number, u: number, v: number): Place | Vector3;
}

/** Particles drawn as short lines: rain, spray, sparks and ripples. */
export class Streaks extends LineSegments<BufferGeometry, LineBasicMaterial> {
  private readonly seeds: number[][];

  constructor(private readonly options: StreakOptions) {
    super(new BufferGeometry(), new LineBasicMaterial({ color: options.color, transparent: true, opacity: 0.7 }));
    const random = seededRandom(options.count);
    this.seeds = Array.from({ length: options.count }, () => [random(0, 1), random(0, 1), random(0, 1)]);
    this.geometry.setAttribute('position', new BufferAttribute(new Float32Array(6 * options.count), 3));
    this.frustumCulled = false;
  }

  override raycast(): void {}

  readonly update = (time: number): void => {
    const { life, length, path } = this.options;
    const positions = this.geometry.getAttribute('position') as BufferAttribute;
    for (const [index, [phase, u, v]] of this.seeds.entries()) {
      const age = ((time / life + phase) % 1) * (1 - length);
      positions.set([...path(age, u, v), ...path(age + length, u, v)], 6 * index);
    }
    positions.needsUpdate = true;
  };
}

/** Takes an object out of the scene, and frees what the GPU holds for it. */
export function discard(object: Object3D): void {
  object.traverse((child) => {
    const { geometry, material } = child as Partial<Mesh | LineSegments>;
    geometry?.dispose();
    for (const each of [material ?? []].flat()) each.dispose();
  });
  object.removeFromParent().clear();
}
