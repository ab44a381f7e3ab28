// Pointing at values on the drawn page of a PDF.
import { readFile } from 'node:fs/promises';
import { zipSync } from 'fflate';
import { invoice } from '../fixtures/invoices.ts';
import { writePdf } from '../fixtures/pdf.ts';
import { cell, dropFile } from './documents.ts';
import { button, expect, expectAccessible, verdict } from './panel.ts';
import { test } from './stage.ts';
import { sheetOf } from './workbook.ts';

test('ten invoices become ten rows by three clicks on the first', async ({ extension, page, stage }) => {
  await stage.open('<h1>Nothing to read</h1>');
  const panel = await extension.clickToolbar(page);
  const invoices = Array.from({ length: 10 }, (_, index) => invoice(index));
  const files = await Promise.all(
    invoices.map(async ({ marks }, index) => [`${index + 1}.pdf`, await writePdf([marks])] as const),
  );
  await dropFile(panel, 'invoices.zip', zipSync(Object.fromEntries(files)));
  await expect(cell(panel, 'INV-98')).toBeVisible();
  await expectAccessible(panel, 'invoice-suggested');

  await button(panel, 'Point at values').click();
  const rows = panel.getByRole('region', { name: 'Preview' }).getByRole('status').first();
  const table = button(panel, 'Table: Item, Quantity, Price, Amount');
  await table.click({ position: { x: 20, y: 12 } });
  await expect(rows).toHaveText('2 rows · 4 columns');
  await table.click({ position: { x: 20, y: 12 } });
  await expect(rows).toBeHidden();

  for (const name of ['Invoice no.: INV-98', 'Date: 10 March 2026', 'Total: $108.00'])
    await button(panel, name).click();
  await expect(rows).toHaveText('1 row · 3 columns');
  await expectAccessible(panel, 'invoice-picked');
  await button(panel, 'Read all 10 files').click();
  await expect(verdict(panel)).toHaveText('Complete 10 rows from 10 files');

  const [download] = await Promise.all([panel.waitForEvent('download'), button(panel, 'Excel').click()]);
  const [header, ...read] = sheetOf(await readFile(await download.path()));
  expect(header!.slice(0, 4)).toEqual(['File', 'Invoice no.', 'Date', 'Total']);
  const serialOf = (day: string) => (Date.parse(day) - Date.parse('1899-12-30')) / 86_400_000;
  expect(read.map((row) => row.slice(0, 4))).toEqual(
    invoices.map(({ number, date, total }, index) => [`${index + 1}.pdf`, number, serialOf(date), total]),
  );
});
