// Keeps the first `frames` frames of its input, and counts them in `progress` where memory is shared.
registerProcessor(
  'recorder',
  class extends AudioWorkletProcessor {
    at = 0;

    constructor({ processorOptions: { frames, progress } }) {
      super();
      this.channels = [new Float32Array(frames), new Float32Array(frames)];
      this.progress = progress;
    }

    process([input]) {
      for (const [i, samples] of input.entries()) this.channels[i].set(samples, this.at);
      this.at += 128;
      if (this.progress) Atomics.store(this.progress, 0, this.at);
      if (this.at < this.channels[0].length) return true;
      this.port.postMessage(this.channels);
      return false;
    }
  },
);
