import { randomBytes } from 'node:crypto';
import { startSite } from '../fixtures/site/server.ts';
import { capture, openDemo } from '../scripts/demo.ts';
import { expect, launch } from './harness.ts';
import { shownColumn, storedRuns } from './history.ts';
import { button, test } from './panel.ts';
import { copyWithQuota } from './quota.ts';

// Chrome remembers how much room a database has, so the quota is set in a new browser, before the first write.
test('a full disk gives a clear error, and damages nothing', async ({}, info) => {
  const extension = await launch({ extension: await copyWithQuota(info.outputPath('extension')) });
  const site = await startSite();
  try {
    const page = await extension.context.newPage();
    const session = await extension.context.newCDPSession(await extension.controlPage());
    const origin = extension.urlOf('').slice(0, -1);
    await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1_000_000 });
    const panel = await openDemo(extension, page, site);
    await capture(panel);
    const before = await storedRuns(extension);

    await page.evaluate(
      (text) =>
        document.body.append(Object.assign(document.createElement('p'), { hidden: true, textContent: text })),
      randomBytes(1_500_000).toString('base64'),
    );
    await button(panel, 'Capture').click();
    await expect(panel.getByRole('alert')).toContainText('The disk is full, so nothing new was stored.');
    expect(await storedRuns(extension)).toEqual(before);
    await button(panel, 'History').click();
    await panel.getByRole('listitem').click();
    await expect.poll(async () => (await shownColumn(panel, 0))[0]).toBe('004871');
    await button(panel, 'Back').click();

    await session.send('Storage.overrideQuotaForOrigin', { origin });
    await button(panel, 'This page').click();
    await button(panel, 'Capture').click();
    await expect.poll(() => storedRuns(extension)).toHaveLength(2);
  } finally {
    await Promise.all([extension.close(), site.close()]);
  }
});
