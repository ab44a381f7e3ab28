// Draws public/icons/icon.svg at the sizes that the manifest names.
import { readFile } from 'node:fs/promises';
import { chromium } from 'playwright-core';
import { findChrome } from '../src/node/browser/find.ts';

const browser = await chromium.launch({ executablePath: findChrome() });
const page = await browser.newPage();
await page.setContent(`<body style="margin:0">${await readFile('public/icons/icon.svg', 'utf8')}`);
for (const size of [16, 32, 48, 128]) {
  await page.setViewportSize({ width: size, height: size });
  await page.screenshot({ path: `public/icons/icon-${size}.png`, omitBackground: true });
}
await browser.close();
