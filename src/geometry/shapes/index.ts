/** The registry of shapes. Preparing and reviving stay apart, so that the worklet bundles only the second. */

import { checkChoice, wrongType } from '../../common/check.js';
import type { Form } from '../form.js';
import type { Shape } from '../types.js';
import { Mesh, type MeshData, prepareMesh } from './mesh.js';
import { Path, type PathData, preparePath } from './path.js';
import { Polygon, type PolygonData, preparePolygon } from './polygon.js';
import { PRIMITIVES, Primitive, type PrimitiveData, type PrimitiveShape, preparePrimitive } from './primitive.js';
import { prepareUnion, Union, type UnionData } from './union.js';

type PartData = PrimitiveData | PathData | PolygonData | MeshData;

/** A checked shape as plain data that can be cloned to another thread. It shares nothing with the caller's. */
export type ShapeData = PartData | UnionData<PartData>;

/** Checks a shape and builds what it needs, on the caller's thread. A `silent` one can only find nearest points. */
export function prepareShape(field: string, shape: Shape, silent = false): ShapeData {
  if (shape?.type !== 'union') return preparePart(field, shape, silent);
  return prepareUnion(field, shape, (path, part) => preparePart(path, part, silent));
}

function preparePart(field: string, shape: Shape, silent: boolean): PartData {
  if (typeof shape !== 'object' || shape === null) throw wrongType(field, shape, 'an object with a type');
  checkChoice(`${field}.type`, shape.type, [...Object.keys(PRIMITIVES), 'path', 'polygon', 'mesh', 'union']);
  switch (shape.type) {
    case 'path':
      return preparePath(field, shape, silent);
    case 'polygon':
      return preparePolygon(field, shape, silent);
    case 'mesh':
      return prepareMesh(field, shape, silent);
    default:
      return preparePrimitive(field, shape as PrimitiveShape);
  }
}

/** Makes prepared data answer queries. It copies nothing big, so it suits the audio thread's message handler. */
export function reviveShape(data: ShapeData): Form {
  switch (data.type) {
    case 'primitive':
      return new Primitive(data);
    case 'path':
      return new Path(data);
    case 'polygon':
      return new Polygon(data);
    case 'mesh':
      return new Mesh(data);
    case 'union':
      return new Union(data.parts.map(reviveShape), data.matrices);
  }
}

/** The buffers in `data`, each once, for a transfer list. */
export function buffersOf(data: ShapeData): ArrayBuffer[] {
  const values = [data, ...(data.type === 'union' ? data.parts : [])].flatMap((item) => Object.values(item));
  return [...new Set(values.filter(ArrayBuffer.isView).map((view) => view.buffer as ArrayBuffer))];
}
