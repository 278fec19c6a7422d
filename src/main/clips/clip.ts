import { checkKeys, checkName, checkNumber, wrongType } from '../../common/check.js';
import { createPacer, type Pacer, runInSlices } from '../../common/slices.js';
import { AT_ONCE } from '../../protocol/batch.js';
import { LONG_CLIP } from '../../protocol/constants.js';
import type { Region } from '../transport/memory-map.js';
import type { Session } from '../transport/session.js';
import { PIECE_BYTES, PIECES_IN_FLIGHT } from '../transport/uploads.js';
import type { Clip, ClipSource, CreateClipOptions } from '../types.js';
import { MAX_SAMPLE_RATE } from '../validate/options.js';
import { readChannels } from './channels.js';
import { isDualMono, planeWeights } from './downmix.js';
import { Resampler } from './resample.js';
import { Source } from './source.js';

const PIECE_FRAMES = PIECE_BYTES / 4;
/** A clip's own samples are not kept if they are so many, and so many times the converted ones. */
const MANY_FRAMES = 1 << 22;
const MANY_TIMES = 2.2;

export class ClipHandle extends Source implements Clip {
  readonly address: number;
  readonly duration: number;
  readonly shortest: number;
  readonly longest: number;
  readonly streams: boolean;
  private readonly bytes: number;

  /** `onFreed` is called when the engine has let go of it. */
  constructor(
    session: Session,
    duration: number,
    bytes: number,
    onFreed: () => void,
    name?: string,
    private readonly stream?: { error: Error | null },
  ) {
    super(session);
    this.streams = stream !== undefined;
    this.duration = this.shortest = this.longest = duration;
    this.bytes = bytes;
    session.clipBytesHeld += bytes;
    this.address = session.store.allocateRecord('asset', {
      name,
      free() {
        session.clipBytesHeld -= bytes;
        onFreed();
      },
    });
  }

  get error(): Error | null {
    return this.stream?.error ?? null;
  }

  protected onUnused(): void {
    this.session.clipBytes -= this.bytes;
  }
}

/** Frames of one plane to convert, and whether to take the clip as a loop for them. */
interface Stretch {
  resampler: Resampler;
  weights: readonly number[];
  first: number;
  count: number;
  wrapped: boolean;
}

export async function createClip(session: Session, audio: ClipSource, options: CreateClipOptions): Promise<Clip> {
  session.requireOpen('create a clip');
  checkKeys('options', options, ['name', 'onProgress']);
  const name = checkName(options.name);
  const { onProgress = () => {} } = options;
  if (typeof onProgress !== 'function') throw wrongType('options.onProgress', onProgress, 'a function');
  const pace = createPacer();
  const channels = [...readChannels(audio)];
  const originalFrames = channels[0].length;
  const duration = originalFrames / checkNumber('audio.sampleRate', audio.sampleRate, 1000, MAX_SAMPLE_RATE);
  const convertedFrames = Math.max(1, Math.round(duration * session.config.sampleRate));
  const hasOwnSamples =
    audio.sampleRate !== session.config.sampleRate &&
    (originalFrames <= MANY_FRAMES || originalFrames <= MANY_TIMES * convertedFrames);
  // Its own samples are needed for the seams of its loops. A long clip has only those, and is converted as it plays.
  const ownRate = hasOwnSamples && duration >= LONG_CLIP;
  const keepsOriginal = hasOwnSamples && !ownRate;
  const frames = ownRate ? originalFrames : convertedFrames;
  const planes = planeWeights(audio);
  const dualMono = await runInSlices(isDualMono(channels));
  if (dualMono) planes.pop();
  const resampler = new Resampler(channels, frames);
  const { edge } = resampler;

  const converted = planes.flatMap((weights) => [
    { resampler, weights, first: 0, count: frames, wrapped: false },
    ...[0, frames - edge].map((first) => ({ resampler, weights, first, count: edge, wrapped: true })),
  ]);
  const whole = { resampler: new Resampler(channels, originalFrames), first: 0, count: originalFrames, wrapped: false };
  const originals = keepsOriginal ? planes.map((weights) => ({ ...whole, weights })) : [];

  const stretches = [...converted, ...originals];
  const region = await load(session, stretches, pace, onProgress);
  const clip = new ClipHandle(session, duration, bytesOf(stretches), () => session.store.free(region), name);
  const data = region.address;
  const original = keepsOriginal ? data + bytesOf(converted) : 0;
  session.send('createClip', clip.address, AT_ONCE, {
    data,
    frames,
    planes: planes.length,
    dualMono: +dualMono,
    edge,
    original,
    originalFrames,
    duration,
    ownRate: +ownRate,
  });
  return clip;
}

function bytesOf(stretches: Stretch[]): number {
  return stretches.reduce((sum, { count }) => sum + 4 * count, 0);
}

/** Counts `bytes` towards `maxClipBytes`, or throws. */
export async function claimClipBytes(session: Session, bytes: number): Promise<void> {
  const { config } = session;
  session.collect();
  if (session.clipBytes + bytes > config.maxClipBytes) {
    throw new RangeError(
      `Out of clip memory: this clip needs ${bytes} bytes, and ${session.clipBytes} of maxClipBytes ` +
        `(${config.maxClipBytes}) are in use. Dispose of other clips, or load long ones with { stream: true }`,
    );
  }
  const roomIsComing = session.clipBytesHeld > session.clipBytes;
  session.clipBytes += bytes;
  if (!roomIsComing) return;
  session.outbox.commit();
  await session.report(0);
}

/** Puts the stretches one after another in a region of their own. */
async function load(
  session: Session,
  stretches: Stretch[],
  pace: Pacer,
  onProgress: (share: number) => void,
): Promise<Region> {
  const { store } = session;
  const bytes = bytesOf(stretches);
  await claimClipBytes(session, bytes);
  let region: Region | undefined;
  try {
    region = await store.reserve(bytes);
    await upload(session, region, stretches, pace, (done) => onProgress(done / bytes));
    store.makeRoom(['asset']);
    return region;
  } catch (error) {
    session.clipBytes -= bytes;
    // Pieces may still be on their way there.
    await session.report(0);
    if (region) store.free(region);
    throw error;
  }
}

async function upload(
  { link }: Session,
  region: Region,
  stretches: Stretch[],
  pace: Pacer,
  onBytes: (done: number) => void,
): Promise<void> {
  let { address } = region;
  const sent: Promise<unknown>[] = [];
  for (const stretch of stretches) {
    for (let done = 0; done < stretch.count; done += PIECE_FRAMES) {
      const numbers = await convert(stretch, done, Math.min(PIECE_FRAMES, stretch.count - done), pace);
      const message = { kind: 'piece', address, numbers } as const;
      address += numbers.byteLength;
      const reply = link.request(message, [numbers.buffer]);
      // A failure is met where the replies are awaited.
      reply.catch(() => {});
      if (sent.push(reply) >= PIECES_IN_FLIGHT) await sent.shift();
      onBytes(address - region.address);
    }
  }
  await Promise.all(sent);
  if (link.closed !== null) throw link.closed;
}

async function convert(stretch: Stretch, from: number, count: number, pace: Pacer): Promise<Float32Array<ArrayBuffer>> {
  const { resampler, weights, first, wrapped } = stretch;
  const samples = new Float32Array(count);
  for (let done = 0; done < count; done += resampler.pieceFrames) {
    await pace();
    samples.set(
      resampler.convert(weights, first + from + done, Math.min(resampler.pieceFrames, count - done), wrapped),
      done,
    );
  }
  return samples;
}
