import { FLOAT } from '../geometry/vector.js';
import { Heap, type HeapNode } from './heap.js';
import type { Voice } from './voice.js';

/** A rival must be 2 dB louder to unseat a voice that is being heard, so that the two do not flutter. */
const INCUMBENCY = 1.26;

/** A voice's claim to be mixed. */
export class Claim implements HeapNode {
  key: number = FLOAT;
  tie: number = FLOAT;
  heapIndex = -1;
  priority: number = FLOAT;
  loudness: number = FLOAT;
  seated = false;
  readonly voice: Voice;

  constructor(voice: Voice) {
    this.voice = voice;
  }
}

/** Shares `maxVoices` seats among the audible playbacks, by priority and then loudness. */
export class Seats {
  /** Whether a claim has been filed or withdrawn since this was cleared. */
  changed = false;
  /** Weakest first. */
  private readonly seated = new Heap<Claim>();
  /** Strongest first. */
  private readonly waiting = new Heap<Claim>();
  private readonly limit: number;
  private readonly limited: boolean;

  constructor(limit: number) {
    this.limit = limit;
    this.limited = limit < Infinity;
  }

  reserve(claim: Claim): void {
    this.seated.reserve(claim);
    this.waiting.reserve(claim);
  }

  /** Enters or renews a claim. It is granted at once only if nobody could object. */
  request(claim: Claim): void {
    if (!this.limited) {
      claim.seated = true;
      return;
    }
    if (this.waiting.size === 0 && this.seated.size < this.limit) claim.seated = true;
    this.file(claim);
  }

  withdraw(claim: Claim): void {
    (claim.seated ? this.seated : this.waiting).remove(claim);
    claim.seated = false;
    this.changed = true;
  }

  /** Lets the strongest of those waiting take free seats and weaker voices' seats. */
  settle(): void {
    const { seated, waiting } = this;
    while (waiting.size > 0 && this.limit > 0) {
      const best = waiting.top;
      if (seated.size === this.limit) {
        const worst = seated.top;
        if (best.priority < worst.key || (best.priority === worst.key && best.loudness <= worst.tie)) return;
        this.move(worst, false);
      }
      this.move(best, true);
    }
  }

  private move(claim: Claim, seated: boolean): void {
    this.withdraw(claim);
    claim.seated = seated;
    this.file(claim);
    claim.voice.emitter.wake();
  }

  private file(claim: Claim): void {
    this.changed = true;
    if (claim.seated) {
      claim.key = claim.priority;
      claim.tie = claim.voice.heard ? claim.loudness * INCUMBENCY : claim.loudness;
      this.seated.file(claim);
    } else {
      claim.key = -claim.priority;
      claim.tie = -claim.loudness;
      this.waiting.file(claim);
    }
  }
}
