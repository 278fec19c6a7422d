/** The decoders return whatever they can of a broken file, without a word. These checks read the container first. */

export function textAt(bytes: Uint8Array, at: number, length: number): string {
  return String.fromCharCode(...bytes.subarray(at, at + length));
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function cutOff(format: string, evidence: string): Error {
  return new Error(`the ${format} file is cut off or damaged: ${evidence}`);
}

/** Taggers put ID3 ahead of MP3 and sometimes of FLAC. */
export function skipId3(bytes: Uint8Array): Uint8Array {
  let rest = bytes;
  while (textAt(rest, 0, 3) === 'ID3') {
    const size = (rest[6] << 21) | (rest[7] << 14) | (rest[8] << 7) | rest[9];
    const footer = rest[5] & 0x10 ? 10 : 0;
    rest = rest.subarray(10 + size + footer);
    if (rest.length === 0) throw cutOff('audio', 'it ends with its ID3 tag');
  }
  return rest;
}

/** The decoder loses the last frame of a FLAC file that ends with an ID3v1 tag. */
export function tidyFlac(bytes: Uint8Array): Uint8Array {
  const tagAt = bytes.length - 128;
  return tagAt > 0 && textAt(bytes, tagAt, 3) === 'TAG' ? bytes.subarray(0, tagAt) : bytes;
}

/** The frames that a FLAC file says it has, or 0 if it does not say. */
export function flacFrames(bytes: Uint8Array): number {
  if (bytes.length < 42) throw cutOff('FLAC', 'it ends within its header');
  return (bytes[21] & 15) * 0x100000000 + viewOf(bytes).getUint32(22);
}

/** The fewest frames that an MP3 file's Xing header allows, or 0 if it has none. */
export function mp3Frames(bytes: Uint8Array): number {
  const at = textAt(bytes, 0, 48).search(/Xing|Info/);
  if (at < 0 || bytes.length < at + 12 || !(bytes[at + 7] & 1)) return 0;
  const packetFrames = bytes[1] & 8 ? 1152 : 576;
  // The encoder's delay and padding are trimmed in decoding. LAME's header gives each in 12 bits.
  const lame = at + 120;
  const hasLame = /^(LAME|Lav[cf])/.test(textAt(bytes, lame, 4)) && bytes.length >= lame + 24;
  const both = hasLame ? viewOf(bytes).getUint32(lame + 20) : 0xffffff;
  const trimmed = ((both >> 12) & 0xfff) + (both & 0xfff);
  return (viewOf(bytes).getUint32(at + 8) - 1) * packetFrames - trimmed;
}

/** Checks that every page is there and whole, and returns the pages without any tag that follows them. */
export function tidyOgg(bytes: Uint8Array): Uint8Array {
  const view = viewOf(bytes);
  for (let at = 0, page = 0; textAt(bytes, at, 4) === 'OggS'; page++) {
    const body = at + 27 + (bytes[at + 26] ?? 0);
    const end = bytes.subarray(at + 27, body).reduce((sum, size) => sum + size, body);
    if (end > bytes.length) break;
    if (view.getUint32(at + 22, true) !== oggChecksum(bytes.subarray(at, end))) {
      throw cutOff('Ogg', `page ${page} fails its checksum`);
    }
    const [isFirst, isLast] = [bytes[at + 5] & 2, bytes[at + 5] & 4];
    if ((isFirst && page > 0) || (isLast && textAt(bytes, end, 4) === 'OggS')) throw severalStreams();
    if (view.getUint32(at + 18, true) !== page) throw cutOff('Ogg', `page ${page} is missing`);
    if (isLast) return bytes.subarray(0, end);
    at = end;
  }
  throw cutOff('Ogg', 'its last page is missing');
}

/** Ogg's own CRC-32, in which the four bytes that store it count as zeros. */
function oggChecksum(page: Uint8Array): number {
  let sum = 0;
  for (let at = 0; at < page.length; at++) {
    if (at < 22 || at >= 26) sum ^= page[at] << 24;
    for (let bit = 0; bit < 8; bit++) sum = (sum << 1) ^ ((sum >> 31) & 0x04c11db7);
  }
  return sum >>> 0;
}

function severalStreams(): Error {
  return new Error('the Ogg file holds several streams; save the one that you want as a file of its own');
}
