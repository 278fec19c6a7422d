// What the kernel exports to its host. `host/kernel.ts` has the same list for TypeScript.

import { addressOf, within } from '../common/simd/record';
import { ALIGNMENT, INBOX, LISTENER_ID, LISTENER_PLACE, SHORT_FADE, WORKERS_IGNORED } from '../protocol/constants';
import type { BatchHeader, LiveRecord } from '../protocol/kernel.generated';
import { reserve } from './core/arena';
import { type Asset, release } from './core/asset';
import { applyCommands, requireHandlers, runDue } from './core/commands';
import type { Readable } from './core/readable';
import { takeFreed } from './core/record';
import { registerCore } from './core/register';
import { config, count, framesIn, time } from './core/state';
import { tuneCrossovers } from './dsp/shelves';
import { registerDelay } from './features/delay';
import { registerFilters } from './features/effects/filters';
import { registerInspection } from './features/inspection/register';
import { registerObstacles } from './features/obstacles/register';
import { registerReflections } from './features/reflections/register';
import { registerReverberation } from './features/reverberation/register';
import { registerRooms } from './features/rooms/register';
import { registerStreams } from './features/streams/register';
import { registerSurround } from './features/surround/register';
import { bodyReading, read, readLast, status } from './feedback/readings';
import { openGroup } from './mixer/control';
import { root } from './mixer/group';
import { reserveOutlets } from './mixer/outlet';
import { registerMixer } from './mixer/register';
import { listeners } from './motion/body';
import { writeOwn, writeShared } from './motion/live';
import { registerMotion } from './motion/register';
import { reserveReadFilters } from './playing/read-filters';
import { registerPlaying } from './playing/register';
import { skipToCall } from './render';
import { INTERAURAL_DELAY } from './spatial/encode';
import { tuneMuffling } from './spatial/level';
import { reserveBounds } from './voices/bounds';
import { capture } from './voices/input';
import { listener, openListener } from './voices/listeners';
import { switchOutput } from './voices/output';
import { registerVoices } from './voices/register';
import { inputs, type Voice } from './voices/voice';

export { takeUpload } from './core/asset';
export { recordBytes } from './core/record';
export { counters } from './core/state';
export { beginInspection, inspectRows } from './features/inspection/rows';
export { linkObstacles } from './features/obstacles/control';
export { forecastPages } from './features/streams/forecast';
export { beginReadings, nextReading } from './feedback/turns';
export { channels, connectedOutputs, fadeOut } from './mixer/outlet';
export { render, restOfQuantum, skipTo } from './render';
export { foldChannel, staging } from './voices/input';

/** Twice what is handed over at a time, since the host copies whole pages. */
export const inbox: usize = memory.data(2 * 8 * INBOX, 16);
export const listenerAddress: usize = addressOf(listener);
export const bodyReadingAddress: usize = addressOf(bodyReading);
export const statusAddress: usize = addressOf(status);

/** Each layer and each feature says here which commands it handles, and where it joins in. */
function registerAll(): void {
  registerCore();
  registerMotion();
  registerMixer();
  registerPlaying();
  registerVoices();
  registerFilters();
  registerSurround();
  registerObstacles();
  registerReverberation();
  registerRooms();
  registerReflections();
  registerInspection();
  registerDelay();
  registerStreams();
  requireHandlers();
}

/** Returns where the memory starts that is the caller's thread's to share out. */
export function configure(
  sampleRate: f64,
  places: i32,
  maxVoices: f64,
  groupOutputs: i32,
  choice: i32,
  channelCount: i32,
  leftHanded: bool,
  limiter: bool,
  limitsAll: bool,
): usize {
  config.sampleRate = sampleRate;
  config.maxVoices = maxVoices;
  config.shortFade = floor(framesIn(SHORT_FADE) + 0.5);
  config.facingZ = leftHanded ? 1 : -1;
  // Whole vectors, with room for the interpolator.
  config.earHistory = 4 * i32(ceil((framesIn(INTERAURAL_DELAY) + 4) / 4));
  config.channelCount = channelCount;
  registerAll();
  switchOutput(choice, 0);
  tuneCrossovers(f32(sampleRate), config.crossovers);
  tuneMuffling();
  reserveOutlets(groupOutputs, limiter, limitsAll);
  reserveReadFilters(sampleRate);
  reserveBounds(places);
  openGroup(root, null);
  listeners.panning = listener;
  openListener(listener, LISTENER_ID, LISTENER_PLACE, 0);
  return reserve(0);
}

/** Call before the commands of a batch whose header lies at `address`. */
export function beginBatch(address: usize, hostFrame: f64): void {
  time.batches++;
  skipToCall(changetype<BatchHeader>(address).calledAt, hostFrame);
}

export function apply(address: usize, length: i32): i32 {
  return applyCommands(address, length);
}

/** Applies the live records in the inbox. A worker's come with the notice of its table; this thread's with 0. */
export function applyLive(records: i32, table: i32): void {
  runDue();
  for (let index = 0; index < records; index++) {
    const record = within<LiveRecord>(inbox, index * offsetof<LiveRecord>());
    if (table === 0) writeOwn(record);
    else writeShared(record, changetype<Asset>(table * ALIGNMENT));
  }
}

export function releaseTable(table: i32): void {
  release(changetype<Asset>(table * ALIGNMENT));
}

export function countIgnored(): void {
  count(WORKERS_IGNORED, 1);
}

export function inputCount(): i32 {
  return inputs.size;
}

/** The node's input that `captureInput` wants next. They come in turn. */
export function nextInput(): i32 {
  return inputs.head<Voice>().input;
}

export function captureInput(frames: i32): void {
  capture(inputs.rotate<Voice>(), frames);
}

/** 0 if there is none. */
export function nextNotice(): i32 {
  return i32(addressOf(takeFreed()) / ALIGNMENT);
}

/** Takes the reading that goes with a notice. Returns its place, or −1 if there is none. */
export function lastReading(notice: i32): i32 {
  const voice = changetype<Voice>(notice * ALIGNMENT);
  return voice.hasLastReading ? readLast(voice) : -1;
}

/** Takes one reading, as it is now. Returns its place, or −1 if there is none. */
export function readNow(address: usize): i32 {
  const readable = changetype<Readable>(address);
  return read(readable, false) > 0 ? readable.place : -1;
}
