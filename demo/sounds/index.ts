import { filter, type Loop, modulate, noise, seededRandom } from './loop.js';
import { boiler, conveyor, lift, train } from './machines.js';
import { bell, cricket, fire, tree } from './outdoors.js';
import { fountain, lake, rain, river } from './water.js';

const recipes = { river, lake, fountain, rain, lift, conveyor, train, boiler, tree, fire, bell, cricket };

export type SoundName = keyof typeof recipes;

export const soundNames = Object.keys(recipes) as SoundName[];

/** A seamless mono loop at `SAMPLE_RATE`, the same every time. */
export function synthesize(name: SoundName): Loop {
  return recipes[name](seededRandom(1 + soundNames.indexOf(name)));
}

/** One channel of a stone hall's response: dull noise that builds for 20 ms and dies away in 2.4 s. */
export function hallResponse(seed: number): Loop {
  const echoes = filter(noise(2.4, seededRandom(seed)), 'low', 4200);
  return modulate(echoes, (turn) => Math.min(1, 120 * turn) * Math.exp(-6.9 * turn));
}
