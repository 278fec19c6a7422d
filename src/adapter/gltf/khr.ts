/** Reads the draft extension `KHR_audio_emitter`. */

import { checkChoice, checkFlag, checkNumber, MAX_COORDINATE, outOfRange, wrongType } from '../../common/check.js';
import type { EmitterSettings } from '../../main/types.js';
import type { Plan, Source } from './plan.js';

export const KHR = 'KHR_audio_emitter';

// biome-ignore lint/suspicious/noExplicitAny: a file's JSON, which is checked as it is read
type Json = Record<string, any>;

/** The extension's lists, from the root of a file. */
export class KhrAudio {
  readonly #root: Json;
  readonly #readView: (index: number) => Promise<ArrayBuffer>;
  /** One reader for each view, so that it is decoded once. */
  readonly #readers = new Map<number, Source['clip']>();

  constructor(root: Json | undefined, readView: (index: number) => Promise<ArrayBuffer>) {
    this.#root = root ?? {};
    this.#readView = readView;
  }

  /** The emitters that the extension of a node or scene lists. Revisions give a node one, or several. */
  plansOf({ emitter, emitters = emitter === undefined ? [] : [emitter] }: Json): (Plan & { name: string })[] {
    return listOf('emitters', emitters).map((index) => {
      const { name = `emitter_${index}`, type, gain = 1, sources = [], positional = {} } = this.#at('emitters', index);
      checkNumber('gain', gain, 0);
      const isGlobal = checkChoice('type', type, ['global', 'positional']) === 'global';
      const played = listOf('sources', sources).flatMap((source) => this.#source(source, isGlobal ? gain : 1));
      if (isGlobal) return { name, unplaced: played };
      return { name, emitter: { settings: { ...settingsOf(positional), gain }, sources: played, faces: '-z' } };
    });
  }

  /** One with no audio is a placeholder. Earlier revisions have `autoPlay` and `pitchSpeed`. */
  #source(index: number, emitterGain: number): Source[] {
    const source = this.#at('sources', index);
    if (source.audio === undefined) return [];
    const { gain = 1, loop, autoplay = source.autoPlay, playbackRate: rate = source.pitchSpeed } = source;
    const options = { gain: checkNumber('gain', gain, 0) * emitterGain, loop: checkFlag('loop', loop), rate };
    return [{ clip: this.#clip(source.audio), autoplay: checkFlag('autoplay', autoplay), options }];
  }

  #clip(index: number): Source['clip'] {
    const { bufferView, uri } = this.#at('audio', index);
    if (bufferView === undefined) {
      if (typeof uri !== 'string') throw wrongType(`audio[${index}].uri`, uri, 'given, since it has no bufferView');
      return uri;
    }
    const reader = this.#readers.get(bufferView) ?? (() => this.#readView(bufferView));
    this.#readers.set(bufferView, reader);
    return reader;
  }

  #at(list: 'emitters' | 'sources' | 'audio', index: number): Json {
    const items = listOf(list, this.#root[list] ?? []);
    if (Number.isInteger(index) && items[index]) return items[index];
    throw outOfRange(`an index into the ${list} of ${KHR}`, index, `a whole number below ${items.length}`);
  }
}

function listOf(field: string, value: unknown) {
  if (!Array.isArray(value)) throw wrongType(field, value, 'a list');
  return value;
}

function settingsOf(positional: Json): EmitterSettings {
  const { shapeType, distanceModel, maxDistance = 0, refDistance, rolloffFactor, coneOuterGain } = positional;
  const settings = { distanceModel, refDistance, rolloffFactor, maxDistance: maxDistance || MAX_COORDINATE };
  if (shapeType !== 'cone') return settings;
  // A whole turn in single precision is a little over 360°.
  const degrees = (field: string) =>
    Math.min(360, (checkNumber(field, positional[field] ?? 2 * Math.PI, 0) * 180) / Math.PI);
  return {
    ...settings,
    coneInnerAngle: degrees('coneInnerAngle'),
    coneOuterAngle: degrees('coneOuterAngle'),
    coneOuterGain,
  };
}
