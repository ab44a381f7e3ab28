import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { CSRF_TOKEN } from '../fixtures/site/layout.ts';
import { capture, openDemo } from '../scripts/demo.ts';
import { rehashed, snapshotPath, unzipped, zipped } from '../src/engine/bundle/testing.ts';
import { EXPORT_FORMATS } from '../src/engine/export/export.ts';
import { built } from '../scripts/built.ts';
import { dropFile } from './documents.ts';
import { chooseFrom, storedRuns } from './history.ts';
import { button, expect, expectAccessible, test } from './panel.ts';

function factpin(...args: string[]) {
  return new Promise<{ status: number; said: string }>((done) =>
    execFile(process.execPath, ['dist/node/cli.js', ...args], (error, _, said) =>
      done({ status: Number(error?.code ?? 0), said }),
    ),
  );
}

test('a bundle from the panel holds no token, opens by itself, and fails once it is altered', async ({
  extension,
  page,
  site,
}, info) => {
  const panel = await openDemo(extension, page, site);
  await capture(panel);
  expect((await page.content()).split(CSRF_TOKEN)).toHaveLength(4);
  const [{ id: runId }] = await storedRuns(extension);
  for (const format of [...EXPORT_FORMATS, 'run']) {
    const bytes = await built(extension, 'buildExport', { runId, format });
    const text = format === 'xlsx' ? Object.values(unzipped(bytes)).join() : bytes.toString();
    expect([format, text.includes('004871'), text.includes(CSRF_TOKEN)]).toEqual([format, true, false]);
  }

  await chooseFrom(panel, 'More ways to export', /Evidence bundle/);
  await expect(panel.getByRole('dialog')).toContainText('It includes everything that the pages show');
  await expectAccessible(panel, 'bundle question');
  const [download] = await Promise.all([
    panel.waitForEvent('download'),
    button(panel, 'Download').press('Enter'),
  ]);
  expect(download.suggestedFilename()).toMatch(/^Larkfield-orders-.*-evidence\.zip$/);
  await expect(panel.getByRole('dialog')).toBeHidden();
  const sound = await download.path();
  const files = unzipped(await readFile(sound));
  expect(Object.values(files).join()).not.toContain(CSRF_TOKEN);

  const altered = async (name: string, path: string, from: string, to: string) => {
    await writeFile(
      info.outputPath(name),
      zipped(rehashed({ ...files, [path]: files[path].replace(from, to) })),
    );
    return info.outputPath(name);
  };
  const value = await altered('value.zip', 'batches/00001.json', '"1163.88"', '"1168.88"');
  const byte = await altered('byte.zip', snapshotPath(files), 'wholesaler', 'wholesalor');
  expect(
    await Promise.all([sound, value, byte, 'package.json'].map((path) => factpin('verify', path))),
  ).toEqual([
    { status: 0, said: expect.stringContaining('is consistent') },
    {
      status: 1,
      said: expect.stringMatching(
        /Orders \d+, Total: the bundle says "1168.88 EUR", but the page gives "1163.88 EUR"/,
      ),
    },
    { status: 1, said: expect.stringContaining(`${snapshotPath(files)}: It was changed`) },
    { status: 2, said: expect.stringContaining('not an evidence bundle') },
  ]);

  await button(panel, 'Settings').click();
  await button(panel, 'Check a bundle').click();
  await expect(button(panel, 'Choose a bundle')).toBeVisible();
  const choose = (path: string) => panel.locator('input[accept=".zip"]').setInputFiles(path);
  await button(panel, 'Back').click();
  await dropFile(panel, 'Evidence.ZIP', await readFile(sound));
  await expect(panel.getByText('This bundle is consistent')).toBeVisible();
  await expectAccessible(panel, 'bundle sound');
  await choose(value);
  await expect(panel.getByRole('list', { name: 'Faults' })).toContainText('the bundle says "1168.88 EUR"');
  await expectAccessible(panel, 'bundle at fault');

  await writeFile(info.outputPath('report.html'), files['report.html']);
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.bringToFront();
  await page.goto(pathToFileURL(info.outputPath('report.html')).href);
  await page.getByRole('link', { name: '1163.88 EUR' }).press('Enter');
  await expect(page.locator('mark:visible')).toHaveText('€1,163.88');
  await expectAccessible(page, 'bundle report');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('link', { name: '1163.88 EUR' })).toBeFocused();
  await expect(page.locator('mark:visible')).toHaveCount(0);
  expect(requests).toHaveLength(1);
});

test('the panel says what is wrong with a bundle before it is saved', async ({ openOn }) => {
  const fields = [{ id: 'x', selector: { xpath: '//b[@data-n > 500]' } }];
  const panel = await openOn('<b data-n="900">5</b>', {
    match: { urls: ['http://127.0.0.1:*/own'] },
    fields,
  });
  await capture(panel);
  await chooseFrom(panel, 'More ways to export', /Evidence bundle/);
  await button(panel, 'Download').click();
  await expect(panel.getByRole('dialog')).toContainText('the bundle says "5", which the page does not give');
  await expect(button(panel, 'Download anyway')).toBeVisible();
  await panel.keyboard.press('Escape');

  await chooseFrom(panel, 'More ways to export', /Evidence bundle/);
  await panel.getByRole('checkbox', { name: 'Keep the hidden content too' }).check();
  await Promise.all([panel.waitForEvent('download'), button(panel, 'Download').click()]);
});

test('the command bundles a crawl with its detail pages', async ({}, info) => {
  const [definition, pages, bundle] = ['shop.json', 'pages.json', 'shop.zip'].map((name) =>
    info.outputPath(name),
  );
  const fields = [{ id: 'link', selector: 'a', attribute: 'href' }];
  const follow = { field: 'link', fields: [{ id: 'note', selector: 'p' }] };
  await writeFile(
    definition,
    JSON.stringify({ factpin: 1, records: [{ name: 'item', selector: 'li', fields, follow }] }),
  );
  const saved = { '': '<li><a href="/a">A</a><li><a href="/b">B</a>', a: '<p>Same', b: '<p>Same' };
  await writeFile(
    pages,
    JSON.stringify(
      Object.fromEntries(Object.entries(saved).map(([path, html]) => [`https://shop.example/${path}`, html])),
    ),
  );
  expect(await factpin('crawl', definition, '--replay', pages, '--bundle', bundle)).toMatchObject({
    status: 0,
  });
  expect(await factpin('verify', bundle)).toEqual({
    status: 0,
    said: expect.stringContaining('Values: 4; quotes: 4; pages: 3'),
  });
});
