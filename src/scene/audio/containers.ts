/** The decoders return whatever they can of a broken file, without a word. These checks read the container first. */

export function textAt(bytes: Uint8Array, at: number, length: number): string {
  return String.fromCharCode(...bytes.subarray(at, at + length));
}

function viewOf(bytes: Uint8Array): DataView {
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

const WAV_PCM = 1;
const WAV_FLOAT = 3;
const WAV_EXTENSIBLE = 0xfffe;

/** What a program writes for a size when it streams to a pipe: nothing, or about the most that fits. */
function isUnknownSize(size: number): boolean {
  return size === 0 || size >= 0x7fff0000;
}

/** Returns the file with only its format and its samples: the decoder trips on other chunks of odd size. */
export function tidyWav(bytes: Uint8Array): Uint8Array {
  const view = viewOf(bytes);
  let format: Uint8Array | undefined;
  for (let at = 12; at + 8 <= bytes.length; ) {
    const id = textAt(bytes, at, 4);
    const size = view.getUint32(at + 4, true);
    const held = bytes.length - at - 8;
    if (id === 'data') {
      if (!format) throw cutOff('WAV', 'its samples come before their format');
      if (size > held && !isUnknownSize(size)) throw cutOff('WAV', `it holds ${held} of ${size} bytes of samples`);
      const tidy = new Uint8Array(12 + format.length + 8 + held);
      tidy.set(bytes.subarray(0, 12));
      tidy.set(format, 12);
      tidy.set(bytes.subarray(at), 12 + format.length);
      return tidy;
    }
    if (id === 'fmt ' && size >= 16 && size <= held) {
      format = bytes.subarray(at, at + 8 + size);
      checkWavFormat(viewOf(format.subarray(8)));
    }
    at += 8 + size;
    // The byte of padding after an odd size is required, and often left out.
    if (size % 2 === 1 && bytes[at] === 0) at++;
  }
  throw cutOff('WAV', 'it ends before its samples begin');
}

function checkWavFormat(format: DataView): void {
  const [tag, channels, frameBytes, bits] = [0, 2, 12, 14].map((at) => format.getUint16(at, true));
  const codec = tag === WAV_EXTENSIBLE && format.byteLength >= 40 ? format.getUint16(24, true) : tag;
  if (channels === 0 || frameBytes === 0) throw cutOff('WAV', 'its header gives no channels or no frame size');
  const isPlain = codec === WAV_PCM || codec === WAV_FLOAT;
  if ((isPlain && frameBytes * 8 !== channels * bits) || (codec === WAV_FLOAT && bits < 32)) {
    throw new Error(
      `the WAV file has ${bits}-bit samples in ${frameBytes / channels} bytes each, which is not supported; ` +
        'save it as plain 16-, 24- or 32-bit WAV',
    );
  }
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
  const hasLame = /^(LAME|Lav[cf])/.test(textAt(bytes, lame, 4));
  const trimmed = hasLame
    ? (bytes[lame + 21] << 4) + (bytes[lame + 22] >> 4) + ((bytes[lame + 22] & 15) << 8) + bytes[lame + 23]
    : 8190;
  return (viewOf(bytes).getUint32(at + 8) - 1) * packetFrames - trimmed;
}

/** Checks that no page is missing, and returns the pages without any tag that follows them. */
export function tidyOgg(bytes: Uint8Array): Uint8Array {
  const view = viewOf(bytes);
  for (let at = 0, page = 0; textAt(bytes, at, 4) === 'OggS' && at + 27 <= bytes.length; page++) {
    const flags = bytes[at + 5];
    if (page > 0 && flags & 2) throw severalStreams();
    if (view.getUint32(at + 18, true) !== page) throw cutOff('Ogg', `page ${page} is missing`);
    const body = at + 27 + bytes[at + 26];
    at = bytes.subarray(at + 27, body).reduce((end, size) => end + size, body);
    if (flags & 4 && at <= bytes.length) {
      if (textAt(bytes, at, 4) === 'OggS') throw severalStreams();
      return bytes.subarray(0, at);
    }
  }
  throw cutOff('Ogg', 'its last page is missing');
}

function severalStreams(): Error {
  return new Error('the Ogg file holds several streams; save the one that you want as a file of its own');
}
