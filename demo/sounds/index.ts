import { type Loop, seededRandom } from './loop.js';
import { boiler, conveyor, lift, train } from './machines.js';
import { music } from './music.js';
import { bell, birdcall, clap, cricket, fire, tree } from './outdoors.js';
import { fountain, lake, rain, river } from './water.js';

const birds = {
  wren: birdcall(5200, 0.75, 11),
  finch: birdcall(2900, 1.4, 5),
  thrush: birdcall(1700, 1.3, 3),
  tit: birdcall(3900, 0.85, 2),
};

// biome-ignore format: one row
const recipes = { river, lake, fountain, rain, lift, conveyor, train, boiler, tree, fire, bell, cricket, clap, music, ...birds };

export type SoundName = keyof typeof recipes;

export const soundNames = Object.keys(recipes) as SoundName[];

export const BIRDS = Object.keys(birds);

/** A seamless mono loop at `SAMPLE_RATE`, the same every time. */
export function synthesize(name: SoundName): Loop {
  return recipes[name](seededRandom(1 + soundNames.indexOf(name)));
}
