import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { backUp, bundleOfRun, chooseBackup, restore } from '../scripts/built.ts';
import { capture, openDemo } from '../scripts/demo.ts';
import { readRawStorage, writeRawStorage } from '../scripts/raw-storage.ts';
import { readPages } from '../src/store/backup/pages.ts';
import { dropFile } from './documents.ts';
import { launch, wipe } from './harness.ts';
import { captureAnew, storedRuns } from './history.ts';
import { button, expect, expectAccessible, register, test } from './panel.ts';
import { copyWithQuota } from './quota.ts';
import { verifyBundle } from '../src/engine/bundle/verify.ts';

/** A capture compresses its snapshot a moment later. */
async function settledStorage(extension) {
  await expect
    .poll(async () => JSON.stringify(await readRawStorage(extension)))
    .not.toContain('"encoding":"json"');
  return readRawStorage(extension);
}

test('backup, wipe, restore gives back every definition, run and snapshot, and merges', async ({
  extension,
  page,
  site,
}) => {
  const panel = await openDemo(extension, page, site);
  await capture(panel);
  await page.goto(`${site.url}/rates`);
  await expect(panel.getByRole('heading', { name: 'Larkfield delivery rates' })).toBeVisible();
  await captureAnew(extension, panel);
  const control = await extension.controlPage();
  await control.evaluate(() => chrome.storage.local.set({ 'of a later release': { a: [1] } }));
  const before = await settledStorage(extension);
  const paired = {
    appVersion: 1,
    id: 'a',
    name: 'App',
    port: 1,
    secret: 'pairing-secret',
    sites: [],
    enabled: false,
  };
  await control.evaluate((app) => chrome.storage.local.set({ apps: [app] }), paired);

  const backup = await backUp(panel);
  for await (const entries of readPages(new Blob([backup])))
    expect(JSON.stringify(entries)).not.toContain(paired.secret);
  await wipe(extension);
  const empty = await readRawStorage(extension);
  expect([empty.records, empty.local]).toEqual([[], {}]);

  await chooseBackup(panel, backup.subarray(0, -1));
  await expect(panel.getByRole('alert')).toContainText('it is cut off');
  await chooseBackup(panel, Buffer.from(backup.with(-60, backup.at(-60)! ^ 1)));
  await expect(panel.getByRole('alert')).toContainText('was changed');
  expect(await readRawStorage(extension)).toEqual(empty);

  await restore(panel, backup);
  await expect(panel.getByText('Added 5 definitions, 2 runs and 2 saved pages.')).toBeVisible();
  expect(await readRawStorage(extension)).toEqual(before);
  await expectAccessible(panel, 'backup restored');
  await dropFile(panel, 'rates.json', await readFile('fixtures/definitions/rates.json'));
  await expect(panel.getByText('Added “Larkfield delivery rates”')).toBeVisible();
  await dropFile(panel, 'backup.factpin', backup);
  await button(panel.getByRole('dialog'), 'Restore').click();
  await expect(panel.getByText('There was nothing to add.')).toBeVisible();

  // Meanwhile, version 1 of the rates has come to mean something else, and has a run of its own.
  await wipe(extension);
  await register(extension, {
    id: 'larkfield.rates',
    version: '1',
    match: { urls: [`${site.url}/rates`] },
    fields: [{ id: 'title', selector: 'h1' }],
  });
  await captureAnew(extension, panel);
  const own = await settledStorage(extension);
  await button(panel, 'Settings').click();
  await restore(panel, backup);
  await expect(panel.getByText('Left out version 1 of “Larkfield delivery rates”')).toBeVisible();
  expect(await readRawStorage(extension)).toMatchObject({
    local: own.local,
    records: expect.arrayContaining(own.records),
  });
  const runs = await storedRuns(extension);
  expect(runs).toHaveLength(3);
  for (const { id } of runs)
    expect((await verifyBundle(await bundleOfRun(extension, id))).faults).toEqual([]);
});

test('a restore that fills the disk changes nothing', async ({ extension, page, site }, info) => {
  const panel = await openDemo(extension, page, site);
  await capture(panel);
  // Several pages of the file are stored before the large snapshot fails.
  const raw = await readRawStorage(extension);
  const [{ id }] = await storedRuns(extension);
  for (let at = 0; at < 200; at++) raw.records.push([['data', id, 'filler', at], at]);
  const blob = { $blob: randomBytes(1_100_000).toString('base64') };
  raw.records.push([['snapshot', 'large'], { storedVersion: 1, encoding: 'gzip', blob, storedAt: 0 }]);
  await writeRawStorage(extension, raw);
  const backup = await backUp(panel);

  const small = await launch({ extension: await copyWithQuota(info.outputPath('extension')) });
  try {
    const session = await small.context.newCDPSession(await small.controlPage());
    await session.send('Storage.overrideQuotaForOrigin', {
      origin: small.urlOf('').slice(0, -1),
      quotaSize: 1_000_000,
    });
    const other = await openDemo(small, await small.context.newPage(), site, '/rates');
    await capture(other);
    const before = await settledStorage(small);
    await button(other, 'Settings').click();
    await restore(other, backup);
    await expect(other.getByRole('alert')).toContainText('The disk is full, so nothing new was stored.');
    expect(await readRawStorage(small)).toEqual(before);
  } finally {
    await small.close();
  }
});
