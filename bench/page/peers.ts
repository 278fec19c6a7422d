import { ResonanceAudio } from 'resonance-audio';
import {
  type Audio,
  clipOf,
  LEG_SECONDS,
  offsetOf,
  pathOf,
  rateOf,
  SAMPLE_RATE,
  SOUNDS,
  stepTimes,
  type Voices,
  walkerAt,
  yawAt,
} from '../scene.js';
import { sleep } from './worklets.js';

/** A kind of PannerNode, or Resonance Audio. */
export type Peer = 'a-rate' | 'k-rate' | 'motionless' | 'resonance';

/** One looping source node per voice, already started. */
export function startSources(context: BaseAudioContext, scene: Voices, sounds = SOUNDS): AudioBufferSourceNode[] {
  const buffers = sounds.map(({ sampleRate, channels }) => {
    const buffer = context.createBuffer(channels.length, channels[0].length, sampleRate);
    for (const [index, samples] of channels.entries()) buffer.copyToChannel(samples, index);
    return buffer;
  });
  return Array.from({ length: scene.voices }, (_, voice) => {
    const playbackRate = rateOf(voice, scene);
    const source = new AudioBufferSourceNode(context, { buffer: clipOf(buffers, voice), loop: true, playbackRate });
    source.start(0, offsetOf(voice, sounds));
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

function scheduleWalk(listener: AudioListener, seconds: number): void {
  const times = stepTimes(seconds);
  const follow = (parameter: AudioParam, valueAt: (time: number) => number) =>
    parameter.setValueCurveAtTime(times.map(valueAt), 0, times[times.length - 1]);
  follow(listener.positionX, (time) => walkerAt(time).position[0]);
  follow(listener.positionZ, (time) => walkerAt(time).position[2]);
  follow(listener.forwardX, (time) => -Math.sin(yawAt(time)));
  follow(listener.forwardZ, (time) => -Math.cos(yawAt(time)));
}

/** Equal-power panners. With motionless ones, the listener stands still too. */
function playPanners(context: OfflineAudioContext, scene: Voices, motion: Peer, sounds: Audio[]): PannerNode[] {
  const seconds = context.length / SAMPLE_RATE;
  if (motion === 'k-rate') useControlRate(context.listener);
  if (motion !== 'motionless') scheduleWalk(context.listener, seconds);
  return startSources(context, scene, sounds).map((source, voice) => {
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

/** First-order Resonance Audio with no room. It cannot schedule motion, so all stands still. */
async function playResonance(context: BaseAudioContext, voices: number): Promise<unknown> {
  const scene = new ResonanceAudio(context);
  scene.output.connect(context.destination);
  for (const [voice, source] of startSources(context, { voices }).entries()) {
    source.connect(scene.createSource({ position: pathOf(voice)[0] }).input);
  }
  // It decodes its filters in the background, and has no public way to tell when it is done.
  for (let waited = 0; !scene._listener._renderer._isRendererReady; waited += 10) {
    if (waited > 10_000) throw new Error('Resonance Audio did not load its filters.');
    await sleep(10);
  }
  return scene;
}

/** Returns a function that holds on to the graph until the render is over. */
export async function playPeer(
  context: OfflineAudioContext,
  scene: Voices,
  peer: Peer,
  sounds: Audio[],
): Promise<() => unknown> {
  const graph =
    peer === 'resonance' ? await playResonance(context, scene.voices) : playPanners(context, scene, peer, sounds);
  return () => graph;
}
