import { addWorklet, nextMessage, type WorkletScope } from './worklets.js';

function stopwatchModule(): void {
  const { AudioWorkletProcessor, registerProcessor } = globalThis as unknown as WorkletScope;
  class Stopwatch extends AudioWorkletProcessor {
    private quantum = 0;
    private readonly marks: number[];
    private readonly times: number[] = [];

    constructor(options: AudioWorkletNodeOptions) {
      super();
      this.marks = options.processorOptions;
    }

    process(): boolean {
      if (this.quantum++ !== this.marks[this.times.length]) return true;
      // The worklet scope has no finer clock.
      this.times.push(Date.now());
      if (this.times.length === this.marks.length) this.port.postMessage(this.times);
      return this.times.length < this.marks.length;
    }
  }
  registerProcessor('stopwatch', Stopwatch);
}

/** Reads the clock on the audio thread at each of the quanta in `marks`, in milliseconds. */
export async function addStopwatch(context: BaseAudioContext, marks: number[]): Promise<{ times: Promise<number[]> }> {
  await addWorklet(context, stopwatchModule);
  const node = new AudioWorkletNode(context, 'stopwatch', { numberOfInputs: 0, processorOptions: marks });
  node.connect(context.destination);
  return { times: nextMessage(node.port) };
}
