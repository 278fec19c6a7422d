import { describe, expect, test } from 'vitest';
import { hear, stage, yaw } from '../support/hear.js';
import { deviation, figure, peak, random } from '../support/measure.js';
import { coneGain, distanceGain, pointGains } from './oracle.js';
import { SHAPES } from './shapes.js';

/** The gains of each emitter, heard alone on its first frame. */
async function gainsOf(emitters, options?) {
  const { loop, render } = await stage(options);
  return emitters.map((settings) => {
    const { emitter } = loop(settings);
    const { left, right } = render(0.001);
    emitter.dispose();
    render(0.01);
    return [left[0], right[0]];
  });
}

const onTheRight = async (distances, settings) =>
  Float64Array.from(await gainsOf(distances.map((x) => ({ ...settings, position: [x, 0, 0] }))), ([, right]) => right);

describe('distance', () => {
  const distances = [0.25, 0.9, 1, 2, 3.5, 9.9, 10, 10.01, 50, 2000];
  test.each([
    {},
    { refDistance: 3, rolloffFactor: 0.4 },
    { rolloffFactor: 5, maxDistance: 10 },
    { rolloffFactor: 0 },
    { refDistance: 0 },
    { distanceModel: 'linear' },
    { distanceModel: 'linear', refDistance: 2, maxDistance: 10, rolloffFactor: 0.7 },
    { distanceModel: 'linear', maxDistance: 10, rolloffFactor: 3 },
    { distanceModel: 'linear', refDistance: 0, maxDistance: 10 },
    { distanceModel: 'linear', refDistance: 10, maxDistance: 10, rolloffFactor: 0.25 },
    { distanceModel: 'linear', refDistance: 10, maxDistance: 2 },
    { distanceModel: 'exponential' },
    { distanceModel: 'exponential', refDistance: 2, maxDistance: 10, rolloffFactor: 1.37 },
    { distanceModel: 'exponential', rolloffFactor: 0 },
    { distanceModel: 'exponential', refDistance: 0 },
    { distanceModel: 'tapered', maxDistance: 10 },
    { distanceModel: 'tapered', refDistance: 3, maxDistance: 60 },
  ])('follows the formula for %j', async (settings) => {
    const gains = await onTheRight(distances, settings);
    expect(deviation(gains, (index) => distanceGain(distances[index], settings))).toBeLessThan(1e-6);
  });

  test('a curve is linear between its points and level beyond them', async () => {
    // biome-ignore format: one curve
    const distanceModel = [[2, 0.5], [4, 1], [12, 0.2]];
    const gains = await onTheRight([1, 2, 3, 4, 6, 12, 500], { distanceModel });
    expect(deviation(gains, Float64Array.of(0.5, 0.5, 0.75, 1, 0.8, 0.2, 0.2))).toBeLessThan(1e-6);
  });

  test('scale changes the shape, and not refDistance or maxDistance', async () => {
    const settings = { distanceModel: 'linear', refDistance: 2, maxDistance: 12, spread: 0 } as const;
    const { right } = await hear({ ...settings, shape: { type: 'sphere', radius: 1 }, scale: 3, position: [10, 0, 0] });
    expect(deviation(right, 0.5)).toBeLessThan(1e-6);
  });
});

