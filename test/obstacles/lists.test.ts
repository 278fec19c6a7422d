import { expect, test } from 'vitest';
import { runAtOnce } from '../../src/common/slices.js';
import { readSurface } from '../../src/geometry/obstacles/read.js';

/** Long enough to be copied in several steps. */
const COUNT = 39_999;
const positions = Array.from({ length: 3 * COUNT }, (_, at) => (at % 1001) / 4 - 100);
const indices = Array.from({ length: COUNT }, (_, at) => COUNT - 1 - at);
const read = (positions, indices) => runAtOnce(readSurface('shape', { type: 'mesh', positions, indices }));

test.each([
  [Float32Array, Uint32Array],
  [Float64Array, Uint16Array],
  [Array, Int32Array],
])('a mesh is checked and copied whole, whatever lists it comes in (%#)', (Positions, Indices) => {
  const given = [Positions.from(positions), Indices.from(indices)];
  for (const at of [0, 3 * COUNT - 1]) {
    for (const bad of [Number.NaN, Infinity, -1e30])
      expect(() => read(given[0].with(at, bad), given[1])).toThrow(`shape.positions[${at}]`);
  }
  for (const bad of [COUNT, -1])
    expect(() => read(given[0], given[1].with(COUNT - 1, bad))).toThrow(`shape.indices[${COUNT - 1}]`);

  const { drawn } = read(given[0], given[1]);
  for (const list of given) list.fill(0);
  expect([...drawn.positions]).toEqual(positions);
  expect([...drawn.indices]).toEqual(indices);
});
