import { Vector3 } from 'three';
import { type Falloff, Probe } from '../../src/geometry/form.js';
import { prepareShape, reviveShape } from '../../src/geometry/shapes/index.js';
import type { Shape } from '../../src/geometry/types.js';
import type { Triple } from './cloud.js';

/** A function that asks a shape what the audio thread asks it, after the same trip between threads. */
export function asker(shape: Shape, scale: Triple = [1, 1, 1], falloff: Falloff | null = null) {
  const form = reviveShape(structuredClone(prepareShape('shape', shape)));
  const probe = new Probe();
  probe.scale.set(...scale);
  probe.falloff = falloff;
  return (listener: Vector3 | Triple) => {
    const [x, y, z] = listener;
    probe.listener.set(x, y, z);
    form.findNearest(probe);
    form.findDirection(probe);
    const { distance, width, nearest, direction } = probe;
    return { distance, width, nearest: new Vector3().copy(nearest), direction: new Vector3().copy(direction) };
  };
}
