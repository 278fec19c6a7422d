import { FLOAT } from '../geometry/vector.js';

/** Seconds over which a voice leaves or joins the mix. */
export const SHORT_FADE = 0.005;

/** A frame of the engine. It is an object because passing a large number to a function can allocate. */
export class Instant {
  frame: number = FLOAT;
}

/** The stretch that the next ramp covers. Whatever changes course within it brings `end` forward. */
export class Span {
  readonly start: Instant = new Instant();
  readonly end: Instant = new Instant();
  /** The end of the cell that it starts in. */
  cellEnd: number = FLOAT;
}

/** A group's own time, which is the engine's less `lag`: the frames that it has spent paused. */
export class Clock {
  lag: number = FLOAT;
  paused = false;

  constructor() {
    this.lag = 0;
  }
}

/** When a change starts, on its owner's clock, and how many frames it takes. */
export class Timed {
  time: number = FLOAT;
  fade: number = FLOAT;
}
