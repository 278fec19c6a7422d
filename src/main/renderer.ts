import { checkKeys, wrongType } from '../common/check.js';
import type { EngineConfig } from '../protocol/messages.js';
import { RendererBase } from './base-renderer.js';
import { Inputs } from './inputs.js';
import { Link, shakeHands } from './link.js';
import { RENDERER_KEYS, readConfig } from './options.js';
import { Session } from './session.js';
import type { AudioContextLike, Renderer, RendererOptions } from './types.js';
import { createWorkletNode } from './worklet-node.js';

/** Milliseconds between looks at what has ended; without shared memory, between reports. */
const POLL_INTERVAL = 20;
/** Readings per report, in simple shapes. */
const POLL_EFFORT = 32;
const FLUSH_EFFORT = 1024;
/** Milliseconds to wait for a last report from an offline context that has finished. */
const LAST_REPORT_TIMEOUT = 500;

/**
 * Loads the worklet into a context, native or from standardized-audio-context, and starts a renderer in it.
 * @example const renderer = await createRenderer(context); renderer.connect(context.destination);
 */
export async function createRenderer(context: AudioContextLike, options: RendererOptions = {}): Promise<Renderer> {
  if (typeof context?.sampleRate !== 'number') {
    throw wrongType('context', context, 'an AudioContext or an OfflineAudioContext');
  }
  checkKeys('options', options, RENDERER_KEYS);
  const config = readConfig(options, context.sampleRate);
  const node = await createWorkletNode(context, options, {
    numberOfInputs: config.maxInputs,
    numberOfOutputs: 2,
    outputChannelCount: [2, 1],
    channelCount: 2,
    channelCountMode: 'explicit',
    processorOptions: config satisfies EngineConfig,
  });
  const link = new Link((message, transfer) => node.port.postMessage(message, transfer));
  node.port.onmessage = ({ data }) => link.receive(data);
  const stopWatching = watch(context, node, link);
  try {
    return new WebRenderer(new Session(config, link, await shakeHands(link, config)), context, node, stopWatching);
  } catch (error) {
    stopWatching();
    link.post({ kind: 'dispose' }, []);
    node.port.close();
    if (!/WebAssembly|wasm/i.test(String(error))) throw error;
    throw new Error(
      "The mixing kernel could not start. It needs WebAssembly with SIMD, and a Content Security Policy must have 'wasm-unsafe-eval' in script-src",
      { cause: error },
    );
  }
}

/** Tells the link when the context closes or the processor dies. Returns the function that stops it. */
function watch(context: AudioContextLike, node: AudioWorkletNode, link: Link): () => void {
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
  private readonly context: AudioContextLike;
  private readonly stopWatching: () => void;
  private failure: Error | null = null;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(session: Session, context: AudioContextLike, node: AudioWorkletNode, stopWatching: () => void) {
    super(session, new Inputs(session, node));
    this.context = context;
    this.node = node;
    this.stopWatching = stopWatching;
    session.link.onfailure = (error) => this.fail(error);
    session.onawait = () => this.pollSoon();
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
    await this.report(FLUSH_EFFORT);
    if (this.failure !== null) throw this.failure;
  }

  override dispose(): void {
    super.dispose();
    this.node.disconnect();
    this.letGo();
  }

  private async report(effort: number): Promise<void> {
    const { session } = this;
    // A request fails only when the renderer ends, and `failure` then says whether that was an error.
    const reply = await session.link.request({ kind: 'report', effort }).catch(() => null);
    session.absorb(reply?.report);
  }

  /** With shared memory this thread is left alone unless something is about to end. */
  private pollSoon(): void {
    const { session } = this;
    if (this.timer !== undefined || !session.open || (session.shared !== null && session.awaited.size === 0)) return;
    this.timer = setTimeout(async () => {
      if (session.shared === null) await this.report(POLL_EFFORT);
      else session.collect();
      this.timer = undefined;
      this.pollSoon();
    }, POLL_INTERVAL);
  }

  private async fail(error: Error): Promise<void> {
    const { session, context } = this;
    if (!session.open) return;
    // An offline context closes when it has rendered, which is no failure.
    if (context.state === 'closed' && 'startRendering' in context) {
      await Promise.race([this.report(FLUSH_EFFORT), new Promise((done) => setTimeout(done, LAST_REPORT_TIMEOUT))]);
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
    this.node.port.onmessage = null;
    this.node.port.close();
  }
}
