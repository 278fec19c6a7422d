export { EmitterHelper, type EmitterHelperTarget } from './helper.js';
export { EmitterObject, type EmitterObjectOptions, ListenerObject } from './objects.js';
export { type CurveOptions, type GeometryOptions, shapeFromCurve, shapeFromGeometry } from './shapes.js';
