import type { Form, Probe } from '../../geometry/form.js';

/** The default shape. It has no width, so the engine never asks for its direction. */
export const POINT: Form = {
  costly: false,
  findNearest(probe: Probe): void {
    const { x, y, z } = probe.listener;
    probe.nearest.x = probe.nearest.y = probe.nearest.z = 0;
    probe.distance = Math.sqrt(x * x + y * y + z * z);
  },
  findDirection(): void {},
};
