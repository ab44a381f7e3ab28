// Files that are dropped on the panel or chosen in it.
import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { strToU8, zipSync } from 'fflate';
import { A4, writePdf } from '../fixtures/pdf.ts';
import { createData } from '../fixtures/site/data.ts';
import { statementPdf } from '../fixtures/site/statement.ts';
import { exportAs } from '../scripts/demo.ts';
import { docx, pptx, xlsx } from '../src/engine/documents/office/testing.ts';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';
import { unwrap } from '../src/model/result.ts';
import { captureFile, cell, drop, dropFile, litBox, test } from './documents.ts';
import { button, expect, expectAccessible, verdict } from './panel.ts';
import { sheetOf } from './workbook.ts';

async function define(extension: ExtensionBrowser, name: string, definition: object) {
  unwrap(await extension.call('importDefinition', { name, text: JSON.stringify(definition) }));
}

const offered = (panel: Page) => panel.getByRole('combobox', { name: 'Definition' }).getByRole('option');

test('a suggestion is saved for files, and the PDF is stored once and freed with its runs', async ({
  panel,
  stage,
}) => {
  await button(panel, 'Open a file').click();
  const buffer = Buffer.from(await statementPdf(createData()));
  await panel
    .locator('.drop-zone input')
    .setInputFiles({ name: 'March 100%.pdf', mimeType: 'application/pdf', buffer });
  await expect(panel.getByRole('region', { name: 'Preview' })).toContainText('60 rows');
  await expectAccessible(panel, 'file suggestion');
  await cell(panel, 'INV-004465').click();
  expect((await litBox(panel, A4)).x0).toBeCloseTo(136, 0);
  await panel.keyboard.press('Escape');
  await button(panel, 'Save as a definition').click();
  await expect(offered(panel)).toHaveText(['March 100%']);
  for (const runs of [1, 2]) {
    await captureFile(panel);
    await expect.poll(async () => (await stage.stored('run')).length).toBe(runs);
  }
  await expect(verdict(panel)).toContainText('Complete 60 rows');
  const originals = async () => (await stage.stored('snapshot')).filter(({ original }) => original).length;
  expect(await originals()).toBe(1);

  // It is not offered on web pages.
  for (let level = 0; level < 2; level++) await button(panel, 'Back').click();
  await expect(button(panel, 'All tables')).toBeVisible();
  await expect(button(panel, 'Capture')).toBeHidden();

  await button(panel, 'History').click();
  await button(panel, 'More about March 100%').click();
  await panel.getByRole('menuitem', { name: 'Delete 2 runs…' }).click();
  await button(panel, 'Delete').click();
  await expect.poll(originals).toBe(0);
});

test('turned and Japanese pages are lit up where the value is printed', async ({ extension, panel }) => {
  await define(extension, 'Sums', {
    factpin: 1,
    fields: [{ id: 'Sum', pattern: '/(?:Sum|合計) (?<value>\\S+)/' }],
  });
  const upright = { x: 200, angle: 90 };
  await drop(
    panel,
    'turned.pdf',
    await writePdf([[{ ...upright, text: 'Sum 4711', y: 300 }]], { rotate: 90 }),
  );
  await captureFile(panel);
  await cell(panel, '4711').click();
  const turned = await litBox(panel, { width: A4.height, height: A4.width });
  // "Sum " is 23.3 points long, and the page's foot has become its left edge.
  expect(turned.x0).toBeCloseTo(A4.height - 300 + 23.3, 0);
  expect(turned.ink).toBeGreaterThan(0.05);

  await drop(
    panel,
    '請求書.pdf',
    await writePdf([
      [
        { text: '合計', x: 100, y: 500, font: 'japanese' },
        { text: '千二百円', x: 126, y: 500, font: 'japanese' },
      ],
    ]),
  );
  await captureFile(panel);
  await cell(panel, '千二百円').click();
  const japanese = await litBox(panel, A4);
  expect([japanese.x0, japanese.x1].map(Math.round)).toEqual([126, 166]);
});

