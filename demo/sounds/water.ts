import {
  add,
  burst,
  filter,
  type Loop,
  mix,
  modulate,
  noise,
  type Random,
  scatter,
  strike,
  TAU,
  wander,
} from './loop.js';

/** A bubble rings at a pitch set by its size, and rises in pitch as it nears the surface. */
function bubbles(seconds: number, perSecond: number, lowHertz: number, highHertz: number, random: Random): Loop {
  return scatter(seconds, perSecond, random, (loop, at) => {
    const hertz = lowHertz * (highHertz / lowHertz) ** random(0, 1);
    const damping = 0.043 * hertz + 0.0014 * hertz ** 1.5;
    const rise = random(0.02, 0.12) * damping;
    const gain = random(0, 1) ** 3 * Math.sqrt(lowHertz / hertz);
    add(loop, at, 5 / damping, (time) => {
      return gain * Math.exp(-damping * time) * Math.sin(TAU * hertz * time * (1 + rise * time));
    });
  });
}

/** Gurgles over a churning bed. */
export function river(random: Random): Loop {
  return mix(
    [modulate(bubbles(6, 130, 380, 1500, random), wander(41, 0.25, random)), 1],
    [modulate(bubbles(6, 500, 1300, 5500, random), wander(67, 0.3, random)), 0.7],
    [modulate(filter(noise(6, random), 'band', 750, 0.6), wander(53, 0.55, random)), 0.65],
    [modulate(filter(noise(6, random), 'band', 4200, 0.8), wander(89, 0.4, random)), 0.25],
  );
}

/** Slow waves: each swells, laps, and fizzes as it draws back. */
export function lake(random: Random): Loop {
  const waves = (delay: number) => (turn: number) => {
    const swell = (1 + Math.cos(TAU * (3 * turn - delay) + 0.9 * Math.sin(TAU * turn))) / 2;
    return 0.2 + swell ** 2 * (0.8 + 0.2 * Math.sin(TAU * turn + 1));
  };
  return mix(
    [modulate(filter(filter(noise(9, random), 'low', 650), 'high', 130), waves(0)), 1],
    [modulate(filter(noise(9, random), 'band', 1300, 0.6), waves(0.1)), 0.6],
    [modulate(bubbles(9, 22, 220, 750, random), waves(0.08)), 0.55],
    [modulate(bubbles(9, 420, 2500, 8000, random), waves(0.27)), 0.25],
  );
}

/** Bright spray, and drops that slap the basin. */
export function fountain(random: Random): Loop {
  const slaps = scatter(4, 170, random, (loop, at) => burst(loop, at, random(0.001, 0.006), random(0, 1) ** 2, random));
  return mix(
    [filter(slaps, 'band', 3400, 0.6), 1],
    [bubbles(4, 450, 1600, 7000, random), 0.75],
    [modulate(filter(noise(4, random), 'band', 6500, 0.9), wander(37, 0.6, random)), 0.6],
    [modulate(filter(noise(4, random), 'band', 600), wander(61, 0.3, random)), 0.25],
  );
}

/** Drops that ring a tin roof, over the wash of finer ones. */
export function rain(random: Random): Loop {
  const modes = Array.from({ length: 28 }, () => 420 * 11 ** random(0, 1));
  const drops = scatter(5, 75, random, (loop, at) => {
    const gain = random(0.25, 1) ** 4;
    burst(loop, at, 0.0007, 1.5 * gain, random);
    for (let i = 0; i < 4; i++) strike(loop, at, modes[Math.floor(random(0, 28))], random(0.004, 0.02), gain / 2);
  });
  const patter = scatter(5, 900, random, (loop, at) => burst(loop, at, 0.0004, random(0, 1) ** 3, random));
  return mix(
    [drops, 1],
    [modulate(filter(patter, 'band', 2600, 0.5), wander(7, 0.6, random)), 0.7],
    [modulate(filter(noise(5, random), 'band', 260, 1.2), wander(90, 0.3, random)), 0.4],
  );
}
