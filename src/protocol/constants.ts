// Numbers on which both threads agree. TypeScript and AssemblyScript both compile this file.

/** The engine's grid, in frames, and so the most that it mixes at once. */
export const QUANTUM = 128;
/** One signal of a quantum has room for the last vector of a block to overshoot. */
export const SIGNAL_FRAMES = 132;
/** Metres per second. */
export const SPEED_OF_SOUND = 343.0;
/** Seconds over which a voice leaves or joins the mix. */
export const SHORT_FADE = 0.005;
/** Seconds by which the limiter looks ahead, and so delays the mix. */
export const LOOK_AHEAD = 0.0015;
/** Seconds. Calls that are made while their clock stands, and would then act closer together than this, have piled up. */
export const SAME_MOMENT = 0.05;
/** Seconds of a live input that are kept for Doppler, and so the most that it can be late. */
export const INPUT_HISTORY = 1;

/** Seconds. A clip of this length or more stays at its own sample rate. */
export const LONG_CLIP = 20;
/** Frames in a page of a streamed clip, and what its table holds for a page that cannot be decoded. */
export const PAGE_FRAMES = 32_768;
export const DAMAGED_PAGE = -1;

/** The most points of a reading's path, both ends included. */
export const PATH_POINTS = 24;
/** The most delayed taps of one line, and so the most early reflections of one emitter. */
export const TAPS = 8;
/** Doubles in which an inspection lists those: the point of each, and its gain. */
export const REFLECTION_NUMBERS = 4 * TAPS;

/** Keeps a tally a small integer in every engine, and so free of allocation. */
export const TALLY_MASK = 0x3fffffff;
/** Bytes: a cache line. Every block of the kernel's memory starts at a multiple, and a notice counts in them. */
export const ALIGNMENT = 64;

// The counters that the engine publishes.
export const MIXED_VOICES = 0;
export const VIRTUAL_VOICES = 1;
// Tallies: of late commands, of timed ones that have stopped waiting, of workers' non-finite transforms, and of quanta.
export const LATE_EVENTS = 2;
export const EVENTS_DONE = 3;
export const WORKERS_IGNORED = 4;
export const QUANTA_RENDERED = 5;
/** The bits of a float: the highest peak past ±1 that a limiter has held down, or 0. */
export const OVERLOAD = 6;
/** A tally of the times that a stream has run dry. */
export const STREAM_UNDERRUNS = 7;
export const COUNTERS = 8;

/** The most doubles in one command. */
export const LONGEST_COMMAND = 4096;
/** Doubles that the kernel is handed at a time. */
export const INBOX = 8192;

/** The first two places for readings are the ears'. The listener's id is fixed too. */
export const LISTENER_PLACE = 0;
export const PROBE_PLACE = 1;
export const LISTENER_ID = 1;

export const MAX_ROOMS = 1024;
/** So many rooms ring at once. The other reverberators let a tail fade out as it makes way. */
export const MAX_RINGING = 6;
export const REVERBERATORS = 8;
/** Seconds. */
export const SHORTEST_DECAY = 0.1;
export const LONGEST_DECAY = 20;
/** Seconds: the most for the mean length of a reverberator's lines, and for the delay before its tail starts. */
export const LONGEST_LINE = 0.08;
export const LONGEST_ONSET = 0.05;
/** The points within a room that stand for it, when sound comes through its walls. */
export const ROOM_POINTS = 8;

// The inspector's marks.
export const MUTED = 1;
export const SOLOED = 2;
// The flags of a voice's row: it is being mixed, is placed in space, is a live input, has lost out to `maxVoices`,
// is silenced by the inspector, has an obstacle that matters to it, and is waiting for its stream.
export const ROW_MIXED = 1;
export const ROW_PLACED = 2;
export const ROW_INPUT = 4;
export const ROW_LIMITED = 8;
export const ROW_MUTED = 16;
export const ROW_SHADED = 32;
export const ROW_STARVED = 64;
