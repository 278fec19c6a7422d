// The built library and its worklet script in Node, where timers and the heap can be read.
import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { compileFunction } from 'node:vm';
import type { Renderer, RendererOptions } from 'volumetric-audio';
import { audibleLevel } from '../measure.js';
import { QUANTA_PER_FRAME, QUANTUM, SAMPLE_RATE } from '../scene.js';

const dist = (file: string): URL => new URL(`../../dist/${file}`, import.meta.url);
const { createRenderer }: typeof import('volumetric-audio') = await import(dist('index.js').href);

interface Processor {
  process(inputs: Float32Array[][], outputs: Float32Array[][]): boolean;
}

export interface Host {
  renderer: Renderer;
  /** Calls the processor's `process()` once. */
  renderQuantum(): void;
  /** Ends the caller's synchronous run, and lets messages arrive both ways. */
  turn(): Promise<void>;
  /** The last quantum's left and right. */
  output: Float32Array[];
  /** Checks that the last quantum was audible, and ends the renderer. */
  close(): void;
}

/** A renderer under the least of an AudioWorkletGlobalScope. Each has its own copy of the script, as in a browser. */
export async function createHost(options: RendererOptions = {}): Promise<Host> {
  const { port1, port2 } = new MessageChannel();
  const classes = new Map<string, new (options: AudioWorkletNodeOptions) => Processor>();
  const scope = {
    sampleRate: SAMPLE_RATE,
    registerProcessor: classes.set.bind(classes),
    AudioWorkletProcessor: class {
      port = port2;
    },
  };
  const script = readFileSync(dist('worklet.js'), 'utf8');
  compileFunction(script, Object.keys(scope), { filename: 'worklet.js' })(...Object.values(scope));

  const clock = Object.assign(globalThis, { currentFrame: 0 });
  const context = Object.assign(new EventTarget(), {
    sampleRate: SAMPLE_RATE,
    currentTime: 0,
    state: 'running',
    destination: {},
    audioWorklet: {},
  });
  const channels = (count: number) => Array.from({ length: count }, () => new Float32Array(QUANTUM));
  let processor: Processor;
  let inputs: Float32Array[][];
  let outputs: Float32Array[][] = [];
  const createNode = (_: unknown, name: string, nodeOptions: Required<AudioWorkletNodeOptions>) => {
    const Registered = classes.get(name);
    if (!Registered) throw new Error(`No processor is named ${name}.`);
    processor = new Registered(structuredClone(nodeOptions));
    inputs = Array.from({ length: nodeOptions.numberOfInputs }, () => []);
    outputs = nodeOptions.outputChannelCount.map(channels);
    return Object.assign(new EventTarget(), { port: port1, connect() {}, disconnect() {} });
  };
  const renderer = await createRenderer(context, { ...options, createNode });

  return {
    renderer,
    output: outputs[0],
    renderQuantum() {
      processor.process(inputs, outputs);
      clock.currentFrame += QUANTUM;
    },
    async turn() {
      await setImmediate();
      context.currentTime = clock.currentFrame / SAMPLE_RATE;
    },
    close() {
      renderer.dispose();
      port1.close();
      audibleLevel(outputs[0]);
    },
  };
}

export const FRAMES_PER_SECOND = SAMPLE_RATE / QUANTUM / QUANTA_PER_FRAME;

/** Lets the caller's changes through and renders one frame. Returns the milliseconds in `process()`. */
export async function renderFrame(host: Host): Promise<number> {
  await host.turn();
  const start = performance.now();
  for (let quantum = 0; quantum < QUANTA_PER_FRAME; quantum++) host.renderQuantum();
  return performance.now() - start;
}
