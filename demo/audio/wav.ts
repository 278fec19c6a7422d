import type { Samples } from './clips.js';

/** A 16-bit PCM file. */
export function toWav({ sampleRate, channels }: Samples): Blob {
  const samples = new Int16Array(channels.length * channels[0].length);
  for (const [index, channel] of channels.entries()) {
    for (let frame = 0; frame < channel.length; frame++) {
      samples[frame * channels.length + index] = Math.round(32767 * Math.max(-1, Math.min(1, channel[frame])));
    }
  }
  const frameBytes = 2 * channels.length;
  const chunk = (name: string, bytes: number): BlobPart[] => [name, Uint32Array.of(bytes)];
  return new Blob(
    [
      ...chunk('RIFF', 36 + samples.byteLength),
      'WAVE',
      ...chunk('fmt ', 16),
      Uint16Array.of(1, channels.length),
      Uint32Array.of(sampleRate, sampleRate * frameBytes),
      Uint16Array.of(frameBytes, 16),
      ...chunk('data', samples.byteLength),
      samples,
    ],
    { type: 'audio/wav' },
  );
}
