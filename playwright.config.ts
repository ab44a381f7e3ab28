import { defineConfig } from '@playwright/test';

// The specs load dist/extension, so `npm run build` comes first.
export default defineConfig({
  testDir: 'e2e',
  // Most of a browser test is waiting, so two fit on two cores.
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: !!process.env.CI,
  reporter: 'list',
});
