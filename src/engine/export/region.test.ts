import { expect, test } from 'vitest';
import { exportWorkbook, type RowFormat } from './export.ts';
import type { Sheet } from './sheet.ts';

const SHEET: Sheet = {
  name: 'Orders',
  columns: [
    { name: 'id', type: 'string' },
    { name: 'weight', type: 'number' },
    { name: 'day', type: 'date' },
  ],
  rows: [
    ['000123', '1.250', '2027-03-04'],
    ['<b>"a"', '12345678901234567', null],
  ],
};
const written = async (format: RowFormat, region?: string) =>
  (await exportWorkbook({ tables: [SHEET] }, format, { region })).text();

test.each([
  [undefined, '000123,1.250,2027-03-04'],
  ['en-US', '"=""000123""",1.250,2027-03-04'],
  ['de-DE', '"=""000123""";1,250;2027-03-04'],
  ['de-CH', '"=""000123""";1.250;2027-03-04'],
])('CSV for the region %s', async (region, line) =>
  expect((await written('csv', region)).split('\r\n')[1]).toBe(line),
);

test('a copy has the region’s decimal mark in its text, and types in its HTML', async () => {
  expect(await written('tsv', 'de')).toContain('000123\t1,250\t');
  const html = await written('html', 'de');
  expect(html).toMatch(/sdnum="1033;0;@"[^>]*>000123<.*sdval="1.250"[^>]*>1,250<.*sdval="46450"/);
  expect(html).toMatch(/@"[^>]*>&#60;b&#62;&#34;a&#34;<.*@"[^>]*>12345678901234567</);
});
