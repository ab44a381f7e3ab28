// `npm start`: the demo in a browser window or, where there is no display, the same job without one.
import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { startSite } from '../fixtures/site/server.ts';
import { HAS_DISPLAY } from '../src/node/browser/display.ts';
import { launchBrowser } from '../src/node/browser/launch.ts';
import { captureWholeList, exportAs, openTour } from './demo.ts';

const headless = !HAS_DISPLAY || process.argv.includes('--headless');

async function captureAndExport(panel: Page): Promise<void> {
  await captureWholeList(panel);
  const paths: string[] = [];
  for (const item of ['Markdown', 'Excel workbook', 'CSV', 'JSON'])
    paths.push(await exportAs(panel, item, 'out'));
  console.log(await readFile(paths[0]!, 'utf8'));
  console.log(await panel.locator('.verdict [role=status]').textContent());
  console.log(await panel.locator('.crawl-bar p').first().textContent());
  for (const path of paths) console.log(`Wrote ${path}`);
}

const site = await startSite();
const extension = await launchBrowser({
  extension: 'dist/extension',
  headless,
  args: ['--window-size=1280,860'],
});
try {
  const page = extension.context.pages()[0]!;
  // Signing in through the form would have Chrome's offer to save the password cover the panel.
  await page.request.post(`${site.url}/login`, { form: site.data.account });
  const panel = await openTour(extension, page, site);
  if (headless) {
    console.log('Signed in to the demo portal without a window. Capturing its orders with the extension.\n');
    await captureAndExport(panel);
  } else {
    await (await extension.controlPage()).close();
    await panel.emulateMedia({ colorScheme: null });
    // Playwright would keep the user's exports in a temporary folder, under made-up names.
    const session = await extension.context.browser()!.newBrowserCDPSession();
    await session.send('Browser.setDownloadBehavior', { behavior: 'default' });
    console.log(`The demo portal is open at ${site.url}. Click Capture in the side panel, then any value.`);
    console.log('Close the browser to finish. It keeps nothing but the files that you export.');
    await extension.context.waitForEvent('close', { timeout: 0 });
  }
} finally {
  await Promise.all([extension.close(), site.close()]);
}
