import { AT_ONCE, type Frames } from '../protocol/batch.js';
import { REVERBERATORS } from '../protocol/constants.js';
import { allocateReverberators, bytesOfLines } from './reverberators.js';
import type { Session } from './transport/session.js';

/** A renderer's `reflections`. They take no memory until it has had both an obstacle and a gain above 0. */
export class ReflectionControl {
  private hasObstacles = false;
  private isWanted: boolean;
  private isOpen = false;

  constructor(private readonly session: Session) {
    const gain = session.config.reflections;
    this.isWanted = gain > 0;
    session.send('setReflections', 0, AT_ONCE, { gain });
  }

  /** Call before the first obstacle has its shape, with the bytes that are `needed` for that. */
  prepareForObstacles(needed: number): void {
    if (this.isWanted) this.open(needed);
    this.hasObstacles = true;
  }

  /** Call before `set`. If there is no memory for it, it throws. */
  prepareFor(gain: number): void {
    if (gain > 0 && this.hasObstacles) this.open(0);
  }

  set(gain: number, frames: Frames): void {
    this.isWanted ||= gain > 0;
    this.session.send('setReflections', 0, frames, { gain });
  }

  /** Each growth of the memory stalls both threads, so one also covers the bytes that are `needed` next. */
  private open(needed: number): void {
    const { session } = this;
    if (this.isOpen) return;
    const bytesEach = bytesOfLines(session.config.sampleRate);
    const tables = session.store.layout.sizes.reflections;
    session.store.makeRoom([], [REVERBERATORS * bytesEach + tables + needed]);
    const lines = allocateReverberators(session, tables);
    session.send('openReflections', lines + REVERBERATORS * bytesEach, AT_ONCE, { lines, bytesEach });
    this.isOpen = true;
  }
}
