/** The records that the engine and the kernel share. Both compilers read this file. Offsets are in floats. */

/** The engine's grid, in frames, and so the most that the kernel mixes at once. */
export const CELL = 128;

/** Past about this many playbacks, or rows, their state outgrows a core's cache, and reading ahead pays. */
export const CACHED_VOICES = 320;

// A row is one mono strand of a voice. These parameters of it are ramped per sample.
export const LEFT = 0;
export const RIGHT = 1;
/** Into the decorrelator. */
export const WIDE = 2;
export const REVERB = 3;
/** Poles of one-pole low-pass filters; 0 is off. */
export const AIR_POLE = 4;
export const OCCLUSION_POLE = 5;
/** In frames, 1 or more. The right ear's follows the left's, here and below. */
export const EAR_DELAY = 6;
/** The change in treble from the head's shadow, and from the cue for behind, as a share of the ear's gain. */
export const EAR_SHADOW = 8;
export const EAR_REAR = 10;
export const PARAMETERS = 12;

// A parameter is start + slope × age, whatever the sizes of the blocks that led to that age.
export const ROW_START = 0;
export const ROW_SLOPE = 12;
export const ROW_END = 24;
/** Where the next ramp goes, once `ROW_NEXT_SPAN` is set. */
export const ROW_NEXT = 36;
// Doubles, all multiples of 2⁻²⁴, so that sums of them are exact.
export const ROW_POSITION = 48;
export const ROW_RATE = 50;
export const ROW_RATE_SLOPE = 52;
// Integers.
export const ROW_AGE = 54;
export const ROW_SPAN = 55;
export const ROW_NEXT_SPAN = 56;
export const ROW_FOLLOWING = 57;
export const ROW_SOURCE = 58;
export const ROW_FRAMES = 59;
export const ROW_LOOP_START = 60;
export const ROW_LOOP_END = 61;
export const ROW_EDGE = 62;
export const ROW_BLEND = 63;
export const ROW_PRECEDING = 64;
/** Whether it last went past the low-pass filters, whose states are then stale. */
export const ROW_BYPASSED = 65;
/** The states of the six low-pass filters. */
export const ROW_FILTERS = 66;
/** The engine's own: the placement that a voice is crossing over from. */
export const ROW_GHOST = 72;
export const ROW_HISTORY = 88;

/** The interpolator for rates other than 1: a table of `PHASES + 1` filters. */
export const TAPS = 8;
export const PHASES = 512;

/** A bus has room for the last vector of a block to overshoot. */
export const BUS_SIZE = 132;
export const BUS_LEFT = 0;
export const BUS_RIGHT = 1;
export const BUS_WIDE = 2;
export const BUS_REVERB = 3;
export const BUS_SHADOW = 4;
export const BUS_REAR = 6;
export const BUSES = 8;
