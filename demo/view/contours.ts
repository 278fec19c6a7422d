import {
  BufferAttribute,
  type BufferGeometry,
  Color,
  DoubleSide,
  Group,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  Vector3,
} from 'three';
import { type EmitterSettings, nearestPoint, type Shape } from 'volumetric-audio';
import type { Survey } from '../audio/loudness.js';
import type { Pose } from '../level/pose.js';
import { discard } from './parts.js';

/** Metres measured around the shape, and between measurements. */
const MARGIN = 15;
const SPACING = 0.7;
const MAX_CELLS = 80;

const vertexShader = `
  attribute float gain;
  varying float level;
  varying vec2 place;
  void main() {
    level = gain;
    place = uv;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

// A line every 3 dB, each fainter than the last. All fades out toward the sheet's edge.
const fragmentShader = `
  uniform vec3 color;
  uniform float lines;
  uniform float wash;
  varying float level;
  varying vec2 place;
  void main() {
    float steps = max(-0.5, -2.0 * log2(max(level, 1e-4)) - 1.0);
    float edge = 1.0 - smoothstep(0.44, 0.5, max(abs(place.x - 0.5), abs(place.y - 0.5)));
    float line = 1.0 - smoothstep(0.4, 1.4, abs(fract(steps + 0.5) - 0.5) / max(fwidth(steps), 1e-5));
    float strength = max(0.0, 1.0 - floor(steps + 0.5) / lines);
    float band = max(0.0, 1.0 - ceil(steps) / lines);
    gl_FragColor = vec4(color, edge * (0.85 * line * strength + wash * band));
    #include <colorspace_fragment>
  }`;

function boundsOf(shape: Shape, scale: number[]): [min: Vector3, max: Vector3] {
  const extreme = (far: number) =>
    new Vector3().fromArray([0, 1, 2].map((axis) => nearestPoint(shape, { scale }, [0, 0, 0].with(axis, far))[axis]));
  return [extreme(-1e5), extreme(1e5)];
}

/** A level sheet through the shape and, unless it is flat, two upright ones. */
function sheetsThrough([min, max]: [Vector3, Vector3]): BufferGeometry[] {
  const size = max.clone().sub(min);
  const centre = min.clone().lerp(max, 0.5);
  const sheet = (width: number, height: number, margin: number) => {
    const sides = [width, height].map((side) => side + 2 * margin);
    return new PlaneGeometry(...sides, ...sides.map((side) => Math.min(MAX_CELLS, Math.ceil(side / SPACING))));
  };
  const sheets = [sheet(size.x, size.z, MARGIN).rotateX(-Math.PI / 2)];
  if (size.y > Math.max(size.x, size.z) / 2)
    sheets.push(sheet(size.x, size.y, 6), sheet(size.z, size.y, 6).rotateY(Math.PI / 2));
  // A little above the middle, to clear the ground when the shape lies on it.
  return sheets.map((geometry) => geometry.translate(centre.x, centre.y + 0.15, centre.z));
}

const worker = new Worker(new URL('../audio/loudness.worker.ts', import.meta.url), { type: 'module' });
let workerIsBusy = false;

function measureGains(survey: Survey): Promise<Float32Array> {
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.postMessage(survey);
  });
}

/** Lines of equal loudness around one shape, as the renderer itself reports it. */
export class Contours extends Group {
  private measured = '';

  constructor(
    private readonly shape: Shape,
    private readonly color: string,
  ) {
    super();
  }

  /** Follows the pose. If the falloff or scale has changed, it measures again once the worker is free. */
  update(settings: EmitterSettings, { position, rotation, scale }: Pose): void {
    this.position.fromArray(position);
    this.quaternion.fromArray(rotation);
    const { distanceModel, refDistance, maxDistance, rolloffFactor } = settings;
    const falloff = { distanceModel, refDistance, maxDistance, rolloffFactor };
    const wanted = JSON.stringify([falloff, scale.map((size) => size.toFixed(2))]);
    if (wanted === this.measured || workerIsBusy) return;
    this.measured = wanted;
    workerIsBusy = true;
    this.measure({ ...falloff, shape: this.shape }, scale)
      .then((sheets) => {
        for (const sheet of [...this.children]) discard(sheet);
        this.add(...sheets);
      })
      .finally(() => {
        workerIsBusy = false;
      });
  }

  private async measure(settings: EmitterSettings, scale: number[]): Promise<Mesh[]> {
    const meshes: Mesh[] = [];
    for (const geometry of sheetsThrough(boundsOf(this.shape, scale))) {
      const places = geometry.getAttribute('position').array as Float32Array;
      geometry.setAttribute('gain', new BufferAttribute(await measureGains({ settings, scale, places }), 1));
      const [lines, wash] = meshes.length === 0 ? [5, 0.2] : [1.6, 0];
      const uniforms = { color: { value: new Color(this.color) }, lines: { value: lines }, wash: { value: wash } };
      const options = { transparent: true, depthWrite: false, side: DoubleSide };
      meshes.push(new Mesh(geometry, new ShaderMaterial({ vertexShader, fragmentShader, uniforms, ...options })));
    }
    return meshes;
  }
}
