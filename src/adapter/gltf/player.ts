import type { Playback, Timing } from '../../main/types.js';
import type { Source } from './plan.js';

/** The clips of one emitter, and those of its playbacks that have not ended. */
export class Player {
  readonly #sources: Source[];
  readonly #start: (source: Source, timing?: Timing) => Playback;
  readonly #playing = new Set<Playback>();

  constructor(sources: Source[], start: (source: Source, timing?: Timing) => Playback) {
    this.#sources = sources;
    this.#start = start;
  }

  autoplay(): void {
    for (const source of this.#sources) if (source.autoplay) this.#play(source);
  }

  play(timing?: Timing): Playback[] {
    return this.#sources.map((source) => this.#play(source, timing));
  }

  stop(timing?: Timing): void {
    for (const playback of this.#playing) playback.stop(timing);
  }

  #play(source: Source, timing?: Timing): Playback {
    const playback = this.#start(source, timing);
    this.#playing.add(playback);
    playback.ended.then(() => this.#playing.delete(playback));
    return playback;
  }
}
