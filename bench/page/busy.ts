// A scene that does what a game does, for as long as it is stepped.
import type { BaseRenderer, Emitter, EmitterSettings, Output } from 'volumetric-audio';
import { clipOf, createClips, createMover, EVERY_STAGE, offsetOf, walkerAt } from '../scene.js';
import { BASIC_SHAPES, type ShapeName } from '../shapes.js';

const SHAPES = [...Object.keys(BASIC_SHAPES), 'union of 3', 'polygon, 16 corners and a hole'] as ShapeName[];
const MODELS: EmitterSettings[] = [
  {},
  { distanceModel: 'exponential', rolloffFactor: 1.2 },
  { distanceModel: 'linear', maxDistance: 100, gain: 0.1 },
  { distanceModel: 'tapered', maxDistance: 100 },
  {
    distanceModel: [
      [0, 0.5],
      [10, 0.1],
      [100, 0],
    ],
  },
];

const OUTPUTS: Output[] = ['headphones', '5.1', 'mono', 'ambisonic3', 'stereo', '7.1', 'ambisonic1'];

/** Room for the one-shots that overlap. */
export const SPARE_EMITTERS = 32;

/**
 * Every small shape in turn, a path and a mesh, and every distance model; every stage on each third emitter, and live
 * transforms on each fourth. Returns what to call once per frame, which also replaces, retunes and fires emitters.
 */
export async function playBusyScene(renderer: BaseRenderer, voices: number, stages = EVERY_STAGE): Promise<() => void> {
  const clips = await createClips(renderer);
  const group = renderer.createGroup();
  const create = (voice: number): Emitter => {
    const emitter = createMover(renderer, voice, {
      shape: (['path, 100 points', 'mesh, 100 triangles'] as const)[voice] ?? SHAPES[voice % SHAPES.length],
      settings: { ...MODELS[voice % MODELS.length], ...(voice % 3 === 0 && stages) },
      motion: voice % 4 === 0 ? 'none' : voice % 4 === 1 ? 'turning' : undefined,
    });
    emitter.play(clipOf(clips, voice), { loop: true, offset: offsetOf(voice), fade: 0.01 });
    return emitter;
  };
  const emitters = Array.from({ length: voices }, (_, voice) => create(voice));
  await renderer.flush();

  let frame = 0;
  return () => {
    const angle = ++frame / 200;
    const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
    renderer.listener.setTransform(walkerAt(renderer.currentTime));
    for (let voice = 0; voice < voices; voice += 4) {
      emitters[voice].setTransform({ position: [12 * Math.sin(angle + voice), 1, 12 * Math.cos(angle + voice)] });
    }
    const turn = Math.floor(frame / 4) % voices;
    if (frame % 4 === 0) {
      emitters[turn].dispose();
      emitters[turn] = create(turn);
    } else if (frame % 4 === 1) {
      emitters[(7 * turn) % voices].set({ refDistance: 1 + 0.2 * sine }, { fade: 0.1 });
    } else if (frame % 4 === 2) {
      renderer.playOneShot(clipOf(clips, turn), { position: [5 * sine, 0, -4], offset: 1.8, rate: 1.1, group });
    } else if (frame % 64 === 3) {
      group.set({ gain: 0.8 + 0.2 * cosine });
      emitters[4 * (turn >> 2)].setTransform({ position: [sine, 0, 9] }, { teleport: true });
    }
  };
}

/**
 * Eight overlapping rooms, which outnumber the reverberators, for a renderer of 16 channels. Returns what to call once
 * per frame, which moves, retunes and replaces them, and switches the output.
 */
export async function addRoomsAndSwitches(renderer: BaseRenderer): Promise<() => void> {
  const create = (index: number) =>
    renderer.createRoom({
      shape: { type: 'cuboid', width: 10 + index, height: 6, depth: 12 },
      position: [10 * Math.sin(index), 1, 10 * Math.cos(index)],
    });
  const rooms = Array.from({ length: 8 }, (_, index) => create(index));
  await renderer.flush();

  let frame = 0;
  return () => {
    const turn = Math.floor(++frame / 100);
    const index = turn % rooms.length;
    rooms[0].setTransform({ position: [10 * Math.sin(frame / 200), 1, 10] });
    if (frame % 100 === 0) {
      rooms[index].dispose();
      rooms[index] = create(index);
    } else if (frame % 100 === 30) {
      rooms[index].set({ decay: 0.5 + (turn % 3) }, { fade: 0.2 });
    } else if (frame % 100 === 60) {
      renderer.set({ output: OUTPUTS[turn % OUTPUTS.length] });
    }
  };
}
