/**
 * The kernel's bytes as ASCII that gzip does well on. `scripts/encode.ts` writes it.
 *
 * The bytes are cut into words, and words of one kind share a stream, so that a run of instructions repeats even where its
 * operands do not. Each stream has a dictionary, and each word there names the stream that holds the word after it.
 * The text is all numbers: the counts of bytes and of functions, the dictionaries, and the streams as places in them.
 */

/** No quote, backslash or `<` is among them, so nothing that embeds the text has to escape any. Those common in scripts are first. */
export const DIGITS = 'etn,r.()is=oa;lc{}hu0d[]1+fpm:g2-y*b>w3v?&xA!k|M46 S/8E5F7TI9CORzjqNPLDBUVGHWXYZKJQ_%^~#@';
/** The first digits end a number, and the others lead up to one. */
export const FINALS = 76;
export const LEADS = 13;
/** A word is its bytes, and then this plus the number of the next stream. */
export const WORD_END = 256;
/** This stream has a word before each function's body, and one after the last. They leave the body's size blank. */
export const SIZE = 1;

export const STREAMS = 8;
/** A dictionary ends with this plus the distance of its stream from the end of the text. */
export const DICTIONARY_END = WORD_END + STREAMS;

export function decodeBytes(text: string): Uint8Array<ArrayBuffer> {
  const digitOf = new Uint8Array(128);
  for (let digit = 0; digit < DIGITS.length; digit++) digitOf[DIGITS.charCodeAt(digit)] = digit;
  const cursors = new Int32Array(STREAMS);
  // All words end to end, after the two counts, and where each starts by its place and stream.
  const words = new Int32Array(text.length);
  const starts = new Int32Array(STREAMS * text.length);
  for (let at = 0, lead = 0, count = 0, start = 2, place = 0, stream = 0; stream < STREAMS; ) {
    const digit = digitOf[text.charCodeAt(at++)];
    if (digit >= FINALS) {
      lead = lead * LEADS + digit - FINALS + 1;
      continue;
    }
    const value = lead * FINALS + digit;
    lead = 0;
    words[count++] = value;
    if (value < WORD_END || count <= start) continue;
    if (value < DICTIONARY_END) starts[STREAMS * place++ + stream] = start;
    else {
      cursors[stream++] = text.length + DICTIONARY_END - value;
      place = 0;
    }
    start = count;
  }

  const bytes = new Uint8Array(words[0]);
  const fill = (at: number, stream: number): number => weave(text, digitOf, cursors, starts, words, bytes, at, stream);
  let end = fill(0, 0);
  for (let bodies = words[1]; bodies > 0; bodies--) {
    let at = end;
    end = fill(at, SIZE);
    for (let size = end - bytes.indexOf(0, at) - 1; size > 0; size >>= 7) bytes[at++] |= size & 127;
  }
  if (end < bytes.length) fill(end, SIZE);
  return bytes;
}

/** Adds words to `bytes` up to the next size, and gives their length. Called for each body, it is optimised early. */
function weave(
  text: string,
  digitOf: Uint8Array,
  cursors: Int32Array,
  starts: Int32Array,
  words: Int32Array,
  bytes: Uint8Array,
  length: number,
  stream: number,
): number {
  do {
    let lead = 0;
    let digit = digitOf[text.charCodeAt(cursors[stream]++)];
    for (; digit >= FINALS; digit = digitOf[text.charCodeAt(cursors[stream]++)])
      lead = lead * LEADS + digit - FINALS + 1;
    let from = starts[STREAMS * (lead * FINALS + digit) + stream];
    let value = words[from];
    for (; value < WORD_END; value = words[++from]) bytes[length++] = value;
    stream = value - WORD_END;
  } while (stream !== SIZE);
  return length;
}
