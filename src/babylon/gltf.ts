/** The sound that a glTF's `extras` describe, on the nodes that Babylon.js made of it. */

import type { AbstractMesh, Node } from '@babylonjs/core';
import { readExtras } from '../adapter/gltf/extras.js';
import { type Host, loadPlans } from '../adapter/gltf/load.js';
import { atNode } from '../adapter/gltf/plan.js';
import type { GltfAudioOf, GltfAudioOptions } from '../adapter/gltf/types.js';
import { wrongType } from '../common/check.js';
import type { BaseRenderer, Emitter, Obstacle, Room } from '../main/types.js';
import { attachEmitter, attachObstacle, attachRoom } from './attach.js';
import { checkHandedness } from './follow.js';
import { piecesOf } from './shapes.js';

export type GltfAudio = GltfAudioOf<Emitter, Obstacle, Room>;

/** A node with all below it, the result of `ImportMeshAsync`, an `AssetContainer`, its instantiated entries, or a scene. */
export type LoadedGltf = Node | { rootNodes: Node[] } | { meshes: Node[]; transformNodes: Node[] };

/**
 * Gives a glTF's nodes the emitters, obstacles and rooms that their `extras` ask for, and plays them.
 * @example const level = await loadGltfAudio(renderer, await ImportMeshAsync('level.glb', scene));
 */
export async function loadGltfAudio(
  renderer: BaseRenderer,
  gltf: LoadedGltf,
  options: GltfAudioOptions = {},
): Promise<GltfAudio> {
  const nodes = nodesOf(gltf).filter((node) => node.metadata?.gltf?.extras);
  // A skinned node becomes a mesh and an empty, each with its name and extras.
  const isSkinned = (node: Node) => ownParts(node).some((part) => (part as AbstractMesh).skeleton);
  const skinned = new Set(nodes.filter(isSkinned).map(({ name }) => name));
  const plans = nodes.flatMap((node) => {
    if (skinned.has(node.name) && !isSkinned(node)) return [];
    checkHandedness(renderer, node.getScene());
    const { name, metadata } = node;
    const plan = atNode(name, () => readExtras(metadata.gltf.extras, () => piecesOf(node, ownParts(node))));
    return plan ? [{ ...plan, node, name }] : [];
  });
  const host: Host<Node, Emitter, Obstacle, Room> = {
    emitter: (node, settings) => attachEmitter(renderer, node, settings),
    obstacle: (node, settings) => attachObstacle(renderer, node, settings),
    room: (node, settings) => attachRoom(renderer, node, settings),
    handleOf: (emitter) => emitter,
    discard: (handle) => handle.dispose(),
    hide(node) {
      for (const part of ownParts(node)) if ('getVerticesData' in part) (part as AbstractMesh).isVisible = false;
    },
  };
  return loadPlans(renderer, plans, host, options);
}

function nodesOf(gltf: LoadedGltf): Node[] {
  const withDescendants = (root: Node) => [root, ...root.getDescendants()];
  if (typeof gltf === 'object' && gltf !== null) {
    if ('getDescendants' in gltf) return withDescendants(gltf);
    if ('meshes' in gltf) return [...gltf.transformNodes, ...gltf.meshes];
    if ('rootNodes' in gltf) return gltf.rootNodes.flatMap(withDescendants);
  }
  throw wrongType('gltf', gltf, 'the result of ImportMeshAsync, an AssetContainer, a scene or a node');
}

/** The loader makes a child of each material's faces, and only its name tells it from a node of the file. */
function ownParts(node: Node): Node[] {
  return [node, ...node.getChildren((child) => /_primitive\d+$/.test(child.name))];
}
