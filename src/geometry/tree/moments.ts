/** The mass, centre and covariance of some points, and the directions in which they spread. */
export class Moments {
  mass = 0;
  readonly centre: number[] = [0, 0, 0];
  /** 3×3, times the mass. */
  readonly scatter: number[] = [0, 0, 0, 0, 0, 0, 0, 0, 0];

  /** Adds the point at `at`. Welford's update keeps its precision far from the origin. */
  add(points: ArrayLike<number>, at: number, mass: number): void {
    const { centre } = this;
    const x = points[at] - centre[0];
    const y = points[at + 1] - centre[1];
    const z = points[at + 2] - centre[2];
    const share = mass / (this.mass + mass);
    centre[0] += x * share;
    centre[1] += y * share;
    centre[2] += z * share;
    this.spread(x, y, z, this.mass * share);
    this.mass += mass;
  }

  /** Adds to the scatter alone, as `mass` would at this offset from the centre. */
  spread(x: number, y: number, z: number, mass: number): void {
    const { scatter } = this;
    scatter[0] += mass * x * x;
    scatter[4] += mass * y * y;
    scatter[8] += mass * z * z;
    scatter[3] = scatter[1] += mass * x * y;
    scatter[6] = scatter[2] += mass * x * z;
    scatter[7] = scatter[5] += mass * y * z;
  }

  /** The coordinate, 0 to 2, that varies most. */
  widest(): number {
    const { scatter } = this;
    if (scatter[0] >= scatter[4] && scatter[0] >= scatter[8]) return 0;
    return scatter[4] >= scatter[8] ? 1 : 2;
  }

  /** Returns three perpendicular unit axes, and leaves the scatter along them on the diagonal (Jacobi's method). */
  diagonalize(): number[] {
    const { scatter } = this;
    const axes = [1, 0, 0, 0, 1, 0, 0, 0, 1];
    const negligible = 1e-9 * (scatter[0] + scatter[4] + scatter[8]);
    for (let step = 0; step < 12; step++) {
      const p = step % 3;
      const q = (p + 1) % 3;
      if (Math.abs(scatter[3 * p + q]) <= negligible) continue;
      const cotangent = (scatter[4 * q] - scatter[4 * p]) / (2 * scatter[3 * p + q]);
      const tangent = (cotangent < 0 ? -1 : 1) / (Math.abs(cotangent) + Math.sqrt(cotangent * cotangent + 1));
      rotate(scatter, p, q, 3, tangent);
      rotate(scatter, 3 * p, 3 * q, 1, tangent);
      rotate(axes, 3 * p, 3 * q, 1, tangent);
    }
    return axes;
  }
}

/** Turns two rows or columns of a 3×3 matrix into each other. */
function rotate(matrix: number[], p: number, q: number, stride: number, tangent: number): void {
  const cosine = 1 / Math.sqrt(tangent * tangent + 1);
  for (let i = 0; i < 3 * stride; i += stride) {
    const first = matrix[p + i];
    matrix[p + i] = cosine * (first - tangent * matrix[q + i]);
    matrix[q + i] = cosine * (matrix[q + i] + tangent * first);
  }
}
