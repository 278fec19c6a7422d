// What the page modules share. It runs in the browser.
import { createRenderer } from 'volumetric-audio';
import { RATE } from '../support/measure.js';

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export async function until(condition) {
  while (!condition()) await sleep(5);
}

/** Gives the message with which `promise` rejects. */
export const failureOf = (promise) =>
  promise.then(
    () => 'resolved',
    (error) => `${error.name}: ${error.message}`,
  );

export const clipOf = (renderer, samples) => renderer.createClip({ sampleRate: RATE, channels: [samples] });

/** Loops a constant 1, so that the output is the emitter's gains themselves. */
export async function playConstant(renderer, emitter, options) {
  return emitter.play(await clipOf(renderer, new Float32Array(256).fill(1)), { loop: true, ...options });
}

/** A live context that waits, so that a scene can be set up to the frame however slow the machine is. */
export async function suspendedContext() {
  const context = new AudioContext({ sampleRate: RATE });
  await context.suspend();
  return context;
}

/** Records `source` from the context's next quantum on. `frames()` needs shared memory. */
export async function record(context, source, seconds) {
  await context.audioWorklet.addModule('/test/browser/recorder.worklet.ts');
  const progress = globalThis.SharedArrayBuffer && new Int32Array(new SharedArrayBuffer(4));
  const recorder = new AudioWorkletNode(context, 'recorder', {
    processorOptions: { frames: 128 * Math.ceil((seconds * RATE) / 128), progress },
  });
  source.connect(recorder).connect(context.destination);
  return {
    frames: () => Atomics.load(progress, 0),
    channels: new Promise((resolve) => {
      recorder.port.onmessage = ({ data }) => resolve(data);
    }),
  };
}

/** Sets a scene up in a suspended live context, then runs `during`, and gives what sounded. */
export async function recordLive(seconds, options, setUp, during = () => {}) {
  const context = await suspendedContext();
  const renderer = await createRenderer(context, options);
  const recording = await record(context, renderer, seconds);
  await setUp(renderer, context);
  await renderer.flush();
  await context.resume();
  const result = await during(context, recording);
  const [left, right] = await recording.channels;
  const { transport } = renderer;
  renderer.dispose();
  await context.close();
  return { left, right, transport, ...result };
}

export async function channelsOf(context) {
  const buffer = await context.startRendering();
  return Array.from({ length: buffer.numberOfChannels }, (_, i) => buffer.getChannelData(i));
}

export async function renderOffline(
  seconds,
  options,
  setUp,
  context = new OfflineAudioContext(2, seconds * RATE, RATE),
) {
  const renderer = await createRenderer(context, options);
  renderer.connect(context.destination);
  await setUp(renderer, context);
  await renderer.flush();
  const [left, right] = await channelsOf(context);
  const { transport } = renderer;
  renderer.dispose();
  return { left, right, transport };
}

/** A started source node with these channels. */
export function bufferSource(context, channels, { at = 0, loop = false } = {}) {
  const source = context.createBufferSource();
  const buffer = context.createBuffer(channels.length, channels[0].length, RATE);
  for (const [i, samples] of channels.entries()) buffer.copyToChannel(samples, i);
  Object.assign(source, { buffer, loop }).start(at);
  return source;
}
