import { FLOAT, Vector } from './vector.js';

/** Metres. Nearer than this, a direction fades to the centre instead of flipping. */
export const NEAR_FIELD = 0.25;

/** An emitter's distance model, by which a union weighs its parts. */
export interface Falloff {
  /** Sets `probe.gain` from `probe.distance`. */
  attenuate(probe: Probe): void;
}

/**
 * A question to a shape, and its answer. Everything is in metres in the body's frame: moved and turned
 * with the body but not scaled, so that distances are those of the world.
 */
export class Probe {
  readonly listener = new Vector();
  /** May be negative or zero on any axis. */
  readonly scale = new Vector(1, 1, 1);
  falloff: Falloff | null = null;
  /** Whether a tree must prove its nearest point, however long that takes. */
  exact = false;

  readonly nearest = new Vector();
  distance = FLOAT;
  gain = FLOAT;

  /** The weighted mean of the unit directions from the listener to all of the shape. */
  readonly direction = new Vector();
  /** From 0, a point, to 1, all around. */
  width = FLOAT;
}

/** A shape that is ready for the audio thread. Its answers depend on the question alone, and allocate nothing. */
export interface Form {
  /** Whether a query walks a tree or a list of parts, and so should be made sparingly. */
  readonly costly: boolean;
  /** Sets `nearest` and `distance`, which is exactly 0 inside. */
  findNearest(probe: Probe): void;
  /** Sets `direction` and `width`. Follows this form's last `findNearest`, and leaves its answer and `gain` alone. */
  findDirection(probe: Probe): void;
}
