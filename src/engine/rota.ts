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
  readonly frames: number[] = [FLOAT];
  readonly walks: number[] = [FLOAT];

  override reserve(emitter: Emitter): void {
    super.reserve(emitter);
    this.frames.push(FLOAT);
    this.walks.push(FLOAT);
  }

  override remove(emitter: Emitter): void {
    this.frames[emitter.rosterIndex] = this.frames[this.size - 1];
    this.walks[emitter.rosterIndex] = this.walks[this.size - 1];
    super.remove(emitter);
  }

  postpone(member: Emitter, wait: Wait): void {
    this.frames[member.rosterIndex] = wait.frame;
    this.walks[member.rosterIndex] = wait.walked;
  }

  hasten(member: Emitter): void {
    this.frames[member.rosterIndex] = -1;
  }
}
