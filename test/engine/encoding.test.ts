import { gzipSync } from 'node:zlib';
import binaryen from 'binaryen';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeModule } from '../../scripts/encode.js';
import { KERNEL_TEXT } from '../../src/engine/host/binary.generated.js';
import { DIGITS, decodeBytes, FINALS, LEADS } from '../../src/engine/host/encoding.js';

function assemble(text: string): Uint8Array {
  const module = binaryen.parseText(`(module ${text})`);
  module.setFeatures(binaryen.Features.All);
  const bytes = new Uint8Array(module.emitBinary());
  module.dispose();
  return bytes;
}

test('the digits are distinct, and none needs escaping in a string or a page', () => {
  expect(new Set(DIGITS).size).toBe(FINALS + LEADS);
  expect(DIGITS).toMatch(/^[ -~]+$/);
  expect(DIGITS).not.toMatch(/['"`$\\<]/);
});

test('a module comes back byte for byte, whatever its constants and however many', () => {
  const lanes = fc.array(fc.integer(), { minLength: 4, maxLength: 4 });
  const statement = fc.oneof(
    fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map((value) => `(drop (i64.const ${value}))`),
    fc.integer().map((value) => `(drop (f64.const ${value / 7}))`),
    fc.nat().map((offset) => `(drop (i32.load offset=${offset} (local.get 0)))`),
    lanes.map((all) => `(v128.store32_lane 3 (local.get 0) (v128.const i32x4 ${all.join(' ')}))`),
    fc.constant('(block $a (br_table $a $a (memory.grow (local.get 0))))'),
  );
  const bodies = fc.array(fc.array(statement, { maxLength: 800, size: 'max' }), { maxLength: 4 });
  fc.assert(
    fc.property(bodies, (all) => {
      const bytes = assemble(`(memory 1) ${all.map((body) => `(func (param i32) ${body.join('')})`).join('')}`);
      expect(Buffer.compare(decodeBytes(encodeModule(bytes)), bytes)).toBe(0);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("the kernel's text is a valid module, and gzips smaller than its bytes", () => {
  const bytes = decodeBytes(KERNEL_TEXT);
  expect(WebAssembly.validate(bytes)).toBe(true);
  expect(gzipSync(KERNEL_TEXT).length).toBeLessThan(gzipSync(bytes).length);
});
