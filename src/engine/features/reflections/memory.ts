// How much of an echogram is kept. Something is always moving in a game, so a change of the obstacles shortens
// a source's memory only once its paths show that the change matters to it.

import { world } from '../obstacles/records';
import type { Echogram } from './echogram';
import { midOf } from './state';

/** An echogram forgets over so many metres of motion, and over so many seconds: at rest, and while it is disturbed. */
const MEMORY_METRES: f32 = 0.3;
const MEMORY_SECONDS: f32 = 4;
export const DISTURBED_SECONDS: f32 = 0.15;
/** One with less evidence than this remembers so many times longer, since its errors would be worse than its lag. */
const ENOUGH_EVIDENCE: f32 = 40;
const PATIENCE: f32 = 5;
/** So much evidence, or the absence of so many hits, shows that a door has changed the energy by more than this ratio. */
const TELLING_EVIDENCE: f32 = 5;
const TELLING_HITS: f32 = 10;
const SURPRISE: f32 = 5;
/** The share of the absent hits that counts in the next turn too, for a sound that has ended. Few paths may reach it in any one. */
const STILL_MISSING: f32 = 0.8;
/** So much shows that a way has opened where there was none. */
const FIRST_EVIDENCE: f32 = 2;
/** The standard errors by which recent paths must depart from an echogram to disturb it, and the seconds for which that lasts. */
const DEPARTURE: f32 = 3.5;
const DISTURBANCE = 1;

/** The share of an echogram that is kept, after so much motion and time. */
export function keptOf(old: Echogram, fresh: Echogram, metres: f32, seconds: f32, isDisturbed: bool): f32 {
  const loss = metres / MEMORY_METRES + seconds / (isDisturbed ? DISTURBED_SECONDS : MEMORY_SECONDS);
  const needed = (ENOUGH_EVIDENCE - fresh.evidence) / max<f32>(old.evidence, 1e-3);
  const patience: f32 = isDisturbed ? 1.5 : PATIENCE;
  const kept = max(f32(1) / (loss + 1), min(needed, f32(1) / (loss / patience + 1)));
  // The paths of a long rest would outweigh the new for a second.
  return isDisturbed ? min(kept, (fresh.paths * patience) / (loss * old.paths + 1e-6)) : kept;
}

/** What a source's last few turns have brought at 1 kHz, beyond what its echogram foretold. */
@unmanaged
export class Drift {
  /** The second until which it counts as disturbed. */
  until: f64;
  excess: f32;
  /** The variance of that by chance: as those turns tell it, and as the echogram does. */
  ownVariance: f32;
  foretoldVariance: f32;
  /** The hits that were foretold since the last turn that had any. They fade. */
  missing: f32;

  get isDisturbed(): bool {
    return world.now < this.until;
  }

  disturb(): void {
    this.until = world.now + DISTURBANCE;
  }

  /** Whether the last paths differ so much from an echogram that it is of no use. */
  isSurprised(old: Echogram, fresh: Echogram, hasEnded: bool): bool {
    const share = fresh.paths / max<f32>(old.paths, 1);
    const missing = this.missing + old.hits * share;
    this.missing = hasEnded && fresh.hits === 0 ? missing * STILL_MISSING : 0;
    if (fresh.hits === 0) return missing >= TELLING_HITS;
    if (old.hits === 0) return fresh.evidence >= FIRST_EVIDENCE;
    if (fresh.energy > old.energy) return fresh.evidence >= TELLING_EVIDENCE && fresh.energy > SURPRISE * old.energy;
    return old.evidence * share >= 2 * TELLING_EVIDENCE && fresh.energy * SURPRISE < old.energy;
  }

  /** For each turn in which obstacles stir. */
  note(old: Echogram, fresh: Echogram, seconds: f32): void {
    const kept = f32(1) / (seconds / DISTURBED_SECONDS + 1);
    const share = fresh.paths / max<f32>(old.paths, 1);
    this.excess = midOf(fresh.sum) - midOf(old.sum) * share + this.excess * kept;
    this.ownVariance = fresh.squares + this.ownVariance * kept * kept + 1e-30;
    this.foretoldVariance = old.scatter * share + this.foretoldVariance * kept * kept + 1e-30;
    // One strong path is no proof of a rise, nor the lack of one of a fall.
    const variance = this.excess > 0 ? this.ownVariance : this.foretoldVariance;
    if (abs(this.excess) > DEPARTURE * sqrt(variance)) this.disturb();
    if (abs(this.excess) < 1e-15) this.excess = 0;
  }
}
