import { checkName, checkNumber, MAX_COORDINATE } from '../../common/check.js';
import { AT_ONCE } from '../../protocol/batch.js';
import { checkSource } from '../clips/source.js';
import type { RecordOwner } from '../transport/store.js';
import type { Playable, Scatter, ScatterOptions } from '../types.js';
import { MAX_TIME } from '../validate/options.js';
import { checkRange } from '../validate/play.js';
import { type Origin, VoiceHandle } from './voice.js';

const SCATTER_KEYS = ['interval', 'radius', 'at', 'seed', 'name'];
/** Seconds. */
const SHORTEST_INTERVAL = 0.001;
/** Past so many of one scatter's sounds at a time, the oldest fades out. */
const MAX_SCATTERED = 256;
/** Doppler can make a sound last so many times as long. */
const SLOWEST = 4;

/** Owns the room for a scatter's sounds, of which so many `slots` may be sounding from the `origin`. */
export interface ScatterStorage extends RecordOwner {
  readonly origin: Origin;
  readonly slots: number;
}

export class ScatterHandle extends VoiceHandle implements Scatter {
  constructor(origin: Origin, clip: Playable, options: ScatterOptions) {
    const { session } = origin;
    const { store, config } = session;
    const source = checkSource('clip', clip, session);
    const frames = session.checkTiming(options, 0, SCATTER_KEYS);
    const { interval, radius = 50, seed = session.scatters } = options;
    const [least, most] = checkRange('interval', interval, (field, value) =>
      checkNumber(field, value, SHORTEST_INTERVAL, MAX_TIME),
    );
    const fields = {
      emitter: origin.address,
      source: source.address,
      leastInterval: least * config.sampleRate,
      mostInterval: most * config.sampleRate,
      radius: checkNumber('radius', radius, 0, MAX_COORDINATE),
      seed: checkNumber('seed', seed),
      // With a spare, in which a new sound is measured before it displaces another.
      count: Math.min(MAX_SCATTERED, Math.ceil((SLOWEST * source.longest) / least) + 1) + 1,
    };
    const name = checkName(options.name);
    // Nothing looks out for the end of a scatter, so the room of those before is taken back here.
    session.collect();
    session.makeRoomForVoices(fields.count);
    store.makeRoom(['scatter', 'asset']);
    const region = store.allocate(fields.count * store.layout.sizes.scattered);
    // Its sounds may outlast it, and so must their players and clips.
    const storage: ScatterStorage = {
      name,
      origin,
      slots: fields.count,
      free() {
        store.free(region);
        session.countVoices(-fields.count);
        source.release();
      },
    };
    const scatteredSounds = store.allocateRecord('asset', storage);
    super(origin, 'scatter', name, 0);
    source.retain();
    session.scatters++;
    session.countVoices(fields.count);
    session.send('createAsset', scatteredSounds, AT_ONCE, { data: region.address, length: 0, upload: 0 });
    session.send('scatter', this.address, frames, { ...fields, scatteredSounds });
    session.heldPlays.add(this, origin, { source, frames });
  }

  stop(options: { at?: number } = {}): void {
    const { session } = this.origin;
    if (this.finished) return;
    const frames = session.checkTiming(options, 0, ['at']);
    session.send('stopScatter', this.address, frames);
    this.stopped = true;
    session.heldPlays.stop(this, frames.at);
  }

  /** Ends it before it has been heard. */
  discard(): void {
    if (!this.finished) this.origin.session.send('stopScatter', this.address);
    this.finish();
  }
}