test('a protected PDF asks for its password, which is not stored, and a scan says what it is', async ({
  extension,
  panel,
  stage,
}) => {
  await drop(panel, 'scan.pdf', await writePdf([[{ picture: [0, 0, A4.width, A4.height] }]]));
  await expect(panel.getByRole('heading', { name: 'No text was found' })).toBeVisible();

  await define(extension, 'Balances', {
    version: 1,
    parser: { type: 'PDF' },
    rules: [{ type: 'pdfRegex', field: 'balance', required: true, pattern: '/Balance (\\S+)/' }],
  });
  await drop(panel, 'locked.pdf', await readFile('fixtures/documents/protected.pdf'));
  const enter = async (password: string) => {
    await expect(panel.getByLabel('Password')).toBeFocused();
    await panel.keyboard.type(password);
    await panel.keyboard.press('Enter');
  };
  await enter('guess');
  await expect(panel.getByRole('alert')).toHaveText('That password does not open it.');
  await expectAccessible(panel, 'password');
  await enter('harbour');
  await captureFile(panel);
  await cell(panel, '120.00').click();
  await expect(panel.locator('.saved-page mark')).toHaveText('120.00');
  await button(panel, 'Show the page').click();
  await enter('harbour');
  await expect(panel.locator('.lit-box')).toBeVisible();
  const kept = await panel.evaluate(() =>
    Promise.all([chrome.storage.local.get(), chrome.storage.session.get()]),
  );
  expect(JSON.stringify([kept, await stage.stored()])).not.toContain('harbour');
});

test('rules and Imprint definitions are offered where they fit, and export their own outcome', async ({
  extension,
  panel,
  stage,
}, testInfo) => {
  const rules = (type: string, selector: string) => ({
    version: 1,
    parser: { type },
    rules: [{ type: 'xpath', field: 'town', required: true, selector }],
  });
  await define(extension, 'Towns', rules('XML', '//town'));
  await define(extension, 'Rivers', rules('XML', '//river'));
  await define(extension, 'Parts', {
    schema_version: '2.0',
    parser_id: 'depot.part',
    page_matcher: { url_patterns: ['https://depot.example/parts/*'], required_selectors: ['main.part'] },
    regions: [
      {
        name: 'part',
        selector: 'main.part',
        fields: [{ name: 'title', selector: 'h1', extract: { type: 'text' }, required: true }],
      },
    ],
    output_schema: { type: 'object', properties: { title: { type: 'string' } }, required: ['title'] },
  });
  const exported = async () =>
    JSON.parse(await readFile(await exportAs(panel, 'JSON', testInfo.outputDir), 'utf8'));

  await drop(
    panel,
    'towns.xml',
    Buffer.from('<list><town>\x8a\xe1hy</town><town>\xc8adca</town></list>', 'latin1'),
  );
  await panel.getByLabel('Encoding').selectOption('windows-1250');
  await expectAccessible(panel, 'encoding');
  await button(panel, 'Read the file').click();
  await expect(offered(panel)).toHaveText(['Towns']);
  await captureFile(panel);
  expect(await exported()).toMatchObject({
    values: [
      { field: 'town', value: 'Šáhy' },
      { field: 'town', value: 'Čadca' },
    ],
    failures: [],
    tables: [],
  });

  await drop(panel, 'part.html', '<!doctype html><main class="part"><h1>Hinge</h1></main>');
  await button(panel, 'Read as…').last().click();
  await panel.getByLabel('Address it was saved from').fill('https://depot.example/parts/7');
  await button(panel, 'Read the file').click();
  await expect(offered(panel)).toHaveText(['depot.part']);
  await captureFile(panel);
  expect(await exported()).toMatchObject({
    data: { title: 'Hinge' },
    failures: [],
    definition: { engine: 'imprint' },
  });

  // A program may ask for it on a web page all the same.
  await expect(stage.capture(rules('XML', '//h1'))).rejects.toThrow('is for XML, but this document is HTML');
});

