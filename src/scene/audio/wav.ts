/** Stands on both sides of the WAV decoder, where it would misread a file. */

import { cutOff, textAt, viewOf } from './containers.js';

const PCM = 1;
const FLOAT = 3;
const EXTENSIBLE = 0xfffe;
const RIFF_HEADER_BYTES = 12;

interface WavFormat {
  codec: number;
  channels: number;
  frameBytes: number;
  bits: number;
  /** How many of the `bits` hold the sample. */
  validBits: number;
}

function readFormat(bytes: Uint8Array, chunkAt: number): WavFormat {
  const view = viewOf(bytes);
  const field = (at: number): number => view.getUint16(chunkAt + 8 + at, true);
  const isExtensible = field(0) === EXTENSIBLE && view.getUint32(chunkAt + 4, true) >= 40;
  return {
    codec: field(isExtensible ? 24 : 0),
    channels: field(2),
    frameBytes: field(12),
    bits: field(14),
    validBits: (isExtensible && field(18)) || field(14),
  };
}

/** What a program writes for a size when it streams to a pipe: nothing, or about the most that fits. */
function isUnknownSize(size: number): boolean {
  return size === 0 || size >= 0x7fff0000;
}

/** Returns the file without the other chunks ahead of its samples: the decoder trips on those of odd size. */
export function tidyWav(bytes: Uint8Array): Uint8Array {
  let format: Uint8Array | undefined;
  for (let at = RIFF_HEADER_BYTES; at + 8 <= bytes.length; ) {
    const id = textAt(bytes, at, 4);
    const size = viewOf(bytes).getUint32(at + 4, true);
    const held = bytes.length - at - 8;
    if (id === 'data') {
      if (!format) throw cutOff('WAV', 'its samples come before their format');
      if (size > held && !isUnknownSize(size)) throw cutOff('WAV', `it holds ${held} of ${size} bytes of samples`);
      checkLayout(readFormat(format, 0), bytes.subarray(at + 8, at + 8 + (size || held)));
      const tidy = new Uint8Array(RIFF_HEADER_BYTES + format.length + 8 + held);
      tidy.set(bytes.subarray(0, RIFF_HEADER_BYTES));
      tidy.set(format, RIFF_HEADER_BYTES);
      tidy.set(bytes.subarray(at), RIFF_HEADER_BYTES + format.length);
      return tidy;
    }
    if (id === 'fmt ' && size >= 16) format = bytes.subarray(at, at + 8 + size);
    at += 8 + size;
    // The byte of padding after an odd size is required, and often left out.
    if (size % 2 === 1 && bytes[at] === 0) at++;
  }
  throw cutOff('WAV', 'it ends before its samples begin');
}

function checkLayout({ codec, channels, frameBytes, bits, validBits }: WavFormat, samples: Uint8Array): void {
  if (channels === 0 || frameBytes === 0) throw cutOff('WAV', 'its header gives no channels or no frame size');
  if (codec !== PCM && codec !== FLOAT) return;
  const sampleBytes = frameBytes / channels;
  // A spare byte belongs at the bottom of its sample. Some programs put it at the top, 48 dB away.
  const isMisaligned = bits - validBits >= 8 && samples.some((byte, at) => byte !== 0 && at % sampleBytes === 0);
  if (sampleBytes * 8 !== bits || isMisaligned || (codec === FLOAT && bits < 32)) {
    throw new Error(
      `the WAV file has ${validBits}-bit samples in ${sampleBytes} bytes each, in a layout that is not standard; ` +
        'save it as plain 16-, 24- or 32-bit WAV',
    );
  }
}

/** The decoder divides positive codes by one less than negative ones, which bends the wave at zero. */
export function rescaleWav(channels: Float32Array[], tidy: Uint8Array): void {
  const { codec, bits } = readFormat(tidy, RIFF_HEADER_BYTES);
  if (codec !== PCM || bits > 24) return;
  const fullScale = 1 << (bits - 1);
  for (const samples of channels) {
    for (let frame = 0; frame < samples.length; frame++) {
      if (samples[frame] > 0) samples[frame] = Math.round(samples[frame] * (fullScale - 1)) / fullScale;
    }
  }
}
