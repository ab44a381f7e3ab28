// The built extension in real Chromium. Every host under .test is loopback, and no other name resolves.
import { test as base, type Page } from '@playwright/test';
import { launchBrowser, type ExtensionBrowser, type LaunchOptions } from '../src/node/browser/launch.ts';

export { expect } from '@playwright/test';

export const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-proxy-server',
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

export function launch(options: Partial<LaunchOptions> = {}) {
  return launchBrowser({
    extension: 'dist/extension',
    ...options,
    args: [...OFFLINE, ...(options.args ?? [])],
  });
}

/** Forgets every definition and run. Granted sites stay. */
export async function wipe(extension: ExtensionBrowser) {
  await extension.call('stopRecording', {});
  const control = await extension.controlPage();
  await control.evaluate(async () => {
    await Promise.all([chrome.storage.local.clear(), chrome.storage.session.clear()]);
    if (!(await indexedDB.databases()).length) return;
    const opening = indexedDB.open('factpin');
    await new Promise((done) => (opening.onsuccess = done));
    const transaction = opening.result.transaction('records', 'readwrite');
    transaction.objectStore('records').clear();
    await new Promise((done) => (transaction.oncomplete = done));
    opening.result.close();
  });
}

/** As Chrome does when it pleases. The next message starts it again. */
export async function killServiceWorker(extension: ExtensionBrowser) {
  const session = await extension.context.newCDPSession(await extension.controlPage());
  await session.send('ServiceWorker.enable');
  await session.send('ServiceWorker.stopAllWorkers');
  await session.detach();
}

/** Alt+Shift+Y. `page.keyboard` does not reach the browser's shortcuts. */
export async function pressCaptureShortcut(page: Page) {
  await page.bringToFront();
  const session = await page.context().newCDPSession(page);
  const key = { modifiers: 9, key: 'Y', code: 'KeyY', windowsVirtualKeyCode: 89, nativeVirtualKeyCode: 89 };
  await session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', ...key });
  await session.detach();
}

/** `extension` is one browser for all the specs that use it; `page` is a new tab in it, on empty storage. */
export const test = base.extend<object, { extension: ExtensionBrowser }>({
  extension: [
    async ({}, use) => {
      const extension = await launch();
      await use(extension);
      await extension.close();
    },
    { scope: 'worker' },
  ],
  page: async ({ extension }, use) => {
    await wipe(extension);
    const page = await extension.context.newPage();
    await use(page);
    await page.close();
    for (const each of extension.context.pages()) if (each.url().includes('/src/ui/')) await each.close();
  },
});
