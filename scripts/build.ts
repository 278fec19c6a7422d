// Builds the package into dist/. Run `npm run generate` first.
import { execSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'vite';
import { WORKLET_SOURCE } from '../src/main/worklet-source.generated.js';
import { sceneJsonSchema } from '../src/scene/json-schema.js';
import { ENTRIES, ROOT } from './paths.js';

const dist = resolve(ROOT, 'dist');
const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
// Everything else is bundled, so that a page with no bundler needs no import map.
const external = ['node:.*', ...Object.keys({ ...dependencies, ...peerDependencies })];

await build({
  root: ROOT,
  configFile: false,
  logLevel: 'warn',
  build: {
    outDir: dist,
    target: 'es2022',
    minify: false,
    license: { fileName: 'third-party-licenses.md' },
    lib: { entry: { ...ENTRIES, cli: join(ROOT, 'src/cli/index.ts') }, formats: ['es'] },
    rolldownOptions: {
      external: new RegExp(`^(${external.join('|')})(/|$)`),
      output: { chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});
chmodSync(join(dist, 'cli.js'), 0o755);

execSync('npx --no -- tsc -p tsconfig/declarations.json', { cwd: ROOT, stdio: 'inherit' });

writeFileSync(join(dist, 'worklet.js'), WORKLET_SOURCE);
writeFileSync(join(dist, 'types/worklet.d.ts'), 'export {};\n');
writeFileSync(join(dist, 'scene.schema.json'), `${JSON.stringify(sceneJsonSchema(), null, 2)}\n`);
