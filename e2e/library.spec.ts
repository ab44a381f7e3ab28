// What is stored: importing beside it, counting it and deleting it.
import { writePdf } from '../fixtures/pdf.ts';
import { backUp, restore, rowsOfRun } from '../scripts/built.ts';
import { readRawStorage, writeRawStorage } from '../scripts/raw-storage.ts';
import { unwrap } from '../src/model/result.ts';
import { drop, dropFile } from './documents.ts';
import { wipe } from './harness.ts';
import { button, expectAccessible } from './panel.ts';
import { expect, HOME, listDefinition, listOf, test } from './stage.ts';

const forHost = (host: string, more = {}) =>
  listDefinition({ name: 'Orders', match: { urls: [`http://${host}/*`] }, ...more });

test('an imported file stands beside a definition that only shares its name or id', async ({
  extension,
  page,
  stage,
}) => {
  await stage.open('<p>Nothing');
  await stage.define(forHost(HOME));
  const panel = await extension.clickToolbar(page);
  await dropFile(panel, 'theirs.json', JSON.stringify(forHost('other.test')));
  await expect(panel.getByText('Added “Orders 2”')).toBeVisible();
  await expect(panel.getByRole('heading', { name: '2 definitions' })).toBeVisible();

  const add = async (body: object, name?: string) =>
    unwrap(await extension.call('addDefinition', { text: JSON.stringify(body), name })).ref.parser_id;
  expect(await add(forHost('other.test'))).toBe('Orders 2');
  expect(await add(forHost(HOME, { id: 'Orders', version: 9, ready: 'ul' }))).toBe('Orders 3');
  const shop = { id: 'shop.orders', name: 'Shop' };
  expect(await add(forHost(HOME, { ...shop, version: 1 }))).toBe('shop.orders');
  expect(await add(forHost(HOME, { ...shop, version: 2, ready: 'ul' }))).toBe('shop.orders');
  expect(await add(forHost('other.test', { ...shop, version: 3 }))).toBe('Shop');
  const rules = (selector: string) => ({
    parser: { type: 'HTML' },
    rules: [{ type: 'css', field: 'a', required: true, selector }],
  });
  expect([await add(rules('a'), 'rules'), await add(rules('b'), 'rules')]).toEqual(['rules', 'rules 2']);
});

test('a deleted definition takes the text that it types along, and leaves its rows', async ({
  extension,
  page,
  stage,
}) => {
  await stage.open(`<input oninput="this.remove(); out.innerHTML = '<li>a'"><ul id="out"></ul>`);
  const actions = [{ type: 'type', selector: 'input', text: 'made-up-pin' }];
  const definition = listDefinition({ name: 'Orders', actions });
  const { runId } = await stage.capture(definition);
  const timetable = { every: 'day', weekday: 0, hour: 3, minute: 0 } as const;
  unwrap(
    await extension.call('saveSchedule', {
      id: 's',
      definition: await stage.define(definition),
      url: page.url(),
      timetable,
    }),
  );
  const panel = await extension.clickToolbar(page);
  await button(panel, 'Library').click();
  await panel.getByRole('list', { name: 'Definitions' }).getByRole('button').click();
  await expectAccessible(panel, 'definition');
  await button(panel, 'Delete this definition').click();
  await button(panel.getByRole('dialog'), 'Delete').click();
  await expect(panel.getByRole('heading', { name: 'No definitions yet' })).toBeVisible();
  const raw = await readRawStorage(extension);
  expect(JSON.stringify([raw, await stage.stored()])).not.toContain('made-up-pin');
  expect(raw.local.schedules).toEqual([]);
  expect(await rowsOfRun(extension, runId)).toEqual(['{"text":"a"}']);
});

test('a file that was only opened is not stored, and Settings counts and deletes all that is', async ({
  extension,
  page,
  stage,
}) => {
  await stage.open(listOf('a', 'b', 'c'));
  const panel = await extension.clickToolbar(page);
  const cells = ['Date|Amount', '1 May|12.00', '2 May|14.50', '3 May|9.00'].flatMap((row, line) =>
    row.split('|').map((text, at) => ({ text, x: 50 + 200 * at, y: 100 + 16 * line })),
  );
  await drop(panel, 'statement.pdf', await writePdf([cells]));
  await expect(panel.getByRole('gridcell', { name: '14.50' })).toBeVisible();
  await button(panel, 'Back').click();
  await button(panel, 'Settings').click();
  await expect(panel.getByText('Nothing is stored.')).toBeVisible();
  expect(await stage.stored()).toEqual([]);

  await stage.capture(listDefinition());
  await expect(
    panel.getByText('On this device: 1 definition, 1 run, 1 saved page and 1 capture receipt'),
  ).toBeVisible();
  await expectAccessible(panel, 'storage');
  await button(panel, 'Delete everything').click();
  await button(panel.getByRole('dialog'), 'Delete everything').click();
  await expect(panel.getByText('Nothing is stored.')).toBeVisible();
  const { records, local } = await readRawStorage(extension);
  expect([records, local]).toEqual([[], {}]);
});

test('a restore counts as the library does, and asks for the sites of its schedules', async ({
  extension,
  page,
  stage,
}) => {
  const origins = ['http://restored.test/*'];
  await extension.grantSites(origins);
  await stage.open('<p>Nothing');
  await stage.define(listDefinition({ id: 'list', version: 1 }));
  const definition = await stage.define(listDefinition({ id: 'list', version: 2 }));
  await extension.call('archiveDefinition', await stage.define(listDefinition({ id: 'old' })));
  const timetable = { every: 'day', weekday: 0, hour: 3, minute: 0 } as const;
  unwrap(
    await extension.call('saveSchedule', {
      id: 's',
      definition,
      url: 'http://restored.test/list',
      timetable,
    }),
  );
  const panel = await extension.clickToolbar(page);
  const backup = await backUp(panel);
  await wipe(extension);
  // Chrome grants it again without a prompt, but only when it is asked for.
  await panel.evaluate((wanted) => chrome.permissions.remove(wanted), { origins });

  await restore(panel, backup);
  await expect(panel.getByText('Added 1 definition, 0 runs')).toBeVisible();
  await expect
    .poll(() => panel.evaluate((wanted) => chrome.permissions.contains(wanted), { origins }))
    .toBe(true);
  await expect(panel.getByText('cannot run yet')).toBeHidden();
  await button(panel, 'Library').click();
  await expect(panel.getByRole('heading', { name: '1 definition' })).toBeVisible();
});

test('a run that has been in no backup for a month brings a reminder', async ({ extension, page, stage }) => {
  await stage.open(listOf('a'));
  await stage.capture(listDefinition());
  const raw = await readRawStorage(extension);
  const [, header] = raw.records.find(([key]: any) => key[0] === 'run') as any;
  header.startedAt = new Date(Date.now() - 31 * 86_400_000).toISOString();
  await writeRawStorage(extension, raw);
  const panel = await extension.clickToolbar(page);
  await button(panel, 'History').click();
  await expect(button(panel, 'Go to Backup')).toBeVisible();
  await expectAccessible(panel, 'backup reminder');
  await backUp(panel);
  await button(panel, 'History').click();
  await expect(button(panel, 'More about List')).toBeVisible();
  await expect(button(panel, 'Go to Backup')).toBeHidden();
});
