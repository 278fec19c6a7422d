/**
 * The kernel's bytes as ASCII that gzip does well on. `scripts/encode.ts` writes it.
 *
 * The bytes are cut into words, and words of one kind share a stream, so that a run of instructions repeats even where its
 * operands do not. Each stream has a dictionary, and each word there names the stream that holds the word after it.
 * The text is all numbers: the counts of bytes and of streams; for each stream its distance from the end of the text, the
 * count of its words and the words; and then the streams, as places in their dictionaries.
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

export function decodeBytes(text: string): Uint8Array<ArrayBuffer> {
  const digitOf = new Uint8Array(128);
  for (let digit = 0; digit < DIGITS.length; digit++) digitOf[DIGITS.charCodeAt(digit)] = digit;
  let at = 0;
  const read = (lead = 0): number => {
    const digit = digitOf[text.charCodeAt(at++)];
    return digit < FINALS ? lead * FINALS + digit : read(lead * LEADS + digit - FINALS + 1);
  };

  const bytes = new Uint8Array(read());
  const cursors: number[] = [];
  const dictionaries: number[][] = [];
  const words: number[] = [];
  for (let streams = read(); streams > 0; streams--) {
    const dictionary: number[] = [];
    cursors.push(text.length - read());
    dictionaries.push(dictionary);
    for (let count = read(); count > 0; count--) {
      dictionary.push(words.length);
      do words.push(read());
      while (words[words.length - 1] < WORD_END);
    }
  }

  const marks = weave(text, digitOf, cursors, dictionaries, words, bytes);
  for (let body = 1; body < marks.length; body++) {
    at = marks[body - 1];
    let size = marks[body] - bytes.indexOf(0, at) - 1;
    for (; size > 0; size >>= 7) bytes[at++] |= size & 127;
  }
  return bytes;
}

/** Fills `bytes`, and gives the places of the sizes. It runs only once, so it is kept small enough to be optimised early. */
function weave(
  text: string,
  digitOf: Uint8Array,
  cursors: number[],
  dictionaries: number[][],
  words: number[],
  bytes: Uint8Array,
): number[] {
  const marks: number[] = [];
  for (let length = 0, stream = 0, lead = 0, end = bytes.length; length < end; ) {
    const digit = digitOf[text.charCodeAt(cursors[stream]++)];
    if (digit < FINALS) {
      let from = dictionaries[stream][lead * FINALS + digit];
      let value = words[from];
      for (; value < WORD_END; value = words[++from]) bytes[length++] = value;
      stream = value - WORD_END;
      if (stream === SIZE) marks.push(length);
      lead = 0;
    } else lead = lead * LEADS + digit - FINALS + 1;
  }
  return marks;
}
