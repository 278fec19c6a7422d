import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/paths.js';

const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith('.md'))
  .map((name) => join(ROOT, name));

const textOf = (page) => readFileSync(page, 'utf8').replaceAll('\r\n', '\n');

test('every code sample type-checks', ({ onTestFinished }) => {
  // Inside the repository, so that the samples find its packages.
  const folder = mkdtempSync(join(ROOT, 'node_modules', '.samples-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/^```(?:ts|typescript)(x?)\n(.*?)^```/gms)].map(({ 1: x, 2: code, index, input }) => {
      // Blank lines in front make the compiler's line numbers those of the page.
      const padding = input.slice(0, index).replace(/.+/g, '');
      const file = join(folder, `${basename(page)}.${padding.length + 1}.ts${x}`);
      writeFileSync(file, `${padding}\n${code}`);
      return file;
    }),
  );
  expect(files.length).toBeGreaterThan(10);
  const config = {
    extends: join(ROOT, 'tsconfig.json'),
    compilerOptions: { moduleDetection: 'force', jsx: 'react-jsx' },
    include: [],
    files: [...files, join(ROOT, 'test/docs/surroundings.d.ts')],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
  const compiler = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { stdout, status } = spawnSync(process.execPath, [compiler, '-p', folder], { encoding: 'utf8' });
  expect(stdout).toBe('');
  expect(status).toBe(0);
});

test('every link leads to a file, and to a heading in it', () => {
  const anchorsOf = (page) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${basename(page)}: ${link}`),
  );
  expect(broken).toEqual([]);
});
