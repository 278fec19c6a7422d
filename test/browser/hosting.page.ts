import * as standardized from 'standardized-audio-context';
import { createRenderer } from 'volumetric-audio';
import { RATE } from '../support/measure.js';
import { channelsOf, failureOf, playConstant, recordLive, renderOffline } from './rig.js';

export { createRenderer };

const offlineContext = () => new OfflineAudioContext(2, 1280, RATE);
const playOnRight = (renderer) => playConstant(renderer, renderer.createEmitter({ position: [2, 0, 0] }));
const summary = ({ right, transport }) => ({ level: right.at(-1), transport });

export const playLive = async (options) => summary(await recordLive(0.2, options, playOnRight));
export const playOffline = async (options, context) => summary(await renderOffline(0.1, options, playOnRight, context));
export const refusal = (options) => failureOf(createRenderer(offlineContext(), options));
const wrappedContext = () => new standardized.OfflineAudioContext(2, 1280, RATE);
export const wrappedRefusal = () => failureOf(createRenderer(wrappedContext()));
export const playWrapped = (options) => playOffline(options, wrappedContext());

/** The same page module under another address is another copy of the library, and of what it imports. */
const secondCopy = () => import(`${import.meta.url}?copy`);
export const wrapper = standardized;

export async function playTogether(copies) {
  const context = offlineContext();
  const makers = [createRenderer, copies === 2 ? (await secondCopy()).createRenderer : createRenderer];
  const renderers = await Promise.all(makers.map((create) => create(context)));
  for (const [i, renderer] of renderers.entries()) {
    renderer.connect(context.destination);
    await playConstant(renderer, renderer.createEmitter({ position: [i ? 4 : -2, 0, 0] }));
    await renderer.flush();
  }
  return { copies: new Set(makers).size, levels: (await channelsOf(context)).map((channel) => channel.at(-1)) };
}

export async function playPreloaded() {
  const context = offlineContext();
  await context.audioWorklet.addModule('/worklet.js');
  await context.audioWorklet.addModule('/worklet.js?again');
  return playOffline({ workletUrl: '/missing.js' }, context);
}

export async function playAfterFailure() {
  const context = offlineContext();
  const failure = await failureOf(createRenderer(context, { workletUrl: '/missing.js' }));
  return { failure, ...(await playOffline({ workletUrl: new URL('/worklet.js', location.href) }, context)) };
}

export async function openFrame(source) {
  const frame = Object.assign(document.createElement('iframe'), { src: source, allow: 'autoplay' });
  await new Promise((resolve) => document.body.appendChild(frame).addEventListener('load', resolve));
}

export async function playOnContextOfFrame() {
  await openFrame('/');
  return playOffline({}, new frames[0].OfflineAudioContext(2, 1280, RATE));
}

export async function playOnForeignWrapper() {
  const foreign = (await secondCopy()).wrapper;
  const context = new foreign.OfflineAudioContext(2, 1280, RATE);
  const failure = await failureOf(createRenderer(context));
  const createNode = (...args) => new foreign.AudioWorkletNode(...args);
  return { failure, ...(await playOffline({ createNode }, context)) };
}

/** Takes every WebAssembly memory that the page can have, as too many renderers would. */
export async function refusalWithNoMemory() {
  const memories = [];
  await failureOf(
    (async () => {
      for (;;) memories.push(new WebAssembly.Memory({ initial: 1 }));
    })(),
  );
  return { failure: await refusal(), taken: memories.length };
}

export async function badContexts() {
  const closed = new AudioContext();
  await closed.close();
  const contexts = [undefined, {}, new GainNode(offlineContext()), closed];
  return Promise.all(contexts.map((context) => failureOf(createRenderer(context))));
}
