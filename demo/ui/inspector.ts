import { Euler, MathUtils, Quaternion, Vector3 } from 'three';
import { type BindingParams, Pane } from 'tweakpane';
import type { Soundscape } from '../audio/soundscape.js';
import { type Pose, poseOf } from '../level/pose.js';
import { attempt } from './dom.js';

/** Each slider's label, default and range. */
const SLIDERS = {
  gain: ['Gain', 1, 0, 2],
  spread: ['Spread', 1, 0, 1],
  refDistance: ['Full within', 1, 0.1, 10],
  maxDistance: ['Max distance', 10_000, 10.5, 100],
  rolloffFactor: ['Rolloff', 1, 0, 1],
  doppler: ['Doppler', 0, 0, 3],
  airAbsorption: ['Air', 0, 0, 10],
  occlusion: ['Occlusion', 0, 0, 1],
  send: ['Reverb', 0, 0, 1],
} as const;

const MODELS = ['tapered', 'inverse', 'linear', 'exponential'];

/** A panel of one emitter's pose and settings, as the scene now has them. */
export function createInspector(
  container: HTMLElement,
  soundscape: Soundscape,
  name: string,
  onMove: () => void,
): Pane {
  const pane = new Pane({ container });
  const described = soundscape.scene.emitters[name];

  function field<Value>(label: string, value: Value, params: BindingParams, apply: (value: Value) => void): void {
    const binding = pane.addBinding({ value }, 'value', { label, ...params });
    binding.on('change', (event) => attempt(() => apply(event.value)));
    nameControls(binding.element, label);
  }

  function move(change: Partial<Pose>): void {
    const from = poseOf(soundscape.scene.emitters[name]);
    soundscape.move(name, from, { ...from, ...change });
    onMove();
  }

  const { position, rotation, scale } = poseOf(described);
  const angles = new Euler().setFromQuaternion(new Quaternion(...rotation), 'YXZ');
  const degrees = new Vector3().setFromEuler(angles).multiplyScalar(MathUtils.RAD2DEG);
  const format = (value: number): string => String(Number(value.toFixed(2)));
  field('Position', new Vector3(...position), { format, keyScale: 0.5 }, (value) =>
    move({ position: value.toArray() }),
  );
  field('Rotation', degrees, { format, keyScale: 5 }, (value) => {
    angles.setFromVector3(value.clone().multiplyScalar(MathUtils.DEG2RAD));
    move({ rotation: new Quaternion().setFromEuler(angles).toArray() });
  });
  field('Scale', new Vector3(...scale), { format, keyScale: 0.1 }, (value) => move({ scale: value.toArray() }));

  const { distanceModel = 'inverse' } = described;
  if (typeof distanceModel === 'string') {
    const options = MODELS.map((model) => ({ text: model, value: model }));
    field('Falloff', distanceModel, { options }, (model) => soundscape.edit(name, { distanceModel: model }));
  }
  for (const [setting, [label, fallback, min, max]] of Object.entries(SLIDERS)) {
    const value = described[setting as keyof typeof SLIDERS] ?? fallback;
    const range = { min: Math.min(min, value), max: Math.max(max, value), keyScale: (max - min) / 20, format };
    field(label, value, range, (next) => soundscape.edit(name, { [setting]: next }));
  }
  return pane;
}

/** Tweakpane does not tie its labels to its controls. A slider's number field stands for both. */
function nameControls(row: HTMLElement, label: string): void {
  const controls = Array.from(row.querySelectorAll('input, select'));
  for (const [index, control] of controls.entries()) {
    control.setAttribute('aria-label', controls.length === 3 ? `${label} ${'XYZ'[index]}` : label);
  }
  row.querySelector('[tabindex]')?.removeAttribute('tabindex');
}
