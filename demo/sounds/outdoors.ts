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
  silence,
  strike,
  TAU,
  wander,
} from './loop.js';

/** A note that slides between two pitches. */
function chirp(loop: Loop, at: number, seconds: number, fromHertz: number, toHertz: number): void {
  add(loop, at, seconds, (time) => {
    const meanHertz = fromHertz + ((toHertz - fromHertz) * time) / (2 * seconds);
    return Math.sin((Math.PI * time) / seconds) ** 2 * Math.sin(TAU * meanHertz * time);
  });
}

/** One call of a bird: a run of `notes` that each slide by the ratio `slide`, and then silence. */
export function birdcall(hertz: number, slide: number, notes: number): (random: Random) => Loop {
  return (random) => {
    const song = silence(0.9);
    const seconds = 0.5 / notes;
    for (let note = 0; note < notes; note++) {
      const pitch = hertz * (1 - 0.02 * note) * random(0.97, 1.03);
      chirp(song, 0.02 + 1.5 * note * seconds, seconds, pitch, pitch * slide);
    }
    return mix([song, 1]);
  };
}

/** Gusts in the leaves. */
export function tree(random: Random): Loop {
  const gusts = wander(6, 0.25, random);
  const leaves = modulate(filter(noise(8, random), 'band', 4500, 0.6), wander(400, 0.3, random));
  return mix([modulate(leaves, gusts), 1], [modulate(filter(noise(8, random), 'band', 520), gusts), 0.5]);
}

/** Crackles that come in clusters, over the flutter of flames. */
export function fire(random: Random): Loop {
  const crackles = scatter(6, 16, random, (loop, at) => {
    const gain = random(0.3, 1) ** 3;
    strike(loop, at, random(700, 2600), 0.003, gain / 2);
    for (let i = 0; i < 4; i++)
      burst(loop, at + i * random(0.004, 0.02), random(0.0004, 0.002), gain / (i + 1), random);
  });
  return mix(
    [filter(crackles, 'high', 600), 0.7],
    [modulate(filter(filter(noise(6, random), 'low', 260), 'high', 60), wander(45, 0.3, random)), 1],
    [modulate(filter(noise(6, random), 'band', 3200, 0.5), wander(70, 0.1, random)), 0.25],
  );
}

/** A church bell's partials, each a pair that beats, with the knock of the clapper. */
export function bell(random: Random): Loop {
  const ring = silence(5);
  const clapper = silence(5);
  for (const [index, force] of [1, 0.6, 0.85].entries()) {
    const at = 0.2 + 1.3 * index;
    burst(clapper, at, 0.015, force, random);
    for (const ratio of [0.5, 1, 1.19, 1.5, 2, 2.51, 2.66, 3.01, 4.17, 5.43, 6.8, 8.2, 9.9, 12.4]) {
      const gain = (force * random(0.6, 1)) / Math.sqrt(1 + ratio);
      strike(ring, at, 392 * ratio, 0.4 / Math.sqrt(ratio), gain);
      strike(ring, at, 392 * ratio + 2.3, 0.3 / Math.sqrt(ratio), gain / 3);
    }
  }
  return mix([ring, 1], [filter(clapper, 'band', 2200, 0.6), 0.25]);
}

/** One cricket: pulses in fours. */
export function cricket(random: Random): Loop {
  const song = silence(2);
  for (const at of [0.1, 0.72, 1.4]) {
    for (let pulse = 0; pulse < 4; pulse++) chirp(song, at + 0.034 * pulse, 0.026, random(4500, 4600), 4300);
  }
  return mix([song, 1]);
}

/** A clap of the hands, which shows how a room rings. */
export function clap(random: Random): Loop {
  const slaps = silence(0.3);
  for (const at of [0.01, 0.018, 0.029]) burst(slaps, at, at / 2, 1, random);
  return mix([filter(slaps, 'band', 1300, 1.1), 1]);
}
