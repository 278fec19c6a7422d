import { AudioContext, type IAnalyserNode, type IAudioNode, type IAudioParam } from 'standardized-audio-context';
import { createRenderer, type Renderer } from 'volumetric-audio';
import { rms } from '../sounds/loop.js';
import { createOutput } from './output.js';
import type { Soundscape } from './soundscape.js';

/** The page's audio context, renderer and meters. */
export class LiveAudio {
  private readonly analysers: IAnalyserNode<AudioContext>[];
  private readonly volume: IAudioParam;
  private muted = false;
  private readonly window = new Float32Array(4096);

  /** Call it from a click: browsers start sound for nothing else. */
  static async start(): Promise<LiveAudio> {
    const context = new AudioContext({ latencyHint: 'balanced' });
    try {
      const [renderer] = await Promise.all([
        createRenderer(context, { maxEmitters: 8192, maxVoices: 96 }),
        context.resume(),
      ]);
      return new LiveAudio(context, renderer);
    } catch (error) {
      await context.close();
      throw error;
    }
  }

  private constructor(
    readonly context: AudioContext,
    readonly renderer: Renderer,
  ) {
    const { master, reverb } = createOutput(context);
    this.volume = master.gain;
    renderer.connect(master);
    (renderer.node as unknown as IAudioNode<AudioContext>).connect(reverb, 1);
    const splitter = context.createChannelSplitter(2);
    master.connect(splitter);
    this.analysers = [0, 1].map((channel) => {
      const analyser = context.createAnalyser();
      analyser.fftSize = this.window.length;
      splitter.connect(analyser, channel);
      return analyser;
    });
  }

  /** Returns whether the output is now muted. */
  toggleMute(): boolean {
    this.muted = !this.muted;
    this.volume.setTargetAtTime(this.muted ? 0 : 1, this.context.currentTime, 0.02);
    return this.muted;
  }

  /** The RMS level of the left and right output. */
  levels(): number[] {
    return this.analysers.map((analyser) => {
      analyser.getFloatTimeDomainData(this.window);
      return rms(this.window);
    });
  }

  async connectMicrophone(soundscape: Soundscape, name: string): Promise<void> {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((cause: Error) => {
      const problem =
        cause.name === 'NotAllowedError'
          ? 'The microphone was refused. Allow it in this site’s settings, and try again.'
          : 'No microphone could be opened. Check that one is connected and not in use.';
      throw new Error(problem, { cause });
    });
    const release = (): void => {
      for (const track of stream.getTracks()) track.stop();
    };
    try {
      soundscape.connect(name, this.context.createMediaStreamSource(stream), release);
    } catch (error) {
      release();
      throw error;
    }
  }
}
