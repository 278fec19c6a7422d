// Runs in the page before the demo, and records whatever a live context sends to its destination.
(() => {
  function processor() {
    registerProcessor(
      'recorder',
      class extends AudioWorkletProcessor {
        process([[left = new Float32Array(128), right = left]]) {
          const sums = { time: Date.now(), left: 0, right: 0, product: 0, peak: 0 };
          for (let i = 0; i < left.length; i++) {
            sums.left += left[i] ** 2 / left.length;
            sums.right += right[i] ** 2 / left.length;
            sums.product += (left[i] * right[i]) / left.length;
            sums.peak = Math.max(sums.peak, Math.abs(left[i]), Math.abs(right[i]));
          }
          this.blocks ??= [];
          if (this.blocks.push(sums) === 16) this.port.postMessage(this.blocks.splice(0));
          return true;
        }
      },
    );
  }

  const { connect } = AudioNode.prototype;
  const recorders = new WeakMap();
  window.recording = { blocks: [] };

  async function createRecorder(context) {
    await context.audioWorklet.addModule(
      URL.createObjectURL(new Blob([`(${processor})()`], { type: 'text/javascript' })),
    );
    const recorder = new AudioWorkletNode(context, 'recorder');
    recorder.port.onmessage = ({ data }) => window.recording.blocks.push(...data);
    Object.assign(window.recording, { context, sampleRate: context.sampleRate });
    connect.call(recorder, context.destination);
    return recorder;
  }

  AudioNode.prototype.connect = function (...args) {
    const { context } = this;
    if (args[0] === context.destination && context instanceof AudioContext) {
      if (!recorders.has(context)) recorders.set(context, createRecorder(context));
      recorders.get(context).then((recorder) => connect.call(this, recorder));
    }
    return connect.apply(this, args);
  };
})();
