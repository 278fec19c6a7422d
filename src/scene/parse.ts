import * as v from 'valibot';
import { wrongType } from '../common/check.js';
import { explain } from './fields.js';
import { readJson } from './json.js';
import { checkMixer } from './mixer/check.js';
import { checkName } from './names.js';
import { sceneSchema } from './schema.js';
import type { Scene } from './types.js';

/**
 * Checks a scene, given as JSON text, as the bytes of a file or as an object, and returns a copy in plain JSON values.
 * An error names the line or the path of the fault, and what is allowed there.
 * @example const scene = parseScene(await file.arrayBuffer());
 */
export function parseScene(source: unknown): Scene {
  const result = v.safeParse(sceneSchema, readJson(serialize(source)), { abortEarly: true });
  if (!result.success) throw explain(result.issues[0]);
  const scene = result.output as Scene;
  checkNames(scene);
  checkMixer(scene);
  return scene;
}

/** An object goes the way of a file, so that whatever passes can also be saved. */
function serialize(source: unknown): string | Uint8Array {
  if (typeof source === 'string' || source instanceof Uint8Array) return source;
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (typeof source !== 'object' || source instanceof Promise)
    throw wrongType('the scene', source, 'JSON or an object');
  return JSON.stringify(source, (_key, value: unknown) => {
    if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
    return ArrayBuffer.isView(value) ? Array.from(value as Float32Array) : value;
  });
}

function checkNames(scene: Scene): void {
  for (const section of ['emitters', 'obstacles', 'rooms'] as const) {
    for (const [name, { group }] of Object.entries<{ group?: string }>(scene[section] ?? {})) {
      if (group !== undefined) checkName(scene, [section, name, 'group'], group, 'groups');
    }
  }
}
