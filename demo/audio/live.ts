import { AudioContext, type IAnalyserNode, type IAudioParam } from 'standardized-audio-context';
import { createRenderer, type Renderer } from 'volumetric-audio';
import { rms } from '../sounds/loop.js';

/** The page's audio context, renderer and meters. */
export class LiveAudio {
  private readonly analysers: IAnalyserNode<AudioContext>[];
  private readonly volume: IAudioParam;
  private readonly window = new Float32Array(4096);

  /** Call it from a click: browsers start sound for nothing else. */
  static async start(): Promise<LiveAudio> {
    const context = new AudioContext({ latencyHint: 'balanced' });
    try {
      const [renderer] = await Promise.all([
        createRenderer(context, { maxEmitters: 8192, maxVoices: 96, limiter: true }),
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
    const master = context.createGain();
    this.volume = master.gain;
    renderer.connect(master);
    master.connect(context.destination);
    const splitter = context.createChannelSplitter(2);
    master.connect(splitter);
    this.analysers = [0, 1].map((channel) => {
      const analyser = context.createAnalyser();
      analyser.fftSize = this.window.length;
      splitter.connect(analyser, channel);
      return analyser;
    });
  }

  /** Whether the browser has stopped the sound, as for a phone call. Safari calls that `interrupted`. */
  get suspended(): boolean {
    return !['running', 'closed'].includes(this.context.state);
  }

  mute(muted: boolean): void {
    this.volume.setTargetAtTime(muted ? 0 : 1, this.context.currentTime, 0.02);
  }

  /** The RMS level of the left and right output. */
  levels(): number[] {
    return this.analysers.map((analyser) => {
      analyser.getFloatTimeDomainData(this.window);
      return this.suspended ? 0 : rms(this.window);
    });
  }

  async openMicrophone() {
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
    return { node: this.context.createMediaStreamSource(stream), release };
  }
}
