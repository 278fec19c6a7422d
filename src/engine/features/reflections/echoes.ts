// Plays the loudest sources' mirror images, each by a tap of a delay line.

import { add, all, blend, first, laneOf, largest, magnitude, sub, withLane } from '../../../common/simd/lanes';
import { addressOf, copyRecord, fixed, strideOf, within } from '../../../common/simd/record';
import { HAS_ALL } from '../../../geometry/parts';
import { QUANTUM, SPEED_OF_SOUND, TAPS } from '../../../protocol/constants';
import { aligned } from '../../core/arena';
import { after } from '../../core/list';
import { config, framesIn, output, time } from '../../core/state';
import { fitShelves, type ShelfFit } from '../../dsp/shelves';
import type { Group } from '../../mixer/group';
import { listeners } from '../../motion/body';
import type { Pose } from '../../motion/pose';
import { LONGEST_GLIDE, type TapLine, tapLineBytes } from '../../playing/taps';
import { type Batch, TO_HEAR } from '../../spatial/batch';
import { type Emitter, emitterBytes } from '../../spatial/emitter';
import { encode } from '../../spatial/encode';
import { faceListener } from '../../spatial/width';
import type { Voice } from '../../voices/voice';
import { toWorld, world } from '../obstacles/records';
import { between, unit } from '../obstacles/vectors';
import { LATEST_ECHO, type MirrorImage } from './images';
import type { ReflectedSource } from './source';
import { midOf, reflections } from './state';

const LINES = 17;
/** Quanta in a ramp. */
const PERIOD = 4;
/** Seconds in which a tap covers most of the way to its image's gain and plane. */
const EASING: f32 = 0.06;
/** Bands that differ by less than this share of the middle one are played without filters. */
const FLAT: f32 = 0.1;
/** A source must be so many times as strong as another to take its line. */
const INCUMBENCY: f32 = 4;

@unmanaged
class EarlyEchoes {
  /** None if it is free. */
  source: ReflectedSource | null;
  /** The output that its taps are for. */
  choice: i32;
  /** Whether it is fading out for good. */
  retiring: bool;
  /** These follow the source's smoothly: `fromEmitter`, and the image of each tap, whose reflectance fades. */
  fromEmitter: v128;
  eased: InlineArray<MirrorImage, typeof TAPS>;
  line: Inline<TapLine>;

  get strength(): f32 {
    const source = changetype<ReflectedSource>(this.source);
    return this.retiring ? 0 : source.power * source.imageEnergy;
  }
}

/** For each member of the batch: its tap, and that one's delay. */
@unmanaged
class PlacedTaps {
  taps: InlineArray<i32, typeof TAPS>;
  delays: InlineArray<f32, typeof TAPS>;
}

let records: usize = 0;
/** Taps are encoded as emitters are. One with no settings stands in for them. */
let batch: Batch = changetype<Batch>(0);
let standIn: Emitter = changetype<Emitter>(0);
const head: Pose = fixed<Pose>();
const fit: ShelfFit = fixed<ShelfFit>();
const placed: PlacedTaps = fixed<PlacedTaps>();

function lineFrames(): i32 {
  return i32(framesIn(LATEST_ECHO));
}

function recordBytes(): usize {
  return aligned(strideOf<EarlyEchoes>() + tapLineBytes(lineFrames()));
}

export function bytesOfEchoes(): usize {
  return aligned(offsetof<Batch>()) + emitterBytes() + LINES * recordBytes();
}

export function supplyEchoes(address: usize): void {
  batch = changetype<Batch>(address);
  standIn = within<Emitter>(address, aligned(offsetof<Batch>()));
  records = addressOf(standIn) + emitterBytes();
  memory.fill(address, 0, records - address);
  standIn.source = standIn;
  for (let index = 0; index < LINES; index++) echoesAt(index).source = null;
}

function echoesAt(index: i32): EarlyEchoes {
  return within<EarlyEchoes>(records, index * recordBytes());
}

/** Has a voice's player write to the line of its emitter's source. */
export function connect(voice: Voice, source: ReflectedSource): void {
  const player = voice.player;
  if (player && source.echoes) player.tapLine = addressOf(changetype<EarlyEchoes>(source.echoes).line);
}

