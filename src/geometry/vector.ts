/**
 * The first value of every field that will hold fractions. V8 lays an object out by the first value of
 * each field, and allocates when a field that began as an integer later takes a fraction.
 */
export const FLOAT: number = Number.NaN;

/** A mutable point or direction. Real-time code fills these in, since returning a number can allocate. */
export class Vector {
  x = FLOAT;
  y = FLOAT;
  z = FLOAT;

  constructor(x = 0, y = 0, z = 0) {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  copy(other: Vector): void {
    this.x = other.x;
    this.y = other.y;
    this.z = other.z;
  }

  set(x: number, y: number, z: number): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  /** Adds `other` times `factor`. */
  add(other: Vector, factor: number): void {
    this.x += other.x * factor;
    this.y += other.y * factor;
    this.z += other.z * factor;
  }
}
