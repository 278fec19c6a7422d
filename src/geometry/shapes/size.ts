import { checkKeys, checkNumber, MAX_COORDINATE } from '../../common/check.js';

/** Checks a shape that consists of sizes alone, and returns a copy. */
export function prepareSizes<Sized extends { type: string }>(
  field: string,
  shape: Sized,
  names: readonly (keyof Sized & string)[],
): Sized {
  checkKeys(field, shape, ['type', ...names]);
  const sizes = names.map((name) => [name, checkNumber(`${field}.${name}`, shape[name], 0, MAX_COORDINATE)]);
  return { type: shape.type, ...Object.fromEntries(sizes) };
}