/** For an emitter that goes on sounding as another source. Its players keep their line, since a cut would click. */
export function handOver(former: ReflectedSource, source: ReflectedSource): void {
  if (!former.echoes) return;
  changetype<EarlyEchoes>(former.echoes).source = source;
  source.echoes = former.echoes;
  source.at.copy(former.at);
  source.fromEmitter = former.fromEmitter;
  copyRecord(source.images, former.images);
  source.imagesStale = true;
  former.echoes = 0;
  former.images.sounding = 0;
}

/** Carries a source's images, as they were found and as they are played. */
export function carryImages(source: ReflectedSource): void {
  for (let bits = source.images.live | source.images.sounding; bits !== 0; bits &= bits - 1) {
    source.images.items[ctz(bits)].carry();
    if (source.echoes) changetype<EarlyEchoes>(source.echoes).eased[ctz(bits)].carry();
  }
}

/** Gives a source a line, if it is among the strongest. One is kept free for the next. */
export function claimEchoes(source: ReflectedSource, emitter: Emitter): void {
  let free = -1;
  let weakest = -1;
  let kept = 0;
  for (let index = 0; index < LINES; index++) {
    const echoes = echoesAt(index);
    if (!echoes.source) free = index;
    if (!echoes.source || echoes.retiring) continue;
    kept++;
    if (weakest < 0 || echoes.strength < echoesAt(weakest).strength) weakest = index;
  }
  if (free < 0) return;
  if (kept === LINES - 1) {
    if (source.power * source.imageEnergy <= INCUMBENCY * echoesAt(weakest).strength) return;
    echoesAt(weakest).retiring = true;
  }
  const echoes = echoesAt(free);
  echoes.source = source;
  echoes.retiring = false;
  echoes.choice = output.choice;
  echoes.fromEmitter = source.fromEmitter;
  echoes.line.open(emitter.group, addressOf(echoes) + strideOf<EarlyEchoes>(), lineFrames(), emitter.players > 0);
  source.echoes = addressOf(echoes);
  for (let link = emitter.voices.first; link; link = after(link)) connect(link.of<Voice>(), source);
  retargetEchoes(source);
}

/** Moves the image of a tap on. Returns false if the tap is to fade out. */
function ease(echoes: EarlyEchoes, index: i32, share: f32): bool {
  const images = changetype<ReflectedSource>(echoes.source).images;
  const image = images.items[index];
  const eased = echoes.eased[index];
  const isLive = (images.live & (1 << index)) !== 0;
  if (echoes.retiring) return false;
  if (echoes.line.taps[index].isSilent) {
    if (!isLive) return false;
    copyRecord(eased, image);
    // One that is found while its sound is under way fades in.
    if (f64(echoes.line.samples.written) > framesIn(EASING)) eased.reflectance = all(0.01);
    return true;
  }
  eased.reflectance = blend(eased.reflectance, isLive ? image.reflectance : all(0), all(share));
  if (!isLive) return midOf(eased.reflectance) > 0.01;
  eased.normal = blend(eased.normal, image.normal, all(share));
  eased.offset += (image.offset - eased.offset) * share;
  eased.area += (image.area - eased.area) * share;
  return true;
}

/** Adds a tap to the batch. */
function place(index: i32, delay: f32, gains: v128, direction: v128): void {
  const member = batch.size;
  const packet = batch.packets[member >> 2];
  const lane = member & 3;
  batch.add(standIn);
  placed.taps[member] = index;
  placed.delays[member] = delay;
  const isFlat = largest(magnitude(f32x4.replace_lane(sub(gains, all(midOf(gains))), 3, 0))) <= FLAT * midOf(gains);
  if (!isFlat) fitShelves(gains, config.crossovers, fit);
  packet.tones.cuts[lane] = isFlat ? all(0) : fit.cuts;
  packet.levels.direct = withLane(packet.levels.direct, lane, isFlat ? midOf(gains) : fit.level);
  const arrivals = packet.arrivals;
  arrivals.x = withLane(lane ? arrivals.x : all(0), lane, first(direction));
  arrivals.y = withLane(lane ? arrivals.y : all(0), lane, laneOf(direction, 1));
  arrivals.z = withLane(lane ? arrivals.z : all(0), lane, laneOf(direction, 2));
}

