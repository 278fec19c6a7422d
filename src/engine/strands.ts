import { FLOAT } from '../geometry/vector.js';
import { IMAGE_LEFT, IMAGE_RIGHT, PLACEMENT_SIZE } from './acoustics/placement.js';
import {
  AIR_POLE,
  EAR_DELAY,
  LEFT,
  PARAMETERS,
  REVERB,
  RIGHT,
  ROW_AGE,
  ROW_END,
  ROW_GHOST,
  ROW_NEXT,
  ROW_NEXT_SPAN,
  ROW_SPAN,
  WIDE,
} from './kernels/layout.js';
import type { Mixer } from './mixer.js';
import type { Playhead } from './playhead.js';
import type { Instant } from './time.js';

const blended = new Float64Array(PLACEMENT_SIZE);

/** The mixer's rows for one voice: one for the mid signal and, if the source is stereo, one for the side. */
export class Strands {
  /** 0 while the voice is not mixed. */
  mid = 0;
  /** Multiplies the placement's gains. */
  gain: number = FLOAT;
  /** How far the voice has crossed over from its ghost, a placement from before a jump, to the present one. */
  crossed: number = FLOAT;
  private side = 0;
  private readonly mixer: Mixer;
  private readonly parameters: number;

  constructor(mixer: Mixer) {
    this.mixer = mixer;
    this.parameters = mixer.earHistory > 0 ? PARAMETERS : EAR_DELAY;
  }

  /** Whether any frame of it has been mixed. */
  get heard(): boolean {
    return this.mid !== 0 && this.mixer.integers[this.mid + ROW_SPAN] !== 0;
  }

  open(playhead: Playhead): void {
    const { mixer } = this;
    this.mid = mixer.takeRow();
    playhead.describe(mixer, this.mid, 0);
    if (playhead.planes === 1) return;
    this.side = mixer.takeRow();
    playhead.describe(mixer, this.side, 1);
  }

  /** Fades out from `now`, or with `null` stops dead. */
  close(now: Instant | null): void {
    for (; this.mid !== 0; this.mid = this.side, this.side = 0) {
      if (now === null) this.mixer.releaseRow(this.mid);
      else this.mixer.fadeOutRow(this.mid, now);
    }
  }

  /** Makes the ghost what is heard of `placement`, or a silent copy of it. */
  keepGhost(placement: Float64Array, silent: boolean): void {
    const values = silent ? placement : this.blend(placement);
    for (let i = 0; i < PLACEMENT_SIZE; i++) {
      const isGain = i <= REVERB || i >= PARAMETERS;
      this.mixer.floats[this.mid + ROW_GHOST + i] = silent && isGain ? 0 : values[i];
    }
  }

  /** Makes the next ramp start from `placement`, wherever the last one got to. */
  snap(placement: Float64Array): void {
    const { integers } = this.mixer;
    this.write(placement, ROW_END);
    integers[this.mid + ROW_AGE] = integers[this.mid + ROW_SPAN];
    if (this.side !== 0) integers[this.side + ROW_AGE] = integers[this.side + ROW_SPAN];
  }

  aim(placement: Float64Array, playhead: Playhead, frames: number): void {
    const { mixer } = this;
    this.write(placement, ROW_NEXT);
    mixer.integers[this.mid + ROW_NEXT_SPAN] = frames;
    playhead.cue(mixer, this.mid);
    if (this.side === 0) return;
    mixer.integers[this.side + ROW_NEXT_SPAN] = frames;
    playhead.cue(mixer, this.side);
  }

  private blend(placement: Float64Array): Float64Array {
    if (this.crossed === 1) return placement;
    for (let i = 0; i < PLACEMENT_SIZE; i++) {
      const ghost = this.mixer.floats[this.mid + ROW_GHOST + i];
      blended[i] = ghost + (placement[i] - ghost) * this.crossed;
    }
    return blended;
  }

  private write(placement: Float64Array, block: number): void {
    const { floats } = this.mixer;
    const { gain, parameters } = this;
    const values = this.crossed === 1 ? placement : this.blend(placement);
    const mid = this.mid + block;
    floats[mid + LEFT] = gain * values[LEFT];
    floats[mid + RIGHT] = gain * values[RIGHT];
    floats[mid + WIDE] = gain * values[WIDE];
    floats[mid + REVERB] = gain * values[REVERB];
    for (let i = AIR_POLE; i < parameters; i++) floats[mid + i] = values[i];
    if (this.side === 0) return;
    const side = this.side + block;
    floats[side + LEFT] = gain * values[IMAGE_LEFT];
    floats[side + RIGHT] = gain * values[IMAGE_RIGHT];
    for (let i = AIR_POLE; i < parameters; i++) floats[side + i] = values[i];
  }
}
