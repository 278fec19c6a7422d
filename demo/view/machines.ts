import { CapsuleGeometry, DoubleSide, IcosahedronGeometry } from 'three';
import { bellGeometry, carriages } from '../level/shapes.js';
import { TAU } from '../sounds/loop.js';
import { box, corners, drum, glow, group, IRON, LAMP, matte, type Prop, part, shadowless, WOOD } from './parts.js';

export function lift(): Prop {
  const [paint, steel] = [matte(0xf2b13c), matte(0x7f88b0)];
  const cabin = group(
    box([3.4, 4, 3.4], paint),
    box([3.44, 1.3, 2.4], glow(LAMP), [0, 0.7, 0]),
    box([2.4, 1.3, 3.44], glow(LAMP), [0, 0.7, 0]),
  );
  const tower = group(
    ...corners(2, 2).map(([x, z]) => box([0.22, 13, 0.22], steel, [x, 4.3, z])),
    ...[2.2, 6.4].flatMap((y) =>
      [-2, 2].flatMap((side) => [box([4, 0.15, 0.15], steel, [0, y, side]), box([0.15, 0.15, 4], steel, [side, y, 0])]),
    ),
    box([4.6, 0.5, 4.6], steel, [0, 10.9, 0]),
    box([0.07, 12, 0.07], matte(IRON), [0, 4.8, 0]),
  );
  return { body: shadowless(cabin), base: tower };
}

export function conveyor(): Prop {
  const [iron, paint, wood] = [matte(IRON), matte(0x58b89a), matte(0xd9a873)];
  const crates = Array.from({ length: 6 }, (_, index) => shadowless(box([0.9, 0.6 + (index % 3) / 6, 0.8], wood)));
  const body = group(
    box([14, 0.25, 1.2], iron, [0, -0.12, 0]),
    ...[-0.68, 0.68].map((z) => box([14, 0.34, 0.14], paint, [0, -0.1, z])),
    ...[-4, 0, 4].map((x) => box([0.2, 0.8, 1.2], iron, [x, -0.6, 0])),
    ...[-7, 7].map((x) => box([1.4, 2.2, 1.7], paint, [x, 0.1, 0])),
    ...crates,
  );
  return {
    body,
    update(time) {
      for (const [i, crate] of crates.entries()) crate.position.set(14 * (((time / 12 + i / 6) % 1) - 0.5), 0.35, 0);
    },
  };
}

/** Puffs that rise from `y`, swelling and then thinning to nothing, and drift along Z. */
function steam(y: number, z: number, drift: number): Required<Pick<Prop, 'body' | 'update'>> {
  const puffs = Array.from({ length: 7 }, () => part(new IcosahedronGeometry(0.7), glow(0xe6e2ff, 0.35)));
  return {
    body: group(...puffs),
    update(time) {
      for (const [index, puff] of puffs.entries()) {
        const age = (time / 2.5 + index / puffs.length) % 1;
        puff.position.set(0.4 * age * Math.sin(5 * index), y + 3 * age, z + drift * age);
        puff.scale.setScalar(Math.sin(Math.PI * age ** 0.8));
      }
    },
  };
}

export function boiler(): Prop {
  const iron = matte(IRON);
  const puffs = steam(2.9, 0, 1);
  const body = group(
    part(new CapsuleGeometry(1.3, 2.4, 4, 12), matte(0xd9825b)),
    ...[-1, 1].map((y) => drum(1.35, 0.16, iron, [0, y, 0])),
    ...corners(0.9, 0.9).map(([x, z]) => box([0.18, 2, 0.18], iron, [x, -2, z])),
    drum(0.18, 0.7, iron, [0, 2.7, 0]),
    puffs.body,
  );
  return { body, update: puffs.update };
}

export function train(): Prop {
  const [paint, iron, windows] = [matte(0xe0525f), matte(IRON), glow(LAMP)];
  const puffs = steam(1.6, -1.8, 9);
  const engine = () => [
    drum(1, 3.6, iron, [0, -0.1, -0.8]).rotateX(TAU / 4),
    box([2.2, 2.4, 1.8], paint, [0, 0, 1.7]),
    drum(0.32, 1.1, iron, [0, 1.1, -1.8]),
    box([0.6, 0.6, 0.1], windows, [0, 0, -2.62]),
    puffs.body,
  ];
  const coach = () => [
    box([2.2, 2.2, 5.2], paint, [0, -0.1, 0]),
    box([2.4, 0.25, 5.4], matte(0xe8dcd0), [0, 1.1, 0]),
    ...[-1.6, 0, 1.6].map((z) => box([2.25, 0.8, 1.1], windows, [0, 0.3, z])),
  ];
  const cars = carriages.map(({ position, rotation }, index) => {
    const car = group(...(index === 0 ? engine() : coach()), box([1.9, 0.6, 4.8], iron, [0, -1.3, 0]));
    car.position.fromArray(position);
    car.quaternion.fromArray(rotation);
    return car;
  });
  return { body: shadowless(group(...cars)), update: puffs.update };
}

export function bell(): Prop {
  const [bronze, wood] = [matte(0xf0c05a), matte(WOOD)];
  bronze.side = DoubleSide;
  const frame = [-1.9, 1.9].map((x) => box([0.3, 4.4, 0.3], wood, [x, -0.8, 0]));
  return { body: group(part(bellGeometry(), bronze), box([4.3, 0.36, 0.36], wood, [0, 1.2, 0]), ...frame) };
}
