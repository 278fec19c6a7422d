import { createElement, type ReactNode } from 'react';
import type { BaseRenderer } from '../main/types.js';
import { ObstacleObject, type ObstacleObjectOptions } from '../three/obstacle.js';
import { type Kind, type ObjectProps, useBody } from './body.js';

export interface ObstacleProps extends ObstacleObjectOptions, ObjectProps<ObstacleObject> {}

function kindOf<Target extends { dispose(): void }>(
  Fixture: new (renderer: BaseRenderer) => Target,
  settings: string[],
): Kind<Target> {
  return {
    keys: ['shape', 'group', ...settings],
    create(renderer) {
      const object = new Fixture(renderer);
      // Or it would act as soon as it joins the scene, ahead of its options and of its parent's geometry.
      object.dispose();
      return object;
    },
    takesParent: (shape) => shape === undefined,
    toSetting: (key, value) => (settings.includes(key) ? value : undefined),
  };
}

const OBSTACLE = /* @__PURE__ */ kindOf(ObstacleObject, ['material']);

/**
 * An `ObstacleObject`, by default in the shape of what its parent draws.
 * @example <mesh><boxGeometry args={[8, 3, 0.3]} /><Obstacle material="brick" /></mesh>
 */
export function Obstacle({ ...props }: ObstacleProps): ReactNode {
  const [object, rest] = useBody(OBSTACLE, props);
  return createElement('primitive', { ...rest, object });
}
