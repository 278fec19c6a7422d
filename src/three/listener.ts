import { Object3D } from 'three';
import type { BaseRenderer, Body } from '../main/types.js';
import { BodyObject } from './body.js';

/** The id of the object that each renderer's listener follows. */
const followed = new WeakMap<BaseRenderer, number>();

/**
 * The renderer's listener. Like a camera, it faces −Z. It does nothing until it is in use, and of several the listener
 * follows the one that three.js updated last.
 * @example camera.add(new ListenerObject(renderer));
 */
export class ListenerObject extends BodyObject {
  override readonly type = 'ListenerObject';
  readonly #renderer: BaseRenderer;

  constructor(renderer: BaseRenderer) {
    super(renderer);
    this.#renderer = renderer;
  }

  /** The listener, brought up to date with this object's place in the scene. */
  get body(): Body {
    this.#claim();
    this.catchUp();
    return this.#renderer.listener;
  }

  override updateMatrixWorld(force?: boolean): void {
    this.#claim();
    super.updateMatrixWorld(force);
  }

  override updateWorldMatrix(...options: Parameters<Object3D['updateWorldMatrix']>): boolean {
    if (this.parent) this.#claim();
    else if (followed.get(this.#renderer) !== this.id) this.drive(undefined);
    return super.updateWorldMatrix(...options);
  }

  /** A renderer has one listener, so the copy in a cloned camera is a plain `Object3D`. */
  override clone(recursive?: boolean): this {
    return new Object3D().copy(this, recursive) as this;
  }

  /** The camera of a level that is still loading waits for its first picture. */
  protected override onConstructed(): void {
    if (this.parent && !followed.has(this.#renderer)) this.#claim();
    if (followed.get(this.#renderer) === this.id) this.catchUp();
  }

  protected override onRemoved(): void {
    if (followed.get(this.#renderer) === this.id) followed.delete(this.#renderer);
  }

  #claim(): void {
    if (followed.get(this.#renderer) === this.id) return;
    followed.set(this.#renderer, this.id);
    this.takeOver(this.#renderer.listener);
  }
}
