import { resolve } from 'node:path';
import { defineConfig } from 'vite';

/**
 * What every command loads. Node takes several times longer to find and link their hundreds of files than to run
 * them, so they are built in. The large packages stay dependencies, and are loaded on demand.
 */
const BUILT_IN = [
  '@cfworker/json-schema',
  '@exodus/bytes',
  '@noble/hashes',
  'boolbase',
  'commander',
  'css-select',
  'css-what',
  'csv-stringify',
  'domelementtype',
  'domhandler',
  'entities',
  'fastest-levenshtein',
  'html-encoding-sniffer',
  'jsonc-parser',
  'nth-check',
  'parse5',
  'urlpattern-polyfill',
  'zod',
];

export default defineConfig({
  ssr: { noExternal: BUILT_IN },
  // css-select brings a default adapter, which we replace.
  resolve: { alias: { domutils: resolve('scripts/empty-module.ts') } },
  json: { stringify: true },
  publicDir: false,
  logLevel: 'warn',
  build: {
    ssr: true,
    target: 'node20',
    license: { fileName: 'LICENSES.md' },
    outDir: 'dist/node',
    rolldownOptions: {
      input: {
        cli: 'src/node/cli/main.ts',
        index: 'src/node/library/index.ts',
        'reader-thread': 'src/node/io/reader-thread.ts',
        queue: 'src/node/queue/index.ts',
      },
      output: {
        // Less text to parse at the start. Names stay, for the stack in a report of a bug.
        minify: { mangle: false },
        // Each file costs a millisecond or so to load. A group takes along all that its modules import.
        codeSplitting: {
          groups: [
            { name: 'core', test: /node.io.(job-host|file-inputs)|export.export\.ts/ },
            { name: 'command', test: /cli.commands.extract/ },
          ],
        },
      },
    },
  },
});
