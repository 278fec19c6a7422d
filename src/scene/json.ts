import { printParseErrorCode, visit } from 'jsonc-parser';
import { describe } from '../common/check.js';

export const MAX_SCENE_BYTES = 64 * 1024 * 1024;
const MAX_DEPTH = 64;

const FAULTS: Record<string, string> = {
  PropertyNameExpected: 'expected a field name in double quotes',
  ValueExpected: 'expected a value',
  ColonExpected: 'expected a colon',
  CommaExpected: 'expected a comma',
  CloseBraceExpected: 'expected }',
  CloseBracketExpected: 'expected ]',
  EndOfFileExpected: 'expected nothing after the scene',
  InvalidNumberFormat: 'expected a number such as 0.5',
  UnexpectedEndOfNumber: 'expected a number such as 0.5',
  UnexpectedEndOfString: 'a closing quote is missing',
  UnexpectedEndOfComment: 'a comment is never closed',
  InvalidEscapeCharacter: 'a backslash must be doubled; in file names, write /',
  InvalidUnicode: 'a backslash must be doubled; in file names, write /',
  InvalidCharacter: 'a tab or control character stands within quotes',
};

function nameFault(code: string, token: string): string {
  if (token === '') return 'the file ends too early; is it cut off?';
  if (code === 'InvalidSymbol' && /^['‘’“”„]/.test(token)) return 'JSON needs straight double quotes (")';
  // Spell out what cannot be seen, such as a no-break space.
  const found = describe(token).replace(/(?! )[\p{Z}\p{C}]/gu, (mark) => `<U+${hex(mark)}>`);
  return `${FAULTS[code] ?? 'expected JSON, with names and text in double quotes'}, at ${found}`;
}

function hex(character: string): string {
  return (character.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0');
}

function notUtf8(): SyntaxError {
  return new SyntaxError('the scene is not UTF-8 text; if it is UTF-16 or another encoding, save it as UTF-8');
}

function toText(source: string | Uint8Array): string {
  if (typeof source === 'string') return source.replace(/^\uFEFF/, '');
  if (String.fromCharCode(...source.subarray(0, 4)) === 'glTF') {
    throw new SyntaxError('the scene must be JSON, but is a glTF model, which loadGltfAudio plays');
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(source);
  } catch {
    throw notUtf8();
  }
}

/** Reads JSON with comments and trailing commas. Unlike `JSON.parse`, it refuses a key that is given twice. */
export function readJson(source: string | Uint8Array): unknown {
  if (source.length > MAX_SCENE_BYTES) throw new RangeError('the scene is larger than the limit of 64 MiB');
  const text = toText(source);
  if (text.includes('\0')) throw notUtf8();
  if (text.trim() === '') throw new SyntaxError('the scene is empty; the least it holds is { "version": 1 }');

  const root: unknown[] = [];
  const open: (unknown[] | Record<string, unknown>)[] = [root];
  let key = '';

  const fail = (line: number, column: number, fault: string): never => {
    throw new SyntaxError(`line ${line + 1}, column ${column + 1}: ${fault}`);
  };
  const add = (value: unknown): void => {
    const parent = open[open.length - 1];
    if (Array.isArray(parent)) parent.push(value);
    else parent[key] = value;
  };
  const enter = (value: (typeof open)[number], line: number, column: number): void => {
    if (open.length > MAX_DEPTH) fail(line, column, `nested deeper than the limit of ${MAX_DEPTH} levels`);
    add(value);
    open.push(value);
  };

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line, column) => enter(Object.create(null), line, column),
      onArrayBegin: (_offset, _length, line, column) => enter([], line, column),
      onObjectEnd: () => open.pop(),
      onArrayEnd: () => open.pop(),
      onLiteralValue(value, _offset, _length, line, column) {
        if (value === Infinity || value === -Infinity) fail(line, column, 'the number is too large');
        add(value);
      },
      onObjectProperty(name, _offset, _length, line, column) {
        if (name in open[open.length - 1]) fail(line, column, `${describe(name)} is given twice; remove one`);
        key = name;
      },
      onError: (code, offset, length, line, column) =>
        fail(line, column, nameFault(printParseErrorCode(code), text.slice(offset, offset + length))),
    },
    { allowTrailingComma: true },
  );
  return root[0];
}
