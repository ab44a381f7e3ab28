import { defineConfig } from '@playwright/test';

// The specs load dist/extension, so `npm run build` comes first.
export default defineConfig({
  testDir: 'e2e',
  workers: 1,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  forbidOnly: !!process.env.CI,
  reporter: 'list',
});
