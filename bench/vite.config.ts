import { defineConfig } from 'vite';

// The benchmarks are built as the command is, so that they time the code that ships.
export default defineConfig({
  root: import.meta.dirname,
  publicDir: false,
  logLevel: 'warn',
  build: { ssr: 'main.ts', target: 'node20' },
});
