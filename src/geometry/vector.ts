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

  times(factor: number): void {
    this.x *= factor;
    this.y *= factor;
    this.z *= factor;
  }

  dot(other: Vector): number {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  /** Becomes `a` × `b`. */
  cross(a: Vector, b: Vector): void {
    const { x, y, z } = a;
    const crossX = y * b.z - z * b.y;
    const crossY = z * b.x - x * b.z;
    this.z = x * b.y - y * b.x;
    this.x = crossX;
    this.y = crossY;
  }

  /** Makes the length 1. Returns false, and changes nothing, if there is no length to speak of. */
  normalize(): boolean {
    const length = Math.sqrt(this.x * this.x + this.y * this.y + this.z * this.z);
    if (length < 1e-100) return false;
    this.x /= length;
    this.y /= length;
    this.z /= length;
    return true;
  }
}
