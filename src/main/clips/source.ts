import { wrongType } from '../../common/check.js';
import type { Session } from '../transport/session.js';

let sources = 0;

/** What can be played: a clip, or a sound. */
export abstract class Source {
  abstract readonly address: number;
  /** Seconds: its shortest clip, and the longest that it can sound at a `rate` of 1. */
  abstract readonly shortest: number;
  abstract readonly longest: number;
  /** Whether any of its clips is streamed, and why one of those could not be decoded. */
  abstract readonly streams: boolean;
  abstract readonly error: Error | null;
  readonly session: Session;
  /** Equal for sounds of the same clips, and for those that also vary them alike. */
  material = `${++sources}`;
  variation = '';
  /** The middle of the rates that it multiplies a playback's by. */
  rate = 1;
  disposed = false;
  /** This handle, and whatever plays it. */
  private users = 1;

  constructor(session: Session) {
    this.session = session;
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    if (this.session.open) this.session.send('release', this.address);
    this.release();
  }

  retain(): void {
    this.users++;
  }

  release(): void {
    if (--this.users === 0) this.onUnused();
  }

  protected abstract onUnused(): void;
}

export function checkSource(field: string, source: unknown, session: Session): Source {
  if (!(source instanceof Source))
    throw wrongType(field, source, 'a clip from await renderer.createClip(audio), or from loadClip for a file');
  const maker = 'duration' in source ? 'createClip' : 'createSound';
  if (source.session !== session)
    throw new TypeError(`${field} belongs to another renderer. Call ${maker} on this one`);
  if (source.disposed) throw new Error(`${field} has been disposed. Create it again with ${maker}`);
  return source;
}
