import { useState } from 'react';

/** Whether two values hold the same data, since a prop that is written inline is a new object at every render. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (!isData(a) || !isData(b) || a.constructor !== b.constructor) return false;
  if (Array.isArray(a) || ArrayBuffer.isView(a)) {
    const [first, second] = [a, b] as unknown as unknown[][];
    return first.length === second.length && first.every((item, i) => isEqual(item, second[i]));
  }
  return Object.keys({ ...a, ...b }).every((key) => isEqual(a[key], b[key]));
}

/** Lists, plain objects, and three.js's vectors and matrices. Handles are only ever equal to themselves. */
function isData(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  return value.constructor === Object || Symbol.iterator in value || 'elements' in value;
}

/** The same object for as long as `value` holds the same data. */
export function useStable<Value extends object>(value: Value): Value {
  const [stable, setStable] = useState(value);
  if (isEqual(stable, value)) return stable;
  setStable(value);
  return value;
}