/** Where a source sounds from now, which may be elsewhere than at its last turn. */
function originOf(source: ReflectedSource, echoes: EarlyEchoes, share: f32): v128 {
  const emitter = source.emitter;
  echoes.fromEmitter = blend(echoes.fromEmitter, source.fromEmitter, all(share));
  if (!emitter || (emitter.players === 0 && source.turnAt !== world.now)) return add(source.point, source.toAir);
  const pose = emitter.source.poseAt(time.now);
  return add(toWorld(pose.x, pose.y, pose.z), echoes.fromEmitter);
}

/** Starts new ramps for the taps of a source that has a line. */
export function retargetEchoes(source: ReflectedSource): void {
  const echoes = changetype<EarlyEchoes>(source.echoes);
  const line = echoes.line;
  const end = time.quantumEnd + (reflections.gain.end > time.now ? 0 : (PERIOD - 1) * QUANTUM);
  const share = min<f32>(1, f32(line.age / config.sampleRate) / EASING);
  const pace = f32(1 / (end - time.now));
  const origin = originOf(source, echoes, share);
  const straight = between(origin, world.listener);
  const switched = echoes.choice !== output.choice;
  echoes.choice = output.choice;
  line.rebase(i32(end - time.now));
  batch.begin(TO_HEAR, end);
  for (let index = 0; index < TAPS; index++) {
    const tap = line.taps[index];
    const eased = echoes.eased[index];
    const isHeard = !switched && ease(echoes, index, share) && eased.join(origin, world.listener);
    const delay = max<f32>(1, f32(framesIn((eased.length - straight) / SPEED_OF_SOUND)));
    const glides = tap.isSilent || abs(delay - tap.delay) <= f32(LONGEST_GLIDE);
    if (isHeard && glides && delay < f32(lineFrames()))
      place(index, delay, eased.gains(world.listener, straight), unit(sub(eased.point, world.head)));
    else tap.fadeOut(pace);
  }
  head.take(listeners.panning.poseAt(time.now), HAS_ALL);
  standIn.group = changetype<Group>(line.group);
  for (let index = 0; index < batch.packetCount; index++) faceListener(head, batch.packets[index].arrivals);
  encode(batch, output.choice);

  const factor = min<f32>(1e9, source.factor * source.focus);
  for (let member = 0; member < batch.size; member++) {
    const tap = line.taps[placed.taps[member]];
    const delay = placed.delays[member];
    // A tap that the sound has yet to reach needs no fade.
    const from = delay > f32(line.samples.written) ? factor * f32(reflections.gain.at(time.now)) : f32(0);
    if (tap.isSilent) tap.snap(delay, batch.placements[member], from);
    tap.retarget(delay, batch.placements[member], factor * f32(reflections.gain.at(end)), pace);
  }
  source.images.sounding = 0;
  for (let index = 0; index < TAPS; index++) if (!line.taps[index].isSilent) source.images.sounding |= 1 << index;
}

/** Whether all that was written has been heard, or there is nothing to hear it by. */
function isOver(echoes: EarlyEchoes): bool {
  const source = changetype<ReflectedSource>(echoes.source);
  if (
    source.images.sounding === 0 &&
    (echoes.retiring || source.images.live === 0 || source.factor * source.focus === 0)
  )
    return true;
  let latest: f32 = 0;
  for (let bits = source.images.sounding; bits !== 0; bits &= bits - 1)
    latest = max(latest, echoes.line.taps[ctz(bits)].delay);
  return !source.isSounding && f32(echoes.line.quiet) > latest + f32(config.earHistory + 2 * QUANTUM);
}

/** Retargets the lines that are due, or `every` one. With `retire`, all fade out. Returns how many are in use. */
export function stepEchoes(every: bool, retire: bool): i32 {
  let used = 0;
  for (let index = 0; index < LINES; index++) {
    const echoes = echoesAt(index);
    const source = echoes.source;
    if (!source) continue;
    used++;
    if (retire) echoes.retiring = true;
    if (!every && echoes.line.span - echoes.line.age >= QUANTUM) continue;
    retargetEchoes(source);
    if (!isOver(echoes)) continue;
    echoes.line.close();
    echoes.source = null;
    source.echoes = 0;
    source.images.sounding = 0;
  }
  return used;
}
