import { createPacer, runInSlices, type Steps } from '../../common/slices.js';
import { isDualMono } from '../../main/clips/downmix.js';
import type { Decodable } from '../../main/clips/resample.js';
import type { ClipSource } from '../../main/types.js';
import { PAGE_FRAMES } from '../../protocol/constants.js';
import { readAiff } from './aiff.js';
import { cutOff, joinInSteps, textAt } from './bytes.js';
import { chain } from './chain.js';
import { readFlac } from './flac/index.js';
import { BLOCK_SAMPLES, checkSampleCount } from './library.js';
import { isMp3AfterJunk, readMp3 } from './mp3/index.js';
import { readOggFlac, readOpus, readVorbis } from './ogg/index.js';
import { recordingOf } from './recording.js';
import { skipTags } from './tags.js';
import type { AudioFile, FileLoop } from './types.js';
import { readWav } from './wav.js';

type Format = [name: string, signature: RegExp, read: (bytes: Uint8Array, tags?: Uint8Array) => Promise<AudioFile>];

const MP3: Format = ['MP3', /^\0*\xff[\xe2-\xe5\xf2-\xf5\xfa-\xfd]/, readMp3];

/** A signature matches the first bytes: a file's extension is often wrong. */
const FORMATS: Format[] = [
  ['WAV', /^((RIF[FX]|RF64|BW64).{4}WAVE|riff.{20}wave)/s, readWav],
  ['AIFF', /^FORM.{4}AIF[FC]/s, readAiff],
  ['FLAC', /^fLaC/, readFlac],
  ['Ogg Vorbis', /^OggS.{25}vorbis/s, readVorbis],
  ['Opus', /^OggS.{24}OpusHead/s, readOpus],
  ['Ogg FLAC', /^OggS.{25}FLAC/s, readOggFlac],
  MP3,
];

