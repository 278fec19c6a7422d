import { createRenderer } from 'volumetric-audio';
import { createOfflineRenderer } from 'volumetric-audio/offline';
import { RATE, signal } from '../support/measure.js';
import { clipOf, playConstant, sleep, until } from './rig.js';

const [LEFT, RIGHT] = [{ position: [-1, 0, 0] }, { position: [1, 0, 0] }];
/** Seconds of the context's time that are kept. */
const KEPT = 20;
/** Seconds of rendering, by which the browser has optimized the code that calls the kernel. */
const LONG = 120;

/** Keeps its input in shared memory, by the context's frame, whatever the size of a quantum. */
const TAP = `registerProcessor('tap', class extends AudioWorkletProcessor {
  constructor({ processorOptions }) { super(); this.channels = processorOptions; }
  process([input]) {
    input.forEach((samples, channel) => this.channels[channel].set(samples, currentFrame));
    return currentTime < ${KEPT - 1};
  }
});`;

/** Renderer → gain → tap, in a context that is running unless it is to wait for a click. */
async function open(transport, { renderSizeHint, running = true, output = 0 } = {}) {
  const context = new AudioContext({ sampleRate: RATE, renderSizeHint });
  await context.suspend();
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([TAP], { type: 'text/javascript' })));
  const channels = [0, 1].map(() => new Float32Array(new SharedArrayBuffer(4 * KEPT * RATE)));
  const tap = new AudioWorkletNode(context, 'tap', { processorOptions: channels });
  const renderer = await createRenderer(context, { transport, limiter: false });
  const gain = new GainNode(context);
  renderer.node.connect(gain, output).connect(tap).connect(context.destination);

  function wait(seconds) {
    const end = context.currentTime + seconds;
    return until(() => context.currentTime >= end);
  }

  async function finish(seconds) {
    await wait(seconds);
    const [left, right] = channels.map((samples) => samples.slice(0, Math.round(context.currentTime * RATE)));
    renderer.dispose();
    await context.close();
    return { left, right };
  }

  const level = (seconds, value = 1) => clipOf(renderer, new Float32Array(Math.round(seconds * RATE)).fill(value));
  if (running) await context.resume().then(() => wait(0.1));
  return { context, renderer, level, wait, finish, unplug: () => gain.disconnect(), plug: () => gain.connect(tap) };
}

/** Counts the playbacks that have ended so far. */
function counter() {
  const count = { ended: 0, add: (playback) => playback.ended.then(() => count.ended++) };
  return count;
}

export async function shotsWhileUnplugged(transport) {
  const { renderer, level, wait, finish, unplug, plug } = await open(transport);
  const [shot, count] = [await level(0.1, 0.5), counter()];
  unplug();
  for (let index = 0; index < 20; index++) {
    await wait(0.02);
    count.add(renderer.playOneShot(shot, { position: [0, 0, -1] }));
  }
  await wait(0.5);
  plug();
  await wait(0.5);
  const { ended } = count;
  return { ended, ...(await finish(0)) };
}

/** A clip that tells its own time starts at `at`. It is called for before the gap, or during it. */
export async function longSoundWhileUnplugged(transport, when) {
  const { context, renderer, wait, finish, unplug, plug } = await open(transport);
  const clock = await clipOf(
    renderer,
    signal(10 * RATE, (frame) => frame / RATE),
  );
  if (when === 'during') unplug();
  await wait(0.05);
  const at = context.currentTime + 0.2;
  renderer.playOneShot(clock, { ...RIGHT, at });
  await wait(0.3);
  if (when === 'before') unplug();
  await wait(0.5);
  plug();
  return { at, ...(await finish(0.3)) };
}

/** After a gap, one clip of 10 ms plays at once on the left, and one is scheduled on the right. */
export async function shortClipAfterGap(transport, renderSizeHint) {
  const { context, renderer, level, wait, finish, unplug, plug } = await open(transport, { renderSizeHint });
  const clip = await level(0.01);
  unplug();
  await wait(1);
  plug();
  const [called, quantum] = [context.currentTime, context.renderQuantumSize];
  const { ended } = renderer.playOneShot(clip, LEFT);
  renderer.playOneShot(clip, { ...RIGHT, at: called + 0.2 });
  await ended;
  return { called, quantum, took: context.currentTime - called, ...(await finish(0.4)) };
}