describe('pan', () => {
  test('is the equal-power law in every direction, and fades to the centre within 0.25 m', async () => {
    const next = random(1);
    const positions = [0, 0.05, 0.3, 3, 30].flatMap((reach) =>
      Array.from({ length: 40 }, () => [0, 0, 0].map(() => reach * (2 * next() - 1))),
    );
    const gains = Float64Array.from((await gainsOf(positions.map((position) => ({ position })))).flat());
    const error = deviation(gains, Float64Array.from(positions.flatMap((position) => pointGains(position))));
    expect(figure('pan and distance, largest error', error)).toBeLessThan(1e-6);
  });

  test('stays near the centre under a roof', async () => {
    const { left, right } = await hear({ position: [0.01, 1, 0] });
    expect(right[0] / left[0]).toBeCloseTo(1.01, 3);
  });

  test("follows the listener's position and rotation, and ignores its scale", async () => {
    const listener = { position: [10, 5, 0], rotation: yaw(90), scale: [-3, 2, 7] };
    const { left, right } = await hear({ position: [6, 5, -3] }, { listener });
    const [expectedLeft, expectedRight] = pointGains([3, 0, -4]);
    expect(deviation(left, expectedLeft)).toBeLessThan(1e-6);
    expect(deviation(right, expectedRight)).toBeLessThan(1e-6);
  });

  test('takes a transform as arrays, as objects or as a matrix', async () => {
    const [, y, , w] = yaw(90);
    const matrix = [0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 3, 0, -6, 1];
    const transforms = [
      { position: new Float32Array([3, 0, -6]), rotation: yaw(90), scale: 2 },
      { position: { x: 3, y: 0, z: -6 }, rotation: { x: 0, y, z: 0, w }, scale: { x: 2, y: 2, z: 2 } },
      { matrix },
      { matrix: { elements: matrix } },
    ];
    const line = { shape: { type: 'line', length: 2 }, spread: 0 };
    for (const gains of await gainsOf(transforms.map((transform) => ({ ...line, ...transform })))) {
      expect(deviation(Float64Array.from(gains), Float64Array.from(pointGains([3, 0, -4])))).toBeLessThan(1e-6);
    }
  });
});

describe('a shape with spread 0 sounds from its nearest point', () => {
  test.each(SHAPES)('a $type, turned and stretched', async (shape) => {
    const transform = { position: [-1, 0, -10], rotation: yaw(-90), scale: [-3, 0.5, 2] };
    const listener = { position: [-1, 0, 0], rotation: yaw(30) };
    const { left, right, reading } = await hear({ shape, spread: 0, ...transform }, { listener });
    const [expectedLeft, expectedRight] = pointGains([2, 0, -Math.sqrt(12)]);
    expect(deviation(left, expectedLeft)).toBeLessThan(1e-6);
    expect(deviation(right, expectedRight)).toBeLessThan(1e-6);
    expect(reading?.nearestPoint).toEqual([-1, 0, -4].map((value) => expect.closeTo(value, 6)));
  });

  test.each(SHAPES)('a $type of scale zero is a point', async (shape) => {
    const { left, right } = await hear({ shape, scale: 0, position: [3, 0, -4] });
    expect(deviation(left, pointGains([3, 0, -4])[0])).toBeLessThan(1e-5);
    expect(deviation(right, pointGains([3, 0, -4])[1])).toBeLessThan(1e-5);
  });

  test('a long wall is as loud at its end as at its middle', async () => {
    const wall = { shape: { type: 'line', length: 100 }, spread: 0 } as const;
    for (const x of [0, 50]) {
      const { left } = await hear(wall, { listener: { position: [x, 0, 4] } });
      expect(deviation(left, Math.SQRT1_2 / 4)).toBeLessThan(1e-6);
    }
  });

  test('a unit disc scaled 10 by 1 is 2.13 m from (5, 0, 3)', async () => {
    const disc = { shape: { type: 'circle', radius: 1 }, scale: [10, 1, 1], spread: 0 } as const;
    const { left, right } = await hear(disc, { listener: { position: [5, 0, 3] } });
    expect(1 / Math.hypot(left[0], right[0])).toBeCloseTo(2.13, 2);
  });

  test('inside, it is centred at full gain', async () => {
    const { left, right, reading } = await hear({
      shape: { type: 'sphere', radius: 5 },
      position: [3, 0, 0],
      spread: 0,
    });
    expect(deviation(left, Math.SQRT1_2)).toBeLessThan(1e-6);
    expect(right).toEqual(left);
    expect(reading).toMatchObject({ inside: true, distance: 0 });
  });
});

