import { defineConfig } from 'vite';

export default defineConfig({
  publicDir: false,
  logLevel: 'warn',
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/node',
    rolldownOptions: {
      input: {
        cli: 'src/node/cli/main.ts',
        index: 'src/node/library/index.ts',
        'reader-thread': 'src/node/io/reader-thread.ts',
        queue: 'src/node/queue/index.ts',
      },
    },
  },
});
