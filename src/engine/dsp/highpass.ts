import { ANTI_DENORMAL } from './signal';

/** A second-order Butterworth high-pass for one signal. It is a state-variable filter. */
@unmanaged
export class Highpass {
  band: f32;
  low: f32;

  /** In place. The corner must lie far below the sample rate. */
  run(signal: usize, frames: i32, hertz: f32, sampleRate: f32): void {
    const tuning = (Mathf.PI * hertz) / sampleRate;
    const damping = Mathf.SQRT2 + tuning;
    const scale = f32(1) / (1 + tuning * damping);
    const step = tuning + tuning;
    const bandScale = damping * scale;
    const highStep = step * tuning;
    let band = this.band;
    let low = this.low;
    for (let at = signal; at < signal + 4 * frames; at += 4) {
      // Grouped so that each frame waits for as few operations of the last as it can.
      const high = load<f32>(at) * scale - (scale * low + bandScale * band);
      // The offset keeps the band state, which decays to nothing on a steady input, out of the denormals.
      low = low + (step * band + ANTI_DENORMAL) + highStep * high;
      band += step * high;
      store<f32>(at, high);
    }
    this.band = band;
    this.low = low;
  }
}
