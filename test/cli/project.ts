import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { readArguments } from '../../src/cli/arguments.js';
import { renderFile } from '../../src/cli/render.js';
import { folder, SAW, sceneOf, wav } from '../scene/fixtures.js';

export const SCENE = sceneOf('saw.wav', { position: [1, 0, -1] });

/** A scene, its clip and an earlier render. `render` runs in this process, and returns what it said. */
export function project(scene = SCENE, files = {}) {
  const root = folder({ 'scene.json': JSON.stringify(scene), 'saw.wav': wav(SAW), 'out.wav': 'earlier', ...files });
  const path = (name) => join(root, name);
  const snapshot = () => readdirSync(root).map((name) => [name, readFileSync(path(name))]);
  async function render(out, ...options) {
    const said = vi.spyOn(console, 'error').mockImplementation(() => {});
    try {
      await renderFile(readArguments(['render', path('scene.json'), '-o', path(out), ...options]));
      return said.mock.calls.join('\n');
    } finally {
      said.mockRestore();
    }
  }
  return { root, path, snapshot, render, output: () => new Uint8Array(readFileSync(path('out.wav'))) };
}
