import { readFile } from 'node:fs/promises';
import { capture, openDemo } from '../scripts/demo.ts';
import { button, cursor, expect, expectAccessible, register, shownRows, test, verdict } from './panel.ts';

const heading = (panel, name) => panel.getByRole('heading', { name });

test('says why a page cannot be read, and what to do', async ({ extension, page, site }) => {
  const panel = await openDemo(extension, page, site);
  await page.goto(site.url.replace('127.0.0.1', 'unvisited.test'));
  await expect(heading(panel, 'Let Factpin see this page')).toBeVisible();
  await expectAccessible(panel, 'no access');

  await register(extension, { fields: [{ id: 'title', selector: 'h1' }] });
  await extension.clickToolbar(page);
  // Approved in advance, since Chrome's own prompt cannot be answered without a window.
  const settings = await extension.context.newPage();
  await settings.goto('chrome://extensions');
  const origins = ['http://unvisited.test/*'];
  await settings.evaluate(
    (args) => chrome.developerPrivate.addHostPermission(...args),
    [extension.extensionId, ...origins],
  );
  await settings.close();
  await page.bringToFront();
  await button(panel, 'Use a definition').click();
  await button(panel, 'Always allow this site').click();
  await expect(button(panel, 'Always allow this site')).toHaveCount(0);
  expect(await panel.evaluate((origins) => chrome.permissions.contains({ origins }), origins)).toBe(true);

  await page.goto('chrome://version/');
  await extension.clickToolbar(page);
  await expect(heading(panel, 'This page cannot be read')).toBeVisible();
  await expectAccessible(panel, 'protected');
});

test('names the fault of a bad file, and imports the good one beside it', async ({
  extension,
  page,
  site,
}) => {
  await page.goto(site.url);
  const panel = await extension.clickToolbar(page);
  await button(panel, 'Library').click();
  await expect(heading(panel, 'No definitions yet')).toBeVisible();
  const file = (name, buffer) => ({ name, mimeType: 'application/json', buffer });
  const rates = await readFile('fixtures/definitions/rates.json', 'utf8');
  await panel
    .locator('input[type=file]')
    .setInputFiles([
      file('bad.json', Buffer.from('{"factpin": 1, "fields": [{"id": "a", "selecter": "p"}]}')),
      file('saved by Notepad.json', Buffer.from(`\ufeff${rates.replaceAll('\n', '\r\n')}`, 'utf16le')),
    ]);
  await expect(panel.getByRole('alert')).toContainText(/bad\.json: fields\[0\].*selector/);
  await expect(panel.getByRole('listitem')).toContainText('Larkfield delivery rates');
  await expectAccessible(panel, 'library');
});

test('shows that it is busy, and no old rows under a failure', async ({ extension, openOn, page }) => {
  const panel = await openOn('<h1>Stock</h1>', {
    ready: '#late',
    fields: [{ id: 'late', selector: '#late' }],
  });
  await button(panel, 'Capture').click();
  await expect(heading(panel, 'Reading the page')).toBeVisible();
  await expectAccessible(panel, 'busy');
  await page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<p id="late">Here</p>'));
  await expect.poll(() => shownRows(panel)).toEqual([['Here']]);

  const actions = [{ type: 'type', selector: 'h1', text: 'x' }];
  await register(extension, { name: 'Other', actions, fields: [{ id: 'title', selector: 'h1' }] });
  await panel.getByLabel('Definition').selectOption({ label: 'Other' });
  await button(panel, 'Capture').click();
  await expect(panel.getByRole('alert')).toContainText('Nothing was captured');
  await expect(panel.getByRole('grid')).toHaveCount(0);
  await expectAccessible(panel, 'failed');
});

