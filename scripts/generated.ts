import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { compileOnce } from './kernel/cache.js';
import { BUILDS, type Build, KERNEL_FOLDERS, readSources } from './kernel/compile.js';
import { Layouts } from './kernel/layout.js';
import { declareRecords } from './kernel/protocol.js';
import { declareWriters } from './kernel/writers.js';
import { minifyOptions } from './minify.js';
import { ROOT } from './paths.js';

const KERNEL = 'src/engine/kernel.ts';

export const BUILD = (process.env.KERNEL || 'release') as Build;
if (!Object.hasOwn(BUILDS, BUILD)) throw new Error(`KERNEL must be one of ${Object.keys(BUILDS).join(', ')}.`);

/** Makes the kernel's records, the kernel, and the worklet that embeds it, each only if its sources changed. */
export default async function generate(): Promise<void> {
  await refresh('src/protocol/kernel.generated.ts', ['src/protocol'], async () => declareRecords());
  await refresh('src/common/records.generated.ts', KERNEL_FOLDERS, async () => {
    const sources = readSources();
    const layouts = new Layouts(sources);
    return declareWriters([...sources.keys()].flatMap((file) => layouts.in(file)));
  });
  await refresh('src/engine/host/binary.generated.ts', KERNEL_FOLDERS, async () => {
    return `export const PACKED_KERNEL: string = '${await pack(await compileOnce(KERNEL, BUILD))}';`;
  });
  await refresh('src/main/worklet-source.generated.ts', [...KERNEL_FOLDERS, 'src/worklet'], async () => {
    return `export const WORKLET_SOURCE: string = ${JSON.stringify(await bundleWorklet())};`;
  });
}

async function refresh(file: string, folders: string[], make: () => Promise<string>): Promise<void> {
  const path = join(ROOT, file);
  const header = `// Made by \`npm run generate\` from sources ${digest([...folders, 'scripts'])}. Do not edit.\n`;
  if (existsSync(path) && readFileSync(path, 'utf8').startsWith(header)) return;
  // A rename is atomic, so a test that runs meanwhile never reads half a file.
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, `${header}${await make()}\n`);
  renameSync(draft, path);
}

/** Of what people write, from which all else follows. */
function digest(folders: string[]): string {
  const hash = createHash('sha256')
    .update(readFileSync(join(ROOT, 'package.json')))
    .update(BUILD);
  for (const folder of folders) {
    const names = readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' });
    for (const name of names.filter((name) => name.endsWith('.ts') && !name.endsWith('.generated.ts')).sort()) {
      hash.update(name).update(readFileSync(join(ROOT, folder, name)));
    }
  }
  return hash.digest('hex').slice(0, 16);
}

/** Base64 of gzip. Zopfli's is 5 % smaller than zlib's, but too slow for the megabytes of a source map. */
async function pack(binary: Uint8Array): Promise<string> {
  if (BUILD !== 'release') return gzipSync(binary).toString('base64');
  const { gzipAsync } = await import('@gfx/zopfli');
  return Buffer.from(await gzipAsync(binary, { numiterations: 1 })).toString('base64');
}

/** One script with no import or export: standardized-audio-context wraps its text in a function. */
async function bundleWorklet(): Promise<string> {
  const { build } = await import('rolldown');
  const { output } = await build({
    input: join(ROOT, 'src/worklet/index.ts'),
    write: false,
    // ES2022 keeps class fields as fields, and so each object's layout fixed from its construction.
    transform: { target: 'es2022' },
    output: { format: 'iife', strict: true },
  });
  const { minify_sync } = await import('terser');
  return String(minify_sync(output[0].code, minifyOptions()).code);
}
