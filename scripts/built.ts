// Exports, bundles and backups of what the extension has stored, as bytes.
import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';
import type { Result } from '../src/model/result.ts';

export async function built(
  extension: ExtensionBrowser,
  name: 'buildExport' | 'buildBundle',
  request: object,
): Promise<Buffer> {
  const control = await extension.controlPage();
  const address = await control.evaluate(
    async (message) => {
      const result: Result<{ blob: Blob }> = await chrome.runtime.sendMessage(message);
      if (!result.ok) throw new Error(result.problem.message);
      const reader = new FileReader();
      reader.readAsDataURL(result.value.blob);
      await new Promise((done) => reader.addEventListener('load', done));
      return reader.result as string;
    },
    { channel: 'panel', name, request },
  );
  return Buffer.from(address.slice(address.lastIndexOf(',') + 1), 'base64');
}

export const bundleOfRun = (extension: ExtensionBrowser, runId: string): Promise<Buffer> =>
  built(extension, 'buildBundle', { runId, keepHidden: false });

export async function rowsOfRun(extension: ExtensionBrowser, runId: string): Promise<string[]> {
  return (await built(extension, 'buildExport', { runId, format: 'jsonl' })).toString().trim().split('\n');
}

export async function backUp(panel: Page): Promise<Buffer> {
  await panel.getByRole('button', { name: 'Settings' }).click();
  const [download] = await Promise.all([
    panel.waitForEvent('download'),
    panel.getByRole('button', { name: 'Back up everything' }).click(),
  ]);
  return readFile(await download.path());
}

export const chooseBackup = (panel: Page, buffer: Buffer): Promise<void> =>
  panel.locator('input[accept=".factpin"]').setInputFiles({ name: 'b.factpin', mimeType: '', buffer });

export async function restore(panel: Page, buffer: Buffer): Promise<void> {
  await chooseBackup(panel, buffer);
  await panel.getByRole('dialog').getByRole('button', { name: 'Restore' }).click();
}
