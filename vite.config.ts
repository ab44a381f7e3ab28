import { cpSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { crx, type CrxPlugin } from '@crxjs/vite-plugin';
import { defineConfig, type Plugin } from 'vite';
import manifest from './manifest.config.ts';

// CRXJS would let every site load the injected script, and so detect the extension. Injection needs no such entry.
const nothingWebAccessible: CrxPlugin = {
  name: 'nothing-web-accessible',
  enforce: 'post',
  renderCrxManifest(built) {
    delete built.web_accessible_resources;
    return built;
  },
};

// pdf.js fetches these by name when a PDF uses a Chinese, Japanese or Korean encoding.
const characterMaps: Plugin = {
  name: 'character-maps',
  writeBundle({ dir }) {
    cpSync('node_modules/pdfjs-dist/cmaps', `${dir}/pdfjs/cmaps`, { recursive: true });
  },
};

const pages = ['src/ui', 'src/offscreen'].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.html'))
    .map((name) => `${folder}/${name}`),
);

export default defineConfig({
  logLevel: 'warn',
  plugins: [crx({ manifest }), nothingWebAccessible, characterMaps],
  // css-select brings a default adapter, which we replace. It would add 20 kB (gzip) to the injected script.
  resolve: { alias: { domutils: resolve('scripts/empty-module.ts') } },
  oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  worker: { format: 'es' },
  build: {
    target: 'chrome148',
    outDir: 'dist/extension',
    modulePreload: { polyfill: false },
    chunkSizeWarningLimit: 2000,
    rolldownOptions: { input: pages },
  },
});
