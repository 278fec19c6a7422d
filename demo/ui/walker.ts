import { MathUtils, Vector3 } from 'three';
import type { Tour } from '../audio/tour.js';
import { isPlain, onKey } from './keys.js';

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

/** Walks the listener by keyboard, or by a drag that works like a joystick. */
export class Walker {
  private readonly pushes = new Map<string, Push>();

  constructor(canvas: HTMLCanvasElement, { isBusy, onClick }: PointerOptions) {
    onKey((event) => {
      const walks = event.code in KEYS && isPlain(event);
      if (walks) this.pushes.set(event.code, KEYS[event.code]);
      return walks;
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
      this.pushes.set('pointer', [0, up / DRAG_FULL, left / DRAG_FULL / 1.5]);
    });
    for (const type of ['pointerup', 'pointercancel'] as const) {
      canvas.addEventListener(type, (event) => {
        if (event.pointerId !== press?.pointerId) return;
        if (!this.pushes.delete('pointer') && type === 'pointerup') onClick(event);
        press = undefined;
      });
    }
  }

  get walking(): boolean {
    return this.pushes.size > 0;
  }

  update(tour: Tour, seconds: number): void {
    if (!this.walking) return;
    const [right, forward, turnLeft] = [0, 1, 2].map((axis) => {
      const sum = [...this.pushes.values()].reduce((total, push) => total + push[axis], 0);
      return MathUtils.clamp(sum, -1, 1);
    });
    const step = new Vector3(right, 0, -forward).clampLength(0, 1).multiplyScalar(WALK_SPEED * seconds);
    tour.step(turnLeft * TURN_SPEED * seconds, step);
  }
}
