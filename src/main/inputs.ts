import { wrongType } from '../common/check.js';
import { INPUT_HISTORY } from '../protocol/memory.js';
import type { EmitterHandle } from './emitter.js';
import { AT_ONCE } from './options.js';
import { PlaybackHandle } from './playback.js';
import type { Session } from './session.js';
import type { AudioSource } from './types.js';

/** The inputs of a renderer's node. A source stays plugged in while it fades out, unless its input is needed. */
export class Inputs {
  /** The one that has been free the longest comes first. */
  private readonly free: number[];
  private readonly unplug: (() => void)[] = [];
  private readonly session: Session;
  private readonly node: AudioWorkletNode;

  constructor(session: Session, node: AudioWorkletNode) {
    this.session = session;
    this.node = node;
    this.free = Array.from({ length: session.config.maxInputs }, (_, index) => index);
  }

  connect(emitter: EmitterHandle, source: AudioSource): () => void {
    const { session, free } = this;
    const { maxInputs, sampleRate } = session.config;
    if (typeof source?.connect !== 'function') throw wrongType('source', source, 'an AudioNode');
    if (free.length === 0) {
      throw new RangeError(`All ${maxInputs} inputs are in use. Disconnect some, or raise maxInputs`);
    }
    const index = free[0];
    const unplug = this.plug(source, index);
    free.shift();
    const frames = Math.round(INPUT_HISTORY * sampleRate);
    const history = session.memory.allocate(2 * frames);
    const voice = new PlaybackHandle(emitter, {
      frames: AT_ONCE,
      // A stereo clip that loops whole, at unit gain and rate.
      fields: [history.address, frames, 2, 0, 0, 0, frames, 0, 1, 1, index],
      loops: true,
      hold: {
        retain: () => session.outbox.cover(history),
        finish: () => free.push(index),
        release: () => {
          unplug();
          session.memory.free(history);
        },
      },
    });
    return () => {
      voice.stop();
      voice.finish();
    };
  }

  private plug(source: AudioSource, index: number): () => void {
    this.unplug[index]?.();
    try {
      source.connect(this.node, 0, index);
    } catch (cause) {
      throw new TypeError("source could not be connected. It must be a node of the renderer's own context", { cause });
    }
    let plugged: AudioSource | null = source;
    this.unplug[index] = () => {
      try {
        plugged?.disconnect(this.node, 0, index);
      } catch {
        // The application has disconnected the source itself.
      }
      plugged = null;
    };
    return this.unplug[index];
  }
}
