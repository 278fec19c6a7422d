/** How an encoder describes its stream: by a silent packet with a Xing, Info or VBRI header, or by a comment in a tag. */

import type { Steps } from '../../../common/slices.js';
import { textAt, viewOf } from '../bytes.js';
import { type Packet, sideBytes } from './packets.js';

export interface StreamInfo {
  /** How many packets of sound follow, or 0 if it does not say. */
  packets: number;
  /** From LAME's extension: the frames that the encoder added before and after the sound. */
  gaps?: { delay: number; padding: number };
}

const APPLE_GAPS = /iTunSMPB\W*\w{8} (\w{8}) (\w{8}) (\w{16})/;
/** Tags are searched in overlapping stretches of this size, since cover art can be large. */
const TEXT_BYTES = 4096;
const VBRI_AT = 36;
/** The sizes of a Xing header's optional fields, by their flags: packets, bytes, a seek table and a quality. */
const XING_FIELDS = [4, 4, 100, 4];

export function readInfo(bytes: Uint8Array, packet: Packet): StreamInfo | undefined {
  if (packet.layer !== 3) return undefined;
  const body = bytes.subarray(packet.start, packet.end);
  const word = (at: number): number => (at + 4 <= body.length ? viewOf(body).getUint32(at) : 0);
  if (textAt(body, VBRI_AT, 4) === 'VBRI') return { packets: word(VBRI_AT + 14) };
  // The place is the same whether or not the packet has a checksum.
  const xing = 4 + sideBytes(packet);
  if (!/Xing|Info/.test(textAt(body, xing, 4))) return undefined;
  const flags = word(xing + 4);
  const packets = flags & 1 ? word(xing + 8) : 0;
  const lame = XING_FIELDS.reduce((at, size, bit) => at + size * ((flags >> bit) & 1), xing + 8);
  if (!/LAME|L3\.9|Lav[cf]/.test(textAt(body, lame, 4))) return { packets };
  const gaps = word(lame + 20);
  return { packets, gaps: { delay: (gaps >> 12) & 0xfff, padding: gaps & 0xfff } };
}

/** The gaps in Apple's `iTunSMPB` comment. Converters copy it from other files, so it counts only if it adds up to `frames`. */
export function* readAppleGaps(tags: Uint8Array, frames: number): Steps<StreamInfo['gaps']> {
  for (let at = 0; at < tags.length; at += TEXT_BYTES / 2) {
    yield;
    // Without its zeros, UTF-16 reads as Latin-1 does.
    const found = APPLE_GAPS.exec(textAt(tags, at, TEXT_BYTES).replaceAll('\0', ''));
    if (!found) continue;
    const [delay, padding, length] = found.slice(1).map((digits) => Number.parseInt(digits, 16));
    if (delay + padding + length === frames) return { delay, padding };
  }
  return undefined;
}
