/** Wireframes of shapes, in the shape's own space. */

import {
  BoxGeometry,
  BufferGeometry,
  CapsuleGeometry,
  CatmullRomCurve3,
  CircleGeometry,
  CurvePath,
  CylinderGeometry,
  EdgesGeometry,
  Float32BufferAttribute,
  LineCurve3,
  LineSegments,
  type Material,
  Object3D,
  PlaneGeometry,
  SphereGeometry,
  TubeGeometry,
  Vector3,
} from 'three';
import { requireVector, toPose } from '../geometry/transform.js';
import type { Shape } from '../geometry/types.js';
import { Vector } from '../geometry/vector.js';

type ShapeOf<Type> = Extract<Shape, { type: Type }>;

export function outlineOf(shape: Shape, material: Material): Object3D {
  if (shape.type !== 'union') return new LineSegments(segmentsOf(shape), material);
  const union = new Object3D();
  for (const { shape: partShape, ...transform } of shape.parts) {
    const part = outlineOf(partShape, material);
    const { position, rotation, scale } = toPose('part', transform);
    part.position.copy(position);
    part.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
    part.scale.copy(scale);
    union.add(part);
  }
  return union;
}

function segmentsOf(shape: Exclude<Shape, { type: 'union' }>): BufferGeometry {
  switch (shape.type) {
    case 'point':
      return fromPairs([]);
    case 'line':
      return fromPairs([new Vector3(-shape.length / 2, 0, 0), new Vector3(shape.length / 2, 0, 0)]);
    case 'circle':
      return new EdgesGeometry(new CircleGeometry(shape.radius, 48).rotateX(Math.PI / 2));
    case 'rect':
      return new EdgesGeometry(new PlaneGeometry(shape.width, shape.depth).rotateX(Math.PI / 2));
    case 'sphere':
      return new EdgesGeometry(new SphereGeometry(shape.radius, 16, 8));
    case 'cuboid':
      return new EdgesGeometry(new BoxGeometry(shape.width, shape.height, shape.depth));
    case 'cylinder':
      return new EdgesGeometry(new CylinderGeometry(shape.radius, shape.radius, shape.height, 16));
    case 'capsule':
      return new EdgesGeometry(new CapsuleGeometry(shape.radius, shape.height, 4, 16));
    case 'path':
      return pathSegments(shape);
    case 'polygon':
      return polygonSegments(shape);
    case 'mesh': {
      const mesh = new BufferGeometry();
      mesh.setAttribute('position', new Float32BufferAttribute(Float32Array.from(shape.positions), 3));
      return new EdgesGeometry(shape.indices ? mesh.setIndex(Array.from(shape.indices)) : mesh);
    }
  }
}

function pathSegments({ points, radius, closed = false, smooth }: ShapeOf<'path'>): BufferGeometry {
  const read = new Vector();
  let corners = points.map((point) => {
    requireVector('point', point, read);
    return new Vector3().copy(read);
  });
  if (smooth && corners.length > 2) corners = new CatmullRomCurve3(corners, closed).getPoints(8 * corners.length);
  const pairs = pairsAlong(corners, closed);
  const axis = new CurvePath<Vector3>();
  for (let i = 0; i < pairs.length; i += 2) {
    if (!pairs[i].equals(pairs[i + 1])) axis.add(new LineCurve3(pairs[i], pairs[i + 1]));
  }
  if (!radius || axis.curves.length === 0) return fromPairs(pairs);
  const rings = Math.min(Math.max(axis.curves.length, 64), 512);
  return new EdgesGeometry(new TubeGeometry(axis, rings, radius, 8, closed), 20);
}

function polygonSegments({ points, holes = [], height = 0 }: ShapeOf<'polygon'>): BufferGeometry {
  const pairs = [points, ...holes].flatMap((ring) => {
    const [floor, roof] = [-height / 2, height / 2].map((y) => ring.map(([x, z]) => new Vector3(x, y, z)));
    if (height === 0) return pairsAlong(floor, true);
    return [...pairsAlong(floor, true), ...pairsAlong(roof, true), ...floor.flatMap((point, i) => [point, roof[i]])];
  });
  return fromPairs(pairs);
}

function pairsAlong(points: Vector3[], closed: boolean): Vector3[] {
  return (closed ? points : points.slice(0, -1)).flatMap((point, i) => [point, points[(i + 1) % points.length]]);
}

function fromPairs(pairs: Vector3[]): BufferGeometry {
  return new BufferGeometry().setFromPoints(pairs);
}
