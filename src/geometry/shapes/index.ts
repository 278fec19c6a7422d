import { checkChoice, wrongType } from '../../common/check.js';
import type { Form } from '../form.js';
import type { Shape } from '../types.js';
import { Point } from './point.js';
import { prepareSizes } from './size.js';

export type ShapeData = Shape;

export function prepareShape(field: string, shape: Shape): ShapeData {
  if (typeof shape !== 'object' || shape === null) throw wrongType(field, shape, 'an object with a type');
  checkChoice(`${field}.type`, shape.type, ['point']);
  return prepareSizes(field, shape, []);
}

export function buffersOf(data: ShapeData): ArrayBuffer[] {
  return Object.values(data).flatMap((value) => (ArrayBuffer.isView(value) ? [value.buffer as ArrayBuffer] : []));
}

export function reviveShape(_data: ShapeData): Form {
  return new Point();
}
