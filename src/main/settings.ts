import { checkChoice, checkNumber, MAX_COORDINATE, outOfRange, wrongType } from '../common/check.js';
import { buffersOf, prepareShape, type ShapeData } from '../geometry/shapes/index.js';
import { CURVE, MAX_DISTANCE, NONE, SET_CURVE, SET_MODEL, SET_SHAPE, TAPERED } from '../protocol/events.js';
import { MAX_GAIN } from './options.js';
import type { Outbox } from './outbox.js';
import type { EmitterSettings } from './types.js';

/** In the protocol's order, with their ranges. */
const NUMBERS = [
  ['gain', 0, MAX_GAIN],
  ['refDistance', 0, MAX_COORDINATE],
  ['maxDistance', 0, MAX_COORDINATE],
  ['rolloffFactor', 0, 1e6],
  ['spread', 0, 1],
  ['coneInnerAngle', 0, 360],
  ['coneOuterAngle', 0, 360],
  ['coneOuterGain', 0, 1],
  ['doppler', 0, 100],
  ['airAbsorption', 0, 1000],
  ['occlusion', 0, 1],
  ['send', 0, MAX_GAIN],
  ['priority', -1e15, 1e15],
] as const;
/** In the protocol's order. */
const MODELS = ['inverse', 'linear', 'exponential', 'tapered'] as const;
const MAX_CURVE_POINTS = 4096;

export const SETTING_KEYS: readonly string[] = ['shape', 'distanceModel', ...NUMBERS.map(([name]) => name)];

/** Emitter settings that have been checked. */
export class CheckedSettings {
  private readonly payload: number[];
  /** A point is `null`. */
  private readonly shape?: ShapeData | null;
  private readonly curve?: Float64Array<ArrayBuffer>;

  /** `hasMaxDistance` tells whether an earlier call gave one. */
  constructor(settings: EmitterSettings, hasMaxDistance: boolean) {
    const { shape, distanceModel, maxDistance } = settings;
    this.payload = NUMBERS.map(([name, min, max]) =>
      settings[name] === undefined ? Number.NaN : checkNumber(name, settings[name], min, max),
    );
    this.payload.push(NONE, NONE, NONE);
    if (maxDistance === 0) throw outOfRange('maxDistance', maxDistance, 'above 0');
    if (Array.isArray(distanceModel)) {
      this.curve = readCurve(distanceModel);
      this.payload[SET_MODEL] = CURVE;
    } else if (distanceModel !== undefined) {
      this.payload[SET_MODEL] = MODELS.indexOf(checkChoice('distanceModel', distanceModel, MODELS));
    }
    if (this.payload[SET_MODEL] === TAPERED && !hasMaxDistance && !this.hasMaxDistance) {
      throw wrongType('maxDistance', maxDistance, "given with the 'tapered' distanceModel, which is silent from there");
    }
    if (shape === undefined) return;
    const data = prepareShape('shape', shape);
    this.shape = shape.type === 'point' ? null : data;
  }

  get hasMaxDistance(): boolean {
    return !Number.isNaN(this.payload[MAX_DISTANCE]);
  }

  /** The payload of the event, whose attachments it adds to the batch. Call it once. */
  pack(outbox: Outbox): number[] {
    const { payload, shape, curve } = this;
    if (shape !== undefined) payload[SET_SHAPE] = outbox.attach(shape, shape === null ? [] : buffersOf(shape));
    if (curve !== undefined) payload[SET_CURVE] = outbox.attach(curve, []);
    return payload;
  }
}

function readCurve(points: readonly unknown[]): Float64Array<ArrayBuffer> {
  if (points.length === 0 || points.length > MAX_CURVE_POINTS) {
    throw outOfRange('distanceModel', points, `a curve of 1 to ${MAX_CURVE_POINTS} [distance, gain] points`);
  }
  const curve = new Float64Array(2 * points.length);
  for (const [index, point] of points.entries()) {
    const field = `distanceModel[${index}]`;
    if (!Array.isArray(point) || point.length !== 2) throw wrongType(field, point, '[distance, gain]');
    const distance = checkNumber(`${field} distance`, point[0], 0, MAX_COORDINATE);
    if (index > 0 && distance < curve[2 * index - 2]) {
      throw outOfRange(`${field} distance`, distance, `no less than the one before it, ${curve[2 * index - 2]}`);
    }
    curve.set([distance, checkNumber(`${field} gain`, point[1], 0, MAX_GAIN)], 2 * index);
  }
  return curve;
}
