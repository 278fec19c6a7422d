import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A directory of files that lasts as long as the test. */
export function folder(files = {}) {
  const root = mkdtempSync(join(tmpdir(), 'volumetric audio #'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

export function tones(extension) {
  return new Uint8Array(readFileSync(new URL(`sounds/tones.${extension}`, import.meta.url)));
}

export function chunk(id, body, size = body.length) {
  return Buffer.concat([Buffer.from(id), Buffer.from(Uint32Array.of(size).buffer), body]);
}

/** A mono WAV file at 48 kHz of 16-bit codes, unless the options say otherwise. */
export function wav(codes, options = {}) {
  const { tag = 1, bits = 16, frameBytes = 2, extension = [], before = [], after = [], size } = options;
  const rate = 48000 * frameBytes;
  const format = Uint16Array.of(tag, 1, 48000, 0, rate & 0xffff, rate >> 16, frameBytes, bits, ...extension);
  const samples = chunk('data', Buffer.from(Int16Array.from(codes).buffer), size);
  const chunks = [chunk('fmt ', Buffer.from(format.buffer)), ...before, samples, ...after];
  return new Uint8Array(chunk('RIFF', Buffer.concat([Buffer.from('WAVE'), ...chunks])));
}

/** A sawtooth that stays below zero. */
export const SAW = Array.from({ length: 480 }, (_, frame) => -100 * (frame % 120) - 100);

/** One looping point, a metre ahead. */
export function sceneOf(url, emitter = {}) {
  return {
    version: 1,
    duration: 0.05,
    clips: { saw: url },
    emitters: { buzzer: { position: [0, 0, -1], playbacks: [{ clip: 'saw', loop: true }], ...emitter } },
  };
}
