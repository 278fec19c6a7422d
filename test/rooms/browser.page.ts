import * as standardized from 'standardized-audio-context';
import type { Renderer } from 'volumetric-audio';
import { bufferSource, channelsOf, clipOf, failureOf, recordLive, renderOffline } from '../browser/rig.js';
import { noise, RATE } from '../support/measure.js';

const PACKAGE = `${location.origin}/dist/index.js`;
const ROOM = { shape: { type: 'cuboid', width: 10, height: 3, depth: 8 }, decay: 0.6, gain: 1 };
const SOURCE = { position: [1, 0, -1] };
const BURST = noise(RATE / 50);

const fire = async (renderer, at = 0.1) => renderer.playOneShot(await clipOf(renderer, BURST), { ...SOURCE, at });

let context: OfflineAudioContext;
let renderer: Renderer;

export async function openBuilt() {
  context = new OfflineAudioContext(2, 1.5 * RATE, RATE);
  renderer = await (await import(PACKAGE)).createRenderer(context);
  renderer.connect(context.destination);
  await fire(renderer);
  await renderer.flush();
}

/** A `change` is made in the same run, and so before the code can have come. */
export function addRoom(change) {
  const room = renderer.createRoom(ROOM);
  if (change) room.set(...change);
  return flush();
}

export const flush = () => failureOf(renderer.flush());
export const finish = () => channelsOf(context);

/** The same scene, with its change made once the room is in force. */
export async function changeLater(change) {
  const { left, right } = await renderOffline(1.5, {}, async (renderer) => {
    await fire(renderer);
    const room = renderer.createRoom(ROOM);
    await renderer.flush();
    room.set(...change);
  });
  return [left, right];
}

/** The room is created while the context runs, and a shot follows `flush()`. */
export function live(transport) {
  let running: Renderer;
  const setUp = (given) => {
    running = given;
  };
  return recordLive(3, { transport }, setUp, async () => {
    running.createRoom(ROOM);
    await running.flush();
    running.playOneShot(await clipOf(running, BURST), SOURCE);
  });
}

export function ring({ wrapped = false, input = false, reverb = 1 }) {
  const Context = wrapped ? standardized.OfflineAudioContext : OfflineAudioContext;
  const setUp = async (renderer, context) => {
    renderer.createRoom(ROOM);
    const emitter = renderer.createEmitter({ ...SOURCE, reverb });
    if (input) emitter.connectInput(bufferSource(context, [BURST], { at: 0.1 }));
    else emitter.play(await clipOf(renderer, BURST), { at: 0.1 });
  };
  return renderOffline(0, {}, setUp, new Context(2, 1.5 * RATE, RATE));
}
