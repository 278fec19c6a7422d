import type { Stats } from 'volumetric-audio';

export function quantile(values: ArrayLike<number>, fraction: number): number {
  const sorted = Float64Array.from(values).sort();
  const place = fraction * (sorted.length - 1);
  return (sorted[Math.floor(place)] + sorted[Math.ceil(place)]) / 2;
}

export const median = (values: ArrayLike<number>): number => quantile(values, 0.5);

/** The median of each round's own ratio, from which a change in the machine's speed between rounds cancels. */
export const ratio = (above: number[], below: number[]): number => median(above.map((cost, i) => cost / below[i]));

/** Measures every case once per round, so that a slow spell of the machine falls on all alike. */
export async function interleave<Name extends string, Case, Result>(
  cases: Record<Name, Case>,
  rounds: number,
  measure: (one: Case) => Promise<Result>,
): Promise<Record<Name, Result[]>> {
  const names = Object.keys(cases) as Name[];
  const results = Object.fromEntries(names.map((name) => [name, [] as Result[]])) as Record<Name, Result[]>;
  for (let round = 0; round < rounds; round++) {
    for (const name of names) results[name].push(await measure(cases[name]));
  }
  return results;
}

/** The level of `channels` together, in dBFS. Throws if they are silent or not finite. */
export function audibleLevel(channels: Float32Array[]): number {
  let energy = 0;
  for (const channel of channels) for (const sample of channel) energy += sample * sample;
  const level = 10 * Math.log10(energy / channels[0].length);
  if (!Number.isFinite(level) || level < -80) throw new Error(`The output is at ${level} dBFS: nothing was measured.`);
  return level;
}

export function expectCount(what: string, actual: number, expected: number): void {
  if (actual !== expected) throw new Error(`Expected ${expected} ${what}, and found ${actual}.`);
}

/** More may be counted: a one-shot, or a voice that is losing its place and has yet to fade out. */
export function expectMixed({ mixedVoices }: Stats, least: number): void {
  expectCount('mixed voices', Math.min(mixedVoices, least), least);
}