/** More one-shots than there are emitters, on the right, as from a game that goes on without sound. */
async function fireUnheard(renderer, shot) {
  const count = counter();
  for (let frame = 0; frame < 40; frame++) {
    for (let index = 0; index < (frame < 30 ? 50 : 1); index++) count.add(renderer.playOneShot(shot, RIGHT));
    await sleep(16);
  }
  await sleep(500);
  return count;
}

export async function shotsWhileSuspended(transport, running) {
  const { context, renderer, level, wait, finish } = await open(transport, { running });
  const shot = await level(0.05);
  await context.suspend();
  const count = await fireUnheard(renderer, shot);
  await context.resume();
  await wait(0.5);
  const { ended } = count;
  return { ended, ...(await finish(0)) };
}

/** On the left: 0.1 s at 1 from the start, a loop at 2, and 0.1 s at 4 from 0.2 s on. */
export async function sceneBeforeFirstClick(transport, withShots) {
  const { context, renderer, level, finish } = await open(transport, { running: false });
  const [clip, start] = [await level(0.1), context.currentTime];
  renderer.createEmitter(LEFT).play(clip);
  renderer.createEmitter(LEFT).play(clip, { loop: true, gain: 2 });
  renderer.playOneShot(clip, { ...LEFT, gain: 4, at: start + 0.2 });
  await (withShots ? fireUnheard(renderer, clip) : sleep(700));
  await context.resume();
  return { start, ...(await finish(0.5)) };
}

/** The context is still suspended when the click's handler fires its sound. */
export async function shotFromFirstClick(transport) {
  const { context, renderer, level, finish } = await open(transport, { running: false });
  const clip = await level(0.05);
  await sleep(300);
  context.resume();
  renderer.playOneShot(clip, RIGHT);
  return finish(0.4);
}

export async function disposeWhileSounding(transport, output) {
  const { renderer, wait, finish } = await open(transport, { output });
  await playConstant(renderer, renderer.createEmitter({ ...LEFT, send: 1 }), { fade: 0.02 });
  await wait(0.2);
  renderer.dispose();
  return finish(0.3);
}

/** The send comes back through a delay and sounds on the right, beside a constant on the left. */
export async function sendFedBack(transport) {
  const { context, renderer, finish } = await open(transport);
  const delay = new DelayNode(context, { delayTime: 0.01 });
  renderer.node.connect(delay, 1);
  renderer.createEmitter(RIGHT).connectInput(delay);
  await playConstant(renderer, renderer.createEmitter({ ...LEFT, send: 0.5 }));
  return finish(0.4);
}

/** Notes the WebAssembly memories and shared buffers that its thread meets. It travels as text, so it names nothing outside. */
function watchMemory() {
  const seen = [];
  const note = (value) => {
    const isMemory = value instanceof WebAssembly.Memory || value?.[Symbol.toStringTag] === 'SharedArrayBuffer';
    if (isMemory && !seen.some((held) => held.deref() === value)) seen.push(new WeakRef(value));
    return value;
  };
  for (const [{ prototype }, name] of [
    [WebAssembly.Instance, 'exports'],
    [MessageEvent, 'data'],
  ]) {
    const { get } = Object.getOwnPropertyDescriptor(prototype, name);
    Object.defineProperty(prototype, name, {
      get() {
        const value = note(get.call(this));
        if (value?.constructor === Object || name === 'exports') Object.values(value).forEach(note);
        return value;
      },
    });
  }
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct: (Memory, [limits]) => note(new Memory(limits)) });
  return function bytesHeld() {
    gc();
    const held = seen.map((reference) => reference.deref());
    return held.reduce((bytes, memory) => bytes + ((memory?.buffer ?? memory)?.byteLength ?? 0), 0);
  };
}

