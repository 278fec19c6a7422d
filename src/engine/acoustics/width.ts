import { type Form, NEAR_FIELD, type Probe } from '../../geometry/form.js';
import { CELL } from '../kernels/layout.js';
import type { Instant } from '../time.js';

/** Moving by this share of the distance calls for a new look; so does any movement, now and then. */
const NOTICEABLE = 0.02;
const LONGEST_WAIT_CELLS = 16;
const COSTLY_WAIT_CELLS = 4;

// Direction and width, as they were and as last found; then the question that was last asked.
const FROM = 0;
const TO = 4;
const LISTENER = 8;
const SCALE = 11;
const ASKED_AT = 14;
const RAMP_FRAMES = 15;

/** A shape's direction and width, in its own frame. They change slowly, so they are found seldom and ramped. */
export class HeldWidth {
  /** Whether what is held is useless, as after a jump or with a new shape. */
  lost = true;
  /** Whether something other than movement may have changed the answer. */
  outdated = false;
  private readonly state = new Float64Array(16);

  /** Sets `probe.direction` and `probe.width`. `turn` counts cells, and differs between emitters to spread the work. */
  find(form: Form, probe: Probe, instant: Instant, turn: number): void {
    const { state } = this;
    const { listener, scale } = probe;
    const waited = instant.frame - state[ASKED_AT];
    this.recall(instant, probe);
    if (!this.lost && (waited <= 0 || (form.costly && turn % COSTLY_WAIT_CELLS !== 0))) return;
    const x = listener.x - state[LISTENER];
    const y = listener.y - state[LISTENER + 1];
    const z = listener.z - state[LISTENER + 2];
    const moved = x * x + y * y + z * z;
    const noticeable = NOTICEABLE * Math.max(probe.distance, NEAR_FIELD);
    const rescaled = scale.x !== state[SCALE] || scale.y !== state[SCALE + 1] || scale.z !== state[SCALE + 2];
    const overdue = turn % LONGEST_WAIT_CELLS === 0 && (moved > 0 || this.outdated);
    if (!(this.lost || moved > noticeable * noticeable || overdue || (rescaled && turn % COSTLY_WAIT_CELLS === 0))) {
      return;
    }
    // The ramp lasts until the next look is expected, so that steady movement gives a steady change.
    const expected = Math.min(waited, LONGEST_WAIT_CELLS * CELL) * Math.min(1, noticeable / Math.sqrt(moved));
    state[RAMP_FRAMES] = Math.max(expected, form.costly ? COSTLY_WAIT_CELLS * CELL : CELL);
    this.look(form, probe, instant);
  }

  /** Gives what is held, and changes nothing. */
  recall(instant: Instant, probe: Probe): void {
    const { state } = this;
    // A look is for the end of a cell, and its ramp starts with that cell.
    const share = Math.max(0, Math.min(1, (instant.frame - state[ASKED_AT] + CELL) / state[RAMP_FRAMES]));
    probe.direction.x = state[TO] + (state[FROM] - state[TO]) * (1 - share);
    probe.direction.y = state[TO + 1] + (state[FROM + 1] - state[TO + 1]) * (1 - share);
    probe.direction.z = state[TO + 2] + (state[FROM + 2] - state[TO + 2]) * (1 - share);
    probe.width = state[TO + 3] + (state[FROM + 3] - state[TO + 3]) * (1 - share);
  }

  private look(form: Form, probe: Probe, instant: Instant): void {
    const { state } = this;
    const { listener, scale } = probe;
    if (!this.lost) this.keep(probe, FROM);
    form.findDirection(probe);
    this.keep(probe, TO);
    if (this.lost) {
      this.keep(probe, FROM);
      state[RAMP_FRAMES] = CELL;
    }
    state[LISTENER] = listener.x;
    state[LISTENER + 1] = listener.y;
    state[LISTENER + 2] = listener.z;
    state[SCALE] = scale.x;
    state[SCALE + 1] = scale.y;
    state[SCALE + 2] = scale.z;
    state[ASKED_AT] = instant.frame;
    this.lost = this.outdated = false;
    this.recall(instant, probe);
  }

  private keep({ direction, width }: Probe, at: number): void {
    this.state[at] = direction.x;
    this.state[at + 1] = direction.y;
    this.state[at + 2] = direction.z;
    this.state[at + 3] = width;
  }
}
