// The stages, in order. Each reads the columns before it, and writes its own.

import { fixed } from '../../common/simd/record';
import { HAS_ALL } from '../../geometry/parts';
import { IS_ROOM, NEEDS_DOPPLER } from '../emitters/emitter';
import { type Body, ears } from '../motion/body';
import type { Pose } from '../motion/pose';
import { world } from '../obstacles/records';
import { surround } from '../rooms/heard';
import { findEarsVelocity, shiftPitch } from './doppler';
import { attenuate, muffle } from './level';
import { FOR_DIRECTION, FOR_DISTANCE, findNearestPoints } from './nearest';
import { gatherPoses, gatherSettings } from './poses';
import { batch, TO_HEAR } from './quad';
import { followShadows, shade } from './shade';
import { answerDue, askForWidths, faceListener, findArrival } from './width';

const ear: Pose = fixed<Pose>();

function locate(body: Body, uses: i32): void {
  ear.take(body.poseAt(batch.frame), HAS_ALL);
  for (let index = 0; index < batch.quads; index++) gatherPoses(batch.quad(index), ear);
  for (let index = 0; index < batch.quads; index++) findNearestPoints(batch.quad(index), ear, uses);
}

/** Finds the levels of the batch. */
export function measure(): void {
  const alsoDirects = batch.purpose === TO_HEAR && ears.ranger === ears.listener;
  for (let index = 0; index < batch.quads; index++) gatherSettings(batch.quad(index));
  locate(ears.ranger, alsoDirects ? FOR_DISTANCE | FOR_DIRECTION : FOR_DISTANCE);
  for (let index = 0; index < batch.quads; index++) attenuate(batch.quad(index));
}

/** Finds all of how the batch reaches the listener. */
export function propagate(): void {
  measure();
  let features = 0;
  for (let index = 0; index < batch.quads; index++) features |= batch.quad(index).features;
  if (features & NEEDS_DOPPLER) findEarsVelocity();
  for (let index = 0; index < batch.quads; index++) {
    if (world.count > 0) followShadows(batch.quad(index));
    muffle(batch.quad(index));
    shiftPitch(batch.quad(index));
  }
  if (ears.ranger !== ears.listener) locate(ears.listener, FOR_DIRECTION);
  for (let index = 0; index < batch.quads; index++) askForWidths(batch.quad(index));
  answerDue();
  for (let index = 0; index < batch.quads; index++) {
    findArrival(batch.quad(index));
    if (batch.quad(index).features & IS_ROOM) surround(batch.quad(index));
    if (world.count > 0) shade(batch.quad(index));
    faceListener(batch.quad(index), ear);
  }
}
