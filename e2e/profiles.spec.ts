// What earlier releases stored and wrote. A failure here means that an update would lose somebody's data.
import { readdirSync, readFileSync } from 'node:fs';
import { passWeek } from '../fixtures/site/data.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { bundleOfRun, restore, rowsOfRun } from '../scripts/built.ts';
import { writeRawStorage } from '../scripts/raw-storage.ts';
import { verifyBundle } from '../src/engine/bundle/verify.ts';
import { unwrap } from '../src/model/result.ts';
import { orderRows, steer, storedRun } from './crawling.ts';
import { wipe } from './harness.ts';
import { storedRuns } from './history.ts';
import { button, expect, test } from './panel.ts';
import { valuesOf } from './stage.ts';

/** A table of all rows is stored as a run, but has no pages of its own. */
const isCapture = (runId: string) => !runId.startsWith('all-rows:');

for (const release of readdirSync('fixtures/profiles')) {
  const kept = (name: string) => readFileSync(`fixtures/profiles/${release}/${name}`);
  const raw = JSON.parse(kept('storage.json').toString());
  const rows: Record<string, string[]> = JSON.parse(kept('rows.json').toString());
  const local = (start: string): any[] =>
    Object.keys(raw.local).flatMap((key) => (key.startsWith(start) ? raw.local[key] : []));

  test(`opens the profile, the backup and the bundle of ${release}`, async ({ extension, page }) => {
    const expectRows = async () => {
      for (const [runId, expected] of Object.entries(rows))
        expect(await rowsOfRun(extension, runId)).toEqual(expected);
    };
    await writeRawStorage(extension, raw);
    await expectRows();
    // A bundle needs the run's definition and every snapshot, and reads each of them again.
    for (const runId of Object.keys(rows).filter(isCapture))
      expect((await verifyBundle(await bundleOfRun(extension, runId))).faults).toEqual([]);
    expect((await verifyBundle(kept('bundle.zip'))).faults).toEqual([]);

    await page.goto(extension.urlOf('src/ui/panel.html'));
    await button(page, 'Library').click();
    const shown = [...local('definition:').filter(({ status }) => status === 'active'), ...local('draft:')];
    for (const { name } of shown) await expect(page.getByText(name, { exact: true }).first()).toBeVisible();
    await button(page, 'Schedules').click();
    await expect(page.getByText(local('schedules')[0].name)).toBeVisible();
    await button(page, 'History').click();
    await page.getByRole('listitem').filter({ hasText: '3 rows' }).click();
    await page.getByRole('gridcell', { name: '41.50' }).click();
    await expect(page.getByRole('region', { name: 'Evidence' }).locator('mark').first()).toHaveText('41.50');
    await expect(page.getByRole('alert')).toHaveCount(0);

    await wipe(extension);
    await page.reload();
    await button(page, 'Settings').click();
    await restore(page, kept('backup.factpin'));
    await expect(page.getByText('Restored', { exact: true })).toBeVisible();
    await expectRows();
    const control = await extension.controlPage();
    // When the last backup was made is no part of a backup.
    const { backedUpAt: _, ...backedUp } = raw.local;
    expect(await control.evaluate(() => chrome.storage.local.get(null))).toMatchObject(backedUp);
  });

  test(`reads the runs of ${release} again, and resumes its paused crawl`, async ({
    extension,
    page,
    site,
  }) => {
    await writeRawStorage(extension, raw);
    for (const { id, definition } of await storedRuns(extension)) {
      if (!isCapture(id)) continue;
      const again = unwrap(await extension.call('runAgain', { runId: id, definition }));
      expect(await rowsOfRun(extension, again.runId)).toEqual(await rowsOfRun(extension, id));
    }

    // The crawl is moved to this site's port. Its saved page stays as it is.
    const header = raw.records.find(([, value]) => value?.crawl?.state === 'paused')[1];
    const moved = (value) =>
      JSON.parse(JSON.stringify(value).replaceAll(new URL(header.url).origin, site.url));
    const records = raw.records.map(([key, value]) => [
      key,
      key[0] === 'run' || key[2] === 'entry' ? moved(value) : value,
    ]);
    await wipe(extension);
    await writeRawStorage(extension, { ...raw, records });
    await extension.grantSite(site.url);
    // The site as it stood when the profile was kept. Its session lapses only the first time that page 2 is asked for.
    Object.assign(site.data, { orders: site.data.orders.slice(0, 4), ordersPerPage: 2 });
    passWeek(site.data);
    await signIn(page, site, '/history/expiring');
    await page.goto(moved(header.crawl.pause.url));
    await signIn(page, site, '/history/expiring');
    expect(await steer(extension, header.id, 'resume')).toMatchObject({
      crawl: { state: 'ended' },
      verdict: { result: 'complete' },
    });
    expect(valuesOf(await storedRun(extension, header.id))).toEqual(orderRows(site.data));
    expect((await verifyBundle(await bundleOfRun(extension, header.id))).faults).toEqual([]);
  });
}
