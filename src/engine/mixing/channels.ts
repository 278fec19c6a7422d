// Channels come from a pool, and go back to it when they have faded out.

import { addressOf, blank, copyRecord, fixed, within } from '../../common/simd/record';
import { OUTPUT_HEADPHONES } from '../../protocol/kernel.generated';
import { type Group, releaseGroup } from '../buses/group';
import { aligned } from '../records/arena';
import { release } from '../records/asset';
import type { Spares } from '../records/block';
import type { Heap } from '../records/heap';
import { output, time } from '../records/state';
import type { Annex, Channel } from './channel';
import type { Playhead } from './playhead';
import { historyBytes } from './strip';

/** Frames; past it a float cannot count a ramp's age. */
const LONGEST_TAIL: f64 = 16777216;

const spareChannels: Spares = fixed<Spares>();
/** The channels that are fading out, by the count of rendered frames at which they end. */
const tails: Heap = fixed<Heap>();

const CHANNEL_BYTES: usize = aligned(offsetof<Channel>());

/** With its annex. */
export function channelBytes(): usize {
  return CHANNEL_BYTES + aligned(offsetof<Annex>() + 2 * historyBytes());
}

export function supplyChannels(address: usize, count: i32): void {
  spareChannels.supply(address, count, CHANNEL_BYTES);
  for (let index = 0; index < count; index++) {
    const annex = within<Annex>(address + count * CHANNEL_BYTES, index * (channelBytes() - CHANNEL_BYTES));
    within<Channel>(address, index * CHANNEL_BYTES).annex = annex;
  }
}

/** Returns none if all are in use by voices. */
export function openChannel(group: Group, playhead: Playhead, cutsIn: bool): Channel | null {
  if (!spareChannels.top && tails.top) closeChannel(changetype<Channel>(tails.top));
  if (!spareChannels.top) return null;
  const channel = spareChannels.take<Channel>();
  const annex = channel.annex;
  blank(channel).annex = annex;
  copyRecord(channel.playhead, playhead);
  channel.planes = u8(playhead.clip.planes);
  for (let plane = 0; plane < playhead.clip.planes; plane++) {
    const strip = blank(channel.strip(plane));
    strip.history = addressOf(annex) + offsetof<Annex>() + plane * historyBytes();
    strip.cutsIn = cutsIn;
    strip.hasEars = output.choice === OUTPUT_HEADPHONES;
  }
  channel.group = group;
  playhead.clip.holds++;
  group.users++;
  group.bus.channels.add(channel.listed, addressOf(channel));
  return channel;
}

export function closeChannel(channel: Channel): void {
  if (channel.keeper) store<usize>(channel.keeper, 0);
  tails.remove(channel);
  channel.listed.leave();
  release(channel.playhead.clip);
  releaseGroup(channel.group);
  spareChannels.put(channel);
}

/** Lets it play on by itself while its gains go to `share` of what they are, unless it will have ended sooner. */
export function letRing(channel: Channel, frames: f64, share: f32): void {
  const length = min(frames, LONGEST_TAIL);
  if (channel.filed && channel.key <= time.rendered + length) return;
  channel.coast(i32(max(1, length)), share);
  tails.file(channel, time.rendered + length, 0);
}

/** Closes the channels that have faded out, or with `all` the others too. Returns the frames until the next will have. */
export function reapTails(all: bool): f64 {
  while (tails.top && (all || tails.next <= time.rendered)) closeChannel(changetype<Channel>(tails.top));
  return tails.next - time.rendered;
}
