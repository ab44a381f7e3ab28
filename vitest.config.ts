import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,scripts}/**/*.test.ts'],
    setupFiles: ['scripts/seed-properties.ts'],
    isolate: false,
    testTimeout: 60_000,
  },
});
