// Splits a compiled module into a core and extensions, so that a program downloads only the features that it uses.

import binaryen from 'binaryen';

/** A top-level form of the text format. */
interface Form {
  kind: string;
  name: string;
  text: string;
}

const NAME = /\$(?:"[^"]*"|[^\s()]+)/g;

export interface Extension {
  /** The functions by which the core enters it. The core must not call them until the extension is instantiated. */
  entries: string[];
  /** Matches those of its functions that are passed as values, and so lie in the table. */
  callbacks?: RegExp;
}

/**
 * An extension takes every function and global that only it reaches. It imports the rest from the core as `core`, and puts
 * its entries in the core's table, through which the core calls them. `text` exports each entry by its full name.
 */
export function split(text: string, extensions: Extension[]): Uint8Array<ArrayBuffer>[] {
  const forms = text
    .slice(0, text.lastIndexOf(')'))
    .split(/^ (?=\()/m)
    .slice(1)
    .map((text): Form => ({ kind: text.slice(1, text.indexOf(' ')), name: text.match(NAME)?.[0] ?? '', text }));
  const ofKind = (kind: string): Form[] => forms.filter((form) => form.kind === kind);
  const textsOf = (some: Iterable<Form>): string[] => Array.from(some, (form) => form.text);
  const items = new Map([...ofKind('global'), ...ofKind('func')].map((form) => [form.name, form]));
  const usedBy = (text: string): Form[] => (text.match(NAME) ?? []).flatMap((name) => items.get(name) ?? []);
  const reach = (roots: Form[], stops: Set<Form>): Set<Form> => {
    const reached = new Set(roots.filter((form) => !stops.has(form)));
    for (const form of reached) for (const next of usedBy(form.text)) if (!stops.has(next)) reached.add(next);
    return reached;
  };

  const isEntry = (form: Form, { entries }: Extension): boolean => entries.includes(form.text.split('"')[1]);
  const entriesOf = (extension: Extension): Form[] =>
    ofKind('export').flatMap((form) => (isEntry(form, extension) ? usedBy(form.text) : []));
  const exports = ofKind('export').filter((form) => !extensions.some((extension) => isEntry(form, extension)));
  const entries = extensions.flatMap(entriesOf);
  // Slot 0 is the null function.
  const table = [...ofKind('elem').flatMap((form) => usedBy(form.text)), ...entries];
  const isOwn = (form: Form, extension: Extension): boolean =>
    entriesOf(extension).includes(form) || extension.callbacks?.test(form.name) === true;
  const fill = (slots: Form[]): string[] =>
    table.flatMap((form, slot) => (slots.includes(form) ? `(elem (i32.const ${slot + 1}) ${form.name})` : []));
  const tableType = `(table $0 ${table.length + 1} funcref)`;

  const coreSlots = table.filter((form) => !extensions.some((extension) => isOwn(form, extension)));
  const roots = [...usedBy(textsOf([...exports, ...ofKind('start')]).join()), ...coreSlots];
  const core = reach(roots, new Set(entries));
  const shared: Form[] = [];
  const parts = extensions.map((extension) => {
    const slots = table.filter((form) => isOwn(form, extension));
    // Another's entries are called as the core calls them.
    const own = reach(slots, new Set([...core, ...entries.filter((form) => !slots.includes(form))]));
    const imports = [...new Set(usedBy(textsOf(own).join()))].filter((form) => !own.has(form));
    for (const form of imports) if (!shared.includes(form)) shared.push(form);
    return [
      '(import "core" "memory" (memory $0 0))',
      `(import "core" "table" ${tableType})`,
      ...imports.map((form) => `(import "core" "${shared.indexOf(form)}" ${declare(form)})`),
      ...textsOf(forms.filter((form) => own.has(form))),
      ...fill(slots),
    ];
  });
  const rest = [
    ...textsOf([...ofKind('memory'), ...ofKind('data'), ...ofKind('start'), ...exports]),
    ...textsOf(forms.filter((form) => core.has(form))),
    ...entries.map((form) => forward(form, table.lastIndexOf(form) + 1)),
    ...shared.map((form, index) => `(export "${index}" (${form.kind} ${form.name}))`),
    `${tableType} (export "table" (table $0))`,
    ...fill(coreSlots),
  ];
  return [rest, ...parts].map((part) => assemble([...textsOf(ofKind('type')), ...part]));
}

/** A form's name and type, without its body or value. */
function declare({ kind, name, text }: Form): string {
  if (kind === 'func') return `${text.split('\n')[0]})`;
  // The JavaScript that links the two cannot hold a vector.
  const type = text.slice(text.indexOf(name) + name.length).match(/^ (\(mut [if]\d+\)|[if]\d+)/)?.[1];
  if (type === undefined) throw new Error(`${name} is a vector, which the core cannot share with an extension.`);
  return `(global ${name} ${type})`;
}

/** A function that passes its call on to a slot of the table. */
function forward({ name, text }: Form, slot: number): string {
  const head = text.split('\n')[0];
  const type = head.slice(head.indexOf(name) + name.length).replace(/param \S+/g, 'param');
  const values = Array.from(head.matchAll(/\(param (\S+)/g), ([, local]) => `(local.get ${local})`);
  return `${head} (call_indirect ${type} ${values.join(' ')} (i32.const ${slot})))`;
}

function assemble(forms: string[]): Uint8Array<ArrayBuffer> {
  const module = binaryen.parseText(`(module ${forms.join('\n')})`);
  const { MutableGlobals, SignExt, NontrappingFPToInt, BulkMemory, BulkMemoryOpt, SIMD128 } = binaryen.Features;
  module.setFeatures(MutableGlobals | SignExt | NontrappingFPToInt | BulkMemory | BulkMemoryOpt | SIMD128);
  if (!module.validate()) throw new Error('The split kernel is not valid.');
  // The compiler leaves this on, and it would empty the functions that only another module calls.
  binaryen.setClosedWorld(false);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(1);
  // A second round finds what the first one's inlining has laid bare.
  for (let round = 0; round < 2; round++) module.optimize();
  // Functions of one folder resemble each other, and gzip sees only so far back.
  module.runPasses(['reorder-functions-by-name']);
  const binary = new Uint8Array(module.emitBinary());
  module.dispose();
  return binary;
}