/** A renderer, and the function that gives the bytes that its engine's thread still holds. */
async function watched(host, transport) {
  if (host === 'offline') {
    const bytesHeld = watchMemory();
    return { bytesHeld, renderer: await createOfflineRenderer({ transport }), close() {} };
  }
  const context =
    host === 'live' ? new AudioContext({ sampleRate: RATE }) : new OfflineAudioContext(2, LONG * RATE, RATE);
  const source = `const bytesHeld = (${watchMemory})();
    registerProcessor('scales', class extends AudioWorkletProcessor {
      constructor() { super(); this.port.onmessage = () => this.port.postMessage(bytesHeld()); }
      process() { return true; }
    });`;
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
  const { port } = new AudioWorkletNode(context, 'scales');
  const renderer = await createRenderer(context, { transport });
  renderer.connect(context.destination);
  const bytesHeld = () =>
    new Promise((resolve) => {
      port.onmessage = ({ data }) => resolve(data);
      port.postMessage(null);
    });
  return { bytesHeld, renderer, context, close: () => context.close() };
}

/** Gives the bytes held once they are no more than `wanted`, or after five seconds. */
async function settle(bytesHeld, wanted) {
  for (let turn = 0; turn < 50 && (await bytesHeld()) > wanted; turn++) await sleep(100);
  return bytesHeld();
}

const silence = (renderer, mebibytes) => clipOf(renderer, new Float32Array((mebibytes * 2 ** 20) / 4));

export async function handlesAfterDisposal(host, transport) {
  const { renderer, bytesHeld, close } = await watched(host, transport);
  const [clip, group] = [await silence(renderer, 32), renderer.createGroup()];
  const emitter = renderer.createEmitter({ group });
  globalThis.handles = { renderer, clip, group, emitter, playback: emitter.play(clip, { loop: true }) };
  await renderer.flush();
  const before = await bytesHeld();
  renderer.dispose();
  const after = await settle(bytesHeld, 2 ** 21);
  await close();
  return { before, after };
}

export async function disposalAfterLongRender(host) {
  const { renderer, bytesHeld, context } = await watched(host, 'shared-memory');
  renderer.createEmitter().play(await silence(renderer, 32), { loop: true });
  await renderer.flush();
  const before = await bytesHeld();
  if (context) await context.startRendering();
  else for (let frame = 0; frame < LONG * RATE; frame += 128) renderer.render(128 / RATE);
  renderer.dispose();
  return { before, after: await settle(bytesHeld, 2 ** 21) };
}

/** Each level's clips are of other sizes, and are disposed of while they play. Gives the bytes held with each. */
export async function levelAfterLevel(host, transport) {
  const { renderer, bytesHeld, close } = await watched(host, transport);
  const held = [];
  for (const sizes of [[8, 8, 8], [24], [3, 20], [12, 1, 11], [24]]) {
    const clips = await Promise.all(sizes.map((size) => silence(renderer, size)));
    const playbacks = clips.map((clip) => renderer.playOneShot(clip, RIGHT));
    renderer.render?.(0.1);
    held.push(await bytesHeld());
    for (const clip of clips) clip.dispose();
    for (const playback of playbacks) playback.stop();
    renderer.render?.(0.1);
    await Promise.all(playbacks.map(({ ended }) => ended));
  }
  renderer.dispose();
  await close();
  return held;
}

/** Workers come, move a car, and are terminated, while one more drives on. Gives the bytes held for them. */
export async function terminatedWorkers(count) {
  const { renderer, bytesHeld, close } = await watched('live', 'shared-memory');
  const cars = Array.from({ length: count + 1 }, () => renderer.createEmitter());
  async function drive(car) {
    const worker = new Worker('/test/browser/mover.worker.ts', { type: 'module' });
    const handle = renderer.share({ car });
    worker.postMessage(handle, [handle.port]);
    await until(() => car.read()?.position[0] > 2.2);
    return worker;
  }
  const survivor = await drive(cars[0]);
  const base = await bytesHeld();
  const workers = await Promise.all(cars.slice(1).map(drive));
  const driving = (await bytesHeld()) - base;
  for (const worker of workers) worker.terminate();
  const terminated = (await settle(bytesHeld, base)) - base;
  await sleep(300);
  const places = () => cars.map((car) => car.read().position[0]);
  const before = places();
  await sleep(300);
  const moved = places().map((x, index) => x > before[index]);
  survivor.terminate();
  renderer.dispose();
  await close();
  return { driving, terminated, moved };
}