test('tables of Word and PowerPoint files are suggested', async ({ panel }) => {
  const table = (prefix: string, paragraph: (text: string) => string, rows: string[][]) =>
    `<${prefix}:tbl>${rows.map((row) => `<${prefix}:tr>${row.map((text) => `<${prefix}:tc>${paragraph(text)}</${prefix}:tc>`).join('')}</${prefix}:tr>`).join('')}</${prefix}:tbl>`;
  const rows = (first: string) => [
    ['Name', 'Count'],
    [first, '3'],
    ['Pears', '14'],
  ];
  await drop(
    panel,
    'report.docx',
    docx(table('w', (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`, rows('Plums'))),
  );
  await cell(panel, 'Plums').click();
  await expect(panel.locator('.saved-page:visible mark')).toHaveText('Plums');
  const slide = table(
    'a',
    (text) => `<a:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></a:txBody>`,
    rows('Figs'),
  );
  await drop(panel, 'talk.pptx', pptx([slide], [0]));
  await cell(panel, 'Figs').click();
  await expect(panel.locator('.saved-page:visible')).toContainText('Slide 1');
});

test('a zip of files becomes one table that names each row’s file, with a verdict for each', async ({
  panel,
}) => {
  const month = (...rows: string[][]) =>
    strToU8(
      `<table><tr><th>Payee<th>Amount</tr>${rows.map((row) => `<tr><td>${row.join('<td>')}</tr>`).join('')}</table>`,
    );
  const first = month(['Rent', '900.00'], ['Water', '31.20'], ['Power', '77.05']);
  const files = {
    'year/1.html': first,
    'year/2.html': month(['Rent', '900.00'], ['Post', '4.10']),
    'year/10.html': first,
    'year/3.pdf': strToU8('%PDF-1.7 and no more'),
    '__MACOSX/year/._1.html': strToU8('x'),
  };
  await dropFile(panel, 'year.zip', zipSync(files));
  await expect(cell(panel, 'Water')).toBeVisible();
  await expectAccessible(panel, 'many-files');
  await button(panel, 'Read all 4 files').click();
  await expect(verdict(panel)).toHaveText('Incomplete 5 rows from 2 files');
  await panel.getByText('2 of 4 files were read.').click();
  await expect(panel.getByRole('list', { name: 'Files' }).getByRole('listitem')).toHaveText([
    /1.html3 rowsComplete/,
    /2.html2 rowsComplete/,
    /3.pdfIncomplete/,
    /10.htmlSame as year.1.html/,
  ]);
  await expectAccessible(panel, 'many-files-read');
  const [download] = await Promise.all([panel.waitForEvent('download'), button(panel, 'Excel').click()]);
  const rows = sheetOf(await readFile(await download.path()));
  expect(rows.map(([file, payee]) => `${file} ${payee}`)).toEqual([
    'File Payee',
    'year/1.html Rent',
    'year/1.html Water',
    'year/1.html Power',
    'year/2.html Rent',
    'year/2.html Post',
  ]);
});

test('a workbook of 50,000 rows is previewed to its last row', async ({ panel }) => {
  test.slow();
  const rows = Array.from({ length: 50_000 }, (_, at) => [
    `PO-${at + 1}`,
    `Goods ${at % 70}`,
    at % 9,
    at + 0.25,
  ]);
  await drop(panel, 'Orders.xlsx', xlsx([{ rows: [['*Order', '*Goods', '*Count', '*Weight'], ...rows] }]));
  await expect(panel.getByRole('region', { name: 'Preview' })).toContainText('50,000 rows', {
    timeout: 90_000,
  });
  await cell(panel, 'PO-1').click();
  await button(panel, 'Close the evidence').click();
  await panel.keyboard.press('Control+End');
  await cell(panel, 'PO-50000').click();
  await expect(panel.locator('.evidence dd mark')).toHaveText('PO-50000', { timeout: 30_000 });
});

test('a call that is too large for a message says so', async ({ extension, page, stage }) => {
  const fields = [{ id: 'text', transforms: [{ op: 'template', template: '{value}'.repeat(700) }] }];
  const text = JSON.stringify({ factpin: 1, fields });
  await stage.open(`<p>${'long'.repeat(25_000)}`);
  const { snapshot } = unwrap(await extension.call('takeSnapshot', { tabId: await extension.tabIdOf(page) }));
  expect(await extension.call('preview', { text, snapshot })).toMatchObject({
    problem: { code: 'limit', message: expect.stringContaining('64MiB') },
  });
});

test('a saved page is read with the style sheets in its folder of parts', async ({ panel }) => {
  const rows = ['Rent<td>900.00', 'Water<td>31.20', 'Power<td><s class=old>80.00</s>77.05'];
  const page = `<link rel=stylesheet href="./My bills_files/site.css"><table><tr><th>Payee<th>Amount<tr class=old><td>Draft<td>1.00<tr><td>${rows.join('<tr><td>')}</table>`;
  const files = {
    'My bills.html': strToU8(page),
    'My bills_files/site.css': strToU8('.old { display: none }'),
    'My bills_files/app.js.download': strToU8('start();'),
  };
  await dropFile(panel, 'bills.zip', zipSync(files));
  await expect(panel.getByRole('heading', { name: 'My bills.html' })).toBeVisible();
  await expect(panel.getByRole('gridcell')).toHaveText([
    'Rent',
    '900.00',
    'Water',
    '31.20',
    'Power',
    '77.05',
  ]);
});
