// What the build does about other people's code in dist/.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';
import { ROOT } from './paths.js';

/** The fields of a page that the Vorbis decoder reads. The parser exports each name as a constant. */
const PAGE_FIELDS = ['codecFrames', 'data', 'header', 'isLastPage', 'totalSamples', 'vorbisComments', 'vorbisSetup'];
const NO_PARSER = '\0no-ogg-parser';

/** The Vorbis decoder makes a `codec-parser`, which is LGPL, and never uses it when it is given pages. */
export const withoutOggParser: Plugin = {
  name: 'without-ogg-parser',
  enforce: 'pre',
  resolveId: (source) => (source === 'codec-parser' ? NO_PARSER : null),
  load: (id) =>
    id === NO_PARSER
      ? ['export default class {}', ...PAGE_FIELDS.map((name) => `export const ${name} = '${name}';`)].join('\n')
      : null,
};

/** Vite lists the licence file of each package. These are for what is compiled into WebAssembly, or has no such file. */
const NOTICES = {
  'libopus, in @audio/decode-opus (BSD-3-Clause)': ['node_modules/@audio/decode-opus/LICENSE.libopus'],
  'libvorbis and libogg, in @wasm-audio-decoders/ogg-vorbis (BSD-3-Clause)': ['scripts/notices/xiph.txt'],
  'wasm-audio-decoders, and Emscripten and musl in the decoders (MIT)': ['scripts/notices/mit.txt'],
  "AssemblyScript's runtime, in the engine (Apache-2.0)": [
    'node_modules/assemblyscript/NOTICE',
    'node_modules/assemblyscript/LICENSE',
  ],
};

/** Completes the list of licences that Vite has written. Throws if a package in it is not permissive. */
export function completeNotices(path: string): void {
  const refused = readFileSync(path, 'utf8').match(
    /^## \S+ - \S+(?! \((MIT|ISC|BSD-.-Clause|Apache-2\.0)\)$)( .*)?$/gm,
  );
  if (refused) throw new Error(`Only permissive code may be built into dist/, but it has:\n${refused.join('\n')}`);
  for (const [title, files] of Object.entries(NOTICES)) {
    const texts = files.map((file) => readFileSync(join(ROOT, file), 'utf8').trim());
    appendFileSync(path, `\n## ${title}\n\n${texts.join('\n\n')}\n`);
  }
}
