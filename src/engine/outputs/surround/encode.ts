// For more than two channels, turns the placements of the batch from stereo gains into routes.

import { all, first, laneOf } from '../../../common/simd/lanes';
import { fixed } from '../../../common/simd/record';
import { LFE, OUTPUT_AMBISONIC1 } from '../../../protocol/kernel.generated';
import { METERED } from '../../buses/bus';
import { IS_DIRECT, IS_ROOM } from '../../emitters/emitter';
import { batch, type Quad } from '../../propagation/quad';
import { config, output } from '../../records/state';
import { type Placement, placementOf } from '../placement';
import { encodeAmbisonics, encodeFrontPair } from './ambisonics';
import type { Arrival } from './arrival';
import { encodeSpeakers } from './speakers';

const arrival: Arrival = fixed<Arrival>();

function takeArrival(quad: Quad, lane: i32): void {
  arrival.level = laneOf(quad.level, lane);
  arrival.ahead = laneOf(quad.arrivalZ, lane) * config.facingZ;
  arrival.left = -laneOf(quad.arrivalX, lane);
  arrival.up = laneOf(quad.arrivalY, lane);
  arrival.slack = laneOf(quad.slack, lane);
  arrival.width = laneOf(quad.arrivalWidth, lane);
  arrival.lfe = laneOf(quad.setting(LFE), lane);
  arrival.diffusePlane = quad.member(lane).features & IS_ROOM ? 1 : 0;
}

/** Leaves the stereo bank only the send. A group's meter and ducks still get the rest, so they answer alike in every output. */
function leaveStereo(out: Placement, metered: bool): void {
  if (metered) out.setRoute(METERED, 0, f32x4.replace_lane(out.gains, 3, 0));
  if (metered) out.setRoute(METERED, 1, out.image);
  out.gains = v128.shuffle<f32>(all(0), out.gains, 0, 1, 2, 7);
  out.image = all(0);
}

export function encodeSurround(): void {
  const choice = output.choice;
  const ambisonic = choice >= OUTPUT_AMBISONIC1;
  for (let index = 0; index < batch.size; index++) {
    const emitter = batch.member(index);
    const out = placementOf(index);
    if (emitter.features & IS_DIRECT) {
      // The stereo bank is the front pair of speakers.
      if (!ambisonic) continue;
      encodeFrontPair(choice, first(out.gains), f32x4.extract_lane(out.gains, 1), 0, out);
      encodeFrontPair(choice, first(out.image), f32x4.extract_lane(out.image, 1), 1, out);
    } else {
      takeArrival(batch.quad(index >> 2), index & 3);
      if (ambisonic) encodeAmbisonics(choice, arrival, out);
      else encodeSpeakers(choice, arrival, out);
      if (emitter.features & IS_ROOM) out.image = all(0);
    }
    leaveStereo(out, emitter.group.parent !== null);
  }
}
