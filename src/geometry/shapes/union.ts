import { checkKeys, MAX_COORDINATE, outOfRange, wrongType } from '../../common/check.js';
import { decompose } from '../decompose.js';
import { type Form, NEAR_FIELD, Probe } from '../form.js';
import { Pose } from '../pose.js';
import { toPose } from '../transform.js';
import type { Shape } from '../types.js';
import { FLOAT, Vector } from '../vector.js';

/** Counted through all nested unions. */
export const MAX_PARTS = 1024;
export const MAX_NESTING = 32;

/** A part's matrix: three columns and a position. */
const MATRIX_SIZE = 12;

/** The weight that is left when every part is silent, far below that of the quietest audible gain. */
const SILENT_WEIGHT = 1e-13;

type UnionShape = Extract<Shape, { type: 'union' }>;

/** A union with its nesting multiplied out. Parts that share a shape share its data. */
export interface UnionData<PartData> {
  type: 'union';
  parts: PartData[];
  matrices: Float64Array;
}

export function prepareUnion<PartData>(
  field: string,
  union: UnionShape,
  preparePart: (field: string, shape: Shape) => PartData,
): UnionData<PartData> {
  const leaves: { path: string; shape: Shape }[] = [];
  const matrices: number[] = [];

  const flatten = (path: string, shape: UnionShape, unions: UnionShape[], poses: Pose[]): void => {
    if (unions.includes(shape)) throw new TypeError(`${path} is a union that contains itself`);
    if (unions.length === MAX_NESTING) throw new RangeError(`${field} nests unions more than ${MAX_NESTING} deep`);
    checkKeys(path, shape, ['type', 'parts']);
    const { parts } = shape;
    if (!Array.isArray(parts)) throw wrongType(`${path}.parts`, parts, 'a list of { shape, ...transform }');
    if (parts.length === 0) throw outOfRange(`${path}.parts`, parts, 'a list of at least one part');
    for (const [index, part] of parts.entries()) {
      const partPath = `${path}.parts[${index}]`;
      checkKeys(partPath, part, ['shape', 'position', 'rotation', 'scale', 'matrix']);
      const chain = [toPose(partPath, part), ...poses];
      if (part.shape?.type === 'union') {
        flatten(`${partPath}.shape`, part.shape, [...unions, shape], chain);
      } else if (leaves.push({ path: `${partPath}.shape`, shape: part.shape }) > MAX_PARTS) {
        throw new RangeError(`${field} has more than ${MAX_PARTS} parts, counting those of nested unions`);
      } else {
        matrices.push(...multiply(partPath, chain));
      }
    }
  };
  flatten(field, union, [], []);

  const prepared = new Map<Shape, PartData>();
  const parts = leaves.map(({ path, shape }) => {
    const data = prepared.get(shape) ?? preparePart(path, shape);
    prepared.set(shape, data);
    return data;
  });
  return { type: 'union', parts, matrices: Float64Array.from(matrices) };
}

/** The matrix of these poses, innermost first. */
function multiply(field: string, chain: readonly Pose[]): number[] {
  const columns = [new Vector(1, 0, 0), new Vector(0, 1, 0), new Vector(0, 0, 1), new Vector()];
  for (const { position, rotation, scale } of chain) {
    for (const column of columns) {
      column.set(column.x * scale.x, column.y * scale.y, column.z * scale.z);
      rotation.rotate(column);
    }
    columns[3].add(position, 1);
  }
  const matrix = columns.flatMap(({ x, y, z }) => [x, y, z]);
  if (matrix.every((element) => Math.abs(element) <= MAX_COORDINATE)) return matrix;
  throw new RangeError(`${field} has a position or scale past ±${MAX_COORDINATE.toExponential()} within its unions`);
}

interface Part {
  readonly form: Form;
  /** In the union's scaled frame. */
  readonly pose: Pose;
  readonly probe: Probe;
}

const scaled = new Float64Array(MATRIX_SIZE);

export class Union implements Form {
  readonly costly = true;
  private readonly parts: Part[];
  private readonly matrices: Float64Array;
  /** The scale that the parts' poses were worked out for. */
  private readonly scale = new Vector(FLOAT);

  constructor(forms: readonly Form[], matrices: Float64Array) {
    this.parts = forms.map((form) => ({ form, pose: new Pose(), probe: new Probe() }));
    this.matrices = matrices;
    // The usual scale, worked out here and not in the first query, which is in `process()`.
    this.rescale(new Vector(1, 1, 1));
  }

  findNearest(probe: Probe): void {
    const { parts, scale } = this;
    if (scale.x !== probe.scale.x || scale.y !== probe.scale.y || scale.z !== probe.scale.z) this.rescale(probe.scale);
    let best = parts[0];
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i];
      const { listener } = part.probe;
      listener.copy(probe.listener);
      listener.add(part.pose.position, -1);
      part.pose.rotation.unrotate(listener);
      part.probe.exact = probe.exact;
      part.form.findNearest(part.probe);
      if (part.probe.distance < best.probe.distance) best = part;
    }
    probe.distance = best.probe.distance;
    probe.nearest.copy(best.probe.nearest);
    best.pose.rotation.rotate(probe.nearest);
    probe.nearest.add(best.pose.position, 1);
  }

  findDirection(probe: Probe): void {
    const { parts } = this;
    const { falloff, direction } = probe;
    let total = 0;
    let fullness = 0;
    let sumX = 0;
    let sumY = 0;
    let sumZ = 0;
    for (let i = 0; i < parts.length; i++) {
      const { form, pose, probe: heard } = parts[i];
      if (falloff) falloff.attenuate(heard);
      else heard.gain = 1 / Math.max(heard.distance, 1);
      const range = Math.max(heard.distance, NEAR_FIELD);
      const weight = heard.gain * heard.gain + SILENT_WEIGHT / (range * range);
      form.findDirection(heard);
      pose.rotation.rotate(heard.direction);
      const { x, y, z } = heard.direction;
      total += weight;
      fullness += weight * (heard.width + Math.sqrt(x * x + y * y + z * z));
      sumX += weight * x;
      sumY += weight * y;
      sumZ += weight * z;
    }
    direction.x = sumX / total;
    direction.y = sumY / total;
    direction.z = sumZ / total;
    // The parts' own widths, and what their directions lose by disagreeing. Rounding alone is no width.
    const width = (fullness - Math.sqrt(sumX * sumX + sumY * sumY + sumZ * sumZ)) / total;
    probe.width = width < 1e-12 ? 0 : Math.min(width, 1);
  }

  private rescale(scale: Vector): void {
    const { parts, matrices } = this;
    this.scale.copy(scale);
    for (let i = 0; i < parts.length; i++) {
      const { pose, probe } = parts[i];
      for (let to = 0, from = i * MATRIX_SIZE; to < MATRIX_SIZE; to += 3, from += 3) {
        scaled[to] = matrices[from] * scale.x;
        scaled[to + 1] = matrices[from + 1] * scale.y;
        scaled[to + 2] = matrices[from + 2] * scale.z;
      }
      pose.position.x = scaled[9];
      pose.position.y = scaled[10];
      pose.position.z = scaled[11];
      decompose(scaled, pose);
      probe.scale.copy(pose.scale);
    }
  }
}