test('a long table draws only what is in view, and leads to each problem', async ({ openOn, site }) => {
  const price = (row) => ({ 2: '<b>ask us</b>', 2400: '' })[row] ?? `<b>${row}.50</b>`;
  const items = Array.from(
    { length: 3000 },
    (_, index) => `<li><i>Part ${index + 1}</i> ${price(index + 1)}`,
  );
  const frame = `<iframe src="${site.url.replace('127.0.0.1', 'elsewhere.test')}/login"></iframe>`;
  const fields = [
    { id: 'Part', selector: 'i' },
    { id: 'Price', selector: 'b', type: 'number', required: true },
  ];
  const panel = await openOn(`<html lang="en">${frame}<ul>${items.join('')}</ul>`, {
    records: [
      { name: 'Parts', selector: 'li', fields },
      { name: 'Offers', selector: '.offer', fields: [{ id: 'Offer' }] },
    ],
  });
  await capture(panel);
  await expect(verdict(panel)).toHaveText(/^Incomplete 3,000 rows/);
  const problems = panel.getByRole('list', { name: 'Problems' }).getByRole('listitem');
  await expect(problems).toHaveText([/2 values/, /Offers/, /not read: elsewhere\.test/]);
  const evidence = panel.getByRole('region', { name: 'Evidence' });
  for (const [row, state] of [
    ['2', 'Unreadable'],
    ['2,400', 'Missing'],
    ['2', 'Unreadable'],
  ]) {
    await button(panel, 'Next problem').click();
    await expect(evidence.getByRole('heading')).toHaveText(`Price Row ${row}`);
    await expect(cursor(panel)).toHaveText(state);
    await expect(cursor(panel)).toBeInViewport();
    expect((await shownRows(panel)).length).toBeLessThan(50);
  }
  await expect(evidence.locator('mark')).toHaveText('ask us');
  await expectAccessible(panel, 'incomplete');

  await panel.getByRole('grid').press('ControlOrMeta+End');
  await expect(cursor(panel)).toHaveText('3000.50');
  await button(panel, 'Offers (0)').click();
  await expect(heading(panel, 'No rows')).toBeVisible();
  await button(panel, 'History').click();
  await expect(panel.getByRole('listitem')).toContainText('Incomplete');
  await expectAccessible(panel, 'history');
});

test('everything can be done from the keyboard', async ({ extension, page, site }) => {
  const panel = await openDemo(extension, page, site);
  const press = async (...keys) => {
    for (const key of keys) await panel.keyboard.press(key);
  };
  await button(panel, 'Capture').press('Enter');
  await panel.getByRole('gridcell').first().waitFor();
  await expect(button(panel, 'Capture')).toBeFocused();

  await press('Tab', 'Tab', 'Tab', 'Tab', 'Enter', 'ArrowUp');
  await expect(panel.getByRole('menuitem').last()).toBeFocused();
  await press('Escape');
  await expect(button(panel, 'More ways to export')).toBeFocused();

  await expect(panel.getByRole('list', { name: 'Checks' })).toBeVisible();
  await press('Tab', 'Tab', 'Tab', 'Tab', 'Tab');
  await expect(cursor(panel)).toHaveText('004871');
  await press('ArrowDown', 'ArrowRight', 'ArrowRight');
  await expect(cursor(panel)).toHaveText('1163.88 EUR');
  await expect(panel.getByRole('grid')).toHaveAttribute(
    'aria-activedescendant',
    await cursor(panel).getAttribute('id'),
  );
  await press('Enter');
  await expect(panel.locator('mark')).toHaveText('€1,163.88');
  await press('End', 'PageDown', 'PageDown', 'PageDown', 'PageDown');
  await expect(panel.locator('mark')).toHaveText('Delivered');
  await expect(cursor(panel)).toBeInViewport({ ratio: 0.9 });
  await press('Tab', 'Escape');
  await expect(panel.getByRole('region', { name: 'Evidence' })).toHaveCount(0);
  await expect(panel.getByRole('grid')).toBeFocused();

  await press('Home', 'ControlOrMeta+c');
  await page.evaluate(() => document.body.append(document.createElement('textarea')));
  await page.locator('textarea').press('ControlOrMeta+V');
  await expect(page.locator('textarea')).toHaveValue('004794');
});
