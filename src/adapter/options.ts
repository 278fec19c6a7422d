import { wrongType } from '../common/check.js';
import type { BaseRenderer } from '../main/types.js';

/** A forgotten `await` would otherwise fail far from its cause, or leave the listener standing with no word. */
export function checkRenderer(renderer: BaseRenderer): void {
  if (typeof renderer?.createEmitter !== 'function') throw wrongType('renderer', renderer, 'a renderer');
}

/** A node gives its body's transform, so options may not. */
export function refuseTransform(options: object, remedy: string): void {
  for (const field of ['position', 'rotation', 'scale', 'matrix']) {
    if (field in options) throw new TypeError(`options has no field "${field}"; ${remedy}`);
  }
}

/** Without the fields that are `undefined`, which keep their values. */
export function given<Options extends object>(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;
}

/**
 * Copies data, since the caller may change it before a body is made from it. Handles stay themselves, and so do
 * prepared shapes, which are frozen: a copy would be built again.
 */
export function snapshot<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  if (Array.isArray(value)) return value.map(snapshot) as Value;
  if (ArrayBuffer.isView(value)) return (value as unknown as Float32Array).slice() as Value;
  if ('clone' in value && typeof value.clone === 'function') return value.clone();
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, snapshot(field)])) as Value;
}
