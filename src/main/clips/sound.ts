import {
  checkChoice,
  checkInteger,
  checkKeys,
  checkName,
  checkNumber,
  outOfRange,
  wrongType,
} from '../../common/check.js';
import { AT_ONCE } from '../../protocol/batch.js';
import { CHOICES } from '../../protocol/settings.js';
import type { Session } from '../transport/session.js';
import type { Sound, SoundOptions } from '../types.js';
import { checkGain, checkRange, checkRate, checkSeconds } from '../validate/play.js';
import { ClipHandle } from './clip.js';
import { checkSource, Source } from './source.js';

const SOUND_KEYS = ['clips', 'gain', 'rate', 'order', 'maxInstances', 'cooldown', 'seed', 'name'];
const MAX_CLIPS = 4096;

export class SoundHandle extends Source implements Sound {
  readonly address: number;
  readonly shortest: number;
  readonly longest: number;
  readonly streams: boolean;
  private readonly clips: Source[];

  constructor(session: Session, options: SoundOptions) {
    super(session);
    checkKeys('options', options, SOUND_KEYS);
    const { gain = 1, rate = 1, order = 'shuffle', maxInstances = Infinity, cooldown = 0, seed = 0 } = options;
    const clips = checkClips(options.clips, session);
    const [leastGain, mostGain] = checkRange('gain', gain, checkGain);
    const [leastRate, mostRate] = checkRange('rate', rate, checkRate);
    const fields = {
      length: clips.length,
      leastGain,
      mostGain,
      leastRate,
      mostRate,
      order: CHOICES.order.indexOf(checkChoice('order', order, CHOICES.order)),
      maxInstances: maxInstances === Infinity ? Infinity : checkInteger('maxInstances', maxInstances, 1, 1e9),
      cooldown: Math.round(checkSeconds('cooldown', cooldown) * session.config.sampleRate),
      seed: checkNumber('seed', seed),
    };
    const name = checkName(options.name);
    this.clips = clips;
    this.material = `sound of ${clips.map((clip) => clip.material).sort()}`;
    this.variation = `${[leastGain, mostGain, leastRate, mostRate]}`;
    this.rate = (leastRate + mostRate) / 2;
    this.streams = clips.some((clip) => clip.streams);
    this.shortest = Math.min(...clips.map((clip) => clip.shortest));
    this.longest = Math.max(...clips.map((clip) => clip.longest)) / leastRate;
    session.store.makeRoom(['asset']);
    const list = session.store.write(Float64Array.from(clips, (clip) => clip.address));
    this.address = session.store.allocateAssetRecord(list, name);
    for (const clip of clips) clip.retain();
    session.send('createSound', this.address, AT_ONCE, { ...fields, clips: list.address });
  }

  get error(): Error | null {
    return this.clips.find((clip) => clip.error)?.error ?? null;
  }

  protected onUnused(): void {
    for (const clip of this.clips) clip.release();
  }
}

function checkClips(clips: unknown, session: Session): Source[] {
  const allowed = `a list of 1 to ${MAX_CLIPS} clips`;
  if (!Array.isArray(clips)) throw wrongType('clips', clips, allowed);
  if (clips.length === 0 || clips.length > MAX_CLIPS) throw outOfRange('clips', clips, allowed);
  return Array.from(clips, (clip, index) => {
    const source = checkSource(`clips[${index}]`, clip, session);
    if (!(source instanceof ClipHandle)) throw new TypeError(`clips[${index}] must be a clip, but is a sound`);
    return source;
  });
}
