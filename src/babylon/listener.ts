import type { Node, Scene } from '@babylonjs/core';
import { turnAbout } from '../adapter/facing.js';
import type { BaseRenderer } from '../main/types.js';
import { checkHandedness, follow, isCamera, type Placing } from './follow.js';
import { checkNode } from './shapes.js';

/** A renderer has one listener, so each attachment ends the one before it. */
const attachments = new WeakMap<BaseRenderer, () => void>();

/**
 * Has the listener follow a camera or other node, or whichever camera of a scene is active. Returns the function
 * that detaches it.
 * @example attachListener(renderer, scene);
 */
export function attachListener(renderer: BaseRenderer, target: Scene | Node): () => void {
  const isScene = typeof target === 'object' && target !== null && 'activeCamera' in target;
  if (!isScene) checkNode(target);
  const scene = isScene ? target : target.getScene();
  checkHandedness(renderer, scene);
  attachments.get(renderer)?.();
  // With several views, `activeCamera` is left as the last that was drawn, which is the minimap or the interface.
  const find = isScene
    ? () => scene.activeCameras?.[0] ?? scene.activeCamera
    : () => (target.isDisposed() ? null : target);
  const detach = follow(scene, renderer.listener, find, placeListener);
  attachments.set(renderer, detach);
  return detach;
}

const placeListener: Placing = (transform, node) => {
  if (!isCamera(node)) return node.getScene().useRightHandedSystem ? turnAbout(transform) : transform;
  // Under a mirror a camera shows a mirror image. No head has that view's right, front and top, so the top gives way.
  if (node.getWorldMatrix().determinant() < 0) for (let i = 4; i < 7; i++) transform.matrix[i] *= -1;
  return transform;
};
