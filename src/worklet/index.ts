import { Engine } from '../engine/engine.js';
import type { EngineConfig, FromEngine, ToEngine } from '../protocol/messages.js';
import { PROCESSOR_NAME, VERSION, VERSION_PROBE_NAME } from '../protocol/version.js';

class VolumetricProcessor extends AudioWorkletProcessor {
  private engine: Engine | null = null;

  constructor(options: { processorOptions: EngineConfig }) {
    super();
    let failure = 'the renderer has ended';
    try {
      this.engine = new Engine(options.processorOptions);
    } catch (error) {
      failure = String(error);
    }
    // An error in a message handler reaches nobody, so every one is sent back.
    this.port.onmessage = ({ data }: MessageEvent<ToEngine>) => {
      const reply = this.answer(data, failure);
      if (reply.request !== undefined || reply.error !== undefined) this.port.postMessage(reply);
      if (data.kind !== 'dispose') return;
      this.engine = null;
      this.port.close();
    };
    this.port.onmessageerror = () => this.port.postMessage({ undelivered: true } satisfies FromEngine);
  }

  process(inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    const { engine } = this;
    if (engine === null) return false;
    engine.hostTime.frame = currentFrame;
    engine.process(inputs, outputs, outputs[0][0].length);
    return true;
  }

  private answer(message: ToEngine, failure: string): FromEngine {
    const { request } = message;
    if (this.engine === null) return { request, error: failure };
    try {
      this.engine.hostTime.frame = currentFrame;
      return this.engine.receive(message);
    } catch (error) {
      return { request, error: String(error) };
    }
  }
}

class VersionProbe extends AudioWorkletProcessor {
  constructor() {
    super();
    this.port.postMessage(VERSION);
  }

  process(): boolean {
    return false;
  }
}

for (const [name, processor] of [
  [PROCESSOR_NAME, VolumetricProcessor],
  [VERSION_PROBE_NAME, VersionProbe],
] as const) {
  try {
    registerProcessor(name, processor);
  } catch {
    // The name is taken: this script, or another version of it, has been added before.
  }
}
