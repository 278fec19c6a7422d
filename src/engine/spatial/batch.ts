import { addressOf } from '../../common/simd/record';
import type { Emitter } from './emitter';
import type { Packet } from './packet';
import type { Placement, RouteGains } from './placement';
import type { EmitterQuery } from './query';

// What a batch is being taken through the stages for.
export const TO_SURVEY = 0;
export const TO_HEAR = 1;
/** Changes nothing that is heard. */
export const TO_READ = 2;

/** Enough that the stages of different packets overlap in the processor, and few enough to stay in its nearest cache. */
const PACKETS = 8;
export const MEMBERS = 4 * PACKETS;

/** The emitters that are going through the stages together, as they are on one frame of the engine. */
@unmanaged
export class Batch {
  frame: f64;
  purpose: i32;
  size: i32;
  /** Holds the last question that was put to one shape alone. */
  query: Inline<EmitterQuery>;
  packets: InlineArray<Packet, typeof PACKETS>;
  /** What the encoder has made of each member. */
  placements: InlineArray<Placement, typeof MEMBERS>;
  routes: InlineArray<RouteGains, typeof MEMBERS>;

  /** @inline */
  get packetCount(): i32 {
    return (this.size + 3) >> 2;
  }

  begin(purpose: i32, frame: f64): void {
    this.purpose = purpose;
    this.frame = frame;
    this.size = 0;
  }

  /** Says whether that has filled it. @inline */
  add(emitter: Emitter): bool {
    const members = this.packets[this.size >> 2].members;
    const lane = this.size & 3;
    if (lane === 0) {
      v128.store(addressOf(members.addresses), i32x4.splat(addressOf(emitter)));
      members.traits = 0;
    }
    members.addresses[lane] = addressOf(emitter);
    members.traits |= emitter.traits;
    members.count = lane + 1;
    return ++this.size === MEMBERS;
  }

  /** @inline */
  member(index: i32): Emitter {
    return this.packets[index >> 2].members.at(index & 3);
  }
}
