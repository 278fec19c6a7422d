// The scene loader's own decoders. It answers with the samples, or with nothing if they refuse the file.
import { decodeAudio } from '../../src/scene/audio/decode.js';
import type { Samples } from './clips.js';

addEventListener('message', async ({ data }: MessageEvent<Blob>) => {
  try {
    const samples = (await decodeAudio(new Uint8Array(await data.arrayBuffer()))) as Samples;
    postMessage(samples, { transfer: [...new Set(samples.channels.map(({ buffer }) => buffer))] });
  } catch {
    postMessage(undefined);
  }
});
