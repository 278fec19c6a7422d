import { FLOAT } from '../geometry/vector.js';
import { Motion, type Mover } from './motion/motion.js';
import { Timeline } from './schedule.js';
import type { Stage } from './stage.js';
import type { Timed } from './time.js';

/** What the listener and emitters have in common. */
export abstract class Body extends Timeline implements Mover {
  /** Unique, and 0 while the slot is free. */
  id: number = FLOAT;
  /** Where its readings go; −1 if nowhere. */
  place = -1;
  /** How many frames had been rendered when it was made. */
  bornAt: number = FLOAT;
  /** The serial of the newest live record from the renderer's own thread. */
  seen: number = FLOAT;
  /** In the reporter's roster of bodies that are being read. */
  readonly watch: { rosterIndex: number; body: Body } = { rosterIndex: -1, body: this };
  readonly motion: Motion;
  protected readonly stage: Stage;

  constructor(stage: Stage) {
    super();
    this.stage = stage;
    this.id = this.bornAt = this.seen = 0;
    this.motion = new Motion(this, stage.schedule, stage.now);
  }

  abstract crossOver(timed: Timed): void;
  abstract redirect(): void;
}
