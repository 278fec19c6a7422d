/** Every record of doubles that crosses threads, by the names of its fields. The kernel's classes are made from these. */

import { PATH_POINTS } from './constants.js';
import { GROUP_SETTING_NAMES, SETTING_NAMES } from './settings.js';

const POSE = ['x', 'y', 'z', 'qx', 'qy', 'qz', 'qw', 'scaleX', 'scaleY', 'scaleZ'] as const;
const PRIMITIVE = ['coreX', 'coreY', 'coreZ', 'radiusX', 'radiusY', 'radiusZ'] as const;
/**
 * What follows each command's header. A field that is left out is NaN, which means "as it was", or "none".
 * The target, and every field that names a thing, is the address of its record in the kernel's memory.
 */
export const COMMANDS = {
  // These act on arrival. The first two are followed by any number of doubles: data to copy to the target, and live records.
  write: [],
  writeLive: [],
  /** Gives the kernel `count` spare records, from the target on. */
  supplyEvents: ['count'],
  supplyPlayers: ['count'],
  /** `length` doubles at `data`, which are there once `upload` uploads have arrived. */
  createAsset: ['data', 'length', 'upload'],
  /** An asset that holds the `length` others whose addresses are at `data`. */
  createAssetList: ['data', 'length'],
  /**
   * A plane of `data` is `frames` samples, then both ends again, `edge` long and converted as a loop.
   * One that is `dualMono` has two channels that are the same, and so no side plane.
   * One that is `paged` has there the table of its pages, which come ahead of time or else `onDemand`.
   */
  createClip: [
    'data',
    'frames',
    'planes',
    'dualMono',
    'edge',
    'original',
    'originalFrames',
    'duration',
    'ownRate',
    'paged',
    'onDemand',
  ],
  /** `clips` holds `length` addresses. `cooldown` is in frames. */
  createSound: [
    'clips',
    'length',
    'leastGain',
    'mostGain',
    'leastRate',
    'mostRate',
    'order',
    'maxInstances',
    'cooldown',
    'seed',
  ],
  release: [],
  // Live records up to `serial` were meant for the record's earlier owners.
  createProbe: ['id', 'place', 'serial'],
  disposeProbe: [],
  /** Without a `place` it is not placed in space. */
  createEmitter: ['id', 'place', 'serial', 'group', 'oneShot'],
  createGroup: ['id', 'place', 'parent'],
  disposeGroup: [],
  /** To the node's group output of that index, or without one back into the parent. */
  connectGroup: ['output'],
  /** `attack` and `release` are in frames. */
  createDuck: ['group', 'by', 'gain', 'attack', 'release', 'threshold'],
  removeDuck: [],
  /** Comes before the first obstacle. The target is room for an `ObstacleWorkspace`. */
  openObstacles: [],
  createObstacle: ['id', 'place', 'serial', 'group', 'slot'],
  disposeObstacle: [],
  /** The target is room for a record of the kind `reflections`. */
  openReflections: ['lines', 'bytesEach'],
  /** To an emitter. `measures` is an asset, and the reverberators' `lines` are the same for every room. */
  openRoom: ['measures', 'lines', 'bytesEach'],
  /** The readings of a body, voice or group are being used, and come first. */
  watch: [],
  /** The inspector's `marks` for a voice, emitter or group, unless it no longer has that `id`; and whether any has a solo. */
  monitor: ['id', 'marks', 'soloing'],
  /** The timed commands that follow are from a new run of code, for which the context is suspended. */
  suspended: [],

  // The rest may wait for their time. To a body:
  move: ['parts', ...POSE],
  teleport: ['parts', ...POSE],
  /** See `Track`. */
  animate: ['track', 'loop', 'smooth', 'closed', 'seamless', 'topSpeed', 'entryPace', 'topScale'],
  cancelMotion: [],
  /** Drops all scheduled motion. */
  unschedule: [],
  // To an emitter:
  setEmitter: [...SETTING_NAMES, 'pan', 'model', 'curve', 'compiled', ...PRIMITIVE],
  cancelEmitter: [],
  disposeEmitter: [],
  /** To one that is a room: its decay in each band. */
  setRoom: ['low', 'mid', 'high'],
  // To a voice. Its `source` is a clip or a sound, and its times are seconds of the clip.
  play: ['id', 'place', 'emitter', 'source', 'offset', 'duration', 'loop', 'loopStart', 'loopEnd', 'gain', 'rate'],
  /** Records the node's input of that index round and round `source`, and plays that. */
  playInput: ['id', 'emitter', 'source', 'input'],
  setVoice: ['gain', 'rate', 'loop', 'loopStart', 'loopEnd'],
  pauseVoice: [],
  resumeVoice: [],
  seek: ['position'],
  stop: [],
  cancelVoice: [],
  // To a group:
  setGroup: GROUP_SETTING_NAMES,
  pauseGroup: [],
  resumeGroup: [],
  cancelGroup: [],
  // To the renderer, which needs no target:
  setOutput: ['output'],
  setReflections: ['gain'],
  // To an obstacle: its material in each band, the transmission first, or a list of `blocks` that have arrived, of which some may be new.
  setObstacle: [
    'low',
    'mid',
    'high',
    'lowAbsorption',
    'midAbsorption',
    'highAbsorption',
    'lowScattering',
    'midScattering',
    'highScattering',
    'blocks',
    'isNew',
  ],
  // To a scatter. `scatteredSounds` is an asset with room for `count` of them, and intervals are in frames.
  scatter: ['emitter', 'source', 'leastInterval', 'mostInterval', 'radius', 'seed', 'scatteredSounds', 'count'],
  stopScatter: [],
} as const;

