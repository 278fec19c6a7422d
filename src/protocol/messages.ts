/** Everything that travels by port. */

export interface EngineConfig {
  sampleRate: number;
  /** Emitters, plus the listener. */
  places: number;
  maxVoices: number;
  headphones: boolean;
  leftHanded: boolean;
}

/** The part of `MessagePort` that every environment has. */
export interface Port {
  // biome-ignore lint/suspicious/noExplicitAny: each environment has its own MessageEvent
  onmessage: ((event: any) => void) | null;
  close(): void;
}

export interface SharedMemory {
  events: ArrayBufferLike;
  notices: ArrayBufferLike;
  live: ArrayBufferLike;
  board: ArrayBufferLike;
}

/** The engine's pools grow only in its message handler, when told to. */
export interface Capacity {
  bodies: number;
  voices: number;
  groups: number;
  cues: number;
}

/** A stretch of the kernel's memory, in floats. The caller's thread decides what goes where. */
export interface Region {
  address: number;
  size: number;
}

export interface BatchMessage {
  kind: 'batch';
  records: Float64Array;
  attachments: unknown[];
  capacity: Capacity;
  /** New memory for the mixer's rows. */
  rows: Region[];
  /** How long the kernel's memory must be for these events. */
  memorySize: number;
}

/** A message with a `request` number gets a reply with that number. */
export type ToEngine = { request?: number } & (
  | BatchMessage
  | { kind: 'share'; memory: SharedMemory | null }
  /** Makes the kernel's memory at least `size` floats long. */
  | { kind: 'grow'; size: number }
  | { kind: 'samples'; address: number; samples: Float32Array }
  /** Asks for a report with readings worth about `effort` simple shapes. */
  | { kind: 'report'; effort: number }
  | { kind: 'dispose' }
);

export interface Report {
  counters: Int32Array;
  notices: Float64Array;
  readings: Float64Array;
}

export interface FromEngine {
  request?: number;
  /** Why the request failed; or, with no `request`, why the engine did. */
  error?: string;
  report?: Report;
  /** A message could not be read, as when its shared memory cannot cross to the audio thread. */
  undelivered?: boolean;
}

/** Bodies that a worker moves. Its live records name a body by its index here. */
export interface SharedBodies {
  port: Port;
  slots: number[];
}

/** A frame of live records, the memory of a triple buffer, word of a non-finite transform, or goodbye. */
export type FromWorker = Float64Array | { live: ArrayBufferLike } | 'ignored' | 'closed';
