import { checkKeys, wrongType } from '../common/check.js';
import { kernelCode } from '../engine/host/code.js';
import { QUANTA_RENDERED } from '../protocol/constants.js';
import type { ProcessorOptions } from '../protocol/messages.js';
import { RendererBase } from './base-renderer.js';
import { FADE_TIMEOUT, Patchbay } from './handles/patchbay.js';
import { canHaveMemory } from './transport/capacity.js';
import { Connection, shakeHands } from './transport/link.js';
import { Session } from './transport/session.js';
import { createWorkletNode } from './transport/worklet-node.js';
import type { AudioContextLike, Renderer, RendererOptions } from './types.js';
import { RENDERER_KEYS, readConfig } from './validate/options.js';

/** Milliseconds between looks at what has ended; without shared memory, between reports. */
const POLL_INTERVAL = 20;
/** Readings per report, in simple shapes. */
const POLL_EFFORT = 32;
const FLUSH_EFFORT = 1024;
/** Among more bodies or playbacks than this, readings are taken so many at a time, so that no quantum is held up. */
const PART_EFFORT = 128;
/** Milliseconds to wait for a last report from an offline context that has finished. */
const LAST_REPORT_TIMEOUT = 500;
/** Polls in a row at which the engine has not rendered, after which it is asked what has ended. */
const STALLED_POLLS = 5;

/**
 * Loads the worklet into a context, native or from standardized-audio-context, and starts a renderer in it.
 * @example const renderer = await createRenderer(context); renderer.connect(context.destination);
 */
export async function createRenderer(context: AudioContextLike, options: RendererOptions = {}): Promise<Renderer> {
  if (typeof context?.sampleRate !== 'number') {
    throw wrongType('context', context, 'an AudioContext or an OfflineAudioContext');
  }
  checkKeys('options', options, RENDERER_KEYS);
  const config = readConfig(options, context.sampleRate, isRealTime(context));
  const node = await createWorkletNode(context, options, {
    numberOfInputs: config.maxInputs,
    numberOfOutputs: 2 + config.maxGroupOutputs,
    outputChannelCount: [config.channelCount, 1, ...new Array(config.maxGroupOutputs).fill(config.channelCount)],
    // Each input keeps its own channels, which the engine mixes down.
    channelCountMode: 'max',
    processorOptions: { config, code: await kernelCode() } satisfies ProcessorOptions,
  });
  const link = new Connection((message, transfer) => node.port.postMessage(message, transfer));
  node.port.onmessage = ({ data }) => link.receive(data);
  const stopWatching = watch(context, node, link);
  try {
    const host = {
      realTime: isRealTime(context),
      mayGrow: canHaveMemory,
      currentFrame: () => Math.round(context.currentTime * context.sampleRate),
    };
    return new WebRenderer(
      new Session(config, link, await shakeHands(link, config), host),
      context,
      node,
      stopWatching,
    );
  } catch (error) {
    stopWatching();
    link.post({ kind: 'dispose', fade: false }, []);
    node.port.close();
    if (/out of memory/i.test(String(error))) {
      throw new RangeError(
        'Out of memory: there is no room for another renderer. Dispose of those that are not in use',
        { cause: error },
      );
    }
    if (!/WebAssembly|wasm/i.test(String(error))) throw error;
    throw new Error(
      "The mixing kernel could not start. It needs WebAssembly with SIMD, and a Content Security Policy must have 'wasm-unsafe-eval' in script-src",
      { cause: error },
    );
  }
}

function isRealTime(context: AudioContextLike): boolean {
  return !('startRendering' in context);
}

/** A hidden tab's timers may fire only once a minute, but the end of a silent source is always on time. */
function setAudioTimeout(context: BaseAudioContext, callback: () => void, seconds: number): void {
  if (context.state === 'closed') return;
  const source = context.createConstantSource();
  source.offset.value = 0;
  source.onended = () => {
    source.disconnect();
    callback();
  };
  source.connect(context.destination);
  source.start();
  source.stop(context.currentTime + seconds);
}

/** Tells the link when the context closes or the processor dies. Returns the function that stops it. */
function watch(context: AudioContextLike, node: AudioWorkletNode, link: Connection): () => void {
  const events = context as unknown as EventTarget;
  const onStateChange = (): void => {
    if (context.state === 'closed') link.onfailure(new Error('The audio context has closed. Create a new one'));
  };
  const onProcessorError = (): void => link.onfailure(new Error('The audio processor failed. Create a new renderer'));
  events.addEventListener('statechange', onStateChange);
  // Chromium names the event 'error'.
  const errorEvents = ['processorerror', 'error'];
  for (const name of errorEvents) node.addEventListener(name, onProcessorError);
  onStateChange();
  return () => {
    events.removeEventListener('statechange', onStateChange);
    for (const name of errorEvents) node.removeEventListener(name, onProcessorError);
  };
}

