/** The sound that a glTF's `extras` describe, on the nodes that Babylon.js made of it. */

import type { AbstractMesh, InstancedMesh, Node } from '@babylonjs/core';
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
  const nodes = nodesOf(gltf).filter(extrasOf);
  // A skinned node becomes a mesh and an empty, each with its name and extras.
  const isSkinned = (node: Node) => ownParts(node).some((part) => (part as AbstractMesh).skeleton);
  const skinned = new Set(nodes.filter(isSkinned).map(nameOf));
  const plans = nodes.flatMap((node) => {
    const name = nameOf(node);
    if (skinned.has(name) && !isSkinned(node)) return [];
    checkHandedness(renderer, node.getScene());
    const plan = atNode(name, () => readExtras(extrasOf(node), () => piecesOf(node, ownParts(node))));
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

/** The loader gives metadata to each node of the file. An instance that is made later has none, and takes its source's. */
function extrasOf(node: Node): Node['metadata'] {
  return (node.metadata ?? (node as InstancedMesh).sourceMesh?.metadata)?.gltf?.extras;
}

/** Without what `instantiateModelsToScene` puts before the file's name. */
function nameOf(node: Node): string {
  return node.name.replace(/^(Clone|instance) of /, '');
}

/** The loader makes a child of each material's faces, and only its name, which a copy may add to, tells it from a node. */
function ownParts(node: Node): Node[] {
  return [node, ...node.getChildren((child) => /_primitive\d/.test(child.name))];
}
