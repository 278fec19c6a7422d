import { toWav } from '../../src/scene/audio/write-wav.js';
import { SAMPLE_RATE } from '../sounds/loop.js';
import type { Recording, Samples } from './clips.js';

/** Reads an audio file. One that the browser can play and the command cannot, such as M4A or WebM, becomes WAV. */
export async function decode(file: Blob, name: string, signal: AbortSignal): Promise<Recording> {
  // A copy, since a `File` cannot be read once it has been moved or changed on disk.
  const copy = new Blob([await file.arrayBuffer()], { type: file.type });
  const samples = await decodeInWorker(copy, signal);
  if (samples) return { file: copy, samples };
  const converted = await decodeInBrowser(copy).catch((cause) => {
    throw new Error(`${name} is not audio that this browser can read. Try WAV, MP3, FLAC or Ogg.`, { cause });
  });
  signal.throwIfAborted();
  return { file: toWav(converted), samples: converted };
}

function decodeInWorker(file: Blob, signal: AbortSignal): Promise<Samples | undefined> {
  signal.throwIfAborted();
  const worker = new Worker(new URL('./decode.worker.ts', import.meta.url), { type: 'module' });
  return new Promise<Samples | undefined>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => reject(new Error('The audio decoders could not be loaded. Check the network.'));
    worker.postMessage(file);
  }).finally(() => worker.terminate());
}

async function decodeInBrowser(file: Blob): Promise<Samples> {
  const decoded = await new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(await file.arrayBuffer());
  // Played into at most two channels, which mixes surround down.
  const context = new OfflineAudioContext(Math.min(2, decoded.numberOfChannels), decoded.length, SAMPLE_RATE);
  const source = new AudioBufferSourceNode(context, { buffer: decoded });
  source.connect(context.destination);
  source.start();
  const mix = await context.startRendering();
  const channels = Array.from({ length: mix.numberOfChannels }, (_, channel) => mix.getChannelData(channel));
  return { sampleRate: SAMPLE_RATE, channels };
}
