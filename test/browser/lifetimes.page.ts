import { createRenderer } from 'volumetric-audio';
import { noise, RATE } from '../support/measure.js';
import { failureOf, playConstant, renderOffline, sleep, until } from './rig.js';

const census = (context) =>
  new Promise((resolve) => {
    new AudioWorkletNode(context, 'census').port.onmessage = ({ data }) => resolve(data);
  });

export async function manyRenderers(count, transport) {
  const context = new AudioContext({ sampleRate: RATE });
  let portsClosed = 0;
  for (let i = 0; i < count; i++) {
    const renderer = await createRenderer(context, { transport, workletUrl: '/counted.js' });
    const { port } = renderer.node;
    port.close = () => {
      portsClosed++;
      port.close = MessagePort.prototype.close;
      port.close();
    };
    // An application may never have connected the renderer that it disposes of.
    if (i % 2) renderer.connect(context.destination);
    const playback = await playConstant(renderer, renderer.createEmitter());
    renderer.dispose();
    renderer.dispose();
    await playback.ended;
  }
  const settled = context.currentTime + 1;
  await until(() => context.currentTime > settled);
  const before = await census(context);
  await until(() => context.currentTime > settled + 0.2);
  const after = await census(context);
  const { state } = context;
  await context.close();
  return { created: after.created, stillRunning: after.calls - before.calls, ran: after.calls > 0, portsClosed, state };
}

/** Gives the last sample of each. With `dispose` off, the renderers are only dropped, as their contexts are. */
export async function manyOfflineContexts(count, dispose) {
  const levels = [];
  for (let i = 0; i < count; i++) {
    const { right } = await renderOffline(0.01, {}, (renderer) => {
      if (!dispose) renderer.dispose = () => {};
      return playConstant(renderer, renderer.createEmitter({ position: [2, 0, 0] }));
    });
    levels.push(right.at(-1));
  }
  return levels;
}

/** Leaves a playback, a clip and a flush pending, and then lets `fail` happen. */
async function failWhilePending(options, fail) {
  const context = new AudioContext({ sampleRate: RATE });
  const renderer = await createRenderer(context, options);
  const errors = [];
  renderer.onerror = (error) => errors.push(error.message);
  renderer.connect(context.destination);
  const playback = await playConstant(renderer, renderer.createEmitter());
  const clip = renderer.createClip({ sampleRate: 44100, channels: [noise(120 * 44100)] });
  const pending = failureOf(clip);
  await fail(context);
  await until(() => errors.length > 0);
  await playback.ended;
  const outcome = { pending: await pending, later: await failureOf(renderer.flush()), errors };
  renderer.dispose();
  await sleep(50);
  if (context.state !== 'closed') await context.close();
  return outcome;
}

export const closedContext = (transport) => failWhilePending({ transport }, (context) => context.close());

export const processorError = (transport) =>
  failWhilePending({ transport, workletUrl: '/counted.js' }, (context) => new AudioWorkletNode(context, 'sabotage'));

export async function closedWhileCreating() {
  const context = new AudioContext();
  const failure = failureOf(createRenderer(context));
  await context.close();
  return failure;
}
