import { OBSTACLE_WORKSPACE } from '../../common/records.generated.js';
import type { Steps } from '../../common/slices.js';
import { MAX_TRIANGLES } from '../../geometry/obstacles/read.js';
import type { Block, Source } from '../../geometry/read/source.js';
import { AT_ONCE } from '../../protocol/batch.js';
import type { ReflectionControl } from '../reflections.js';
import { type CodeSource, type Job, Site } from '../site.js';
import type { Session } from '../transport/session.js';
import type * as Code from './code.js';

/** The triangles that a shape has a renderer store, by what they are stored for. */
export type Weights = Map<Source, number>;

/** What a renderer's obstacles share: the limit on their triangles, their blocks, and the linking of new ones. */
export class ObstacleSite extends Site<typeof Code> {
  /** Set by each new block, until the engine is asked to link it. */
  unlinked = false;
  /** In a live context: whether the caller's present run has queued a shape, and the disposals that wait for its end. */
  private runHasShapes = false;
  private readonly disposals: (() => void)[] = [];
  private opened = false;
  private linking: Promise<void> | null = null;
  private triangles = 0;
  /** How many obstacles have each source, and each block. */
  private readonly sources = new Map<Source, number>();
  private readonly assets = new Map<Block, { address: number; users: number }>();

  constructor(
    session: Session,
    source: CodeSource<typeof Code>,
    private readonly reflections: ReflectionControl,
  ) {
    super(session, source, 'obstacles');
  }

  /** Call before a shape is built. The first time grows the memory, which is why the caller's own task is spared it. */
  open(): void {
    if (this.opened) return;
    this.reflections.prepareForObstacles(OBSTACLE_WORKSPACE.BYTES);
    this.session.send('openObstacles', this.session.store.allocate(OBSTACLE_WORKSPACE.BYTES).address);
    this.opened = true;
  }

  /** Counts a shape's triangles in place of another's. Past the limit it throws, and changes nothing. */
  count(added: Weights, removed: Weights = new Map()): void {
    this.tally(added, 1);
    this.tally(removed, -1);
    const { triangles } = this;
    if (triangles <= MAX_TRIANGLES) return;
    this.tally(removed, 1);
    this.tally(added, -1);
    throw new RangeError(
      `That would be ${triangles} triangles, and the limit is ${MAX_TRIANGLES}. ` +
        'A shape from prepareShape() counts once, however many obstacles have it',
    );
  }

  queueShape(job: Job<typeof Code>, body: { dispose(): void }, large: boolean): void {
    this.runHasShapes = true;
    this.session.outbox.atEndOfRun(this.endRun);
    this.build(job, body, large);
  }

  /** An obstacle that is disposed of in the run that makes its successor stays until that is in force. */
  afterThisRunsShapes(dispose: () => void): void {
    if (this.buildsAtOnce) {
      dispose();
      return;
    }
    this.disposals.push(dispose);
    this.session.outbox.atEndOfRun(this.endRun);
  }

  /** Where there is no deadline, uploads arrive before the commands that follow them. */
  afterUploads(send: () => void): void {
    if (this.session.realTime) this.session.uploads.settled.then(send);
    else send();
  }

  private readonly endRun = (): void => {
    const disposals = this.disposals.splice(0);
    const disposeAll = (): void => {
      for (const dispose of disposals) dispose();
    };
    if (this.runHasShapes && disposals.length > 0) this.build(() => this.later(disposeAll), { dispose: disposeAll });
    else disposeAll();
    this.runHasShapes = false;
  };

  private *later(send: () => void): Steps<void> {
    yield this.afterUploads(send);
  }

  /** Sends the blocks that the engine does not have yet, and holds them all. Returns whether any was new. */
  hold(blocks: readonly Block[]): boolean {
    const known = this.assets.size;
    for (const block of blocks) {
      const asset = this.assets.get(block) ?? { address: this.session.store.createAsset(block.numbers), users: 0 };
      this.assets.set(block, asset);
      asset.users++;
    }
    return this.assets.size > known;
  }

  /** Makes an asset that lists blocks that are held, for the command that is sent next. */
  list(blocks: readonly Block[]): number {
    const { session } = this;
    const region = session.store.write(Float64Array.from(blocks, (block) => this.assets.get(block)?.address ?? 0));
    const list = session.store.allocateAssetRecord(region);
    session.send('createAssetList', list, AT_ONCE, { data: region.address, length: blocks.length });
    return list;
  }

  release(blocks: readonly Block[]): void {
    for (const block of blocks) {
      const asset = this.assets.get(block);
      if (!asset || --asset.users > 0) continue;
      this.assets.delete(block);
      this.session.send('release', asset.address);
    }
  }

  private tally(weights: Weights, change: number): void {
    for (const [source, triangles] of weights) {
      const before = this.sources.get(source) ?? 0;
      if (before === 0 || before + change === 0) this.triangles += change * triangles;
      if (before + change > 0) this.sources.set(source, before + change);
      else this.sources.delete(source);
    }
  }

  /** The audio thread links between its blocks, a little for each message. One message is on its way at a time. */
  protected override async work(large: boolean): Promise<void> {
    await super.work(large);
    if (this.unlinked) this.linking ??= this.link();
    await this.linking;
  }

  private async link(): Promise<void> {
    const { session } = this;
    do {
      this.unlinked = false;
      session.outbox.commit();
      // A request fails only when the renderer ends.
      const reply = await session.link.request({ kind: 'link' }).catch(() => null);
      this.unlinked ||= reply?.more === true;
    } while (this.unlinked && session.open);
    this.linking = null;
  }
}
