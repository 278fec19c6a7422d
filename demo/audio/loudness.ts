import type { EmitterSettings, OfflineRenderer } from 'volumetric-audio';
import { createOfflineRenderer } from 'volumetric-audio/offline';

/** Milliseconds of measuring before the page gets its turn. */
const SLICE = 12;

/** Measures an emitter's gain at many places, by standing a silent renderer's listener on each. */
export class LoudnessProbe {
  private renderer?: Promise<OfflineRenderer>;

  /** The emitter stands unrotated at the origin. */
  async measure(settings: EmitterSettings, scale: number[], places: number[][]): Promise<number[]> {
    this.renderer ??= createOfflineRenderer({ maxEmitters: 16 });
    const renderer = await this.renderer;
    const emitter = renderer.createEmitter({ ...settings, scale, spread: 0 });
    const gains: number[] = [];
    let sliceEnd = performance.now() + SLICE;
    for (const position of places) {
      renderer.listener.setTransform({ position }, { teleport: true, fade: 0 });
      renderer.render(128 / renderer.sampleRate);
      gains.push(emitter.read()?.gain ?? 0);
      if (performance.now() < sliceEnd) continue;
      await new Promise((resolve) => setTimeout(resolve));
      sliceEnd = performance.now() + SLICE;
    }
    emitter.dispose();
    return gains;
  }
}