/** The caller's thread fills in the head of an inspection's row, and the kernel the rest. It zeroes the `id` of what has ended. */
const ROW = ['subject', 'address', 'id'] as const;
/** With `nth`, counted from 1, the address is an emitter's, and the row is for one of its scattered sounds. */
const VOICE_ROW = [...ROW, 'nth', 'voice'] as const;

/** A timed command's field of one of these names is an asset, which the command holds until it is carried out or dropped. */
export const ASSET_FIELDS: readonly string[] = ['track', 'compiled', 'curve', 'blocks'];

export const RECORDS = {
  /** `counts` is two 32-bit words: the batch's length in doubles, and its number. `calledAt` is the frame of its calls. */
  batchHeader: ['counts', 'calledAt'],
  /** `size` counts the header too. Times are in frames. */
  command: ['op', 'target', 'size', 'at', 'fade'],
  /**
   * A live transform. Its `serial` grows with every write, so that one that arrives twice or late is known.
   * `jump` is the serial of the newest write that was a teleport.
   */
  liveRecord: ['body', 'serial', 'parts', 'jump', 'fade', ...POSE],
  /** A body that a worker names by its index, and the serial of its newest record. */
  sharedBody: ['body', 'id', 'seen'],
  /**
   * A keyframe. Times are frames from the animation's start, and the first is 0. `parts` are those that this key or an
   * earlier one gave, and `nextJump` is the time of the first jump after it.
   */
  key: ['time', 'parts', 'nextJump', ...POSE],
  // Readings. A place outlives its owners, so `id` says whose the reading is.
  bodyReading: [
    'id',
    ...POSE,
    'nearestX',
    'nearestY',
    'nearestZ',
    'distance',
    'gain',
    'width',
    'virtual',
    'shadowGain',
    'reflectedGain',
    'earX',
    'earY',
    'earZ',
    'pathPoints',
  ],
  /**
   * Of a playback or a group. A playback's was taken on `frame`, after `batch`. By then its group's clock had been `held`
   * for so many frames, and perhaps still `stands`. `rateFactor` and `length`, in seconds, are what its sound has drawn.
   */
  status: [
    'id',
    'state',
    'position',
    'peak',
    'rms',
    'damaged',
    'frame',
    'batch',
    'held',
    'stands',
    'rateFactor',
    'length',
  ],

  // The rows of an inspection.
  row: ROW,
  groupRow: [...ROW, 'parent', 'gain', 'duck', 'lowpass', 'highpass', 'peak', 'rms', 'pausedItself', 'paused'],
  listenerRow: [...ROW, 'frame', ...POSE, 'earX', 'earY', 'earZ', 'low', 'mid', 'high'],
  duckRow: [...ROW, 'group', 'by', 'gain'],
  roomRow: [...ROW, 'low', 'mid', 'high', 'gain', 'volume', 'distance', 'ringing'],
  /** Of an emitter, a room or an obstacle. `compiled` is an asset, which has `length` doubles at `data`. */
  shapeRow: [...ROW, ...POSE, ...PRIMITIVE, 'compiled', 'data', 'length'],
  /** `x`, `y` and `z` are its nearest point. The poles are those of `Muffler`. */
  voiceRow: [
    ...VOICE_ROW,
    'emitter',
    'group',
    'source',
    'clip',
    'storage',
    'state',
    'flags',
    'position',
    'x',
    'y',
    'z',
    'distance',
    'playbackGain',
    'fadeGain',
    'emitterGain',
    'distanceGain',
    'coneGain',
    'occlusionGain',
    'shadowGain',
    'lowpass',
    'highpass',
    'reflectedGain',
    'airPole',
    'wallPole',
  ],
  /** A body's reading follows it, for the path, and then `REFLECTION_NUMBERS`. */
  pathRow: [...VOICE_ROW, 'obstacle', 'reflections'],
} as const;

/** Doubles. The fields of a body's reading are followed by the points of its path: three floats each, from the listener. */
export const BODY_READING: number = RECORDS.bodyReading.length + 1.5 * PATH_POINTS;

export type CommandName = keyof typeof COMMANDS;
export type Payload<Name extends CommandName> = { [Field in (typeof COMMANDS)[Name][number]]?: number };
export type Fields<Name extends keyof typeof RECORDS> = Record<(typeof RECORDS)[Name][number], number>;

/** Each name's index in the list. */
export function indicesOf<Name extends string>(names: readonly Name[]): Record<Name, number> {
  return Object.fromEntries(names.map((name, index) => [name, index])) as Record<Name, number>;
}

/** The numbers of a record, by name. */
export function unpack<Name extends keyof typeof RECORDS>(name: Name, numbers: ArrayLike<number>): Fields<Name> {
  return Object.fromEntries(RECORDS[name].map((field, index) => [field, numbers[index]])) as Fields<Name>;
}
