import { cpSync, readdirSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { crx, type CrxPlugin } from '@crxjs/vite-plugin';
import { defineConfig, type Plugin } from 'vite';
import manifest from './manifest.config.ts';
import { LANGUAGES } from './src/engine/documents/pdf/ocr/language.ts';

// CRXJS would let every site load the injected script, and so detect the extension. Injection needs no such entry.
const nothingWebAccessible: CrxPlugin = {
  name: 'nothing-web-accessible',
  enforce: 'post',
  renderCrxManifest(built) {
    delete built.web_accessible_resources;
    return built;
  },
};

// pdf.js fetches these by name: maps for Chinese, Japanese and Korean text, and, to draw a page, the two symbol
// fonts and the decoders of scanned pictures.
const PDF_ASSETS = [
  'cmaps',
  'standard_fonts/FoxitDingbats.pfb',
  'standard_fonts/FoxitSymbol.pfb',
  'standard_fonts/LICENSE_FOXIT',
  'wasm/jbig2_nowasm_fallback.js',
  'wasm/LICENSE_JBIG2',
  'wasm/openjpeg_nowasm_fallback.js',
  'wasm/LICENSE_OPENJPEG',
];

// tesseract.js fetches these by name, from the folder that it is given.
const OCR_ASSETS = [
  'tesseract.js/dist/worker.min.js',
  'tesseract.js/dist/worker.min.js.LICENSE.txt',
  'tesseract.js-core/tesseract-core-simd-lstm.js',
  'tesseract.js-core/tesseract-core-simd-lstm.wasm',
  'tesseract.js-core/LICENSE',
  ...LANGUAGES.map((language) => `@tesseract.js-data/${language}/4.0.0_best_int/${language}.traineddata.gz`),
];

const libraryAssets: Plugin = {
  name: 'library-assets',
  writeBundle({ dir }) {
    for (const path of PDF_ASSETS)
      cpSync(`node_modules/pdfjs-dist/${path}`, `${dir}/pdfjs/${path}`, { recursive: true });
    for (const path of OCR_ASSETS) cpSync(`node_modules/${path}`, `${dir}/ocr/${basename(path)}`);
  },
};

const pages = ['src/ui', 'src/offscreen'].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.html'))
    .map((name) => `${folder}/${name}`),
);

export default defineConfig({
  logLevel: 'warn',
  plugins: [crx({ manifest }), nothingWebAccessible, libraryAssets],
  // css-select brings a default adapter, which we replace. It would add 20 kB (gzip) to the engine.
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
