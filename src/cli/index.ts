#!/usr/bin/env node
import { createRequire } from 'node:module';
import { HELP, readArguments, UsageError } from './arguments.js';
import { renderFile } from './render.js';

try {
  const request = readArguments(process.argv.slice(2));
  if (request === 'help') console.log(HELP);
  else if (request === 'version') console.log(createRequire(import.meta.url)('volumetric-audio/package.json').version);
  else await renderFile(request);
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  if (error instanceof UsageError) console.error('See volumetric-audio --help.');
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
