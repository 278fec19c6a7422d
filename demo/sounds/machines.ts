import {
  burst,
  drone,
  filter,
  type Loop,
  mix,
  modulate,
  noise,
  type Random,
  scatter,
  silence,
  strike,
  TAU,
  wander,
} from './loop.js';

function harmonics(hertz: number, count: number): [hertz: number, gain: number][] {
  return Array.from({ length: count }, (_, index) => [hertz * (index + 1), 1 / (index + 1)]);
}

/** Metal on metal: a scrape of noise, and modes that are not harmonic. */
function clank(loop: Loop, at: number, hertz: number, decay: number, gain: number, random: Random): void {
  burst(loop, at, decay / 5, gain, random);
  for (const ratio of [1, 1.59, 2.76, 4.07, 5.4, 8.93]) {
    strike(loop, at, hertz * ratio, decay / Math.sqrt(ratio), (gain * random(0.4, 1)) / Math.sqrt(ratio));
  }
}

/** Mains hum, gear whine, and the whirr of cables and rollers. */
export function lift(random: Random): Loop {
  const joints = silence(4);
  for (const at of [0.5, 0.68, 2.5, 2.68]) clank(joints, at, 170, 0.06, random(0.6, 1), random);
  return mix(
    [drone(4, [...harmonics(100, 12), [100.75, 0.3], [201.25, 0.25]]), 0.9],
    [modulate(drone(4, harmonics(587, 3)), wander(9, 0.5, random)), 0.2],
    [modulate(filter(noise(4, random), 'band', 900, 0.9), (turn) => 1 + 0.35 * Math.sin(TAU * 100 * turn)), 0.7],
    [filter(noise(4, random), 'band', 2800, 2.5), 0.25],
    [joints, 0.25],
  );
}

/** Slats that clatter over rollers, eight to the second. */
export function conveyor(random: Random): Loop {
  const slats = silence(4);
  for (let beat = 0; beat < 32; beat++) {
    const hertz = [310, 520, 440, 560][beat % 4] * random(0.98, 1.02);
    clank(slats, beat / 8 + random(0, 0.008), hertz, 0.022, beat % 4 === 0 ? 1 : random(0.35, 0.6), random);
  }
  const rattle = scatter(4, 110, random, (loop, at) => strike(loop, at, random(1800, 5200), 0.003, random(0, 1) ** 2));
  return mix(
    [slats, 1],
    [rattle, 0.4],
    [modulate(filter(noise(4, random), 'band', 480, 1.1), (turn) => 1 + 0.5 * Math.sin(TAU * 16 * turn)), 0.55],
    [drone(4, harmonics(73, 6)), 0.25],
  );
}

/** Chuffs, wheels on rail joints, and a whistle whose steady chord shows the Doppler shift. */
export function train(random: Random): Loop {
  const chuffs = silence(7);
  for (let beat = 0; beat < 44; beat++) burst(chuffs, (beat * 7) / 44, 0.05, beat % 4 === 0 ? 1 : 0.6, random);
  const wheels = silence(7);
  for (let rail = 0; rail < 8; rail++) {
    for (const axle of [0, 0.1, 0.32, 0.42]) clank(wheels, (rail * 7) / 8 + axle, random(135, 150), 0.035, 1, random);
  }
  const whistle = drone(
    7,
    [311, 370, 466].flatMap((hertz) => harmonics(hertz, 4)),
  );
  // It sounds from 0.7 of the way round to 0.1, as the train passes the guided walk.
  const blast = (turn: number): number => Math.max(0, Math.min(1, 20 * (Math.abs(((turn + 0.1) % 1) - 0.5) - 0.3)));
  return mix(
    [filter(chuffs, 'band', 1000, 0.6), 1],
    [wheels, 0.7],
    [filter(filter(noise(7, random), 'low', 240), 'high', 55), 0.7],
    [modulate(whistle, blast), 0.8],
  );
}

/** Steam that hisses from a valve, over a slow boil. */
export function boiler(random: Random): Loop {
  const vent = (turn: number): number => 0.6 + ((1 + Math.cos(TAU * 2 * turn)) / 2) ** 4;
  const knocks = scatter(5, 7, random, (loop, at) => strike(loop, at, random(90, 210), 0.04, random(0.3, 1)));
  return mix(
    [modulate(filter(filter(noise(5, random), 'band', 6000, 1.2), 'high', 2500), vent), 1],
    [modulate(filter(noise(5, random), 'band', 2350, 14), vent), 0.3],
    [filter(noise(5, random), 'band', 160, 1.5), 0.5],
    [knocks, 0.4],
  );
}
