/** A point or a direction, for code that runs off the audio thread. */
export type Triple = readonly number[];

export function tripleAt(numbers: ArrayLike<number>, at: number): Triple {
  return [numbers[at], numbers[at + 1], numbers[at + 2]];
}

export function mix(a: Triple, timesA: number, b: Triple, timesB: number): Triple {
  return [a[0] * timesA + b[0] * timesB, a[1] * timesA + b[1] * timesB, a[2] * timesA + b[2] * timesB];
}

export function minus(a: Triple, b: Triple): Triple {
  return mix(a, 1, b, -1);
}

export function times(a: Triple, factor: number): Triple {
  return mix(a, factor, a, 0);
}

export function dot(a: Triple, b: Triple): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Triple, b: Triple): Triple {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function lengthOf(a: Triple): number {
  return Math.sqrt(dot(a, a));
}

/** The normal of the triangle at `at`, as long as its area. */
export function areaOf(corners: Float64Array, at: number): Triple {
  const first = tripleAt(corners, at);
  return cross(mix(tripleAt(corners, at + 3), 0.5, first, -0.5), minus(tripleAt(corners, at + 6), first));
}

export function unit(a: Triple): Triple {
  return times(a, 1 / lengthOf(a));
}

/** Whether a matrix, as an origin and three columns, turns faces over. */
export function isMirror(matrix: readonly number[]): boolean {
  return dot(tripleAt(matrix, 3), cross(tripleAt(matrix, 6), tripleAt(matrix, 9))) < 0;
}
