export type { ShapeOptions } from '../adapter/shape.js';
export { shapeFromMesh } from './shapes.js';
