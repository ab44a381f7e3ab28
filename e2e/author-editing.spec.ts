import {
  button,
  downloadBy,
  expect,
  expectAccessible,
  headers,
  lampList,
  savedDefinitions,
  shownRows,
  test,
} from './author.ts';

const column = (panel, name) => panel.getByRole('button', { name: new RegExp(`^${name} `) });
const jsonView = (panel) => panel.getByRole('textbox', { name: 'The definition as JSON' });
const file = (name, body) => ({
  name,
  mimeType: 'application/json',
  buffer: Buffer.from(JSON.stringify(body)),
});

async function commit(field, text) {
  await field.fill(text);
  await field.press('Enter');
}

const LAMP_DEFINITION = {
  factpin: 1,
  name: 'Lamps',
  match: { urls: ['http://home.test:*/*'] },
  records: [
    {
      name: 'lamp',
      selector: '.product',
      fields: ['title', 'price', 'stock'].map((id) => ({ id, selector: `.${id}` })),
    },
  ],
};

test('edits columns, keeps the draft, and saves a new version', async ({
  extension,
  page,
  panelOn,
  stage,
}) => {
  await stage.define({ ...LAMP_DEFINITION, id: 'lamps', version: 1 });
  let panel = await panelOn(lampList());
  await button(panel, 'Edit or start anew').click();
  await panel.getByRole('menuitem', { name: 'Edit this definition' }).click();

  await column(panel, 'price').click();
  await panel.getByLabel('Type').selectOption('Money');
  await expect(panel.locator('.samples tbody tr').first().getByRole('cell')).toHaveText([
    '$120.00',
    /^120\.00/,
  ]);
  await commit(panel.getByLabel('Name'), 'title');
  await expect(panel.getByRole('alert')).toHaveText('Another column has this name.');
  await expectAccessible(panel, 'column');
  await button(panel, 'Move left').click();

  await column(panel, 'stock').click();
  await panel.getByLabel('Clean up').selectOption('Remove from the start');
  await commit(panel.getByLabel('Words'), 'Only ');
  await panel.getByLabel('Read it').selectOption('price');
  await panel.getByLabel('Test').selectOption('is more than');
  await commit(panel.getByLabel('Value'), '50');
  await column(panel, 'price').click();
  await commit(panel.getByLabel('Name'), 'Cost');
  await panel.getByLabel('Required').check();
  await column(panel, 'title').click();
  await panel.getByLabel('Key Tells').check();
  await button(panel, 'Remove title').click();
  await expect(headers(panel)).toHaveText(['Cost', 'stock']);
  await button(panel, 'Undo').click();
  await expect(headers(panel)).toHaveText(['Cost', 'title', 'stock']);

  await panel.close();
  panel = await extension.clickToolbar(page);
  await button(panel, 'Continue').click();
  await expect
    .poll(async () => (await shownRows(panel)).slice(0, 2).map((row) => row.slice(1)))
    .toEqual([
      ['Anglepoise', '3 left'],
      ['Banker', 'Does not apply'],
    ]);
  await button(panel, 'Save').click();
  await button(panel, 'Save as a new version').click();
  await expect(button(panel, 'Capture')).toBeVisible();
  await expect(button(panel, 'Continue')).toHaveCount(0);
  const [second, first] = await savedDefinitions(panel);
  expect(first).toEqual({ ...LAMP_DEFINITION, id: 'lamps', version: 1 });
  expect(second).toMatchObject({ id: 'lamps', version: 2, records: [{ key: 'title' }] });
  expect(second.records[0].fields).toMatchObject([
    { id: 'Cost', type: 'money', required: true },
    { id: 'title' },
    { when: { compare: { field: 'Cost', operator: 'gt', value: 50 } } },
  ]);

  await button(panel, 'Library').click();
  await panel.getByRole('button', { name: 'Lamps' }).click();
  await expect(panel.getByRole('list', { name: 'Versions' }).getByRole('listitem')).toHaveText([
    /Version 2.*In use/,
    /Version 1/,
  ]);
  await expectAccessible(panel, 'versions');
  const exported = await downloadBy(panel, 'Export');
  expect([exported.name, JSON.parse(exported.bytes.toString())]).toEqual(['Lamps.json', second]);
  await button(panel, 'Archive').click();
  await expect(button(panel, 'Restore')).toBeVisible();
  await button(panel, 'Duplicate').click();
  await button(panel, 'Save').click();
  await expect(panel.getByRole('heading', { name: 'Lamps copy' })).toBeVisible();
  await button(panel, 'Library').click();
  await expect(panel.getByRole('list', { name: 'Archived' })).toContainText('Lamps');
});

test('keeps the JSON view in step, with each fault at its place, in any format', async ({ panelOn }) => {
  const panel = await panelOn(lampList());
  await button(panel, 'Edit').click();
  await button(panel, 'JSON').click();
  await expect(jsonView(panel)).toContainText('"factpin": 1');
  const text = JSON.stringify(LAMP_DEFINITION, null, 1);

  await jsonView(panel).fill(text.replace('"selector": ".title"', '"selecter": ".title"'));
  await expect(panel.locator('.cm-lintRange-error')).toHaveText('"selecter": ".title"');
  await expect(panel.getByRole('alert')).toContainText('The nearest known key is "selector"');
  await expect(button(panel, 'Save')).toBeDisabled();
  await expectAccessible(panel, 'json');

  await jsonView(panel).fill(text.replace('"id": "title"', '"id": "Model"'));
  await button(panel, 'Columns').click();
  await expect(column(panel, 'Model')).toBeVisible();
  await button(panel, 'Remove Model').click();
  await button(panel, 'JSON').click();
  await expect(jsonView(panel)).toContainText('".price"');
  await expect(jsonView(panel)).not.toContainText('Model');

  await jsonView(panel).fill('{"version": 1, "fields": [{"id": "first", "selector": "li:first-child a"}]}');
  await expect.poll(() => shownRows(panel)).toEqual([['Anglepoise']]);
});

test('imports a Web Scraper sitemap, and says what was not carried over', async ({ panelOn }) => {
  const panel = await panelOn('<p>Nothing</p>');
  await button(panel, 'Library').click();
  await expect(panel.getByRole('heading', { name: 'No definitions yet' })).toBeVisible();
  const selectors = [
    { id: 'title', type: 'SelectorText', selector: 'h1', parentSelectors: ['_root'] },
    { id: 'odd', type: 'SelectorUnheardOf', selector: 'p', parentSelectors: ['_root'] },
  ];
  await panel
    .locator('input[type=file]')
    .setInputFiles(file('shop.json', { _id: 'shop', startUrl: ['https://shop.test/'], selectors }));
  await expect(panel.getByRole('list', { name: 'Not carried over' })).toContainText('odd');
  await expectAccessible(panel, 'import report');
  await button(panel, 'Back').click();
  await expect(panel.getByRole('list', { name: 'Definitions' })).toContainText('shop');
});
