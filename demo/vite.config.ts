import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { SOURCE_ALIASES } from '../scripts/paths.js';

export default defineConfig({
  root: fileURLToPath(new URL('.', import.meta.url)),
  base: './',
  resolve: { alias: SOURCE_ALIASES },
  // These give the page SharedArrayBuffer. On a host without them, the renderer uses messages.
  server: { headers: { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' } },
  // The decoders in a worker are dynamic imports.
  worker: { format: 'es' },
  build: {
    chunkSizeWarningLimit: 1500,
    // The library imports standardized-audio-context lazily, and the demo needs it at once.
    rolldownOptions: { checks: { ineffectiveDynamicImport: false } },
  },
});
