import type { Piece } from './shape.js';

/** The ways in which WebGL and glTF join vertices. */
export type Mode = 'points' | 'lines' | 'lineStrip' | 'lineLoop' | 'triangles' | 'triangleStrip' | 'triangleFan';

/** Spells out each point, line or triangle that `vertices` draw. */
export function unroll(mode: Mode, vertices: number[]): Pick<Piece, 'kind' | 'indices'> {
  const whole = (size: number) => vertices.slice(0, vertices.length - (vertices.length % size));
  switch (mode) {
    case 'points':
      return { kind: 'points', indices: vertices };
    case 'lines':
      return { kind: 'lines', indices: whole(2) };
    case 'lineStrip':
      return { kind: 'lines', indices: vertices.slice(1).flatMap((vertex, i) => [vertices[i], vertex]) };
    case 'lineLoop':
      return unroll('lineStrip', vertices.concat(vertices.slice(0, 1)));
    case 'triangles':
      return { kind: 'triangles', indices: whole(3) };
    case 'triangleStrip': {
      const corners = (last: number, i: number) => [vertices[i + (i % 2)], vertices[i + 1 - (i % 2)], last];
      return { kind: 'triangles', indices: vertices.slice(2).flatMap(corners) };
    }
    case 'triangleFan':
      return {
        kind: 'triangles',
        indices: vertices.slice(2).flatMap((last, i) => [vertices[0], vertices[i + 1], last]),
      };
  }
}
