// Writes the text that `decodeBytes` reads. A wrong cut between words makes it longer, and never changes what it decodes to.

import { DIGITS, FINALS, LEADS, WORD_END } from '../src/engine/host/encoding.js';

const [OTHER, LOCAL, OFFSET, INTEGER, INDEX, OPERATION, STREAMS] = [0, 1, 2, 3, 4, 5, 6];
const CODE_SECTION = 10;

interface Word {
  stream: number;
  bytes: Uint8Array;
}

/** An operation's word holds the operands that seldom vary: block types, alignments, lanes, floats and vectors. */
function cut(module: Uint8Array): Word[] {
  const words: Word[] = [];
  let [from, at] = [0, 8];
  const number = (): number => (module[at] < 128 ? module[at++] : module[at++] - 128 + 128 * number());
  const word = (stream: number): void => {
    words.push({ stream, bytes: module.subarray(from, at) });
    from = at;
  };
  const eachByte = (stream: number): void => {
    while (from < at) words.push({ stream, bytes: module.subarray(from, ++from) });
  };
  const operand = (stream: number): void => {
    word(OPERATION);
    number();
    if (stream === INTEGER) eachByte(stream);
    else word(stream);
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
      const bodyEnd = number() + at;
      for (let locals = 2 * number(); locals > 0; locals--) number();
      eachByte(OTHER);
      while (at < bodyEnd) instruction();
    }
    at = end;
  }
  eachByte(OTHER);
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
    [...bytes, WORD_END + (words[index + 1]?.stream ?? OTHER)].map(spell).join(''),
  );
  let [head, body] = ['', ''];
  for (let stream = STREAMS - 1; stream >= 0; stream--) {
    const own = entries.filter((_, index) => words[index].stream === stream);
    const counts = new Map<string, number>();
    for (const entry of own) counts.set(entry, (counts.get(entry) ?? 0) + 1);
    // The commonest take one digit. The rest stay in order of first use.
    const common = [...counts].sort((a, b) => b[1] - a[1]).map(([entry]) => entry);
    const dictionary = [...new Set([...common.slice(0, FINALS), ...own])];
    body = own.map((entry) => spell(dictionary.indexOf(entry))).join('') + body;
    head = spell(body.length) + spell(dictionary.length) + dictionary.join('') + head;
  }
  return spell(module.length) + spell(STREAMS) + head + body;
}
