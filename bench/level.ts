// A building of rooms with doorways and crates, all of overlapping boxes in one mesh, as a level is drawn.
import type { BaseRenderer, Shape } from 'volumetric-audio';
import { clipOf, createClips, offsetOf, seeded } from './scene.js';
import type { Point } from './shapes.js';

/** Metres. */
const ROOM = 6;
const DOORS = 16;
const WALKING_SPEED = 1.5;
const FACES = [0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6];

/** About the origin, with at least so many triangles. The rooms along the X axis have their doorways in line. */
export function building(triangles: number): Shape & { type: 'mesh' } {
  const random = seeded(1);
  const positions: number[] = [];
  const addBox = (...corners: Point[]) => {
    for (let face = 0; face < 24; face += 4) {
      for (const corner of [0, 1, 2, 0, 2, 3]) {
        positions.push(...[0, 1, 2].map((axis) => corners[(FACES[face + corner] >> axis) & 1][axis]));
      }
    }
  };
  const half = Math.round(Math.sqrt(triangles / 96) / 2 - 0.5);
  const reach = ROOM * (half + 0.5);
  for (const y of [-0.2, 3]) addBox([-reach, y, -reach], [reach, y + 0.2, reach]);
  for (let line = -reach; line <= reach; line += ROOM) {
    for (let middle = -ROOM * half; middle < reach; middle += ROOM) {
      for (const turned of [false, true]) {
        const at = (across: number, y: number, along: number): Point =>
          turned ? [along, y, across] : [across, y, along];
        const addWall = (from: number, to: number, low = -0.1) =>
          addBox(at(line - 0.1, low, middle + from), at(line + 0.1, 3.1, middle + to));
        const door = middle === 0 ? 0 : 1.5 * random();
        if (Math.abs(line) === reach) {
          addWall(-3.1, 3.1);
          continue;
        }
        addWall(-3.1, door - 0.5);
        addWall(door + 0.5, 3.1);
        addWall(door - 0.6, door + 0.6, 2.1);
      }
    }
  }
  while (positions.length < 9 * triangles) {
    const [x, z] = [0, 0].map(() => ROOM * Math.round((half + 0.49) * random()) + 1.8 * random());
    addBox([x - 0.4, 0, z - 0.4], [x + 0.4, 0.8, z + 0.4]);
  }
  return { type: 'mesh', positions: Float32Array.from(positions) };
}

/** Doors that slide to and fro without rest, in the walls on either side of the listener's way. */
export function addDoors(renderer: BaseRenderer): void {
  for (let door = 0; door < DOORS; door++) {
    const across = ROOM * ((door >> 1) % 4) - 1.5 * ROOM;
    const [x, z] = door < 8 ? [across, 0] : [0, across];
    const turned = door >= 8;
    const side = door % 2 ? 1 : -1;
    const at = (open: number): Point => (turned ? [x + side * open, 1.05, z] : [x, 1.05, z + side * open]);
    const shape = { type: 'cuboid', width: turned ? 0.55 : 0.05, height: 2.1, depth: turned ? 0.05 : 0.55 } as const;
    const keyframes = [0.27, 0.8, 0.27].map((open, leg) => ({ time: leg * (1 + (door >> 1) / 7), position: at(open) }));
    renderer.createObstacle({ shape, material: 'wood', position: at(0.27) }).animate(keyframes, { loop: true });
  }
}

/** Voices in the rooms within 20 m. Every other one is a box of 1 m, and every fourth paces its room. */
export async function addVoices(renderer: BaseRenderer, voices: number): Promise<void> {
  const clips = await createClips(renderer);
  const random = seeded(2);
  for (let voice = 0; voice < voices; voice++) {
    const [x, z] = [0, 0].map(() => ROOM * Math.round(3.49 * random()));
    const spot = (): Point => [x + 2 * random(), 1.5, z + 2 * random()];
    const position = spot();
    const shape: Shape = voice % 2 ? { type: 'cuboid', width: 1, height: 1, depth: 1 } : { type: 'point' };
    const emitter = renderer.createEmitter({ shape, position });
    const keyframes = [position, spot(), position].map((position, leg) => ({ time: 2 * leg, position }));
    if (voice % 4 === 0) emitter.animate(keyframes, { loop: true });
    emitter.play(clipOf(clips, voice), { loop: true, offset: offsetOf(voice) });
  }
}

/** The listener, who walks up and down the X axis through four doorways, and looks about. */
export function visitorAt(time: number): { position: Point; rotation: number[] } {
  const x = Math.abs(((WALKING_SPEED * time + 12) % 48) - 24) - 12;
  return { position: [x, 1.7, 0.1], rotation: [0, Math.sin(time / 2), 0, Math.cos(time / 2)] };
}

/** Looping voices of many pitches, dealt out among some places. */
export async function playAtSpots(renderer: BaseRenderer, spots: number[][], voices: number): Promise<void> {
  const [clips, random] = [await createClips(renderer), seeded(2)];
  for (let voice = 0; voice < voices; voice++) {
    const position = spots[voice % spots.length].map((value) => value + 0.6 * (random() - 0.5));
    const options = { loop: true, offset: offsetOf(voice), rate: 0.9 + 0.2 * random() };
    renderer.createEmitter({ position }).play(clipOf(clips, voice), options);
  }
}

/** A listener that walks a circle from a place, and turns as it goes. */
export function circling([x, y, z]: number[], seconds: number): { position: number[]; rotation: number[] } {
  const angle = 1.5 * seconds;
  return {
    position: [x + Math.sin(angle), y, z + Math.cos(angle) - 1],
    rotation: [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)],
  };
}
