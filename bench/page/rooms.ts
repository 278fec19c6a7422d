// Rooms for the walker's scene, and the node that they replace.
import type { BaseRenderer } from 'volumetric-audio';
import { noise, SAMPLE_RATE } from '../scene.js';

/** Seconds. */
export const DECAY = 2;

/** `hall` holds the whole scene. The others are 256 houses on a grid: about the walker, or out of earshot. */
export type Rooms = 'hall' | 'town' | 'far town';

export function createRooms(renderer: BaseRenderer, rooms: Rooms): void {
  if (rooms === 'hall') {
    renderer.createRoom({ shape: { type: 'cuboid', width: 50, height: 12, depth: 50 }, decay: DECAY });
    return;
  }
  const offset = rooms === 'town' ? 0 : 2000;
  for (let house = 0; house < 256; house++) {
    const position = [offset + 14 * ((house % 16) - 7.5), 0, 14 * ((house >> 4) - 7.5)];
    renderer.createRoom({ shape: { type: 'cuboid', width: 10, height: 3, depth: 8 }, position });
  }
}

/** A stereo `ConvolverNode` whose response is as long as the hall's decay. */
export function createConvolver(context: BaseAudioContext): ConvolverNode {
  const buffer = context.createBuffer(2, DECAY * SAMPLE_RATE, SAMPLE_RATE);
  for (const ear of [0, 1]) {
    const response = noise(buffer.length, ear).map((sample, frame) => sample * 1000 ** (-frame / buffer.length));
    buffer.copyToChannel(response, ear);
  }
  return new ConvolverNode(context, { buffer });
}
