import { FLOAT } from '../geometry/vector.js';
import type { Emitter } from './emitter.js';
import { Roster } from './roster.js';

/** An emitter is next updated on this frame, or once the listener has covered this many metres in all. */
export class Wait {
  frame: number = FLOAT;
  walked: number = FLOAT;
}

/** Emitters and what each waits for. That is kept here, so that finding who is due reads no emitter. */
export class Rota extends Roster<Emitter> {
  /** By member. The first value makes each an array of doubles from the start. */
  readonly dueFrames: number[] = [FLOAT];
  readonly dueWalked: number[] = [FLOAT];

  override reserve(emitter: Emitter): void {
    super.reserve(emitter);
    this.dueFrames.push(FLOAT);
    this.dueWalked.push(FLOAT);
  }

  override remove(emitter: Emitter): void {
    this.dueFrames[emitter.rosterIndex] = this.dueFrames[this.size - 1];
    this.dueWalked[emitter.rosterIndex] = this.dueWalked[this.size - 1];
    super.remove(emitter);
  }

  postpone(member: Emitter, wait: Wait): void {
    this.dueFrames[member.rosterIndex] = wait.frame;
    this.dueWalked[member.rosterIndex] = wait.walked;
  }

  hasten(member: Emitter): void {
    this.dueFrames[member.rosterIndex] = -1;
  }
}
