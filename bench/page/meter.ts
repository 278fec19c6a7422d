// A worklet that watches the renderer's two outputs during the soak.
import { addWorklet, nextMessage, type WorkletScope } from './worklets.js';

/** The pilot is a sawtooth that rises from 1 to this, in steps of 1, and is divided by `PILOT_SCALE`. */
export const PILOT_PERIOD = 1009;
export const PILOT_SCALE = 1024;

export interface Metering {
  /** Since the pilot began. */
  frames: number;
  /** Frames at which the pilot was not one step on from the frame before. */
  breaks: number;
  /** Quanta in which the mix was silent or not finite. */
  deadQuanta: number;
  wasmBytes: number;
}

function meterModule(): void {
  const { AudioWorkletProcessor, registerProcessor } = globalThis as unknown as WorkletScope;
  const memories: WebAssembly.Memory[] = [];
  // Nothing else tells the size of another processor's memory.
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, args: [WebAssembly.Module]) {
      const instance = new Instance(...args);
      memories.push(...Object.values(instance.exports).filter((value) => value instanceof WebAssembly.Memory));
      return instance;
    },
  });

  class Meter extends AudioWorkletProcessor {
    private readonly counts = { frames: 0, breaks: 0, deadQuanta: 0 };
    private readonly pilot: { period: number; scale: number };
    private step = 0;

    constructor(options: AudioWorkletNodeOptions) {
      super();
      this.pilot = options.processorOptions;
      this.port.onmessage = () => {
        const wasmBytes = memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0);
        this.port.postMessage({ ...this.counts, wasmBytes });
      };
    }

    process(inputs: Float32Array[][]): boolean {
      const { counts, pilot } = this;
      const left = inputs[0][0];
      const send = inputs[1][0];
      let energy = 0;
      for (let frame = 0; frame < 128; frame++) {
        const step = send ? Math.round(send[frame] * pilot.scale) : 0;
        if (counts.frames > 0 && step !== (this.step % pilot.period) + 1) counts.breaks++;
        if (counts.frames > 0 || step > 0) counts.frames++;
        this.step = step;
        if (left) energy += left[frame] * left[frame];
      }
      if (counts.frames > 0 && !(energy > 0 && energy < Infinity)) counts.deadQuanta++;
      return true;
    }
  }
  registerProcessor('meter', Meter);
  registerProcessor(
    'empty',
    class extends AudioWorkletProcessor {
      process(): boolean {
        return true;
      }
    },
  );
}

/** Call it before creating the renderer. It also registers the processor `'empty'`. */
export const loadMeter = (context: AudioContext): Promise<void> => addWorklet(context, meterModule);

export function attachMeter(context: AudioContext, node: AudioNode): () => Promise<Metering> {
  const processorOptions = { period: PILOT_PERIOD, scale: PILOT_SCALE };
  const meter = new AudioWorkletNode(context, 'meter', { numberOfInputs: 2, processorOptions });
  node.connect(meter, 0, 0);
  node.connect(meter, 1, 1);
  meter.connect(context.destination);
  return () => {
    meter.port.postMessage(null);
    return nextMessage(meter.port);
  };
}
