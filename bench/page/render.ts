// Times one contender in an OfflineAudioContext.
import { createRenderer, type RendererOptions } from 'volumetric-audio';
import { audibleLevel, expectCount, expectMixed } from '../measure.js';
import { createMover, playVoices, QUANTUM, SAMPLE_RATE, type Voices } from '../scene.js';
import { timeMixLoop } from './floor.js';
import { type PannerMotion, playPanners, playResonance, startSources } from './peers.js';
import { addStopwatch } from './stopwatch.js';

export interface Contender extends Voices {
  /** Seconds of audio. The first half warms up, and the second is the steady state. */
  seconds: number;
  /** Default: this library. */
  peer?: PannerMotion | 'resonance';
  /** Feed the emitters from source nodes instead of clips. */
  inputs?: boolean;
  /** Time the bare mix loop. */
  floor?: boolean;
  options?: RendererOptions;
}

export interface Rendering {
  /** Nanoseconds per voice-sample, over the second half. */
  steady: number;
  /** The same over the whole render, compilation included. */
  whole: number;
  /** Of the last two seconds at most, in dBFS. */
  level: number;
}

/** Builds the graph, and returns what checks and ends it after the render. */
async function prepare(context: OfflineAudioContext, contender: Contender): Promise<() => unknown> {
  const { voices, seconds, peer, inputs, options } = contender;
  if (peer) {
    const graph = await (peer === 'resonance'
      ? playResonance(context, voices)
      : playPanners(context, voices, peer, seconds));
    return () => graph;
  }
  const renderer = await createRenderer(context, {
    maxEmitters: voices,
    ...(inputs && { maxInputs: voices }),
    ...options,
  });
  renderer.connect(context.destination);
  const emitters = inputs
    ? startSources(context, voices).map((source, voice) => {
        const emitter = createMover(renderer, voice, contender);
        emitter.connectInput(source);
        return emitter;
      })
    : await playVoices(renderer, contender);
  await renderer.flush();
  return async () => {
    await renderer.flush();
    // Inputs are never virtual, and are not counted as voices.
    if (inputs) expectCount('audible inputs', emitters.filter((one) => Number(one.read()?.gain) > 0).length, voices);
    else expectMixed(renderer.stats, options?.maxVoices ?? voices);
    renderer.dispose();
  };
}

async function timeGraph(contender: Contender, half: number): Promise<{ times: number[]; level: number }> {
  const context = new OfflineAudioContext(2, (2 * half + 1) * QUANTUM, SAMPLE_RATE);
  const stopwatch = await addStopwatch(context, [0, half, 2 * half]);
  const finish = await prepare(context, contender);
  const output = await context.startRendering();
  const times = await stopwatch.times;
  await finish();
  return {
    times,
    level: audibleLevel([0, 1].map((channel) => output.getChannelData(channel).subarray(-2 * SAMPLE_RATE))),
  };
}

export async function render(contender: Contender): Promise<Rendering> {
  const { seconds, voices, floor } = contender;
  const half = Math.ceil((seconds * SAMPLE_RATE) / QUANTUM / 2);
  const { times, level } = await (floor ? timeMixLoop(voices, half) : timeGraph(contender, half));
  const [start, middle, end] = times;
  const perVoiceSample = (ms: number) => (1e6 * ms) / (half * QUANTUM * voices);
  return { steady: perVoiceSample(end - middle), whole: perVoiceSample(end - start) / 2, level };
}
