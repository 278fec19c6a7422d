/** Ties an object's body to a component: rendering makes nothing that needs disposing of, and only effects do. */

import type { ThreeElements } from '@react-three/fiber';
import { type Ref, useEffect, useLayoutEffect, useMemo, useReducer } from 'react';
import type { BufferAttribute, InstancedMesh, Object3D } from 'three';
import { given } from '../adapter/options.js';
import type { BaseRenderer } from '../main/types.js';
import { RESET } from '../three/body.js';
import { drawnParts } from '../three/pieces.js';
import { isEqual } from './equal.js';
import { useAudio } from './provider.js';

/** The props of any `Object3D`, such as `position` and `children`. */
export type ObjectProps<Target> = Omit<ThreeElements['object3D'], 'args' | 'ref'> & { ref?: Ref<Target> };

type Options = Record<string, unknown>;

interface BodyObject extends Object3D {
  set(settings: object): void;
  [RESET](options: object): void;
  dispose(): void;
}

export interface Kind<Target> {
  /** The props that are options of the body. */
  keys: readonly string[];
  /** An object that has no body yet. */
  create(renderer: BaseRenderer): Target;
  /** Whether its shape is to be what its parent draws. */
  takesParent(shape: unknown): boolean;
  /** The shape that it then has, unless the object finds that itself. */
  shapeOf?(parent: Object3D): unknown;
  /** What to `set` for an option that has changed or gone, or `undefined` if that takes a new body. */
  toSetting(key: string, value: unknown): unknown;
}

/** Gives the object, and the props that are left for it. */
export function useBody<Target extends BodyObject>(kind: Kind<Target>, props: Options): [Target, Options] {
  const renderer = useAudio();
  const binding = useMemo(() => new Binding(kind, kind.create(renderer)), [kind, renderer]);
  const options = given(Object.fromEntries(kind.keys.map((key) => [key, props[key]])));
  const [round, lookAgain] = useReducer((count) => count + 1, 0);
  // Early, so that every effect that holds the ref finds a body.
  useLayoutEffect(() => binding.apply(options, round));
  // A parent's effects, which place instances and bend geometry, run after this component's own.
  useEffect(() => {
    if (binding.isProvisional) lookAgain();
  });
  // Not in a layout effect, which is also undone whenever a sibling suspends.
  useEffect(() => () => binding.release(), [binding]);
  return [binding.object, Object.fromEntries(Object.entries(props).filter(([key]) => !kind.keys.includes(key)))];
}

class Binding<Target extends BodyObject> {
  readonly object: Target;
  readonly #kind: Kind<Target>;
  /** The options that its body has, while it has one. A shape that is the parent's stands as the ids of its geometries. */
  #applied?: Options;
  /** What the parent drew when its shape was taken, until a later round has looked again. */
  #taken?: { round: number; edits: unknown };

  constructor(kind: Kind<Target>, object: Target) {
    this.#kind = kind;
    this.object = object;
  }

  get isProvisional(): boolean {
    return this.#taken !== undefined;
  }

  apply(options: Options, round: number): void {
    const [kind, applied, { object }] = [this.#kind, this.#applied, this];
    const parent = kind.takesParent(options.shape) ? object.parent : null;
    const next = parent ? { ...options, shape: drawnParts(parent).map(({ geometry }) => geometry.id) } : options;
    const valueAt = (key: string) => (key === 'shape' && parent ? kind.shapeOf?.(parent) : options[key]);
    const taken = this.#taken;
    const looksAgain = taken !== undefined && round > taken.round;
    const isEdited = looksAgain && parent && !isEqual(taken.edits, editsOf(parent));
    if (looksAgain) this.#taken = undefined;
    if (parent && !isEqual(applied?.shape, next.shape) && !looksAgain) this.#taken = { round, edits: editsOf(parent) };
    const changes = kind.keys
      .filter((key) => applied && (!isEqual(applied[key], next[key]) || (key === 'shape' && isEdited)))
      .map((key) => [key, kind.toSetting(key, valueAt(key))]);
    if (!applied || changes.some(([, value]) => value === undefined)) {
      object[RESET]({ ...options, shape: valueAt('shape') });
    } else if (changes.length > 0) {
      object.set(Object.fromEntries(changes));
    }
    this.#applied = next;
  }

  release(): void {
    this.#applied = undefined;
    this.object.dispose();
  }
}

/** Differs once vertices or instances have been changed in place. Instances need no `needsUpdate` before the first picture. */
function editsOf(parent: Object3D): unknown {
  return drawnParts(parent).map((part) => {
    const { count, instanceMatrix } = part as Partial<InstancedMesh>;
    return [(part.geometry.attributes.position as BufferAttribute).version, count, instanceMatrix?.array.slice()];
  });
}
