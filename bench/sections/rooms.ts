import { race } from '../race.js';
import { target } from '../report.js';
import type { Section } from '../section.js';

export const rooms: Section = async (quick) => {
  const lone = { voices: 1, seconds: 32 };
  const one = await race(quick, {
    title: 'One moving cuboid, and its reverberation',
    compare: 'cost',
    budget: 24,
    rows: {
      Dry: lone,
      'In a room': { ...lone, rooms: 'hall' },
      'Sent to a stereo ConvolverNode': { ...lone, settings: { send: 1 }, convolver: true },
    },
  });
  const voices = 256;
  const many = await race(quick, {
    title: '256 moving cuboids, and rooms',
    compare: 'cost',
    budget: 32,
    rows: {
      'No rooms': { voices },
      'All in one room': { voices, rooms: 'hall' },
      '256 silent rooms': { voices, rooms: 'far town' },
      'In and among 256 rooms, of which 6 ring': { voices, rooms: 'town' },
    },
  });
  if (!(many['All in one room'].level > many['No rooms'].level + 0.1)) throw new Error('The room does not ring.');
  const share = (one['In a room'].ratio - 1) / (one['Sent to a stereo ConvolverNode'].ratio - 1);
  return [
    target('A ringing room: cost over a ConvolverNode', share, 'under', 0.5),
    target('256 silent rooms: cost of the scene over none', many['256 silent rooms'].ratio, 'at most', 1.1),
  ];
};
