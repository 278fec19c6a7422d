import { Probe } from '../geometry/form.js';
import { prepareShape, reviveShape } from '../geometry/shapes/index.js';
import { requireVector, toPose } from '../geometry/transform.js';
import type { Shape, Transform, Vec3 } from '../geometry/types.js';
import { Vector } from '../geometry/vector.js';

/**
 * The point of a shape that is nearest `point`, in world space: `point` itself if that is inside.
 * Every call prepares the shape anew, so for a big mesh or path that is sounding, prefer `emitter.read()`.
 * @example nearestPoint({ type: 'sphere', radius: 2 }, { position: [0, 0, -5] }, [0, 0, 0]); // [0, 0, -3]
 */
export function nearestPoint(shape: Shape, transform: Transform, point: Vec3): [number, number, number] {
  const { position, rotation, scale } = toPose('transform', transform);
  const world = new Vector();
  requireVector('point', point, world);
  const form = reviveShape(prepareShape('shape', shape, true));

  const probe = new Probe();
  probe.exact = true;
  probe.scale.copy(scale);
  probe.listener.copy(world);
  probe.listener.add(position, -1);
  rotation.unrotate(probe.listener);
  form.findNearest(probe);
  if (probe.distance > 0) {
    world.copy(probe.nearest);
    rotation.rotate(world);
    world.add(position, 1);
  }
  // Adding 0 turns −0 into 0.
  return [world.x + 0, world.y + 0, world.z + 0];
}
