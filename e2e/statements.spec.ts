// A year of statements, held against their balances.
import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { zipSync } from 'fflate';
import { writePdf } from '../fixtures/pdf.ts';
import { scannedPdf, scanOf } from '../fixtures/scans.ts';
import { statement } from '../fixtures/statements.ts';
import { cell, dropFile, test } from './documents.ts';
import { button, expect, expectAccessible, verdict } from './panel.ts';
import { sheetOf } from './workbook.ts';

const MONTHS = Array.from({ length: 12 }, (_, index) => index + 1);

async function readYear(panel: Page, pdfOf: (month: number) => Promise<Uint8Array>) {
  const files = await Promise.all(MONTHS.map(async (month) => [`${month}.pdf`, await pdfOf(month)] as const));
  await dropFile(panel, '2026.zip', zipSync(Object.fromEntries(files)));
  await button(panel, 'Read all 12 files').click();
  await expect(verdict(panel)).toContainText('60 rows from 12 files', { timeout: 60_000 });
}

test('twelve statements, one of them a scan, become one workbook that names each row’s file and whose balances agree', async ({
  panel,
}) => {
  await readYear(panel, (month) => {
    const { marks } = statement(month);
    return month === 2 ? scannedPdf([{ scan: scanOf(marks, { degrees: 1 }) }]) : writePdf([marks]);
  });
  await expect(verdict(panel)).toHaveText('Complete 60 rows from 12 files');
  await cell(panel, '-39.46').click();
  await expect(panel.getByText('Recognised in the picture, and proved by the balances.')).toBeVisible();
  await expect(panel.getByText('The minus sign is not printed.')).toBeVisible();
  await expect(panel.getByRole('img', { name: /lit up/ })).toBeVisible();
  await expectAccessible(panel, 'statements-proved');

  const [download] = await Promise.all([panel.waitForEvent('download'), button(panel, 'Excel').click()]);
  const [header, ...rows] = sheetOf(await readFile(await download.path()));
  expect(header).toEqual(['File', 'Date', 'Details', 'Amount', 'Balance', 'unsure']);
  expect(rows.map(([file, , payee, amount]) => [file, payee, amount])).toEqual(
    MONTHS.flatMap((month) => statement(month).rows.map((row) => [`${month}.pdf`, ...row])),
  );
  const total = rows.reduce((sum, [, , , amount]) => sum + Number(amount), 0);
  expect(2500.75 + total).toBeCloseTo(Number(rows.at(-1)![4]), 2);
});

test('one altered amount is caught at its row', async ({ panel }) => {
  await readYear(panel, (month) => writePdf([statement(month, month === 7 ? 'Fuel' : undefined).marks]));
  await expect(verdict(panel)).toHaveText('Incomplete 60 rows from 12 files');
  await expect(panel.getByText('7.pdf: The balance breaks at row 4 ("Fuel", 2026-07-22)')).toBeVisible();
  await expectAccessible(panel, 'statements-altered');
  await panel.getByText('12 of 12 files were read.').click();
  const files = panel.getByRole('list', { name: 'Files' }).getByRole('listitem');
  await expect(files.filter({ hasText: 'Incomplete' })).toHaveText([/^7\.pdf/]);
});
