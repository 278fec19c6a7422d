import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema';
import { sceneSchema, shape, vector } from './schema.js';

/** The scene format for editors. Only the build calls this, to write `scene.schema.json`. */
export function sceneJsonSchema(): JsonSchema {
  const schema = toJsonSchema(sceneSchema, { typeMode: 'output', definitions: { shape, vector } });
  return { title: 'volumetric-audio scene', ...schema };
}
