import { type Form, NEAR_FIELD, type Probe } from '../../geometry/form.js';
import { CELL } from '../kernels/layout.js';
import type { Instant, Span } from '../time.js';

/** Moving by this share of the distance calls for a new look; so does any movement, now and then. */
const NOTICEABLE = 0.02;
const LONGEST_WAIT = 16 * CELL;
/** The shortest wait of a shape with a tree. */
const COSTLY_WAIT = 4 * CELL;

// Direction and width, as they were and as last found; then the question that was last asked.
const FROM = 0;
const TO = 4;
const LISTENER = 8;
const SCALE = 11;
const ASKED_AT = 14;
const RAMP_START = 15;
const RAMP_FRAMES = 16;

/** A shape's direction and width, in its own frame. They change slowly, so they are found seldom and ramped. */
export class HeldWidth {
  /** Whether what is held is useless, as after a jump or with a new shape. */
  lost = true;
  /** Whether something other than movement may have changed the answer. */
  outdated = false;
  /** Public only to be read ahead. */
  readonly state: Float64Array = new Float64Array(17);

  /** Sets `probe.direction` and `probe.width` for the end of `span`, which the probe has been measured for. */
  find(form: Form, probe: Probe, span: Span): void {
    const { state } = this;
    const { listener, scale } = probe;
    if (this.lost) {
      this.findAfresh(form, probe, span.end);
      return;
    }
    const waited = span.end.frame - state[ASKED_AT];
    const x = listener.x - state[LISTENER];
    const y = listener.y - state[LISTENER + 1];
    const z = listener.z - state[LISTENER + 2];
    const moved = Math.sqrt(x * x + y * y + z * z) / (NOTICEABLE * Math.max(probe.distance, NEAR_FIELD));
    const rescaled = scale.x !== state[SCALE] || scale.y !== state[SCALE + 1] || scale.z !== state[SCALE + 2];
    const shortest = form.costly ? COSTLY_WAIT : 1;
    let wait = Infinity;
    if (moved > 1) wait = shortest;
    else if (rescaled) wait = COSTLY_WAIT;
    else if (moved > 0 || this.outdated) wait = LONGEST_WAIT;
    if (waited >= wait) {
      this.recall(span.start, probe);
      this.keep(probe, FROM);
      this.look(form, probe, span.end);
      // The ramp lasts until the next look is expected, so that steady movement gives a steady change.
      state[RAMP_START] = span.start.frame;
      state[RAMP_FRAMES] = Math.max(shortest, Math.min(waited / Math.max(1, moved), LONGEST_WAIT));
    }
    this.recall(span.end, probe);
  }

  /** Sets them with no ramp from what was held. */
  findAfresh(form: Form, probe: Probe, instant: Instant): void {
    this.look(form, probe, instant);
    this.state[RAMP_START] = -Infinity;
    this.state[RAMP_FRAMES] = 1;
  }

  /** Gives what is held, and changes nothing. */
  recall(instant: Instant, probe: Probe): void {
    const { state } = this;
    const left = 1 - Math.min(1, (instant.frame - state[RAMP_START]) / state[RAMP_FRAMES]);
    probe.direction.x = state[TO] + (state[FROM] - state[TO]) * left;
    probe.direction.y = state[TO + 1] + (state[FROM + 1] - state[TO + 1]) * left;
    probe.direction.z = state[TO + 2] + (state[FROM + 2] - state[TO + 2]) * left;
    probe.width = state[TO + 3] + (state[FROM + 3] - state[TO + 3]) * left;
  }

  private look(form: Form, probe: Probe, instant: Instant): void {
    const { state } = this;
    const { listener, scale } = probe;
    form.findDirection(probe);
    this.keep(probe, TO);
    state[LISTENER] = listener.x;
    state[LISTENER + 1] = listener.y;
    state[LISTENER + 2] = listener.z;
    state[SCALE] = scale.x;
    state[SCALE + 1] = scale.y;
    state[SCALE + 2] = scale.z;
    state[ASKED_AT] = instant.frame;
    this.lost = this.outdated = false;
  }

  private keep({ direction, width }: Probe, at: number): void {
    this.state[at] = direction.x;
    this.state[at + 1] = direction.y;
    this.state[at + 2] = direction.z;
    this.state[at + 3] = width;
  }
}
