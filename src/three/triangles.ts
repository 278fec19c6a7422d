import type { BufferGeometry } from 'three';
import { unroll } from '../adapter/modes.js';
import { outOfRange } from '../common/check.js';

export interface Triangles {
  positions: Float32Array;
  indices: Uint32Array;
}

/** The vertices that are drawn, in their order. */
export function drawnVertices({ attributes: { position }, index, drawRange }: BufferGeometry): number[] {
  const start = Math.max(0, drawRange.start);
  const length = Math.max(0, Math.min(drawRange.start + drawRange.count, (index ?? position).count) - start);
  return Array.from({ length }, (_, i) => (index ? index.getX(start + i) : start + i));
}

/** The triangles that are drawn, with only the vertices that they use: a buffer may be far larger, and shared. */
export function trianglesOf(geometry: BufferGeometry): Triangles {
  const { position } = geometry.attributes;
  const corners = new Uint32Array(unroll('triangles', drawnVertices(geometry)).indices);

  const isUsed = new Uint8Array(position.count);
  for (const vertex of corners) {
    if (vertex >= position.count) throw outOfRange('geometry.index', vertex, `below its ${position.count} vertices`);
    isUsed[vertex] = 1;
  }
  const renumbered = new Uint32Array(position.count);
  const positions: number[] = [];
  for (let vertex = 0; vertex < position.count; vertex++) {
    if (!isUsed[vertex]) continue;
    renumbered[vertex] = positions.length / 3;
    // The getters see through interleaved, normalized and half-float attributes.
    positions.push(position.getX(vertex), position.getY(vertex), position.getZ(vertex));
  }
  return { positions: new Float32Array(positions), indices: corners.map((vertex) => renumbered[vertex]) };
}
