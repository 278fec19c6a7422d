import type { EmitterSettings } from 'volumetric-audio';
import { createOfflineRenderer } from 'volumetric-audio/offline';

/** An emitter that stands unrotated at the origin, and the places to hear it from, as x, y, z, x, y, z… */
export interface Survey {
  settings: EmitterSettings;
  scale: number[];
  places: Float32Array;
}

/** Measures an emitter's gain at many places, by standing a silent renderer's listener on each. */
export async function measureGains({ settings, scale, places }: Survey): Promise<Float32Array> {
  const renderer = await createOfflineRenderer({ maxEmitters: 1 });
  const emitter = renderer.createEmitter({ ...settings, scale, spread: 0 });
  const gains = new Float32Array(places.length / 3).map((_, index) => {
    renderer.listener.setTransform(
      { position: places.subarray(3 * index, 3 * index + 3) },
      { teleport: true, fade: 0 },
    );
    renderer.render(128 / renderer.sampleRate);
    return emitter.read()?.gain ?? 0;
  });
  renderer.dispose();
  return gains;
}
