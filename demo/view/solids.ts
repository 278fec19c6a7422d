/** Any shape as a model, so that what is drawn is what sounds or blocks. */

import {
  BoxGeometry,
  BufferGeometry,
  CapsuleGeometry,
  CatmullRomCurve3,
  CircleGeometry,
  type ColorRepresentation,
  CylinderGeometry,
  DoubleSide,
  EdgesGeometry,
  ExtrudeGeometry,
  Float32BufferAttribute,
  LineBasicMaterial,
  LineSegments,
  type Object3D,
  Shape as Outline,
  Path,
  PlaneGeometry,
  SphereGeometry,
  TubeGeometry,
  Vector2,
  Vector3,
} from 'three';
import type { Shape } from 'volumetric-audio';
import { applyPose, poseOf } from '../level/pose.js';
import { group, matte, part } from './parts.js';

/** Metres: the radius that is drawn for what has none. */
const THIN = 0.15;

function geometryOf(shape: Exclude<Shape, { type: 'union' }>): BufferGeometry {
  switch (shape.type) {
    case 'point':
      return new SphereGeometry(2 * THIN, 8, 6);
    case 'line':
      return new BoxGeometry(shape.length, THIN, THIN);
    case 'circle':
      return new CircleGeometry(shape.radius, 32).rotateX(-Math.PI / 2);
    case 'rect':
      return new PlaneGeometry(shape.width, shape.depth).rotateX(-Math.PI / 2);
    case 'sphere':
      return new SphereGeometry(shape.radius, 16, 10);
    case 'cuboid':
      return new BoxGeometry(shape.width, shape.height, shape.depth);
    case 'cylinder':
      return new CylinderGeometry(shape.radius, shape.radius, shape.height, 16);
    case 'capsule':
      return new CapsuleGeometry(shape.radius, shape.height, 4, 16);
    case 'path': {
      const points = shape.points.map((position) => new Vector3(...poseOf({ position }).position));
      if (points.length < 2) return new SphereGeometry(shape.radius || THIN).translate(...points[0].toArray());
      const axis = new CatmullRomCurve3(points, shape.closed, shape.smooth ? 'centripetal' : 'catmullrom', 0);
      return new TubeGeometry(axis, Math.min(512, 16 * points.length), shape.radius || THIN, 8, shape.closed);
    }
    case 'polygon': {
      const { points, holes = [], height = 0 } = shape;
      const [outer, ...inner] = [points, ...holes].map((ring) => ring.map(([x, z]) => new Vector2(x, z)));
      const outline = Object.assign(new Outline(outer), { holes: inner.map((ring) => new Path(ring)) });
      const slab = new ExtrudeGeometry(outline, { depth: height, bevelEnabled: false });
      return slab.rotateX(Math.PI / 2).translate(0, height / 2, 0);
    }
    case 'mesh': {
      const mesh = new BufferGeometry();
      mesh.setAttribute('position', new Float32BufferAttribute(Array.from(shape.positions), 3));
      return shape.indices ? mesh.setIndex(Array.from(shape.indices)) : mesh;
    }
  }
}

/** Each part of a union has a material of its own, so that it can fade alone. What is see-through gets edges. */
export function solidOf(shape: Shape, color: ColorRepresentation, opacity = 1): Object3D {
  if (shape.type === 'union') {
    const parts = shape.parts.map(({ shape, ...transform }) => {
      const solid = solidOf(shape, color, opacity);
      applyPose(solid, poseOf(transform));
      return solid;
    });
    return group(...parts);
  }
  const solid = part(geometryOf(shape), matte(color));
  solid.castShadow = opacity === 1;
  Object.assign(solid.material, { side: DoubleSide, transparent: opacity < 1, opacity, depthWrite: opacity === 1 });
  if (opacity === 1) return solid;
  solid.renderOrder = 1;
  return solid.add(new LineSegments(new EdgesGeometry(solid.geometry, 20), new LineBasicMaterial({ color })));
}
