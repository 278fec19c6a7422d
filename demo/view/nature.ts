import {
  CatmullRomCurve3,
  ConeGeometry,
  DodecahedronGeometry,
  IcosahedronGeometry,
  Path,
  Shape,
  ShapeGeometry,
  TorusGeometry,
  TubeGeometry,
  Vector2,
  Vector3,
} from 'three';
import * as shapes from '../level/shapes.js';
import { TAU } from '../sounds/loop.js';
import { box, corners, drum, glow, group, matte, type Prop, part, STONE, Streaks, shadowless, WOOD } from './parts.js';

const WATER = 0x2478b8;
const SAND = 0x6f8a84;
const FOAM = 0xc4ecff;

export const riverCurve = new CatmullRomCurve3(shapes.river.points.map(([x, , z]) => new Vector3(x, 0, z)));

export function river(): Prop {
  const ribbon = (radius: number, color: number, y: number) =>
    part(new TubeGeometry(riverCurve, 90, radius, 6).scale(1, 0.01, 1), glow(color), [0, y, 0]);
  const flow = new Streaks({
    count: 170,
    color: FOAM,
    life: 26,
    length: 0.01,
    path(age, across) {
      const { x, z } = riverCurve.getTangent(age);
      const offset = 3.4 * (across - 0.5);
      return riverCurve.getPoint(age).add(new Vector3(z * offset, 0.12, -x * offset));
    },
  });
  const spring = [-1.5, 0.2, 1.7].map((x, index) =>
    part(new DodecahedronGeometry(1.5 - Math.abs(x) / 4), matte(STONE), [1.2 * x, 0.2, 24.6 - index / 2]),
  );
  return {
    body: group(ribbon(2.9, SAND, 0.01), ribbon(2.3, WATER, 0.06), flow, ...spring),
    update: flow.update,
  };
}

export function lake(): Prop {
  const ring = (points: [number, number][], scale: number) =>
    points.map(([x, z]) => new Vector2(x * scale, -z * scale));
  const sheet = (outer: number, inner: number, color: number, y: number) => {
    const outline = new Shape(ring(shapes.lake.points, outer));
    outline.holes.push(new Path(ring(shapes.lake.holes[0], inner)));
    return part(new ShapeGeometry(outline).rotateX(-TAU / 4), glow(color), [0, y, 0]);
  };
  const ripples = new Streaks({
    count: 130,
    color: FOAM,
    life: 9,
    length: 0.3,
    path(age, u, v) {
      const reach = 4.8 + 5.4 * v;
      const angle = TAU * u + (1.4 * Math.sin(TAU * age)) / reach / 2;
      return [reach * Math.cos(angle), 0.12, reach * Math.sin(angle)];
    },
  });
  return {
    body: group(sheet(1.06, 0.8, SAND, 0.02), sheet(1, 1, WATER, 0.07), ripples),
    update: ripples.update,
  };
}

export function fountain(): Prop {
  const stone = matte(STONE);
  const spray = new Streaks({
    count: 260,
    color: FOAM,
    life: 1.5,
    length: 0.05,
    path(age, u, v) {
      const reach = age * (0.9 + 1.4 * v);
      return [reach * Math.cos(TAU * u), 0.3 + 7.2 * age - 9 * age * age, reach * Math.sin(TAU * u)];
    },
  });
  const body = group(
    part(new TorusGeometry(2.6, 0.38, 5, 18).rotateX(TAU / 4), stone, [0, -1.65, 0]),
    drum(2.5, 0.3, glow(WATER), [0, -1.7, 0]),
    drum(0.25, 2.2, stone, [0, -0.8, 0]),
    part(new ConeGeometry(1.1, 0.5, 10).rotateX(TAU / 2), stone, [0, -0.2, 0]),
    spray,
  );
  return { body, update: spray.update };
}

export function rain(): Prop {
  const wood = matte(WOOD);
  const drops = new Streaks({
    count: 320,
    color: FOAM,
    life: 0.7,
    length: 0.09,
    path: (age, u, v) => [11 * (u - 0.5), 7 * (1 - age), 8 * (v - 0.5)],
  });
  const body = group(
    box([11, 0.06, 8], glow(0xa9b8ff, 0.22)),
    ...[-4, -2, 0, 2, 4].map((z) => box([11.2, 0.14, 0.14], wood, [0, -0.1, z])),
    ...[-5.5, 5.5].map((x) => box([0.22, 0.25, 8.2], wood, [x, -0.15, 0])),
    ...corners(5.4, 3.9).map(([x, z]) => box([0.28, 4, 0.28], wood, [x, -2, z])),
    drops,
  );
  return { body, update: drops.update };
}

export function tree(): Prop {
  const crown = part(new IcosahedronGeometry(3.2, 1), matte(0xf29ab6));
  const petals = new Streaks({
    count: 50,
    color: 0xffd0e0,
    life: 6,
    length: 0.02,
    path: (age, u, v) => [6 * (u - 0.5) + Math.sin(9 * age + 20 * v), -1 - 5 * age, 6 * (v - 0.5)],
  });
  return { body: group(crown, drum(0.42, 4, matte(WOOD), [0, -4, 0]), petals), update: petals.update };
}

export function fire(): Prop {
  const around = (count: number, reach: number) =>
    Array.from({ length: count }, (_, i) => [reach * Math.cos((TAU * i) / count), reach * Math.sin((TAU * i) / count)]);
  const stone = matte(STONE);
  const flames = [[0, 0], ...around(5, 0.6)].map(([x, z], index) =>
    part(new ConeGeometry(0.42, 1, 5).translate(0, 0.5, 0), glow(index % 2 ? 0xff8a3d : 0xffc95c), [x, 0, z]),
  );
  const sparks = new Streaks({
    count: 30,
    color: 0xffc95c,
    life: 1.8,
    length: 0.04,
    path: (age, u, v) => [2 * (u - 0.5) + 0.3 * Math.sin(8 * age + 9 * v), 4 * age, 2 * (v - 0.5)],
  });
  const body = group(
    drum(1.3, 0.2, glow(0xc9402a), [0, -0.1, 0]),
    ...around(12, 1.5).map(([x, z]) => part(new DodecahedronGeometry(0.34), stone, [x, -0.1, z])),
    shadowless(group(...flames)),
    sparks,
  );
  return {
    body,
    update(time) {
      sparks.update(time);
      for (const [i, flame] of flames.entries()) flame.scale.y = (i ? 1.1 : 1.9) + 0.3 * Math.sin(time * (7 + i) + i);
    },
  };
}

/** Birds that wheel over the pines. */
export function wood(): Prop {
  const feathers = glow(0xf4ffd9);
  const birds = Array.from({ length: 9 }, () =>
    group(...[-1, 1].map((side) => group(box([0.5, 0.03, 0.2], feathers, [side / 4, 0, 0])))),
  );
  return {
    body: group(...birds),
    update(time) {
      for (const [index, bird] of birds.entries()) {
        const angle = 2.4 * index + time * (0.5 - index / 30);
        bird.position.setFromCylindricalCoords(
          (shapes.GROVE.radius * (index + 2)) / 11,
          angle,
          1 + Math.sin(3 * angle),
        );
        bird.rotation.y = angle + TAU / 4;
        const flap = 0.3 + 0.5 * Math.sin(11 * time + index);
        [bird.children[0].rotation.z, bird.children[1].rotation.z] = [-flap, flap];
      }
    },
  };
}