describe('cones', () => {
  test.each([
    [60, 200, 0.1],
    [0, 360, 0],
    [90, 91, 0.5],
    [100, 100, 0.3],
    [200, 60, 0.3],
    [360, 360, 0],
  ])('%d° to %d°, down to %d, follow the specification', async (coneInnerAngle, coneOuterAngle, coneOuterGain) => {
    const angles = [0, 0.01, 45.2, 179.99, 180, ...Array.from({ length: 36 }, (_, step) => 1.3 + 5 * step)];
    const cone = { coneInnerAngle, coneOuterAngle, coneOuterGain, position: [1, 0, 0] };
    const gains = await gainsOf(angles.map((angle) => ({ ...cone, rotation: yaw(90 + angle) })));
    const error = deviation(
      Float64Array.from(gains, ([, right]) => right),
      (index) => coneGain(angles[index], coneInnerAngle, coneOuterAngle, coneOuterGain),
    );
    expect(figure(`cone ${coneInnerAngle}° to ${coneOuterAngle}°, largest error`, error)).toBeLessThan(1e-5);
  });

  test('face −Z in right-handed space and +Z in left-handed space', async () => {
    const speaker = { coneInnerAngle: 40, coneOuterAngle: 90, position: [0, 0, 1] };
    expect((await hear(speaker)).left[0]).toBeCloseTo(Math.SQRT1_2, 6);
    expect(peak((await hear(speaker, { renderer: { handedness: 'left' } })).left)).toBe(0);
  });
});

test('the gains of playback, emitter and group multiply, and voices add', async () => {
  const { renderer, loop, dc, render } = await stage();
  const group = renderer.createGroup();
  group.set({ gain: 0.5 }, { fade: 0 });
  const { emitter } = loop({ position: [2, 0, 0], gain: 3, group }, dc, { gain: 0.25 });
  emitter.play(dc, { loop: true, gain: 0.5 });
  loop({ position: [4, 0, 0] });
  expect(deviation(render(0.01).right, (0.5 * 3 * (0.25 + 0.5)) / 2 + 1 / 4)).toBeLessThan(1e-6);
});

test('read() is null before the first frame, and then a fresh snapshot', async () => {
  const { listener, loop, render } = await stage();
  const { emitter } = loop({ shape: { type: 'sphere', radius: 1 }, position: [5, 0, 0], rotation: yaw(60), gain: 0.5 });
  listener.setTransform({ position: [2, 0, 0] });
  expect([emitter.read(), listener.read()]).toEqual([null, null]);
  render(1 / 48000);
  const near = (...values) => values.map((value) => expect.closeTo(value, 6));
  const first = emitter.read();
  const expected = {
    position: [5, 0, 0],
    rotation: near(...yaw(60)),
    nearestPoint: near(4, 0, 0),
    distance: expect.closeTo(2, 6),
    gain: expect.closeTo(0.25, 6),
    inside: false,
    virtual: false,
  };
  expect(first).toMatchObject(expected);
  expect(listener.read()).toMatchObject({ position: [2, 0, 0], rotation: near(0, 0, 0, 1) });
  emitter.setTransform({ position: [9, 0, 0] }, { teleport: true });
  render(0.01);
  expect(emitter.read()?.distance).toBeCloseTo(6, 6);
  expect(first).toMatchObject(expected);
});

test('an emitter that plays nothing can be read too', async () => {
  const { renderer, render } = await stage();
  render(0.0101);
  const emitter = renderer.createEmitter({ position: [0, 4, 0] });
  expect(emitter.read()).toBeNull();
  render(0.001);
  expect(emitter.read()).toMatchObject({ position: [0, 4, 0], distance: 4, width: 0, virtual: false });
  emitter.setTransform({ position: [0, 8, 0] }, { teleport: true });
  render(0.001);
  expect(emitter.read()).toMatchObject({ position: [0, 8, 0], distance: 8 });
});