/** Files that turn up in the place of audio that we read. */
const IMPOSTORS: [signature: RegExp, name: string][] = [
  [/^$/, 'empty'],
  [/^\s*<(!doctype|html)/i, 'a web page, which some servers send for a missing file'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer (run git lfs pull)'],
  [/^.{4}ftyp/s, 'MP4 or M4A'],
  [/^\xff[\xf0\xf1\xf8\xf9]/, 'AAC'],
  [/^.E\xdf\xa3/s, 'WebM or Matroska'],
  [/^caff/, 'CAF'],
  [/^(RIFF.{4}AVI |FLV|\0\0.\xba)/s, 'a video'],
  [/^OggS/, 'Ogg, but cut off or of another codec'],
];

/** How much of a file a signature sees. */
const HEAD_BYTES = 4096;

/** Each may have to set a decoder up. */
const MAX_JOINED_FILES = 1000;

/** In seconds. */
export interface Loop {
  /** Seconds into the clip. */
  start: number;
  /** Seconds into the clip. */
  end: number;
}

/** What `decodeAudio` gives: the samples of a file, and its loop. */
export type DecodedAudio = ClipSource & {
  /** The loop that the file stores, if any. */
  loop?: Loop;
};

export interface OpenAudio extends Decodable {
  format: string;
  loop?: Loop;
}

export interface DecodeOptions {
  signal?: AbortSignal;
  /** Hears what share of the work is done. */
  onProgress?: (share: number) => void;
}

/** Finds the sound in a file, and decodes next to none of it. Gives nothing for a format that is not read here. */
export async function openAudio(file: Uint8Array): Promise<OpenAudio | undefined> {
  const bytes = file.subarray(skipTags(file, 0));
  if (bytes.length === 0 && file.length > 0) throw cutOff('audio', 'it ends with its tag');
  const found = formatOf(bytes);
  if (!found) return undefined;
  const [format] = found;
  const parts = await readParts(found, bytes, file.subarray(0, file.length - bytes.length));
  if (parts.length === 0) throw new Error(`the ${format} file holds no samples`);
  const [first] = parts;
  const recording =
    parts.length > 1 ? chain(parts.map((part) => recordingOf(format, part, true))) : recordingOf(format, first, false);
  return { ...recording, format, loop: first.loop && toSeconds(first.loop, first.frames, first.sampleRate) };
}

/**
 * Decodes with the same code everywhere, so that a scene has the same samples in Node and in every browser.
 * Other formats are left to the `context`, if there is one.
 */
export async function decodeAudio(file: Uint8Array, context?: BaseAudioContext): Promise<DecodedAudio> {
  const opened = await openAudio(file);
  return opened ? decodeWhole(opened) : decodeByContext(file, context);
}

export async function decodeWhole(audio: OpenAudio, { signal, onProgress }: DecodeOptions = {}): Promise<DecodedAudio> {
  const { format, sampleRate, frames, channelCount, loop } = audio;
  checkSampleCount(format, frames * channelCount);
  let done = 0;
  const onFrames = (count: number): void => {
    done += count;
    onProgress?.(done / frames);
  };
  const channels = await runInSlices(audio.read(0, frames, onFrames), signal).finally(audio.close);
  const isMono = await runInSlices(isDualMono(channels), signal);
  return { sampleRate, channels: isMono ? channels.slice(0, 1) : channels, loop };
}

export async function decodeByContext(file: Uint8Array, context?: BaseAudioContext): Promise<DecodedAudio> {
  const audio = await context?.decodeAudioData((await runInSlices(joinInSteps([file]))).buffer).catch(() => undefined);
  if (audio) return audio;
  const kind = impostorOf(file.subarray(skipTags(file, 0))) ?? 'not in a known audio format';
  throw new Error(`the file is ${kind}; a clip must be WAV, FLAC, AIFF, MP3, Ogg Vorbis or Opus`);
}

function formatOf(bytes: Uint8Array): Format | undefined {
  const head = textAt(bytes, 0, HEAD_BYTES);
  const format = FORMATS.find(([, signature]) => signature.test(head));
  return format ?? (!impostorOf(bytes) && isMp3AfterJunk(bytes) ? MP3 : undefined);
}

function impostorOf(bytes: Uint8Array): string | undefined {
  const head = textAt(bytes, 0, HEAD_BYTES);
  return IMPOSTORS.find(([signature]) => signature.test(head))?.[1];
}

/** The file, and any that were joined to its end, without those that hold no samples. */
async function readParts([name, , read]: Format, bytes: Uint8Array, tags: Uint8Array): Promise<AudioFile[]> {
  const pace = createPacer();
  const parts = [await read(bytes, tags)];
  for (let rest = parts[0].rest; rest; rest = parts[parts.length - 1].rest) {
    const next = rest.subarray(skipTags(rest, 0));
    // What follows an MP3 stream is known to be another, even if it is too short to be recognised.
    const format = name === 'MP3' ? MP3 : formatOf(next);
    if (!format && textAt(next, 0, HEAD_BYTES).includes('OggS')) {
      throw cutOff(name, 'a stream that is chained to it is broken, or of another codec');
    }
    if (!format) break;
    if (parts.length === MAX_JOINED_FILES) {
      throw new RangeError(`the ${name} file has more than the limit of ${MAX_JOINED_FILES} joined streams`);
    }
    await pace();
    parts.push(await format[2](next));
  }
  return parts.filter(({ frames }) => frames > 0);
}

/** Editors leave a loop as it was when they shorten the sound. */
function toSeconds({ start, end }: FileLoop, frames: number, sampleRate: number): Loop | undefined {
  const last = Math.min(end, frames);
  return start < last ? { start: start / sampleRate, end: last / sampleRate } : undefined;
}

/** Two equal channels are mono, as when decoded whole, since mono is panned by another law. A few looks tell nearly all stereo from it. */
export function* streamWithoutCopy(audio: OpenAudio): Steps<OpenAudio> {
  const { frames, channelCount } = audio;
  if (channelCount !== 2) return audio;
  const looks = [4, 2, 6, 1, 7, 3, 5].map((eighths) => [Math.floor((frames * eighths) / 8), BLOCK_SAMPLES]);
  for (let first = 0; first < frames; first += PAGE_FRAMES) looks.push([first, PAGE_FRAMES]);
  for (const [first, most] of looks) {
    try {
      if (!(yield* isDualMono(yield* audio.read(first, Math.min(most, frames - first))))) return audio;
    } catch {
      // The playback that comes to the damage reports it.
    }
  }
  return {
    ...audio,
    channelCount: 1,
    *read(first, count) {
      return (yield* audio.read(first, count)).slice(0, 1);
    },
  };
}
