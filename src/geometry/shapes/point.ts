import { type Form, NEAR_FIELD, type Probe } from '../form.js';

export class Point implements Form {
  readonly costly = false;

  findNearest(probe: Probe): void {
    const { x, y, z } = probe.listener;
    const { nearest } = probe;
    nearest.x = nearest.y = nearest.z = 0;
    probe.distance = Math.sqrt(x * x + y * y + z * z);
  }

  findDirection(probe: Probe): void {
    const { listener, direction } = probe;
    const reach = -Math.max(probe.distance, NEAR_FIELD);
    direction.x = listener.x / reach;
    direction.y = listener.y / reach;
    direction.z = listener.z / reach;
    probe.width = 0;
  }
}
