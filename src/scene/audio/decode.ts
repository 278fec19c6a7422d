import type { ClipSource } from '../../main/types.js';
import { cutOff, flacFrames, mp3Frames, skipId3, textAt, tidyFlac, tidyOgg } from './containers.js';
import { rescaleWav, tidyWav } from './wav.js';

interface Decoded {
  channelData: Float32Array[];
  sampleRate: number;
  errors?: { message: string }[];
}

interface Format {
  name: string;
  /** Matches the first bytes: a file's extension is often wrong. */
  signature: RegExp;
  load(): Promise<{ default(bytes: Uint8Array): Decoded | Promise<Decoded> }>;
  tidy?(bytes: Uint8Array): Uint8Array;
  leastFrames?(bytes: Uint8Array): number;
  mend?(channels: Float32Array[], bytes: Uint8Array): void;
}

const loadFlac = () => import('@audio/decode-flac');

const FORMATS: Format[] = [
  {
    name: 'WAV',
    signature: /^RIFF.{4}WAVE/s,
    load: () => import('@audio/decode-wav'),
    tidy: tidyWav,
    mend: rescaleWav,
  },
  { name: 'FLAC', signature: /^fLaC/, load: loadFlac, tidy: tidyFlac, leastFrames: flacFrames },
  { name: 'Ogg Vorbis', signature: /^OggS.{25}vorbis/s, load: () => import('@audio/decode-vorbis'), tidy: tidyOgg },
  { name: 'Opus', signature: /^OggS.{24}OpusHead/s, load: () => import('@audio/decode-opus'), tidy: tidyOgg },
  { name: 'Ogg FLAC', signature: /^OggS.{25}FLAC/s, load: loadFlac, tidy: tidyOgg },
  {
    name: 'MP3',
    signature: /^\0*\xff[\xe2-\xe5\xf2-\xf5\xfa-\xfd]/,
    load: () => import('@audio/decode-mp3'),
    leastFrames: mp3Frames,
  },
];

/** Files that turn up in the place of audio that we read. */
const IMPOSTORS: [signature: RegExp, name: string][] = [
  [/^$/, 'empty'],
  [/^\s*<(!doctype|html)/i, 'a web page, which some servers send for a missing file'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer (run git lfs pull)'],
  [/^.{4}ftyp/s, 'MP4 or M4A'],
  [/^\xff[\xf0\xf1\xf8\xf9]/, 'AAC'],
  [/^.E\xdf\xa3/s, 'WebM or Matroska'],
  [/^FORM.{4}AIF/s, 'AIFF'],
  [/^(RF64|BW64|RIFX|riff)/, 'a 64-bit or big-endian WAV'],
  [/^OggS/, 'Ogg, but cut off or of another codec'],
];

/**
 * Decodes with the same code everywhere, so that a scene has the same samples in Node and in every browser.
 * Other formats are left to the `context`, if there is one.
 */
export async function decodeAudio(file: Uint8Array, context?: BaseAudioContext): Promise<ClipSource> {
  const bytes = skipId3(file);
  const head = textAt(bytes, 0, 4096);
  const format = FORMATS.find(({ signature }) => signature.test(head));
  if (format) return decodeAs(format, bytes);

  const decoded = await context?.decodeAudioData(file.slice().buffer).catch(() => undefined);
  if (decoded) return decoded;
  const kind = IMPOSTORS.find(([signature]) => signature.test(head))?.[1] ?? 'not in a known audio format';
  throw new Error(`the file is ${kind}; a clip must be WAV, FLAC, MP3, Ogg Vorbis or Opus`);
}

async function decodeAs({ name, load, tidy, leastFrames, mend }: Format, bytes: Uint8Array): Promise<ClipSource> {
  const input = tidy?.(bytes) ?? bytes;
  const promised = leastFrames?.(input) ?? 0;
  const { default: decode } = await load();
  let decoded: Decoded;
  try {
    decoded = await decode(input);
  } catch (cause) {
    throw new Error(`the ${name} file cannot be decoded: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
  const { channelData, sampleRate, errors } = decoded;
  const frames = channelData[0]?.length ?? 0;
  if (errors?.length) throw cutOff(name, errors[0].message);
  if (frames < promised) throw cutOff(name, `it holds ${frames} of ${promised} frames`);
  if (frames === 0) throw new Error(`the ${name} file holds no samples`);
  mend?.(channelData, input);
  return { sampleRate, channels: withoutCopy(channelData) };
}

/** Two equal channels are mono, which costs half. The MP3 decoder gives every mono file two. */
function withoutCopy(channels: Float32Array[]): Float32Array[] {
  const [left, right] = channels;
  return channels.length === 2 && left.every((sample, index) => sample === right[index]) ? [left] : channels;
}
