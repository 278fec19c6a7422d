// Far more playing emitters than voices.
import type { Emitter } from 'volumetric-audio';
import { createOfflineRenderer } from 'volumetric-audio/offline';
import { expectCount, median } from '../measure.js';
import { printTable, target } from '../report.js';
import { createMover, SAMPLE_RATE } from '../scene.js';
import { type Entry, race, type Section } from '../session.js';
import { load } from './scaling.js';

const EMITTERS = 10_000;
const MAX_VOICES = 128;
/** Near enough that every emitter is audible and competes for a voice. */
const REACH = 300;
const EARSHOT = 10;
const OUTSIDE = [0, 0, -EARSHOT - 1];
const INSIDE = [0, 0, -EARSHOT + 1];
const HEARD = 0.01;

/** Each sends the probe into earshot, and returns the seconds from `now` until it is there. */
const ARRIVALS: Record<string, (probe: Emitter, now: number) => number> = {
  'teleports now': (probe) => {
    probe.setTransform({ position: INSIDE }, { teleport: true });
    return 0;
  },
  'teleports on schedule': (probe, now) => {
    probe.setTransform({ position: INSIDE }, { teleport: true, at: now + 0.02 });
    return 0.02;
  },
  'moves in at 30 m/s': (probe, now) => {
    probe.setTransform({ position: INSIDE }, { at: now + 2 / 30 });
    return 1 / 30;
  },
};

/** Milliseconds until a probe that plays DC reaches −40 dB, among a crowd that plays zeros. */
async function timeArrivals(trials: number): Promise<[string, number[]][]> {
  const renderer = await createOfflineRenderer({ maxEmitters: EMITTERS, maxVoices: MAX_VOICES });
  const constant = (value: number) =>
    renderer.createClip({ sampleRate: SAMPLE_RATE, channels: [new Float32Array(SAMPLE_RATE).fill(value)] });
  const zeros = await constant(0);
  for (let voice = 1; voice < EMITTERS; voice++)
    createMover(renderer, voice, { reach: REACH }).play(zeros, { loop: true });
  const probe = renderer.createEmitter({
    position: OUTSIDE,
    distanceModel: [
      [EARSHOT - 0.001, 1],
      [EARSHOT, 0],
    ],
  });
  probe.play(await constant(1), { loop: true });

  return Object.entries(ARRIVALS).map(([name, arrive]) => {
    const delays = Array.from({ length: trials }, (_, trial) => {
      probe.setTransform({ position: OUTSIDE }, { teleport: true });
      // Uneven waits, so that arrivals fall at every phase of the engine's rounds.
      renderer.render(0.05 + 0.0031 * trial);
      expectCount('virtual probes', Number(probe.read()?.virtual), 1);
      const due = arrive(probe, renderer.currentTime);
      const frame = renderer.render(due + 0.06)[0].findIndex((sample) => sample > HEARD);
      return frame < 0 ? Infinity : 1000 * (frame / SAMPLE_RATE - due);
    });
    return [name, delays];
  });
}

export const crowd: Section = async (session) => {
  const entry: Entry = { voices: EMITTERS, reach: REACH, options: { maxVoices: MAX_VOICES }, pace: 0.3 };
  const results = await race(session, 'chromium', { moving: entry, motionless: { ...entry, motion: 'none' } });
  const title = '10,000 playing cuboids, `maxVoices: 128`';
  const rows = Object.entries(results).map(([name, one]) => [name, load(one, EMITTERS), one.scatter, one.level]);
  printTable(title, ['Emitters', 'Of real time, %', 'Slowest / fastest', 'Level, dBFS'], rows);

  const arrivals = await timeArrivals(Math.ceil(12 * session.effort));
  printTable(
    'Until one of them is heard, in rendered time',
    ['It', 'Median, ms', 'Worst, ms'],
    arrivals.map(([name, delays]) => [name, median(delays), Math.max(...delays)]),
  );
  return [
    target(`${title}, moving: share of real time`, load(results.moving, EMITTERS), 'under', 25, ' %'),
    target(
      'Until one that enters earshot is heard',
      Math.max(...arrivals.flatMap(([, all]) => all)),
      'at most',
      20,
      ' ms',
    ),
  ];
};
