/** Loads the processor into a context of any make, and creates its node. */

import { wrongType } from '../../common/check.js';
import { PROCESSOR_NAME, VERSION, VERSION_PROBE_NAME } from '../../protocol/version.js';
import type { AudioContextLike, RendererOptions } from '../types.js';
import { WORKLET_SOURCE } from '../worklet-source.generated.js';

type NodeFactory = NonNullable<RendererOptions['createNode']>;

const PASS_FACTORY =
  'Pass createNode: (context, name, options) => new AudioWorkletNode(context, name, options), with its class';

/** One address for the page's life, so that a context loads the module once however many calls race. */
let embeddedUrl: string | undefined;

export async function createWorkletNode(
  context: AudioContextLike,
  { workletUrl, createNode }: Pick<RendererOptions, 'workletUrl' | 'createNode'>,
  nodeOptions: AudioWorkletNodeOptions,
): Promise<AudioWorkletNode> {
  const worklet = workletOf(context);
  const factory = createNode ?? (await factoryFor(context));
  const create = (name: string, options: AudioWorkletNodeOptions): AudioWorkletNode => {
    checkOpen(context);
    return factory(context, name, options) as AudioWorkletNode;
  };

  // Web Audio has no way to ask whether a processor is registered, but to try it.
  try {
    return create(PROCESSOR_NAME, nodeOptions);
  } catch {
    await load(context, worklet, workletUrl);
  }
  try {
    return create(PROCESSOR_NAME, nodeOptions);
  } catch (cause) {
    checkOpen(context);
    const found = await loadedVersion(create);
    if (!workletUrl || found === VERSION) throw new Error(`Could not create the worklet node: ${cause}`, { cause });
    throw new Error(
      `workletUrl ${workletUrl} is ${found ? `version ${found}` : 'not the worklet'} of volumetric-audio, ` +
        `and the library is version ${VERSION}. Host this version's volumetric-audio/worklet there.`,
    );
  }
}

function workletOf(context: AudioContextLike): Worklet {
  const loose = context as { rawContext?: unknown; audioWorklet?: Worklet } & Partial<BaseAudioContext>;
  if (loose?.rawContext) throw new TypeError("context is Tone.js's wrapper: pass its rawContext");
  if (!loose?.destination || !loose.sampleRate) {
    throw wrongType('context', context, 'an AudioContext or OfflineAudioContext');
  }
  checkOpen(context);
  if (loose.audioWorklet) return loose.audioWorklet;
  throw new Error(
    'The context has no audioWorklet, which needs a secure context: serve the page by https or localhost.',
  );
}

function checkOpen(context: AudioContextLike): void {
  if (context.state === 'closed') throw new Error('The context is closed: create a new one.');
}

async function factoryFor(context: AudioContextLike): Promise<NodeFactory> {
  if (typeof AudioWorkletNode === 'undefined') {
    throw new TypeError(
      `There is no global AudioWorkletNode here, as in Node. ${PASS_FACTORY}, from the context's package, such as node-web-audio-api.`,
    );
  }
  // Unlike instanceof, the tag also knows a native context from another frame.
  if (Symbol.toStringTag in context) return (...args) => new AudioWorkletNode(...args);
  const foreign = (cause?: unknown): Error =>
    new TypeError(
      'context is from a wrapper, or a copy of standardized-audio-context, that this library cannot reach. ' +
        `${PASS_FACTORY}.`,
      { cause },
    );
  const wrapper = await import('standardized-audio-context').catch((cause) => Promise.reject(foreign(cause)));
  const WrappedNode = wrapper.AudioWorkletNode;
  if (!WrappedNode || !(wrapper.isAnyAudioContext(context) || wrapper.isAnyOfflineAudioContext(context))) {
    throw foreign();
  }
  return (...args) => new WrappedNode(...args);
}

async function load(context: AudioContextLike, worklet: Worklet, workletUrl?: string | URL): Promise<void> {
  if (!workletUrl) embeddedUrl ??= URL.createObjectURL(new Blob([WORKLET_SOURCE], { type: 'text/javascript' }));
  try {
    await worklet.addModule(String(workletUrl || embeddedUrl));
  } catch (cause) {
    checkOpen(context);
    // Browsers give one error for a missing file and for a blocked one, so the message covers both.
    const remedy = workletUrl
      ? `from workletUrl ${workletUrl}. Serve volumetric-audio/worklet there as JavaScript, and allow it in script-src`
      : 'from a blob: URL. Host volumetric-audio/worklet and pass it as workletUrl, or allow blob: in script-src';
    const wrapped =
      Symbol.toStringTag in context ? '' : ' A wrapped context needs blob: in script-src and connect-src.';
    throw new Error(`Could not load the worklet ${remedy} of the Content Security Policy.${wrapped}`, { cause });
  }
}

/** Asks the processor that every version registers. Gives `undefined` if there is none. */
function loadedVersion(
  create: (name: string, options: AudioWorkletNodeOptions) => AudioWorkletNode,
): Promise<string | undefined> {
  return new Promise<string>((resolve, reject) => {
    const probe = create(VERSION_PROBE_NAME, {});
    probe.onprocessorerror = reject;
    probe.port.onmessage = ({ data }) => {
      probe.port.close();
      resolve(data);
    };
  }).catch(() => undefined);
}
