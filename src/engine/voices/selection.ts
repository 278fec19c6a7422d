// Shares `maxVoices` seats in the mix among the audible playbacks, by priority and then loudness.

import { addressOf, fixed, within } from '../../common/simd/record';
import type { Heap, Node } from '../records/heap';
import { after, type List } from '../records/list';
import { config } from '../records/state';
import { THRONG } from './pace';
import { leaveMix, stepVoice, touch } from './presence';
import type { Voice } from './voice';

/** A rival must be 2 dB louder to unseat a voice that is being heard, so that the two do not flutter. */
const INCUMBENCY: f32 = 1.26;
/** Voices that differ by less are equally loud. */
const ROUNDING: f32 = 1.001;
/** So many of the queue join in a cell. A slower start also lets the browser optimize the mix before it is full. */
const AT_A_TIME = 32;
const GRADES = 16;

/** Longest seated first. */
const seated: List = fixed<List>();
/** Live inputs, which do not count. */
const standing: List = fixed<List>();
const claims: List = fixed<List>();
/** The patient ones of a throng that started together. They play on unheard until their turn, in a list for each grade. */
const queue: usize = memory.data(16 * GRADES, 16);
/** The seated, weakest first, while claims are being settled. */
const ranking: Heap = fixed<Heap>();

/** @inline */
export function isSeated(voice: Voice): bool {
  return voice.seat.list === seated || voice.seat.list === standing;
}

/** @inline */
export function claimSeat(voice: Voice): void {
  if (addressOf(voice.seat.list) - queue >= 16 * GRADES) claims.add(voice.seat, addressOf(voice));
}

/** A raised priority goes first, and then each 6 dB of loudness. */
function enqueue(voice: Voice): void {
  const halvings = 127 - (reinterpret<i32>(voice.loudness) >> 23);
  const grade = voice.emitter.priority > 0 ? 0 : min(max(1, halvings + 1), GRADES - 1);
  within<List>(queue, 16 * grade).add(voice.seat, addressOf(voice));
}

/** Call once in a cell. Those whose turn it is are measured again, and claim a seat if they are still audible. */
export function advanceQueue(): void {
  for (let grade = 0, left = AT_A_TIME; grade < GRADES; grade++) {
    const waiting = within<List>(queue, 16 * grade);
    for (; left > 0 && waiting.size > 0; left--) touch(waiting.shift<Voice>().emitter);
  }
}

function rank(voice: Voice): void {
  voice.rank.filed = false;
  ranking.file(voice.rank, voice.emitter.priority, voice.channel ? voice.loudness * INCUMBENCY : voice.loudness);
}

/** The weakest of the seated, if no seat is free. */
export function findWeakest(): Node | null {
  ranking.top = null;
  if (seated.size < config.maxVoices) return null;
  for (let link = seated.first; link; link = after(link)) rank(link.of<Voice>());
  return ranking.top;
}

/** @inline */
function beats(voice: Voice, weakest: Node): bool {
  const priority = voice.emitter.priority;
  return priority > weakest.key || (priority === weakest.key && voice.loudness > weakest.tie);
}

/** The oldest voice that is being heard, is no stronger than a new one, and would not win its seat straight back. */
function oldestBelow(newcomer: Voice, weakest: Node): Voice | null {
  const priority = newcomer.emitter.priority;
  if (priority < weakest.key || newcomer.loudness * ROUNDING * INCUMBENCY < weakest.tie) return null;
  for (let link = seated.first; link; link = after(link)) {
    const voice = link.of<Voice>();
    // Those that have yet to be heard come last.
    if (!voice.channel) break;
    const weaker = voice.emitter.priority <= priority && voice.loudness <= newcomer.loudness * ROUNDING;
    if (weaker && !beats(voice, weakest)) return voice;
  }
  return null;
}

function makeRoom(voice: Voice): bool {
  const weakest = ranking.top ? ranking.top : findWeakest();
  if (!weakest) return false;
  let loser = !voice.loops && voice.startedAt === voice.clock.now ? oldestBelow(voice, weakest) : null;
  if (!loser && beats(voice, weakest)) loser = changetype<Voice>(addressOf(weakest) - offsetof<Voice>('rank$0'));
  if (!loser) return false;
  ranking.remove(loser.rank);
  leaveMix(loser, config.shortFade);
  // If it comes back, that is for a seat, and not because it has become audible.
  loser.audible = true;
  rank(voice);
  return true;
}

/** Gives the claimants free seats, and weaker voices' seats. */
export function settleClaims(): void {
  const thronged = min<f64>(claims.size, config.maxVoices) > THRONG;
  ranking.top = null;
  while (claims.size > 0) {
    const voice = claims.shift<Voice>();
    if (thronged && voice.patient && voice.isNew) {
      enqueue(voice);
      continue;
    }
    if (voice.input < 0 && seated.size >= config.maxVoices && !makeRoom(voice)) {
      voice.audible = true;
      continue;
    }
    (voice.input < 0 ? seated : standing).add(voice.seat, addressOf(voice));
    stepVoice(voice);
  }
}
