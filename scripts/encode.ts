// Writes the text that `decodeBytes` reads.

import {
  DICTIONARY_END,
  DIGITS,
  decodeBytes,
  FINALS,
  LEADS,
  SIZE,
  STREAMS,
  WORD_END,
} from '../src/engine/host/encoding.js';

/** The streams, but for `SIZE`, in the order that gzip does best on. */
const [OTHER, INDEX, OFFSET, INTEGER, INTEGER_REST, OPERATION, LOCAL] = [0, 2, 3, 4, 5, 6, 7];
const CODE_SECTION = 10;

interface Word {
  stream: number;
  bytes: Uint8Array;
}

/** An operation's word holds what seldom varies: the smallest numbers, block types, alignments, floats and vectors. */
function cut(module: Uint8Array): Word[] {
  const words: Word[] = [];
  let [from, at] = [0, 8];
  const number = (): number => (module[at] < 128 ? module[at++] : module[at++] - 128 + 128 * number());
  const word = (stream: number): void => {
    words.push({ stream, bytes: module.subarray(from, at) });
    from = at;
  };
  const other = (): void => {
    while (from < at) words.push({ stream: OTHER, bytes: module.subarray(from, ++from) });
  };
  const operand = (stream: number): void => {
    const isUsual = module[at] <= (stream === INTEGER ? 4 : 0);
    if (isUsual) at++;
    word(OPERATION);
    if (isUsual) return;
    // Addresses differ in their first byte and share the rest.
    const isLong = stream === INTEGER && module[at] >= 128;
    if (isLong) {
      at++;
      word(INTEGER);
    }
    number();
    word(isLong ? INTEGER_REST : stream);
  };
  const blankSize = (): void => {
    words.push({ stream: SIZE, bytes: module.subarray(from, at).map((byte) => byte & 128) });
    from = at;
  };

  function instruction(): void {
    let code = module[at++];
    if (code >= 0xfc) code = 256 * code + number();
    const within = (low: number, high = low): boolean => code >= low && code <= high;
    if (within(0x20, 0x22)) operand(LOCAL);
    else if (within(0x10) || within(0x23, 0x24)) operand(INDEX);
    else if (within(0x41, 0x42)) operand(INTEGER);
    else if (within(0x28, 0x3e) || within(0xfd00, 0xfd0b) || within(0xfd54, 0xfd5d)) {
      at++;
      operand(OFFSET);
      // The lane, which joins the next word.
      if (within(0xfd54, 0xfd5b)) at++;
    } else {
      if (within(0x02, 0x04) || within(0x0c, 0x0d) || within(0xfc0b) || within(0xfd15, 0xfd22)) at++;
      else if (within(0x11) || within(0xfc0a)) at += 2;
      else if (within(0x0e)) for (let labels = number(); labels >= 0; labels--) number();
      else if (within(0x43)) at += 4;
      else if (within(0x44)) at += 8;
      else if (within(0xfd0c, 0xfd0d)) at += 16;
      word(OPERATION);
    }
  }

  while (at < module.length) {
    const section = module[at++];
    const end = number() + at;
    for (let bodies = section === CODE_SECTION ? number() : 0; bodies > 0; bodies--) {
      other();
      const bodyEnd = number() + at;
      blankSize();
      for (let locals = 2 * number(); locals > 0; locals--) number();
      other();
      while (at < bodyEnd) instruction();
      if (bodies === 1) blankSize();
    }
    at = end;
  }
  other();
  return words;
}

function spell(value: number): string {
  const lead = (rest: number): string =>
    rest > 0 ? lead(Math.floor((rest - 1) / LEADS)) + DIGITS[FINALS + ((rest - 1) % LEADS)] : '';
  return lead(Math.floor(value / FINALS)) + DIGITS[value % FINALS];
}

/** A WebAssembly module as text. */
export function encodeModule(module: Uint8Array): string {
  const words = cut(module);
  const entries = words.map(({ bytes }, index) =>
    [...bytes, WORD_END + (words[index + 1]?.stream ?? SIZE)].map(spell).join(''),
  );
  let [head, body] = ['', ''];
  for (let stream = STREAMS - 1; stream >= 0; stream--) {
    const own = entries.filter((_, index) => words[index].stream === stream);
    const counts = new Map<string, number>();
    for (const entry of own) counts.set(entry, (counts.get(entry) ?? 0) + 1);
    const dictionary = [...counts].sort((a, b) => b[1] - a[1]).map(([entry]) => entry);
    body = own.map((entry) => spell(dictionary.indexOf(entry))).join('') + body;
    head = dictionary.join('') + spell(DICTIONARY_END + body.length) + head;
  }
  const bodies = words.filter(({ stream, bytes }) => stream === SIZE && bytes.length > 0).length;
  const text = spell(module.length) + spell(bodies) + head + body;
  if (Buffer.compare(decodeBytes(text), module) !== 0)
    throw new Error('The kernel has an instruction that `cut` misreads.');
  return text;
}
