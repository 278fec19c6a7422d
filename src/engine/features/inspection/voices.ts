// The rows of voices. Their emitters go through the engine's own first stages, a batch at a time.

import { laneOf } from '../../../common/simd/lanes';
import { addressOf, type FourVectors, fixed } from '../../../common/simd/record';
import {
  ROW_INPUT,
  ROW_LIMITED,
  ROW_MIXED,
  ROW_MUTED,
  ROW_PLACED,
  ROW_SHADED,
  ROW_STARVED,
} from '../../../protocol/constants';
import { GAIN, HIGHPASS, LOWPASS, OCCLUSION, type VoiceRow } from '../../../protocol/kernel.generated';
import { time } from '../../core/state';
import { stateOf } from '../../feedback/readings';
import { listeners } from '../../motion/body';
import { type Batch, MEMBERS, TO_READ } from '../../spatial/batch';
import { type Emitter, IS_COMPILED, IS_DIRECT, NEEDS_CONE, SETTING_VECTORS } from '../../spatial/emitter';
import { coneGain, muffle, OCCLUSION_LOSS } from '../../spatial/level';
import type { Packet } from '../../spatial/packet';
import { turnColumns } from '../../spatial/poses';
import { measure } from '../../spatial/propagate';
import { isMuted } from '../../voices/monitor';
import { isMixFull, isReal } from '../../voices/selection';
import type { Voice } from '../../voices/voice';
import { world } from '../obstacles/records';
import { gainsOf, isShaded } from '../obstacles/shade';
import { shadowOf } from '../obstacles/shadow';
import { heardSourceOf, reflectedGainOf } from '../reflections/reading';
import { tieOf } from '../reflections/source';
import { highpassCornerOf, lowpassCornerOf } from './corners';
import { findVoice, isCurrent } from './find';

/** What a batch of one costs. */
const LONE_EFFORT = 30;

const batch: Batch = fixed<Batch>();
/** The row of each of its members. */
const rows: usize = memory.data(sizeof<usize>() * MEMBERS, 16);
const keptSettings: usize = memory.data(16 * SETTING_VECTORS, 16);
const offsets: usize = addressOf(fixed<FourVectors>());

function flagsOf(voice: Voice): i32 {
  let flags = voice.emitter.traits & IS_DIRECT ? 0 : ROW_PLACED;
  if (voice.player) flags |= ROW_MIXED;
  // One that has started since the last frame has yet to compete.
  else if (!voice.isNew && !isReal(voice) && isMixFull()) flags |= ROW_LIMITED;
  if (voice.starved) flags |= ROW_STARVED;
  if (voice.input >= 0) flags |= ROW_INPUT;
  return isMuted(voice) ? flags | ROW_MUTED : flags;
}

function describe(voice: Voice, row: VoiceRow): void {
  const emitter = voice.emitter;
  const now = voice.clock.now;
  let flags = flagsOf(voice);
  row.voice = addressOf(voice);
  row.emitter = addressOf(emitter.source);
  row.group = addressOf(emitter.group);
  row.source = addressOf(voice.source);
  row.clip = voice.started ? addressOf(voice.currentPlayhead.clip) : 0;
  row.storage = row.nth > 0 ? addressOf(emitter.storage) : 0;
  row.state = stateOf(voice);
  row.position = voice.position;
  row.playbackGain = voice.gain.at(now) * voice.gainFactor;
  row.fadeGain = !voice.started ? 1 : voice.envelope.at(now) * (voice.player ? voice.presence.at(now) : 1);
  row.shadowGain = 1;
  if (world.count > 0 && flags & ROW_PLACED && emitter.players > 0 && isShaded(emitter)) {
    row.shadowGain = f32x4.extract_lane(gainsOf(emitter, shadowOf(emitter)), 1);
    if (shadowOf(emitter).shaded) flags |= ROW_SHADED;
  }
  const source = heardSourceOf(emitter);
  row.reflectedGain = source ? reflectedGainOf(emitter, source, tieOf(emitter).law) : 0;
  row.flags = flags;
}

function takeLevels(packet: Packet, firstMember: i32): void {
  const poses = packet.poses;
  const shapes = packet.shapes;
  const cone = packet.members.traits & NEEDS_CONE ? coneGain(packet.settings, shapes) : f32x4.splat(1);
  const ear = listeners.attenuation.poseAt(time.now);
  muffle(packet.members, packet.settings, packet.levels, packet.tones);
  v128.store(offsets, shapes.offsetX);
  v128.store(offsets, shapes.offsetY, 16);
  v128.store(offsets, shapes.offsetZ, 32);
  turnColumns(offsets, poses.turnX, poses.turnY, poses.turnZ, poses.turnW);
  for (let lane = 0; lane < packet.members.count; lane++) {
    const row = load<VoiceRow>(rows + sizeof<usize>() * (firstMember + lane));
    row.x = ear.x + load<f32>(offsets + 4 * lane);
    row.y = ear.y + load<f32>(offsets + 4 * lane, 16);
    row.z = ear.z + load<f32>(offsets + 4 * lane, 32);
    row.distance = laneOf(shapes.distance, lane);
    row.emitterGain = laneOf(packet.settings.of(GAIN), lane);
    row.distanceGain = laneOf(packet.levels.distanceGain, lane);
    row.coneGain = laneOf(cone, lane);
    row.occlusionGain = 1 - OCCLUSION_LOSS * laneOf(packet.settings.of(OCCLUSION), lane);
    row.lowpass = lowpassCornerOf(laneOf(packet.settings.of(LOWPASS), lane));
    row.highpass = highpassCornerOf(laneOf(packet.settings.of(HIGHPASS), lane));
    row.airPole = laneOf(packet.tones.airPole, lane);
    row.wallPole = laneOf(packet.tones.wallPole, lane);
  }
}

/** Finishes the rows that are waiting for their batch to fill. */
export function finishVoices(): void {
  if (batch.size === 0) return;
  measure(batch);
  for (let index = 0; index < batch.packetCount; index++) takeLevels(batch.packets[index], 4 * index);
  batch.size = 0;
}

/** Says whether that has filled the batch. */
function include(emitter: Emitter, row: VoiceRow): bool {
  if (batch.size === 0) batch.begin(TO_READ, time.now);
  store<VoiceRow>(rows + sizeof<usize>() * batch.size, row);
  return batch.add(emitter);
}

/** Returns the effort of its query. */
export function fillVoice(row: VoiceRow): i32 {
  const voice = isCurrent(row) ? findVoice(row.address, i32(row.nth)) : null;
  if (!voice) {
    row.id = 0;
    return 0;
  }
  describe(voice, row);
  const emitter = voice.emitter;
  if (emitter.traits & IS_DIRECT) return 0;
  if (!(emitter.source.fading || emitter.traits & IS_COMPILED)) {
    if (include(emitter, row)) finishVoices();
    return 0;
  }
  // A compiled shape's query has a cost of its own. And measuring brings fading settings to the present, which must not last.
  finishVoices();
  memory.copy(keptSettings, addressOf(emitter.source.settings), 16 * SETTING_VECTORS);
  include(emitter, row);
  finishVoices();
  memory.copy(addressOf(emitter.source.settings), keptSettings, 16 * SETTING_VECTORS);
  return LONE_EFFORT + (emitter.compiled ? batch.query.work : 0);
}
