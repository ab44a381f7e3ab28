// Scans and pictures that are dropped on the panel.
import { BLOT, paymentMarks, scannedPdf, scanOf, SHEET } from '../fixtures/scans.ts';
import { captureFile, cell, drop, litBox, test } from './documents.ts';
import { button, expect, expectAccessible, verdict } from './panel.ts';

const RECOGNITION = { timeout: 60_000 };

test('a picture gives rows that are Unverified, and a doubtful amount is marked, lit up and corrected', async ({
  panel,
}) => {
  await drop(panel, 'March.png', scanOf([...paymentMarks(), BLOT]).toBuffer('image/png'));
  await expect(panel.getByRole('region', { name: 'Preview' })).toContainText('4 rows', RECOGNITION);
  await button(panel, 'Save as a definition').click();
  await captureFile(panel);
  await expect(verdict(panel)).toContainText('Unverified');
  await expect(cell(panel, '-38.07')).not.toHaveClass(/unsure/);

  await panel.locator('[role=gridcell].unsure').click();
  await expect(panel.getByText('This may be misread')).toBeVisible();
  await expect(
    panel.getByRole('img', { name: 'Page 1 of the picture, with the value lit up' }),
  ).toBeVisible();
  const lit = await litBox(panel, SHEET);
  expect(lit.x1).toBeCloseTo(330, -0.5);
  expect(lit.y0).toBeCloseTo(SHEET.height - 112, -0.5);
  expect(lit.ink).toBeGreaterThan(0.1);
  await expectAccessible(panel, 'unsure value');

  await panel.getByLabel('What the picture says').fill('96.00');
  await button(panel, 'Correct').click();
  await expect(panel.getByText('You corrected this.')).toBeVisible();
  await expect(cell(panel, '96.00')).not.toHaveClass(/unsure/);
  await expect(panel.getByRole('img', { name: /of the picture/ })).toBeVisible();
  await cell(panel, '415.99').click();
  await expect(panel.getByLabel('What the picture says')).toHaveValue('415.99');
  await button(panel, 'Confirm').click();
  await expect(panel.getByText('You confirmed this.')).toBeVisible();
  await expect(verdict(panel)).toContainText('Unverified');
});

test('a scanned PDF shows its progress, and can be stopped for another', async ({ panel }) => {
  const scan = scanOf(paymentMarks(), { degrees: 1 });
  await drop(panel, 'long.pdf', await scannedPdf(Array.from({ length: 40 }, () => ({ scan }))));
  await expect(panel.getByText(/Page \d+ of 40/)).toBeVisible(RECOGNITION);
  await expectAccessible(panel, 'recognising');
  await button(panel, 'Stop').click();
  await expect(panel.getByRole('heading', { name: 'Stopped' })).toBeVisible(RECOGNITION);

  await drop(panel, 'short.pdf', await scannedPdf([{ scan }]));
  await expect(cell(panel, '1204.50')).toBeVisible(RECOGNITION);
});
