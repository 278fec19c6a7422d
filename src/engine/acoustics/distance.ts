import type { Falloff, Probe } from '../../geometry/form.js';
import { CURVE, EXPONENTIAL, INVERSE, LINEAR, MAX_DISTANCE, REF_DISTANCE, ROLLOFF } from '../../protocol/events.js';

/** An emitter's distance model. The three that `PannerNode` has follow the Web Audio specification. */
export class DistanceLaw implements Falloff {
  model: number = INVERSE;
  /** Distance, gain pairs in order of distance. */
  curve: Float64Array | null = null;
  private readonly settings: Float64Array;

  constructor(settings: Float64Array) {
    this.settings = settings;
  }

  attenuate(probe: Probe): void {
    const reference = this.settings[REF_DISTANCE];
    const beyond = Math.max(0, probe.distance - reference);
    probe.gain = reference === 0 ? 0 : reference / (reference + this.settings[ROLLOFF] * beyond);
    if (this.model === INVERSE) return;
    if (this.model === LINEAR) this.linear(probe);
    else if (this.model === EXPONENTIAL) this.exponential(probe);
    else if (this.model === CURVE) this.followCurve(probe);
    else this.taper(probe);
  }

  private linear(probe: Probe): void {
    const { settings } = this;
    const near = Math.min(settings[REF_DISTANCE], settings[MAX_DISTANCE]);
    const far = Math.max(settings[REF_DISTANCE], settings[MAX_DISTANCE]);
    const share = near === far ? 1 : (Math.min(Math.max(probe.distance, near), far) - near) / (far - near);
    probe.gain = 1 - Math.min(1, settings[ROLLOFF]) * share;
  }

  /** Lowers the inverse law's gain to reach 0 at the maximum distance, whatever the rolloff. */
  private taper(probe: Probe): void {
    const { settings } = this;
    const left = settings[MAX_DISTANCE] - probe.distance;
    const linear = left <= 0 ? 0 : left / Math.max(left, settings[MAX_DISTANCE] - settings[REF_DISTANCE]);
    probe.gain = Math.min(probe.gain, linear * linear);
  }

  /** Raises to a power bit by bit, with squares and roots, since `Math.pow` differs between engines. */
  private exponential(probe: Probe): void {
    const reference = this.settings[REF_DISTANCE];
    if (reference === 0) return;
    const base = reference / Math.max(probe.distance, reference);
    let whole = Math.floor(this.settings[ROLLOFF]);
    let fraction = this.settings[ROLLOFF] - whole;
    let gain = 1;
    for (let square = base; whole > 0; square *= square, whole = Math.floor(whole / 2)) {
      if (whole % 2 === 1) gain *= square;
    }
    let root = base;
    for (let bit = 0; bit < 8 && fraction > 0; bit++) {
      root = Math.sqrt(root);
      fraction *= 2;
      if (fraction >= 1) {
        gain *= root;
        fraction -= 1;
      }
    }
    // What is left is so near 1 that the binomial series is right to 1e-7 after three terms.
    const x = fraction * (root - 1);
    probe.gain = gain * (1 + x * (1 + (((fraction - 1) * (root - 1)) / 2) * (1 + ((fraction - 2) * (root - 1)) / 3)));
  }

  private followCurve(probe: Probe): void {
    const curve = this.curve as Float64Array;
    let low = 0;
    for (let high = curve.length / 2 - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (curve[2 * middle] <= probe.distance) low = middle;
      else high = middle - 1;
    }
    const at = 2 * low;
    probe.gain = curve[at + 1];
    if (probe.distance > curve[at] && at + 2 < curve.length) {
      probe.gain += ((curve[at + 3] - curve[at + 1]) * (probe.distance - curve[at])) / (curve[at + 2] - curve[at]);
    }
  }
}
