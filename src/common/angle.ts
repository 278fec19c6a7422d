import { FLOAT } from '../geometry/vector.js';

/** Trigonometry by polynomials, since `Math.sin` and `Math.acos` give different bits in different engines. */
export class Angle {
  radians: number = FLOAT;
  sine: number = FLOAT;
  cosine: number = FLOAT;

  /** Sets `sine` from `radians`: within 1e-9 up to ±π/2, and 1e-7 up to ±2.2. */
  findSine(): void {
    const x = this.radians;
    const s = x * x;
    const high = 1 / 362_880 - s * (1 / 39_916_800 - s / 6_227_020_800);
    this.sine = x * (1 - s * (1 / 6 - s * (1 / 120 - s * (1 / 5040 - s * high))));
  }

  /** Sets `radians` from `cosine`, within 3e-8 (Abramowitz and Stegun, 4.4.46). */
  findFromCosine(): void {
    const x = Math.min(1, Math.abs(this.cosine));
    const high = 0.030891881 + x * (-0.0170881256 + x * (0.0066700901 - x * 0.0012624911));
    const series = 1.570796305 + x * (-0.2145988016 + x * (0.0889789874 + x * (-0.0501743046 + x * high)));
    const acute = Math.sqrt(1 - x) * series;
    this.radians = this.cosine < 0 ? Math.PI - acute : acute;
  }
}
