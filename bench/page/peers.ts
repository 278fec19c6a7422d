import { ResonanceAudio } from 'resonance-audio';
import { clipOf, clipSamples, LEG_SECONDS, offsetOf, pathOf, SAMPLE_RATE } from '../scene.js';
import { sleep } from './worklets.js';

export type PannerMotion = 'a-rate' | 'k-rate' | 'motionless';

/** One looping source node per voice, already started. */
export function startSources(context: BaseAudioContext, voices: number): AudioBufferSourceNode[] {
  const buffers = clipSamples().map((samples) => {
    const buffer = context.createBuffer(1, samples.length, SAMPLE_RATE);
    buffer.copyToChannel(samples, 0);
    return buffer;
  });
  return Array.from({ length: voices }, (_, voice) => {
    const source = new AudioBufferSourceNode(context, { buffer: clipOf(buffers, voice), loop: true });
    source.start(0, offsetOf(voice));
    return source;
  });
}

/** One a-rate parameter, even of the listener, keeps a panner on its slow path. */
function useControlRate(owner: PannerNode | AudioListener): void {
  for (const name in owner) {
    const parameter: unknown = Reflect.get(owner, name);
    if (parameter instanceof AudioParam) parameter.automationRate = 'k-rate';
  }
}

/** Equal-power panners, which move along the voices' paths for `seconds`. */
export function playPanners(
  context: BaseAudioContext,
  voices: number,
  motion: PannerMotion,
  seconds: number,
): PannerNode[] {
  if (motion === 'k-rate') useControlRate(context.listener);
  return startSources(context, voices).map((source, voice) => {
    const panner = new PannerNode(context);
    if (motion === 'k-rate') useControlRate(panner);
    const path = pathOf(voice);
    for (const [axis, parameter] of [panner.positionX, panner.positionY, panner.positionZ].entries()) {
      parameter.value = path[0][axis];
      if (motion === 'motionless') continue;
      parameter.setValueAtTime(path[0][axis], 0);
      for (let leg = 1; (leg - 1) * LEG_SECONDS < seconds; leg++) {
        parameter.linearRampToValueAtTime(path[leg % path.length][axis], leg * LEG_SECONDS);
      }
    }
    source.connect(panner).connect(context.destination);
    return panner;
  });
}

/** First-order Resonance Audio with no room. It cannot schedule motion, so its sources stand still. */
export async function playResonance(context: BaseAudioContext, voices: number): Promise<unknown> {
  const scene = new ResonanceAudio(context);
  scene.output.connect(context.destination);
  for (const [voice, source] of startSources(context, voices).entries()) {
    source.connect(scene.createSource({ position: pathOf(voice)[0] }).input);
  }
  // It decodes its filters in the background, and has no public way to tell when it is done.
  for (let waited = 0; !scene._listener._renderer._isRendererReady; waited += 10) {
    if (waited > 10_000) throw new Error('Resonance Audio did not load its filters.');
    await sleep(10);
  }
  return scene;
}
