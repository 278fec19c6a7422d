import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { ROOT } from '../../scripts/paths.js';

/** Without what npm and Vitest add, so that commands act as they do in a user's shell. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(package|lifecycle|config_local)|VITEST|NODE_ENV)/.test(name)),
);

/** Runs a program in `cwd`, and gives its standard output. */
export async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** A program of one of this repository's development dependencies. */
export const tool = (name: string): string => join(ROOT, 'node_modules/.bin', name);

/** Commits a copy of the working tree, with nothing built, to a new repository. Gives its git URL. */
export async function snapshot(folder: string): Promise<string> {
  const files = await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  }
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '.');
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  await run(folder, 'git', ...author, 'commit', '--quiet', '--no-verify', '--message', 'Snapshot');
  return `git+${pathToFileURL(folder)}`;
}

/** Runs `npm pack` in a snapshot, and gives the tarball's path. */
export async function pack(folder: string): Promise<string> {
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  const output = await run(folder, 'npm', 'pack', '--silent');
  return join(folder, output.trim().split('\n').at(-1) as string);
}

/** Makes a user's project in `folder`, with the library installed from `source`. */
export async function createProject(folder: string, source: string): Promise<void> {
  mkdirSync(folder);
  cpSync(join(ROOT, 'test/packaging/app'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source);
}
