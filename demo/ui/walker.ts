import { MathUtils, Vector3 } from 'three';
import type { Body } from 'volumetric-audio';
import { headingOf, UP, yaw } from '../level/pose.js';

/** Metres and radians per second. */
const WALK_SPEED = 6;
const TURN_SPEED = 2;

/** Pixels that a pointer must move to be a drag, and to be at full speed. */
const DRAG_START = 8;
const DRAG_FULL = 110;

type Push = [right: number, forward: number, turnLeft: number];

// biome-ignore format: a row for each cluster of keys
const KEYS: Record<string, Push> = {
  KeyW: [0, 1, 0], KeyS: [0, -1, 0], KeyA: [-1, 0, 0], KeyD: [1, 0, 0], KeyQ: [0, 0, 1], KeyE: [0, 0, -1],
  ArrowUp: [0, 1, 0], ArrowDown: [0, -1, 0], ArrowLeft: [0, 0, 1], ArrowRight: [0, 0, -1],
};

interface PointerOptions {
  /** Whether something else, such as a gizmo, has the pointer. */
  isBusy(): boolean;
  onClick(event: PointerEvent): void;
}

/** Moves the listener by keyboard, or by a drag that works like a joystick. */
export class Walker {
  /** Whether the listener still follows its scheduled walk. */
  guided = true;
  private readonly pushes = new Map<string, Push>();
  private readonly position = new Vector3();
  private heading = 0;

  constructor(
    private readonly listener: Body,
    canvas: HTMLCanvasElement,
    { isBusy, onClick }: PointerOptions,
  ) {
    addEventListener('keydown', (event) => {
      if (!KEYS[event.code] || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
      event.preventDefault();
      this.push(event.code, KEYS[event.code]);
    });
    addEventListener('keyup', (event) => this.pushes.delete(event.code));
    addEventListener('blur', () => this.pushes.clear());

    let press: PointerEvent | undefined;
    canvas.addEventListener('pointerdown', (event) => {
      if (isBusy() || event.button !== 0 || !event.isPrimary) return;
      press = event;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('pointermove', (event) => {
      if (event.pointerId !== press?.pointerId) return;
      const [left, up] = [press.clientX - event.clientX, press.clientY - event.clientY];
      if (Math.hypot(left, up) < DRAG_START && !this.pushes.has('pointer')) return;
      this.push('pointer', [0, up / DRAG_FULL, left / DRAG_FULL / 1.5]);
    });
    for (const type of ['pointerup', 'pointercancel'] as const) {
      canvas.addEventListener(type, (event) => {
        if (event.pointerId !== press?.pointerId) return;
        if (!this.pushes.delete('pointer') && type === 'pointerup') onClick(event);
        press = undefined;
      });
    }
  }

  /** Leaves the guided walk, and stands where it had got to. */
  takeOver(): void {
    const pose = this.listener.read();
    if (!this.guided || !pose) return;
    this.guided = false;
    this.position.fromArray(pose.position);
    this.heading = headingOf(pose.rotation);
    this.listener.cancelMotion();
  }

  update(seconds: number): void {
    if (this.guided || this.pushes.size === 0) return;
    const [right, forward, turnLeft] = [0, 1, 2].map((axis) => {
      const sum = [...this.pushes.values()].reduce((total, push) => total + push[axis], 0);
      return MathUtils.clamp(sum, -1, 1);
    });
    this.heading += turnLeft * TURN_SPEED * seconds;
    const step = new Vector3(right, 0, -forward).clampLength(0, 1).applyAxisAngle(UP, this.heading);
    this.position.addScaledVector(step, WALK_SPEED * seconds);
    this.listener.setTransform({ position: this.position, rotation: yaw(this.heading) });
  }

  private push(source: string, push: Push): void {
    this.takeOver();
    this.pushes.set(source, push);
  }
}

/** Fields and lists take every key; sliders and radio buttons take the arrows. */
export function belongsToControl({ target, code }: KeyboardEvent): boolean {
  const takers = code.startsWith('Arrow') ? 'input, select, [role=slider]' : 'input[type=text], select';
  return target instanceof Element && target.matches(takers);
}
