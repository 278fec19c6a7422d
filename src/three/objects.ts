/** The listener and emitters as members of a three.js scene graph. */

import { Matrix4, Object3D } from 'three';
import { POSE_SIZE, POSITION_AT, ROTATION_AT, SCALE_AT } from '../geometry/pose.js';
import { NOT_FINITE, readTransform } from '../geometry/transform.js';
import type { Shape, Transform } from '../geometry/types.js';
import type { BaseRenderer, Body, Emitter, EmitterSettings, Group, Timing } from '../main/types.js';

const TELEPORT = { teleport: true };

/** Hands its world matrix to a body whenever three.js updates it, as `WebGLRenderer.render` does. */
abstract class BodyObject extends Object3D {
  readonly #body: Body;
  readonly #sent = new Matrix4();
  #placed = false;

  constructor(body: Body) {
    super();
    this.#body = body;
    // Being put somewhere is not travelling there: no glide, and no Doppler.
    this.addEventListener('added', () => {
      this.#placed = false;
    });
    // The first picture may be long after the first sound.
    queueMicrotask(() => this.catchUp());
  }

  override updateMatrixWorld(force?: boolean): void {
    super.updateMatrixWorld(force);
    this.#send();
  }

  protected catchUp(): void {
    this.updateWorldMatrix(true, false);
    this.#send();
  }

  protected abstract worldTransform(): Transform;

  /** A live transform drops scheduled motion, so an object that stands still sends none. */
  #send(): void {
    if (this.#sent.equals(this.matrixWorld)) return;
    this.#sent.copy(this.matrixWorld);
    this.#body.setTransform(this.worldTransform(), this.#placed ? undefined : TELEPORT);
    this.#placed = true;
  }
}

/**
 * The renderer's listener. Like a camera, it faces −Z.
 * @example camera.add(new ListenerObject(renderer));
 */
export class ListenerObject extends BodyObject {
  override readonly type = 'ListenerObject';
  readonly #listener: Body;
  readonly #transform = { matrix: this.matrixWorld };

  constructor(renderer: BaseRenderer) {
    super(renderer.listener);
    this.#listener = renderer.listener;
    this.#listener.setTransform(this.#transform, TELEPORT);
  }

  /** The listener, brought up to date with this object's place in the scene. */
  get body(): Body {
    this.catchUp();
    return this.#listener;
  }

  /** A renderer has one listener, so the copy in a cloned camera is a plain `Object3D`. */
  override clone(recursive?: boolean): this {
    return new Object3D().copy(this, recursive) as this;
  }

  protected override worldTransform(): Transform {
    this.#transform.matrix = this.matrixWorld;
    return this.#transform;
  }
}

export type EmitterObjectOptions = EmitterSettings & { group?: Group };

const pose = new Float64Array(POSE_SIZE);
const position = pose.subarray(POSITION_AT, ROTATION_AT);
const rotation = pose.subarray(ROTATION_AT, SCALE_AT);
const scale = pose.subarray(SCALE_AT);
const decomposed = { position, rotation, scale };

/**
 * An emitter. Like `PositionalAudio`, and as `lookAt` expects, its cone points along +Z.
 * @example mesh.add(new EmitterObject(renderer, { shape: shapeFromGeometry(mesh.geometry) }));
 */
export class EmitterObject extends BodyObject {
  override readonly type = 'EmitterObject';
  readonly #renderer: BaseRenderer;
  readonly #emitter: Emitter;
  readonly #options: EmitterObjectOptions;
  readonly #transform = { matrix: this.matrixWorld };

  constructor(renderer: BaseRenderer, options: EmitterObjectOptions = {}) {
    for (const field of ['position', 'rotation', 'scale', 'matrix']) {
      if (field in options) throw new TypeError(`options has no field "${field}"; place the object, as any Object3D`);
    }
    const emitter = renderer.createEmitter({ ...options, rotation: [0, 1, 0, 0], scale: [-1, 1, -1] });
    super(emitter);
    this.#renderer = renderer;
    this.#emitter = emitter;
    this.#options = { shape: { type: 'point' } };
    this.#remember(options);
  }

  /** The emitter, brought up to date with this object's place, so that what it plays starts there. */
  get emitter(): Emitter {
    this.catchUp();
    return this.#emitter;
  }

  /** The shape last given to the constructor or to `set`. */
  get shape(): Shape {
    return this.#options.shape as Shape;
  }

  /** As `emitter.set`, and remembered for `shape` and `clone`. */
  set(settings: EmitterSettings, options?: Timing): void {
    this.#emitter.set(settings, options);
    this.#remember(settings);
  }

  /** A new, silent emitter with the same settings. */
  override clone(recursive?: boolean): this {
    return new EmitterObject(this.#renderer, this.#options).copy(this, recursive) as this;
  }

  /** Disposes of the emitter. Taking the object out of the scene does not. */
  override dispose(): void {
    this.#emitter.dispose();
    this.dispatchEvent({ type: 'dispose' });
  }

  /** Bodies face −Z. Half a turn about Y aims the cone at +Z, and mirroring X and Z puts the shape back. */
  protected override worldTransform(): Transform {
    this.#transform.matrix = this.matrixWorld;
    if (readTransform('matrixWorld', this.#transform, pose, 0) === NOT_FINITE) return this.#transform;
    const x = rotation[0];
    const y = rotation[1];
    rotation[0] = -rotation[2];
    rotation[1] = rotation[3];
    rotation[2] = x;
    rotation[3] = -y;
    scale[0] *= -1;
    scale[2] *= -1;
    return decomposed;
  }

  #remember(settings: EmitterObjectOptions): void {
    const given = Object.entries(settings).filter(([, value]) => value !== undefined);
    Object.assign(this.#options, Object.fromEntries(given));
  }
}
