import type { Probe } from '../../geometry/form.js';
import { FLOAT } from '../../geometry/vector.js';
import { DOPPLER } from '../../protocol/events.js';
import type { EngineConfig } from '../../protocol/messages.js';
import type { Instant } from '../time.js';

/** Metres per second. */
export const SPEED_OF_SOUND = 343;
/** Two octaves either way. */
export const MAX_RATIO = 4;
/** Metres from the shape within which the effect fades out. */
const FADE_DISTANCE = 1;
/** Seconds over which speed is averaged. Live writes come unevenly, and would make the pitch waver. */
const SCHEDULED_SMOOTHING = 0.015;
const LIVE_SMOOTHING = 0.06;

/** The pitch ratio from the rate of change of the nearest distance. */
export class Doppler {
  ratio: number = FLOAT;
  /** When the distance was last noted; NaN if a jump has come between. */
  notedAt: number = FLOAT;
  /** The animations' count of jumps, now and at that time. */
  jumps: number = FLOAT;
  private notedJumps = FLOAT;
  private distance = FLOAT;
  /** Metres per second, away; NaN until it has been measured. */
  private speed = FLOAT;

  reset(): void {
    this.ratio = 1;
    this.notedAt = this.speed = Number.NaN;
  }

  note(instant: Instant, probe: Probe): void {
    this.notedAt = instant.frame;
    this.notedJumps = this.jumps;
    this.distance = probe.distance;
  }

  /** Sets `ratio` from the change since the last `note`. */
  measure(instant: Instant, probe: Probe, settings: Float64Array, config: EngineConfig, live: boolean): void {
    if (this.jumps === this.notedJumps) {
      const seconds = (instant.frame - this.notedAt) / config.sampleRate;
      const speed = (probe.distance - this.distance) / seconds;
      const limited = Math.max(-MAX_RATIO * SPEED_OF_SOUND, Math.min(MAX_RATIO * SPEED_OF_SOUND, speed));
      const share = seconds / (seconds + (live ? LIVE_SMOOTHING : SCHEDULED_SMOOTHING));
      this.speed = Number.isNaN(this.speed) ? limited : this.speed + (limited - this.speed) * share;
    }
    this.note(instant, probe);
    if (Number.isNaN(this.speed)) return;
    const mach = (settings[DOPPLER] * this.speed * Math.min(1, probe.distance / FADE_DISTANCE)) / SPEED_OF_SOUND;
    this.ratio = 1 / Math.max(1 / MAX_RATIO, Math.min(MAX_RATIO, 1 + mach));
  }
}
