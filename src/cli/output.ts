import { randomUUID } from 'node:crypto';
import { accessSync, constants, createWriteStream, openSync, realpathSync, rmSync, statSync } from 'node:fs';
import { chmod, rename } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';

/** Those that end a process from outside and can be caught. SIGXCPU is its limit of time; SIGBREAK is Windows's. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGXCPU', 'SIGALRM', 'SIGUSR2', 'SIGBREAK'] as const;

/** Refuses, before any work is done, an output that cannot be written or that is one of the inputs. */
export function checkOutput(path: string, inputs: URL[]): void {
  if (path === '-') {
    if (process.stdout.isTTY) throw new Error('standard output is a terminal; pipe it, or give -o a file');
    return;
  }
  const directory = dirname(resolve(path));
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`cannot write ${path}: there is no directory ${directory}`);
  }
  const existing = statSync(path, { throwIfNoEntry: false, bigint: true });
  if (existing?.isDirectory() || /[\\/]$/.test(path)) {
    throw new Error(`cannot write ${path}: it names a directory; add a file name`);
  }
  for (const input of inputs) {
    const { dev, ino } = statSync(input, { bigint: true });
    if (existing?.dev === dev && existing.ino === ino) {
      throw new Error(`cannot write ${path}: it is the scene or one of its clips; choose another name`);
    }
  }
}

export async function writeOutput(path: string, content: Iterable<Uint8Array>): Promise<void> {
  try {
    if (path === '-') return await pipeline(content, process.stdout);
    const existing = statSync(path, { throwIfNoEntry: false });
    if (!existing) return await replaceFile(path, content);
    // A device or a pipe must not be replaced by a file.
    if (!existing.isFile()) return await pipeline(content, createWriteStream(path));
    accessSync(path, constants.W_OK);
    await replaceFile(realpathSync(path), content, existing.mode);
  } catch (cause) {
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    throw new Error(`cannot write ${path === '-' ? 'standard output' : path}: ${cause.message.split(',')[0]}`, {
      cause,
    });
  }
}

/** Writes beside the file and then renames, so that the name only ever holds a whole file. */
async function replaceFile(path: string, content: Iterable<Uint8Array>, mode?: number): Promise<void> {
  const partial = join(dirname(path), `.volumetric-audio-${randomUUID()}.part`);
  const cleanUp = (): void => {
    rmSync(partial, { force: true });
    process.off('exit', cleanUp);
    for (const signal of SIGNALS) process.off(signal, interrupt);
  };
  // Dying of the signal, and not with a status, is what stops a shell's loop too.
  const interrupt = (signal: NodeJS.Signals): void => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  // An error that nothing catches, such as one of standard error, never reaches `finally`.
  process.on('exit', cleanUp);
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    await pipeline(content, createWriteStream(partial, { fd: openSync(partial, 'wx'), flush: true }));
    if (mode !== undefined) await chmod(partial, mode);
    await rename(partial, path);
  } finally {
    cleanUp();
  }
}
