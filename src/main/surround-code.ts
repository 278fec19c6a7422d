// The part of the kernel for more than two channels. The main entry imports this on demand, as a file of its own.

import { SURROUND_TEXT } from '../engine/host/binary.generated.js';
import { decodeBytes } from '../engine/host/encoding.js';

export function extension(): Uint8Array<ArrayBuffer> {
  return decodeBytes(SURROUND_TEXT);
}
