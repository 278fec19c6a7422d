/** A point or a scale: `[x, y, z]`, a typed array, or an object such as a three.js `Vector3`. */
export type Vec3 = ArrayLike<number> | { x: number; y: number; z: number };

/** A rotation as a quaternion, in the order x, y, z, w. It need not be normalized. */
export type Quat = ArrayLike<number> | { x: number; y: number; z: number; w: number };

/** Where a body is. A field left out keeps its value. A matrix is 4×4 and column-major. */
export type Transform =
  | { position?: Vec3; rotation?: Quat; scale?: Vec3 | number; matrix?: never }
  | {
      matrix: ArrayLike<number> | { elements: ArrayLike<number> };
      position?: never;
      rotation?: never;
      scale?: never;
    };

/** What sounds. Sizes are full sizes in metres, about the body's origin; listed points are never recentred. */
export type Shape =
  | { type: 'point' }
  /** Along X. */
  | { type: 'line'; length: number }
  /** A filled disc in XZ. */
  | { type: 'circle'; radius: number }
  /** Filled, in XZ. */
  | { type: 'rect'; width: number; depth: number }
  | { type: 'sphere'; radius: number }
  | { type: 'cuboid'; width: number; height: number; depth: number }
  /** About Y. */
  | { type: 'cylinder'; radius: number; height: number }
  /** About Y; `height` is between the centres of the caps. */
  | { type: 'capsule'; radius: number; height: number }
  | { type: 'path'; points: readonly Vec3[]; radius?: number; closed?: boolean; smooth?: boolean }
  /** In XZ, and extruded to y = ±height/2. */
  | {
      type: 'polygon';
      points: readonly (readonly [x: number, z: number])[];
      holes?: readonly (readonly (readonly [x: number, z: number])[])[];
      height?: number;
    }
  | { type: 'mesh'; positions: ArrayLike<number>; indices?: ArrayLike<number>; solid?: boolean }
  | { type: 'union'; parts: readonly ({ shape: Shape } & Transform)[] };
