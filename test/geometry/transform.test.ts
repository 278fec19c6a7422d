import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import fc from 'fast-check';
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { HAS_ALL, HAS_POSITION, HAS_ROTATION, HAS_SCALE } from '../../src/geometry/pose.js';
import { NOT_FINITE, readTransform, requireTransform } from '../../src/geometry/transform.js';
import { position, real, rotation, SEEDED, scale, triple } from './arbitraries.js';

function read(transform) {
  const out = new Float64Array(12).fill(9);
  return { parts: readTransform('transform', transform, out, 1), out: [...out] };
}

function reduce(matrix: Matrix4) {
  const { parts, out } = read({ matrix });
  expect(parts).toBe(HAS_ALL);
  const position = new Vector3().fromArray(out, 1);
  return { position, rotation: new Quaternion().fromArray(out, 4), scale: new Vector3().fromArray(out, 8) };
}

const gap = (a: Matrix4, b: Matrix4) => Math.hypot(...a.elements.map((element, index) => element - b.elements[index]));

test("Babylon.js's Matrix is read as its numbers are", () => {
  const matrix = Matrix.RotationY(1).multiply(Matrix.Translation(1, 2, 3));
  expect(read({ matrix })).toEqual(read({ matrix: matrix.asArray() }));
  expect(read({ matrix }).out.slice(1, 4)).toEqual([1, 2, 3]);
});

test('only the given parts are written', () => {
  expect(read({ position: new Vector3(1, 2, 3), gain: 4 })).toEqual({
    parts: HAS_POSITION,
    out: [9, 1, 2, 3, 9, 9, 9, 9, 9, 9, 9, 9],
  });
  expect(read({ rotation: new Float32Array([0, 3, 0, 4]), scale: -2 })).toEqual({
    parts: HAS_ROTATION | HAS_SCALE,
    out: [9, 9, 9, 9, 0, 0.6, 0, 0.8, -2, -2, -2, 9],
  });
  expect(read({}).parts).toBe(0);
});

test('a matrix gives back the same map, mirrored and flattened ones included', () => {
  const property = fc.property(position, rotation, scale, (position, rotation, scale) => {
    const matrix = new Matrix4().compose(new Vector3(...position), rotation, new Vector3(...scale));
    const pose = reduce(matrix);
    expect(pose.rotation.length()).toBeCloseTo(1, 12);
    expect(gap(new Matrix4().compose(pose.position, pose.rotation, pose.scale), matrix)).toBeLessThan(1e-10);
  });
  fc.assert(property, { ...SEEDED, numRuns: 2000 });
});

test('a mirror goes to the X scale, as in three.js', () => {
  const matrix = new Matrix4().makeRotationY(1).scale(new Vector3(2, -3, 4));
  const [rotation, scale] = [new Quaternion(), new Vector3()];
  matrix.decompose(new Vector3(), rotation, scale);
  expect(reduce(matrix).scale.distanceTo(scale)).toBeLessThan(1e-12);
  expect(reduce(matrix).rotation.angleTo(rotation)).toBeLessThan(1e-6);
});

test('no other rotation fits a sheared matrix better', () => {
  const others = fc.array(rotation, { minLength: 20 });
  const property = fc.property(triple(real(0.2, 4)), rotation, scale, others, (outer, turn, inner, others) => {
    const matrix = new Matrix4()
      .makeScale(...outer)
      .multiply(new Matrix4().compose(new Vector3(), turn, new Vector3(...inner)));
    const pose = reduce(matrix);
    const ours = gap(new Matrix4().compose(pose.position, pose.rotation, pose.scale), matrix);
    for (const other of [...others, ...others.map((far) => pose.rotation.clone().rotateTowards(far, 0.02))]) {
      const { elements } = new Matrix4().makeRotationFromQuaternion(other).transpose().multiply(matrix);
      const fitted = new Matrix4().compose(pose.position, other, new Vector3(elements[0], elements[5], elements[10]));
      expect(gap(fitted, matrix)).toBeGreaterThan(ours - 1e-9);
    }
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['position', { position: [0, Number.NaN, 0], scale: 2 }],
  ['position', { position: { x: 1e16, y: 0, z: 0 } }],
  ['rotation', { position: [1, 2, 3], rotation: [0, 0, 0, 0] }],
  ['rotation', { rotation: new Quaternion(Number.POSITIVE_INFINITY) }],
  ['scale', { position: [1, 2, 3], scale: Number.NEGATIVE_INFINITY }],
  ['matrix', { matrix: new Float32Array(16) }],
  ['matrix', { matrix: new Matrix4().setPosition(Number.NaN, 0, 0) }],
])('a %s that is not finite writes nothing: %j', (name, transform) => {
  expect(read(transform)).toEqual({ parts: NOT_FINITE, out: Array(12).fill(9) });
  const require = () => requireTransform('pose', transform, new Float64Array(10), 0);
  expect(require).toThrow(RangeError);
  expect(require).toThrow(`pose.${name} must be finite`);
});

test.each([
  [null, 'transform must be an object'],
  [[1, 2, 3], 'transform must be an object'],
  [{ position: [1, 2] }, 'transform.position must be [x, y, z] or { x, y, z }, but is [1, 2]'],
  [{ position: ['1', 2, 3] }, 'transform.position'],
  [{ position: null }, 'transform.position'],
  [{ rotation: [0, 1, 0] }, 'transform.rotation must be a quaternion'],
  [{ rotation: null }, 'transform.rotation must be a quaternion'],
  [{ rotation: new Euler() }, 'pass .quaternion'],
  [{ scale: '2' }, 'transform.scale'],
  [{ matrix: new Float32Array(9) }, 'transform.matrix must be 16 numbers'],
  [{ matrix: null }, 'transform.matrix must be 16 numbers'],
  [{ matrix: new Matrix4(), scale: 1 }, 'either matrix'],
])('%j is a TypeError', (transform, message) => {
  expect(() => read(transform)).toThrow(TypeError);
  expect(() => read(transform)).toThrow(message);
});
