import { checkFlag, checkKeys, checkNumber } from '../common/check.js';
import { kernelCode } from '../engine/host/code.js';
import { Engine } from '../engine/host/engine.js';
import { RendererBase } from '../main/base-renderer.js';
import * as inspectionCode from '../main/inspection/code.js';
import * as obstacleCode from '../main/obstacles/code.js';
import * as roomCode from '../main/rooms/code.js';
import { Connection, shakeHands } from '../main/transport/link.js';
import { Session } from '../main/transport/session.js';
import type { OfflineRenderer, OfflineRendererOptions } from '../main/types.js';
import { RENDERER_KEYS, readConfig } from '../main/validate/options.js';
import { LISTENER_ID } from '../protocol/constants.js';

export type { Quat, Shape, Transform, Vec3 } from '../geometry/types.js';
export type * from '../main/types.js';

/** Frames in one call: 1 GiB per channel. */
const MAX_FRAMES = 1 << 28;
/** Readings that are taken on disposal, in simple shapes. */
const LAST_EFFORT = 16_384;

/**
 * The same engine with no Web Audio, for Node, workers and tests.
 * @example const renderer = await createOfflineRenderer(); const [left, right] = renderer.render(1);
 */
export async function createOfflineRenderer(options: OfflineRendererOptions = {}): Promise<OfflineRenderer> {
  checkKeys('options', options, [...RENDERER_KEYS, 'sampleRate']);
  const { sampleRate = 48_000 } = options;
  const config = readConfig(options, sampleRate);
  const engine = new Engine(config, await kernelCode());
  const link = linkTo(engine);
  return new LocalRenderer(new Session(config, link, await shakeHands(link, config), HOST), engine);
}

/** Nothing is ever late, and the engine's own count of frames is the clock. */
const HOST = { realTime: false, currentFrame: () => 0 };

function linkTo(engine: Engine): Connection {
  const link: Connection = new Connection((message) => link.receive(engine.receive(message, 0)));
  return link;
}

class LocalRenderer extends RendererBase implements OfflineRenderer {
  protected readonly obstacleCode = obstacleCode;
  protected readonly roomCode = roomCode;
  protected readonly inspectionCode = inspectionCode;
  private engine: Engine | null;
  private frames = 0;
  /** The engine has records for the handles up to this id. */
  private knownId = LISTENER_ID;

  constructor(session: Session, engine: Engine) {
    super(session, null);
    this.engine = engine;
    engine.pages.supply = (clip, page, frame) => session.feeder?.supply(clip, page, frame);
    session.readDirectly = ({ id, address }) => (id <= this.knownId && this.engine?.read(address)) || null;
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
    const { channelCount } = this;
    const channels = Array.from(
      { length: channelCount + +checkFlag('send', options.send) },
      () => new Float32Array(frames),
    );
    this.commit();
    this.engine?.process([], [channels.slice(0, channelCount), channels.slice(channelCount)], frames, 0);
    this.frames += frames;
    this.synchronize();
    return channels;
  }

  override dispose(): void {
    // Handles keep their last readings, and nothing keeps the engine.
    this.synchronize(LAST_EFFORT);
    super.dispose();
    this.engine = null;
  }

  private synchronize(effort = 0): void {
    this.commit();
    this.session.report(effort);
    this.knownId = this.session.lastId;
  }

  /** Sends the calls so far, and links the obstacles that they have made. */
  private commit(): void {
    const site = this.obstacles;
    this.session.outbox.commit();
    while (site?.unlinked) site.unlinked = this.engine?.receive({ kind: 'link' }, 0).more === true;
  }
}
