// The decoders as the package ships them, with no Ogg parser but ours.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/paths.js';
import { completeNotices, withoutOggParser } from '../../scripts/third-party.js';
import { folder } from '../scene/fixtures.js';
import { byFfmpeg, decode, expectSame, run, save } from './tools.js';

test('Vorbis and Opus give the same samples from a bundle that holds no codec-parser', async () => {
  const dir = folder();
  const { output } = await build({
    input: join(ROOT, 'src/scene/audio/decode.ts'),
    plugins: [withoutOggParser],
    output: { dir, entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' },
  });
  const modules = output.flatMap((chunk) => chunk.moduleIds ?? []).join('\n');
  expect(modules).toContain('OggVorbisDecoder.js');
  expect(modules).not.toContain('codec-parser');

  const script = `
    const { decodeAudio } = await import(url.pathToFileURL(process.argv[1]));
    const { channels } = await decodeAudio(fs.readFileSync(process.argv[2]));
    process.stdout.write(new Uint8Array(channels[1].slice().buffer));`;
  for (const file of ['a.ogg', 'a.opus']) {
    const path = byFfmpeg(file, { frames: 100_003, rate: 48_000 });
    const bytes = run(process.execPath, ['-e', `(async () => {${script}})()`, join(dir, 'decode.mjs'), path]);
    expectSame([new Float32Array(new Uint8Array(bytes).buffer)], [(await decode(path)).channels[1]]);
  }
});

test('the notices gain those of the libraries inside the WebAssembly', () => {
  const path = save('licenses.md', '## valibot - 1.6.0 (MIT)\n\n## @a/b - 1.0.0 (BSD-3-Clause)\n');
  completeNotices(path);
  expect(readFileSync(path, 'utf8')).toMatch(/## valibot.*## libopus.*Xiph.*## libvorbis.*Xiph.*Halsall.*Apache/s);
});

test.each(['codec-parser - 2.5.0 (LGPL-3.0-or-later)', 'nameless - 1.0.0'])('the build refuses %s', (title) => {
  expect(() => completeNotices(save('licenses.md', `## valibot - 1.6.0 (MIT)\n\n## ${title}\n`))).toThrow(title);
});
