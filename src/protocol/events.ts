/** Events: ordered records of numbers, sent in batches that apply whole. */

/** A batch starts with its length and its number. */
export const BATCH_NUMBER = 1;
export const BATCH_HEADER = 2;

/** A record starts with these, and its payload follows. Times are in frames. */
export const EVENT_OP = 0;
export const EVENT_TARGET = 1;
export const EVENT_SIZE = 2;
export const EVENT_AT = 3;
export const EVENT_FADE = 4;
export const EVENT_HEADER = 5;
export const MAX_PAYLOAD = 16;

/** The `at` of an event that acts on arrival. */
export const NOW: number = -Infinity;
/** An index into a batch's attachments that names none. */
export const NONE = -1;
/** How many events may wait for their time. */
export const MAX_SCHEDULED = 262_144;

/** The listener is body 0, and emitters without a group are in group 0. */
export const LISTENER = 0;
export const ROOT_GROUP = 0;

// To a body.
/** Payload: a live record. */
export const LIVE = 0;
/** Payload: parts, pose. */
export const MOVE = 1;
export const TELEPORT = 2;
/** Payload: the attached track. */
export const ANIMATE = 3;
export const CANCEL = 4;
/** Drops all scheduled motion. */
export const UNSCHEDULE = 5;
/** Its readings are being used, and come first. */
export const WATCH = 6;

// To an emitter.
/** Payload: the `CREATE_` fields. */
export const CREATE_EMITTER = 7;
/** Payload: the `SET_` fields. */
export const SET_EMITTER = 8;
export const DISPOSE_EMITTER = 9;

// To a voice.
/** Payload: the `PLAY_` fields. */
export const PLAY = 10;
/** Payload: gain, rate; NaN for what stays. */
export const SET_VOICE = 11;
export const STOP = 12;

// To a group.
export const CREATE_GROUP = 13;
/** Payload: gain. */
export const SET_GROUP = 14;
export const PAUSE = 15;
export const RESUME = 16;
export const DISPOSE_GROUP = 17;

/** Payload: an attached `SharedBodies`. */
export const SHARE = 18;

export const CREATE_ID = 0;
export const CREATE_PLACE = 1;
export const CREATE_GROUP_SLOT = 2;
export const CREATE_ONE_SHOT = 3;
/** Live records up to this serial were meant for the slot's earlier owners. */
export const CREATE_SERIAL = 4;

/** The numeric settings come first, NaN for what stays. */
export const GAIN = 0;
export const REF_DISTANCE = 1;
export const MAX_DISTANCE = 2;
export const ROLLOFF = 3;
export const SPREAD = 4;
export const CONE_INNER = 5;
export const CONE_OUTER = 6;
export const CONE_GAIN = 7;
export const DOPPLER = 8;
export const AIR = 9;
export const OCCLUSION = 10;
export const SEND = 11;
export const PRIORITY = 12;
export const SETTING_COUNT = 13;
export const SETTING_DEFAULTS: readonly number[] = [1, 1, 10_000, 1, 1, 360, 360, 0, 0, 0, 0, 0, 0];
/** One of the models below, or `NONE`. */
export const SET_MODEL = 13;
/** Attached: `ShapeData`, and a Float64Array of distance, gain pairs. */
export const SET_SHAPE = 14;
export const SET_CURVE = 15;

export const INVERSE = 0;
export const LINEAR = 1;
export const EXPONENTIAL = 2;
export const TAPERED = 3;
export const CURVE = 4;

export const PLAY_EMITTER = 0;
/** Where the samples are, in floats. Each plane is `frames` samples and then two seam edges. */
export const PLAY_ADDRESS = 1;
export const PLAY_FRAMES = 2;
/** 1 for mono; 2 for mid and side. */
export const PLAY_PLANES = 3;
/** Frames at each end that have a second version, converted as a loop. */
export const PLAY_EDGE = 4;
export const PLAY_OFFSET = 5;
export const PLAY_LOOP_START = 6;
/** 0 for no loop. */
export const PLAY_LOOP_END = 7;
/** Frames over which the loop's end blends into what precedes its start. */
export const PLAY_BLEND = 8;
export const PLAY_GAIN = 9;
export const PLAY_RATE = 10;
/** The node's input that fills the samples, or `NONE` for a clip. */
export const PLAY_INPUT = 11;

/** Collects the events of one synchronous run. */
export class BatchWriter {
  records: Float64Array = new Float64Array(1024);
  length: number = BATCH_HEADER;

  get empty(): boolean {
    return this.length === BATCH_HEADER;
  }

  add(op: number, target: number, at: number, fade: number, payload: ArrayLike<number>): void {
    const size = EVENT_HEADER + payload.length;
    if (this.length + size > this.records.length) {
      const larger = new Float64Array(2 * this.records.length);
      larger.set(this.records);
      this.records = larger;
    }
    const { records, length } = this;
    records[length + EVENT_OP] = op;
    records[length + EVENT_TARGET] = target;
    records[length + EVENT_SIZE] = size;
    records[length + EVENT_AT] = at;
    records[length + EVENT_FADE] = fade;
    records.set(payload, length + EVENT_HEADER);
    this.length += size;
  }

  /** Ends the batch. The result is valid until the next `add`. */
  close(number: number): Float64Array {
    const batch = this.records.subarray(0, this.length);
    batch[0] = this.length;
    batch[BATCH_NUMBER] = number;
    this.length = BATCH_HEADER;
    return batch;
  }
}
