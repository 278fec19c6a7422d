import type { Session } from '../transport/session.js';
import type { RecordOwner } from '../transport/store.js';
import type { GroupHandle } from './group.js';

/** What sounds from an emitter, and is over when that is. */
export interface Sounding {
  /** It is over for the application, though it may still be fading out. */
  finish(): void;
}

/** An emitter, whether or not it is placed in space, as what sounds from it sees it. */
export interface Origin {
  readonly session: Session;
  readonly address: number;
  readonly sounding: Set<Sounding>;
  readonly group: GroupHandle | null;
  /** Whether it ends with its one playback. */
  readonly oneShot: boolean;
  /** A one-shot's first pose or its pan, as text to compare. */
  readonly spot: string;
  dispose(): void;
}

/** The part of a playback's, an input's or a scatter's handle that follows its record's life. */
export abstract class VoiceHandle implements Sounding, RecordOwner {
  readonly address: number;
  readonly name?: string;
  /** Whether it is over, or has been told when to stop. */
  stopped = false;
  protected readonly origin: Origin;
  protected finished = false;
  private readonly voices: number;

  constructor(origin: Origin, kind: 'voice' | 'scatter', name?: string, voices = 1) {
    this.name = name;
    this.origin = origin;
    this.voices = voices;
    this.address = origin.session.store.allocateRecord(kind, this);
    origin.session.countVoices(voices);
    origin.sounding.add(this);
  }

  finish(): void {
    if (this.finished) return;
    this.finished = this.stopped = true;
    this.origin.sounding.delete(this);
    this.onFinish();
  }

  free(): void {
    this.finish();
    this.origin.session.countVoices(-this.voices);
    this.onFreed();
  }

  protected onFinish(): void {}

  /** What had to last as long as the record may go. */
  protected onFreed(): void {}
}
