import { Matrix4, Object3D } from 'three';
import { checkRenderer } from '../adapter/options.js';
import type { Transform } from '../geometry/types.js';
import type { BaseRenderer, Body } from '../main/types.js';
import { findWorldMatrix } from './world.js';

const TELEPORT = { teleport: true };
const world = new Matrix4();

/** For the React components: disposes of an object's body, and has it make another from new options when it is next needed. */
export const RESET = Symbol('reset');

/** Hands its world matrix to a body whenever three.js updates it, as drawing does. */
export abstract class BodyObject extends Object3D {
  readonly #renderer: BaseRenderer;
  readonly #sent = { matrix: new Matrix4() };
  #body?: Body;
  /** Whether the body may be elsewhere than `#sent`. */
  #isAstray = false;
  /** On the renderer's clock. Being put somewhere is not travelling there: no glide, and no Doppler. */
  #jumpsUntil = Infinity;

  constructor(renderer: BaseRenderer) {
    checkRenderer(renderer);
    super();
    this.#renderer = renderer;
    this.#expectJump();
    // The first picture may be long after the first sound.
    queueMicrotask(() => this.onConstructed());
  }

  override updateMatrixWorld(force?: boolean): void {
    const byHand = this.#matrixByHand();
    super.updateMatrixWorld(force);
    if (byHand) this.matrixWorld.copy(byHand);
    if (this.#send(this.matrixWorld)) this.#jumpsUntil = -Infinity;
  }

  /** `lookAt` and the like call this while the object is still being placed, so more jumps may follow at once. */
  override updateWorldMatrix(...options: Parameters<Object3D['updateWorldMatrix']>): boolean {
    const byHand = this.#matrixByHand();
    const changed = super.updateWorldMatrix(...options);
    if (byHand) this.matrixWorld.copy(byHand);
    if (this.#sendAhead()) this.#jumpsUntil = Math.min(this.#jumpsUntil, this.#renderer.currentTime);
    return changed;
  }

  /** Moves this body from now on. It stands at `matrix`, or else at the origin. */
  protected drive(body: Body | undefined, matrix?: Matrix4): void {
    this.#body = body;
    if (matrix) this.#sent.matrix.copy(matrix);
    else this.#sent.matrix.identity();
  }

  /** The same for a body that may be anywhere, which jumps here. */
  protected takeOver(body: Body): void {
    this.drive(body);
    this.#isAstray = true;
    this.#jumpsUntil = Infinity;
  }

  /** Called once the code that made the object has run to its end. */
  protected onConstructed(): void {
    this.catchUp();
  }

  /** Called when the object, or one that holds it, has been given a parent. */
  protected onAdded(): void {}

  /** Called before the body is put somewhere, as against travelling there. */
  protected onJump(_matrix: Matrix4): void {}

  /** Called when the object, or one that holds it, has been taken from its parent. */
  protected onRemoved(): void {}

  protected catchUp(): void {
    if (this.#sendAhead()) this.#jumpsUntil = -Infinity;
  }

  protected toBodyTransform(transform: Transform): Transform {
    return transform;
  }

  /** r160 overwrites it in spite of the flag. */
  #matrixByHand(): Matrix4 | undefined {
    return this.matrixWorldAutoUpdate ? undefined : this.matrixWorld.clone();
  }

  #sendAhead(): boolean {
    if (!this.#body) return false;
    findWorldMatrix(this, world);
    return this.#send(world);
  }

  /** A live transform drops scheduled motion, so an object that stands still sends none. Returns whether it moved. */
  #send(matrix: Matrix4): boolean {
    if (!this.#body) return false;
    const moved = !this.#sent.matrix.equals(matrix);
    if (!moved && !this.#isAstray) return false;
    this.#isAstray = false;
    this.#sent.matrix.copy(matrix);
    const jumps = this.#jumpsUntil >= 0 && this.#renderer.currentTime <= this.#jumpsUntil;
    if (jumps) this.onJump(matrix);
    this.#body.setTransform(this.toBodyTransform(this.#sent), jumps ? TELEPORT : undefined);
    return moved;
  }

  /** Three.js tells only the object that is added or removed, so every ancestor is listened to. */
  #expectJump(): void {
    this.#jumpsUntil = Infinity;
    for (let holder: Object3D | null = this; holder; holder = holder.parent) {
      holder.addEventListener('added', BodyObject.#onReparented);
      holder.addEventListener('removed', BodyObject.#onReparented);
    }
  }

  /** One function for all, which three.js lists once, and which keeps no object alive. */
  static #onReparented({ type, target }: { type: string; target: Object3D }): void {
    const failures: unknown[] = [];
    target.traverse((object) => {
      if (!(#jumpsUntil in object)) return;
      object.#expectJump();
      try {
        if (type === 'removed') object.onRemoved();
        else object.onAdded();
      } catch (error) {
        // One bad wall leaves the rest of a level standing.
        failures.push(error);
      }
    });
    if (failures.length > 0) throw failures[0];
  }
}