class WebRenderer extends RendererBase implements Renderer {
  readonly node: AudioWorkletNode;
  onerror: ((error: Error) => void) | null = null;
  protected readonly obstacleCode = () => import('./obstacles/code.js');
  protected readonly roomCode = () => import('./rooms/code.js');
  protected readonly inspectionCode = () => import('./inspection/code.js');
  private readonly context: AudioContextLike;
  private readonly stopWatching: () => void;
  private failure: Error | null = null;
  /** The engine's count of quanta at the last poll, and for how many polls that has stood. */
  private quanta = 0;
  private stalledPolls = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(session: Session, context: AudioContextLike, node: AudioWorkletNode, stopWatching: () => void) {
    super(session, new Patchbay(node, session.config));
    this.context = context;
    this.node = node;
    this.stopWatching = stopWatching;
    session.link.onfailure = (error) => this.fail(error);
    session.setAudioTimeout = (callback, seconds) => setAudioTimeout(context as BaseAudioContext, callback, seconds);
    session.onawait = () => this.pollSoon();
    (context as unknown as EventTarget).addEventListener('statechange', this.noteState);
    this.noteState();
    this.pollSoon();
  }

  get currentTime(): number {
    return this.context.currentTime;
  }

  connect<Destination extends object>(destination: Destination): Destination {
    this.session.requireOpen('connect');
    this.node.connect(destination as unknown as AudioNode, 0);
    return destination;
  }

  async flush(): Promise<void> {
    this.session.outbox.commit();
    for (const site of [this.obstacles, this.rooms]) if (site) await site.settle();
    await this.session.uploads.settled;
    const { places, statuses } = this.session;
    const effort = this.sounds && Math.max(places.used, statuses.used) > PART_EFFORT ? PART_EFFORT : FLUSH_EFFORT;
    for (let spent = 0; spent < FLUSH_EFFORT; spent += effort) await this.session.report(effort);
    if (this.failure !== null) throw this.failure;
  }

  override dispose(): void {
    if (this.sounds) setTimeout(() => this.node.disconnect(), FADE_TIMEOUT);
    else this.node.disconnect();
    super.dispose();
    this.letGo();
  }

  protected override get sounds(): boolean {
    return isRealTime(this.context) && this.context.state === 'running';
  }

  override get suspended(): boolean {
    return this.session.realTime && this.context.state !== 'running';
  }

  private readonly noteState = (): void => {
    if (this.context.state === 'running') this.session.heldPlays.release();
  };

  /** Whether the host has stopped asking for sound, so that nothing will come by shared memory. */
  private hasStalled(): boolean {
    const quanta = this.session.board.counters[QUANTA_RENDERED];
    this.stalledPolls = quanta === this.quanta ? this.stalledPolls + 1 : 0;
    this.quanta = quanta;
    return isRealTime(this.context) && this.stalledPolls % STALLED_POLLS === STALLED_POLLS - 1;
  }

  /** With shared memory this thread is left alone unless something is about to end. */
  private pollSoon(): void {
    const { session } = this;
    if (this.timer !== undefined || !session.open || (session.shared !== null && session.awaited.size === 0)) return;
    this.timer = setTimeout(async () => {
      if (session.shared === null) await session.report(POLL_EFFORT);
      else if (this.hasStalled()) await session.report(0);
      else session.collect();
      this.timer = undefined;
      this.pollSoon();
    }, POLL_INTERVAL);
  }

  private async fail(error: Error): Promise<void> {
    const { session, context } = this;
    if (!session.open) return;
    // An offline context closes when it has rendered, which is no failure.
    if (context.state === 'closed' && !isRealTime(context)) {
      await Promise.race([session.report(FLUSH_EFFORT), new Promise((done) => setTimeout(done, LAST_REPORT_TIMEOUT))]);
      session.collect();
    } else {
      this.failure = error;
    }
    session.close(error);
    this.letGo();
    if (this.failure === null) return;
    if (this.onerror === null) console.error(`volumetric-audio: ${error.message}`);
    else this.onerror(error);
  }

  private letGo(): void {
    clearTimeout(this.timer);
    this.stopWatching();
    (this.context as unknown as EventTarget).removeEventListener('statechange', this.noteState);
    this.node.port.onmessage = null;
    this.node.port.close();
  }
}
