import { checkFlag, checkKeys, checkNumber } from '../common/check.js';
import { Engine } from '../engine/engine.js';
import { RendererBase } from '../main/base-renderer.js';
import { Link, shakeHands } from '../main/link.js';
import { RENDERER_KEYS, readConfig } from '../main/options.js';
import { Session } from '../main/session.js';
import type { OfflineRenderer, OfflineRendererOptions } from '../main/types.js';

export type { Quat, Shape, Transform, Vec3 } from '../geometry/types.js';
export type * from '../main/types.js';

/** Frames in one call: 1 GiB per channel. */
const MAX_FRAMES = 1 << 28;

/**
 * The same engine with no Web Audio, for Node, workers and tests.
 * @example const renderer = await createOfflineRenderer(); const [left, right] = renderer.render(1);
 */
export async function createOfflineRenderer(options: OfflineRendererOptions = {}): Promise<OfflineRenderer> {
  checkKeys('options', options, [...RENDERER_KEYS, 'sampleRate']);
  const { sampleRate = 48_000 } = options;
  const config = readConfig(options, sampleRate);
  const engine = new Engine(config);
  const link: Link = new Link((message) => link.receive(engine.receive(message)));
  return new LocalRenderer(new Session(config, link, await shakeHands(link, config)), engine);
}

class LocalRenderer extends RendererBase implements OfflineRenderer {
  private readonly engine: Engine;
  private frames = 0;

  constructor(session: Session, engine: Engine) {
    super(session, null);
    this.engine = engine;
    session.readDirectly = (slot) => engine.read(slot);
  }

  get currentTime(): number {
    return this.frames / this.sampleRate;
  }

  async flush(): Promise<void> {
    if (this.session.open) this.synchronize();
  }

  render(seconds: number, options: { send?: boolean } = {}): Float32Array<ArrayBuffer>[] {
    this.session.requireOpen('render');
    checkKeys('options', options, ['send']);
    const longest = Math.floor(MAX_FRAMES / this.sampleRate);
    const frames = Math.round(checkNumber('seconds', seconds, 0, longest) * this.sampleRate);
    const channels = Array.from({ length: checkFlag('send', options.send) ? 3 : 2 }, () => new Float32Array(frames));
    this.session.outbox.commit();
    this.engine.process([], [channels.slice(0, 2), channels.slice(2)], frames);
    this.frames += frames;
    this.synchronize();
    return channels;
  }

  private synchronize(): void {
    this.session.outbox.commit();
    this.session.absorb(this.engine.receive({ kind: 'report', effort: 0 }).report);
  }
}
