/** The sound that a glTF describes, on the objects that `GLTFLoader` made of it. */

import type { Object3D } from 'three';
import { readExtras } from '../adapter/gltf/extras.js';
import { KHR, KhrAudio } from '../adapter/gltf/khr.js';
import { type Host, loadPlans } from '../adapter/gltf/load.js';
import { atNode, type NodePlan } from '../adapter/gltf/plan.js';
import type { GltfAudioOf, GltfAudioOptions } from '../adapter/gltf/types.js';
import { wrongType } from '../common/check.js';
import type { BaseRenderer } from '../main/types.js';
import { EmitterObject } from './emitter.js';
import { ObstacleObject } from './obstacle.js';
import { drawnParts, piecesOf } from './pieces.js';
import { RoomObject } from './room.js';

export type GltfAudio = GltfAudioOf<EmitterObject, ObstacleObject, RoomObject>;

/** What `GLTFLoader` gives, as far as it is needed. `scene` may be a clone of it. */
export interface LoadedGltf {
  scene: Object3D;
  parser?: {
    json: { extensions?: Record<string, object> };
    options: { path?: string };
    associations: Map<unknown, { nodes?: number } | undefined>;
    getDependency(type: string, index: number): Promise<ArrayBuffer>;
  };
}

/**
 * Gives a glTF's nodes the emitters, obstacles and rooms that their `extras` and `KHR_audio_emitter` ask for, and plays them.
 * @example const level = await loadGltfAudio(renderer, await new GLTFLoader().loadAsync('level.glb'));
 */
export async function loadGltfAudio(
  renderer: BaseRenderer,
  gltf: LoadedGltf,
  options: GltfAudioOptions = {},
): Promise<GltfAudio> {
  if (!gltf?.scene?.isObject3D) throw wrongType('gltf', gltf, 'the whole result of GLTFLoader, or { scene }');
  const { scene, parser } = gltf;
  // The loader makes an object of each material's faces too, but gives only nodes their names from the file.
  const isNode = (object: Object3D) =>
    'name' in object.userData || parser?.associations.get(object)?.nodes !== undefined;
  const ownParts = (node: Object3D) => drawnParts(node, (child) => !isNode(child) && !child.type.endsWith('Helper'));
  const khr = new KhrAudio(parser?.json.extensions?.[KHR], async (view) => {
    return (parser as NonNullable<typeof parser>).getDependency('bufferView', view);
  });

  const plans: NodePlan<Object3D>[] = [];
  scene.traverse((node) => {
    const name = String(node.userData.name ?? node.name);
    atNode(name, () => {
      const plan = readExtras(node.userData, () => piecesOf(node, ownParts(node)));
      if (plan) plans.push({ ...plan, node, name });
      for (const listed of khr.plansOf(node.userData.gltfExtensions?.[KHR] ?? {})) {
        plans.push({ ...listed, node, name: node === scene || !name ? listed.name : name });
      }
    });
  });

  const host: Host<Object3D, EmitterObject, ObstacleObject, RoomObject> = {
    emitter(node, settings, faces) {
      const object = new EmitterObject(renderer, settings);
      if (faces === '-z') object.quaternion.set(0, 1, 0, 0);
      return adopt(node, object, () => object.emitter);
    },
    obstacle: (node, settings) => adopt(node, new ObstacleObject(renderer, settings), (object) => object.obstacle),
    room: (node, settings) => adopt(node, new RoomObject(renderer, settings), (object) => object.room),
    handleOf: (object) => object.emitter,
    discard,
    hide(node) {
      for (const part of ownParts(node)) part.visible = false;
    },
  };
  return loadPlans(renderer, plans, host, { ...options, baseUrl: options.baseUrl ?? parser?.options.path });
}

type Member = EmitterObject | ObstacleObject | RoomObject;

/** `use` makes the body now, so that it acts before the level joins a scene, and its errors name the node. */
function adopt<Child extends Member>(node: Object3D, child: Child, use: (child: Child) => unknown): Child {
  try {
    node.add(child);
    use(child);
    return child;
  } catch (error) {
    discard(child);
    throw error;
  }
}

function discard(object: Member): void {
  object.removeFromParent().dispose();
}
