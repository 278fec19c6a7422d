import { checkKeys, checkName } from '../../common/check.js';
import { runAtOnce, type Steps } from '../../common/slices.js';
import { MAX_OBSTACLES } from '../../geometry/obstacles/layout.js';
import { readSurface, weigh } from '../../geometry/obstacles/read.js';
import type { Block, Source } from '../../geometry/read/source.js';
import { toPose } from '../../geometry/transform.js';
import type { Triple } from '../../geometry/triple.js';
import { AT_ONCE, type Frames, NOW } from '../../protocol/batch.js';
import { BodyHandle, checkFirstPose } from '../handles/body.js';
import { checkGroup, type GroupHandle } from '../handles/group.js';
import type { Session } from '../transport/session.js';
import type { Obstacle, ObstacleOptions, ObstacleSettings, Timing } from '../types.js';
import { TRANSFORM_KEYS } from '../validate/keyframes.js';
import { SET_FADE, STOP_FADE } from '../validate/options.js';
import { checkMaterial, DEFAULT_MATERIAL } from './materials.js';
import type { ObstacleSite, Weights } from './site.js';

/** Checking more has taken enough of the caller's task. */
const FEW_TRIANGLES = 5000;

export class ObstacleHandle extends BodyHandle implements Obstacle {
  private readonly site: ObstacleSite;
  private readonly group: GroupHandle | null;
  /** The inspector draws it from here. */
  private readonly owner: { source: Source };
  /** Its shapes are built for the scale that it was created with. */
  private readonly scale: Triple;
  /** Of the last shape that it was given, and of the last that the engine was sent. */
  private weights: Weights;
  private blocks: readonly Block[] = [];
  /** Counts the shapes that it has been given with no time. Each makes those before it needless. */
  private untimedShapes = 0;

  constructor(session: Session, site: ObstacleSite, options: ObstacleOptions) {
    checkKeys('options', options, [...TRANSFORM_KEYS, 'shape', 'material', 'group', 'name']);
    const name = checkName(options.name);
    const pose = checkFirstPose('options', options);
    const { material = DEFAULT_MATERIAL } = options;
    const transmission = checkMaterial(material);
    const group = checkGroup('group', options.group, session);
    const source = runAtOnce(readSurface('shape', options.shape));
    if (site.places.used === MAX_OBSTACLES) {
      throw new RangeError(
        `A renderer has at most ${MAX_OBSTACLES} obstacles. Make those that never move the parts of a union`,
      );
    }
    const frames = session.checkTiming({}, STOP_FADE);
    const weights = weigh(source);
    site.count(weights);
    const owner = { name, id: ++session.lastId, source, free() {} };
    const address = session.store.allocateRecord('obstacle', owner);
    const slot = site.places.take();
    super(session, address, session.config.places - 1 - slot, owner.id);
    this.owner = owner;
    this.site = site;
    this.group = group;
    this.weights = weights;
    const { x, y, z } = toPose('options', options).scale;
    this.scale = [x, y, z].map((factor) => Math.abs(factor) || 1);
    group?.members.add(this);
    const { id, place } = this;
    const { serial } = session.outbox.live;
    session.send('createObstacle', address, AT_ONCE, { id, place, serial, group: group?.address, slot });
    session.send('setObstacle', address, AT_ONCE, transmission);
    this.begin(pose);
    this.queueShape(source, frames, () => this.dispose());
  }

  set(settings: ObstacleSettings, options: Timing = {}): void {
    if (!this.usable) return;
    checkKeys('settings', settings, ['material', 'shape']);
    const frames = this.session.checkTiming(options, SET_FADE);
    const { material, shape } = settings;
    const transmission = material === undefined ? null : checkMaterial(material);
    if (shape !== undefined) {
      const source = runAtOnce(readSurface('shape', shape));
      const weights = weigh(source);
      const former = this.weights;
      this.site.count(weights, former);
      this.weights = weights;
      this.queueShape(source, frames, () => {
        if (this.weights !== weights || !this.usable) return;
        this.site.count(former, weights);
        this.weights = former;
      });
    }
    if (transmission) this.session.send('setObstacle', this.address, frames, transmission);
  }

  dispose(): void {
    if (!this.usable) return;
    const { session, site } = this;
    this.disposed = true;
    session.outbox.live.withdraw(this.place);
    site.count(new Map(), this.weights);
    this.group?.members.delete(this);
    site.afterThisRunsShapes(() => {
      session.send('disposeObstacle', this.address);
      site.places.release(session.config.places - 1 - this.place);
      site.release(this.blocks);
    });
  }

  /** `undo` is called if it cannot be built, as for want of memory. */
  private queueShape(source: Source, frames: Frames, undo: () => void): void {
    const number = frames.at === NOW ? ++this.untimedShapes : Infinity;
    const large = !source.shared && (this.weights.get(source) ?? 0) > FEW_TRIANGLES;
    this.site.queueShape(
      (code) => this.deliver(code.buildObstacle(source, this.scale), source, number, frames),
      { dispose: undo },
      large,
    );
  }

  /** Builds a shape's blocks, unless it is disposed of meanwhile, and has the engine take them once they have arrived. */
  private *deliver(steps: Steps<readonly Block[]>, source: Source, number: number, frames: Frames): Steps<void> {
    const { session, site } = this;
    if (number < this.untimedShapes) return;
    yield site.open();
    for (let step = steps.next(); this.usable; step = steps.next()) {
      if (!step.done) {
        yield source.onStep?.();
        continue;
      }
      const blocks = step.value;
      const isNew = site.hold(blocks);
      site.afterUploads(() => {
        if (!this.usable) {
          site.release(blocks);
          return;
        }
        session.send('setObstacle', this.address, frames, { blocks: site.list(blocks), isNew: +isNew });
        site.unlinked ||= isNew;
        site.release(this.blocks);
        this.blocks = blocks;
        this.owner.source = source;
      });
      return;
    }
  }
}
