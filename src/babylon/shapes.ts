/** Shapes from Babylon.js meshes. */

import type { InstancedMesh, Matrix, Mesh, Node } from '@babylonjs/core';
import { type Mode, unroll } from '../adapter/modes.js';
import { checkShapeOptions, IDENTITY, type Piece, type ShapeOptions, shapeOf } from '../adapter/shape.js';
import { wrongType } from '../common/check.js';
import type { Shape } from '../geometry/types.js';

/** By a material's `fillMode`. The first three are solid, wireframe and point-cloud views of triangles. */
// biome-ignore format: a table
const MODES: Mode[] = [
  'triangles', 'triangles', 'triangles', 'points', 'lines', 'lineLoop', 'lineStrip', 'triangleStrip', 'triangleFan',
];

/**
 * All that a node and its descendants draw, in the node's space.
 * @example attachEmitter(renderer, lake, { shape: shapeFromMesh(lake) });
 */
export function shapeFromMesh(node: Node, options: ShapeOptions = {}): Shape {
  checkNode(node);
  checkShapeOptions(options);
  return shapeOf(piecesOf(node), options);
}

export function checkNode(node: Node): void {
  if (typeof node?.computeWorldMatrix !== 'function') throw wrongType('node', node, 'a Babylon.js mesh or node');
  if (node.isDisposed()) throw new Error(`The node "${node.name}" has been disposed`);
}

export function piecesOf(node: Node, parts: Node[] = [node, ...node.getDescendants()]): Piece[] {
  const toNode = node.computeWorldMatrix(true).clone().invert();
  return parts.flatMap((part) => {
    const world = part.computeWorldMatrix(true);
    const mesh: Mesh = (part as InstancedMesh).sourceMesh ?? part;
    // A mesh that is blocked is a coarser level of another, and is drawn only in that one's place.
    const positions = 'getVerticesData' in part && (part === node || !(part as Mesh).isBlocked) && positionsOf(mesh);
    if (!positions || positions.length === 0) return [];
    const listed = mesh.getIndices();
    const vertices = listed?.length ? Array.from(listed) : Array.from({ length: positions.length / 3 }, (_, i) => i);
    const mode = 'intersectionThreshold' in mesh ? 'lines' : MODES[mesh.material?.fillMode ?? 0];
    const drawn = { ...unroll(mode, vertices), positions };
    if (drawn.kind === 'triangles' && isWoundBackwards(mesh)) (drawn.indices as number[]).reverse();
    const copies = mesh.hasThinInstances ? thinInstancesOf(mesh) : null;
    // The node's own needs no inverse, which it lacks while its scale is 0.
    if (part === node) return (copies ?? [{ m: IDENTITY }]).map(({ m }) => ({ ...drawn, matrix: m }));
    const matrix = world.multiply(toNode);
    return (copies?.map((copy) => copy.multiply(matrix)) ?? [matrix]).map(({ m }) => ({ ...drawn, matrix: m }));
  });
}

/** Babylon.js winds its own meshes against those of glTF, and in either handedness. An orientation of 0 is clockwise. */
function isWoundBackwards(mesh: Mesh): boolean {
  const isClockwise = (mesh.material?.sideOrientation ?? mesh.sideOrientation) === 0;
  return isClockwise === mesh.getScene().useRightHandedSystem;
}

/** As morph targets and bones have them now. */
function positionsOf(mesh: Mesh): ArrayLike<number> | null {
  const { skeleton, computeBonesUsingShaders } = mesh;
  skeleton?.prepare(true);
  // Without shaders, the skinned vertices are written over those at rest.
  if (skeleton && !computeBonesUsingShaders) mesh.applySkeleton(skeleton);
  return mesh.getPositionData(computeBonesUsingShaders, true);
}

/** From the buffer that is drawn: `thinInstanceGetWorldMatrices` keeps its first answer when that is written to. */
function thinInstancesOf(mesh: Mesh): Matrix[] {
  const buffer = mesh._thinInstanceDataStorage.matrixData ?? [];
  return Array.from({ length: mesh.thinInstanceCount }, (_, i) => {
    const matrix = mesh.getWorldMatrix().clone();
    return matrix.fromArray(buffer, 16 * i);
  });
}
