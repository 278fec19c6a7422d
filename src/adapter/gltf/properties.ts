import { describe, wrongType } from '../../common/check.js';

const FLAGS = new Map([
  ...['true', 'yes', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', '0'].map((word) => [word, false] as const),
]);
const DECIMAL = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;

/** `Audio_Ref Distance` and `audio.refDistance` are one name. */
const plain = (name: string): string => name.toLowerCase().replace(/[\s_.-]/g, '');
const spell = (name: string): string => (name ? `audio_${name.replace(/[A-Z]/g, '_$&').toLowerCase()}` : 'audio');
const toText = (value: unknown): string => (typeof value === 'object' ? describe(value) : String(value).trim());

/** A node's custom properties that begin with `audio`, as people type them. Each is asked for by the rest of its name. */
export class Properties {
  readonly #entries = new Map<string, [key: string, value: unknown]>();
  readonly #asked = new Set<string>();

  constructor(extras: unknown) {
    for (const [key, value] of Object.entries(typeof extras === 'object' ? (extras ?? {}) : {})) {
      if (!plain(key).startsWith('audio') || value === '') continue;
      const name = plain(key).slice('audio'.length);
      const [twin] = this.#entries.get(name) ?? [];
      if (twin) throw new TypeError(`${describe(twin)} and ${describe(key)} are the same property; remove one`);
      this.#entries.set(name, [key, value]);
    }
  }

  has(name: string): boolean {
    return this.#entries.has(plain(name));
  }

  text(name: string): string | undefined {
    return this.#read(name, 'text', (value) => (typeof value === 'object' ? undefined : toText(value)));
  }

  number(name: string): number | undefined {
    return this.#read(name, 'a number', toNumber);
  }

  /** Blender before 3.5 has no switches, so people write 1 and 0. */
  flag(name: string): boolean | undefined {
    return this.#read(name, 'true or false, or 1 or 0', (value) => FLAGS.get(toText(value).toLowerCase()));
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    return this.#read(name, `one of ${choices.join(', ')}`, (value) => toChoice(value, choices));
  }

  choices<Choice extends string>(name: string, choices: readonly Choice[]): Choice[] | undefined {
    return this.#read(name, `one or more of ${choices.join(', ')}`, (value) =>
      whole(toList(value).map((item) => toChoice(item, choices))),
    );
  }

  /** Three numbers for low, middle and high, or else what `single` makes of it. */
  bands<Single>(name: string, allowed: string, single: (value: unknown) => Single | undefined) {
    return this.#read(name, `${allowed}, or three numbers`, (value) => {
      const list = toList(value);
      return list.length === 3 ? (whole(list.map(toNumber)) as [number, number, number] | undefined) : single(value);
    });
  }

  /** Call last: what nothing has asked for is a typo, or belongs to another kind of node. */
  refuseOthers(): void {
    const known = [...this.#asked].map(plain);
    for (const [name, [key]] of this.#entries) {
      if (known.includes(name)) continue;
      throw new TypeError(`${describe(key)} means nothing here; it takes ${[...this.#asked].map(spell).join(', ')}`);
    }
  }

  #read<Value>(name: string, allowed: string, convert: (value: unknown) => Value | undefined): Value | undefined {
    this.#asked.add(name);
    const entry = this.#entries.get(plain(name));
    if (!entry) return undefined;
    const value = convert(entry[1]);
    if (value === undefined) throw wrongType(entry[0], entry[1], allowed);
    return value;
  }
}

/** A comma is a decimal point, unless it may as well part thousands. */
export function toNumber(value: unknown): number | undefined {
  const text = toText(value);
  return DECIMAL.test(text) && !/^[1-9]\d{0,2},\d{3}$/.test(text) ? Number(text.replace(',', '.')) : undefined;
}

export function toChoice<Choice extends string>(value: unknown, choices: readonly Choice[]): Choice | undefined {
  return choices.find((choice) => choice === toText(value).toLowerCase());
}

/** Commas part the items only if nothing else does, as they may be decimal points. */
function toList(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  const text = toText(value).replace(/^[[(]\s*|\s*[\])]$/g, '');
  return text.split(/[\s;]/.test(text) ? /\s*[,;]\s+|\s*;|\s+/ : ',');
}

function whole<Item>(items: (Item | undefined)[]): Item[] | undefined {
  return items.includes(undefined) ? undefined : (items as Item[]);
}
