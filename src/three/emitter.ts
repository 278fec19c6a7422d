import { turnAbout } from '../adapter/facing.js';
import { checkRenderer, given, refuseTransform, snapshot } from '../adapter/options.js';
import type { Shape, Transform } from '../geometry/types.js';
import type { BaseRenderer, Emitter, EmitterSettings, Group, Named, Timing } from '../main/types.js';
import { BodyObject, RESET } from './body.js';
import { isInScene, nameOf } from './world.js';

/** The options of an `EmitterObject`: an emitter's settings, and its group. */
export type EmitterObjectOptions = EmitterSettings &
  Named & {
    /** The group that it belongs to, which cannot be changed later. */
    group?: Group;
  };

/** Options with which the constructor makes no emitter. The real ones follow. */
export const LATER = {};

/**
 * An emitter. Like `PositionalAudio`, and as `lookAt` expects, its cone points along +Z. Until `emitter` or a timed
 * `set` is first used, a clone or an object outside a scene has no emitter, so those that never sound cannot leak one.
 * @example mesh.add(new EmitterObject(renderer, { shape: shapeFromGeometry(mesh.geometry) }));
 */
export class EmitterObject extends BodyObject {
  override readonly type = 'EmitterObject';
  readonly #renderer: BaseRenderer;
  #emitter?: Emitter;
  #options: EmitterObjectOptions = {};
  #shape: Shape = { type: 'point' };
  #used = false;
  #disposed = false;

  constructor(renderer: BaseRenderer, options: EmitterObjectOptions = {}) {
    checkRenderer(renderer);
    refuseTransform(options, 'place the object, as any Object3D');
    const emitter = options === LATER ? undefined : createEmitter(renderer, options);
    super(renderer);
    this.#renderer = renderer;
    this.#emitter = emitter;
    this.drive(emitter);
    this.#remember(options);
  }

  /** The emitter, brought up to date with this object's place, so that what it plays starts there. */
  get emitter(): Emitter {
    const emitter = this.#use();
    this.catchUp();
    return emitter;
  }

  /** The shape last given to the constructor or to `set`. */
  get shape(): Shape {
    return this.#shape;
  }

  set shape(shape: Shape) {
    this.set({ shape });
  }

  /** As `emitter.set`, and remembered for `shape` and `clone`. */
  set(settings: EmitterSettings, options?: Timing): void {
    const [wasUsed, hadEmitter] = [this.#used, this.#emitter !== undefined];
    try {
      if (!this.#disposed) this.#use().set(settings, options);
    } finally {
      // With no timing, the settings are all that a later emitter needs.
      if (options === undefined) this.#used = wasUsed;
      if (!hadEmitter && !isInScene(this)) this.onRemoved();
    }
    this.#remember(settings);
  }

  /** A new, silent emitter with the same settings. */
  override clone(recursive?: boolean): this {
    const clone = new EmitterObject(this.#renderer, LATER);
    clone.#options = { ...this.#options };
    clone.#shape = this.#shape;
    return clone.copy(this, recursive) as this;
  }

  /** Disposes of the emitter. Taking the object out of the scene does not silence it. */
  override dispose(): void {
    this.#disposed = true;
    this.#emitter?.dispose();
    this.dispatchEvent({ type: 'dispose' });
  }

  [RESET](options: EmitterObjectOptions): void {
    this.#used = this.#disposed = false;
    this.onRemoved();
    this.#options = {};
    this.#shape = { type: 'point' };
    this.#remember(options);
    this.#use();
  }

  /** React makes objects that it then throws away, and tells nobody. */
  protected override onConstructed(): void {
    if (!isInScene(this)) this.onRemoved();
    this.catchUp();
  }

  protected override onRemoved(): void {
    if (this.#used) return;
    this.#emitter?.dispose();
    this.#emitter = undefined;
    this.drive(undefined);
  }

  /** Bodies face −Z. */
  protected override toBodyTransform(transform: Transform): Transform {
    return turnAbout(transform);
  }

  #use(): Emitter {
    this.#used = true;
    const name = this.#options.name ?? nameOf(this);
    // The constructor made it before the object could have a name or a parent.
    if (this.#emitter) return Object.assign(this.#emitter, { name });
    const emitter = createEmitter(this.#renderer, { ...this.#options, name });
    if (this.#disposed) emitter.dispose();
    this.#emitter = emitter;
    this.takeOver(emitter);
    return emitter;
  }

  #remember(settings: EmitterObjectOptions): void {
    Object.assign(this.#options, snapshot(given(settings)));
    this.#shape = settings.shape ?? this.#shape;
  }
}

/** At the origin, turned and mirrored as by `toBodyTransform`. */
function createEmitter(renderer: BaseRenderer, options: EmitterObjectOptions): Emitter {
  return renderer.createEmitter({ ...options, rotation: [0, 1, 0, 0], scale: [-1, 1, -1] });
}
