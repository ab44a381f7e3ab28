import fc from 'fast-check';
import { expect, test } from 'vitest';
import { batchOf, runOf } from '../../formats/testing.ts';
import { findTables } from '../../infer/tables/find.ts';
import { exported } from '../../tables/testing.ts';
import { visibleText } from '../../tree/mapped-text.ts';
import { fileTree, xlsx, type TestCell, type TestSheet } from '../office/testing.ts';

const tablesOf = async (sheet: TestSheet) => exported(await fileTree(xlsx([sheet])));
const shown = async (cell: TestCell, properties = '') =>
  visibleText((await fileTree(xlsx([{ rows: [[cell]] }], { properties }))).root);
const [HEAD, TEA, MUG] = [
  ['Item', 'Price'],
  ['Tea', 3.5],
  ['Mug', 6],
];
const CLEAN = ['Item|Price', 'Tea|3.5', 'Mug|6'];

test.each<[TestCell, string]>([
  [0.1 + 0.2, '0.3'],
  [4006381333931, '4006381333931'],
  [[1234.5, 4], '1,234.50'],
  [[0.0425, 10], '4.25%'],
  [[-3, '0.00;(0.00)'], '(3.00)'],
  [[1234.5, '#,##0.00 [$€-407]'], '1,234.50 €'],
  [[501, '00000'], '00501'],
  [[46450, 14], '2027-03-04'],
  [[46450.4375, 22], '2027-03-04 10:30'],
  [[46450, '[$-407]d. mmmm yyyy'], '4. März 2027'],
  [[1.5, '[h]:mm'], '36:00'],
  [[2, '0;0;0;0;0"'], '2'],
  [[-45.1, '0.00;[Red]0.00'], '-45.10'],
  [[-45.1, '$0.00;[Red]$0.00'], '-$45.10'],
  [[-45.1, '0.00 "Dr";0.00 "Cr"'], '-45.1'],
  [[45.1, '-0.00;0.00'], '45.1'],
  [[-0.004, '0.00'], '-0.004'],
  [[1234567, '#,##0,'], '1234567'],
  [[1234567, '$0.0,,"M"'], '$1234567'],
  [[4006381333931, '0.00E+00'], '4006381333931'],
  [[1234.5678, '#,##0.00 [$€-407]'], '1,234.5678 €'],
  [[0.04255, '0%'], '4.255%'],
  [[4.25, '0.0"%"'], '4.25%'],
  [[1.75, '# ?/?'], '1.75'],
  [[0, '0.00;-0.00;"-"'], '0'],
  [[1e-7, 'General'], '0.0000001'],
  [[5551234567, '(000) 000-0000'], '(555) 123-4567'],
  [[46450, 'd-mmm'], '2027-03-04'],
  [[46450, 'dd/mm/yy'], '2027-03-04'],
  [[-5, 14], '-5'],
])('%j is shown as %s', async (cell, text) => expect(await shown(cell)).toBe(text));

test('the 1904 system moves dates, but not durations', async () => {
  expect(await shown([44988, 14], 'date1904="1"')).toBe('2027-03-04');
  expect(await shown([1.5, '[h]:mm'], 'date1904="1"')).toBe('36:00');
});

test('shared and rich text, booleans, errors and formulas', async () => {
  const strings = '<si><r><t>東</t></r><r><t>京_x0021_</t></r><rPh><t>とう</t></rPh></si>';
  const rawRows =
    '<row><c t="s"><v>0</v></c><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c>' +
    '<c><f>1+1</f><v>2</v></c><c><f>2+2</f></c></row>';
  const [table] = findTables(await fileTree(xlsx([{ rawRows }], { strings })));
  expect(table!.cells).toEqual([['東京!', 'TRUE', '#N/A', '2', '=2+2']]);
});

test.each<[string, TestSheet]>([
  ['a title and a note', { rows: [['Prices'], [], HEAD, TEA, MUG, [], ['Source: our books']] }],
  ['a merged title', { rows: [['Prices'], HEAD, TEA, MUG], after: '<mergeCell ref="A1:XFD1"/>' }],
  ['blank rows', { rows: [[], HEAD, [], TEA, [], [], MUG] }],
  ['a blank column', { rows: [HEAD, TEA, MUG].map(([a, b]) => [null, a!, null, b!]) }],
  ['a repeated header', { rows: [HEAD, TEA, [], HEAD, MUG] }],
  ['a total after a blank row', { rows: [HEAD, TEA, MUG, [], ['Total', 9.5]] }],
  ['a hidden row', { rows: [HEAD, TEA, ['Old', 1], MUG], hiddenRows: [3] }],
  [
    'a hidden column',
    { rows: [HEAD, TEA, MUG].map((row) => ['x', ...row]), before: '<col min="1" max="1" hidden="1"/>' },
  ],
  [
    'a far cell',
    { rows: [HEAD, TEA, MUG], rawRows: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' },
  ],
  [
    'a row typed under a formatted table',
    { rows: [HEAD, TEA, MUG, ['Prices of March']], table: 'ref="A1:B2"' },
  ],
  ['a formatted table', { rows: [HEAD, TEA, MUG, ['All', 2]], table: 'ref="A1:B4" totalsRowCount="1"' }],
])('%s changes no row', async (_, sheet) => expect(await tablesOf(sheet)).toEqual([CLEAN]));

test('tables below and beside each other are kept apart', async () => {
  const rows = [
    [...HEAD, null, 'Region', 'Shops'],
    [...TEA, null, 'North', 2],
    [...MUG, null, 'South', 3],
    [],
    ['*Who', '*Where'],
    ['Ann', 'Oslo'],
  ];
  expect(await tablesOf({ rows })).toEqual([
    CLEAN,
    ['Region|Shops', 'North|2', 'South|3'],
    ['Who|Where', 'Ann|Oslo'],
  ]);
});

test('a spacer column between two halves does not end the table', async () => {
  const rows = [
    ['Orders'],
    ['Code', 'Item', null, 'Group', 'Price'],
    ['A', 'Tea', null, 'Food', 3],
    ['B', 'Mug', null, 'Home', 6],
  ];
  expect(await tablesOf({ rows })).toEqual([['Code|Item|Group|Price', 'A|Tea|Food|3', 'B|Mug|Home|6']]);
});

test('nor does it after a column that has only its name', async () => {
  const rows = [
    ['Code', 'Note', null, ...HEAD],
    ['A', null, null, ...TEA],
    ['B', null, null, ...MUG],
  ];
  expect(await tablesOf({ rows })).toEqual([['Code|Note|Item|Price', 'A||Tea|3.5', 'B||Mug|6']]);
});

test('a month that heads a column keeps its name', async () => {
  const rows: TestCell[][] = [['*Item', [46447, 'mmm-yy']], TEA, MUG];
  expect(await tablesOf({ rows, table: 'ref="A1:B3"' })).toEqual([['Item|Mar-27', 'Tea|3.5', 'Mug|6']]);
});

test('hidden rows are counted in the verdict', async () => {
  const tree = await fileTree(
    xlsx([{ rows: [HEAD, TEA, ['Old', 1], ['Older', 2], MUG], hiddenRows: [3, 4] }]),
  );
  const records = [{ name: 'row', table: 'table', fields: [{ id: 'item', column: 'Item' }] }];
  expect(runOf({ factpin: 1, records }, tree).verdict).toMatchObject({
    result: 'unverified',
    doubts: [{ code: 'hidden_rows', message: expect.stringMatching(/^2 hidden or filtered rows.*row 3/) }],
  });
});

test('a frozen or filtered first row is the header', async () => {
  const rows = [
    ['Who', 'Where'],
    ['Ann', 'Oslo'],
  ];
  for (const before of ['<pane ySplit="1" state="frozen"/>', '<autoFilter ref="A1:B2"/>'])
    expect(await tablesOf({ rows, before })).toEqual([['Who|Where', 'Ann|Oslo']]);
});

test('merged cells span, and a hidden sheet keeps its number', async () => {
  const rows = [
    ['Route', 'Fare'],
    [null, 'Adult', 'Child'],
    ['North', 9, 4],
    ['South', 8, 'covered'],
  ];
  const after = ['A1:A2', 'B1:C1', 'C3:C4'].map((ref) => `<mergeCell ref="${ref}"/>`).join('');
  const tree = await fileTree(
    xlsx([
      { rows: [HEAD, TEA], state: 'veryHidden' },
      { rows, after },
    ]),
  );
  expect(exported(tree)).toEqual([['Route|Fare / Adult|Fare / Child', 'North|9|4', 'South|8|4']]);
  expect(findTables(tree)[0]!.pageNumber).toBe(2);
});

test('stored numbers and dates mean the same in any locale', async () => {
  const rows: TestCell[][] = [
    ['Sum', 'Day'],
    [
      [1234, 3],
      [46450, 'm/d/yy'],
    ],
    [1.234, [46451, 'm/d/yy']],
    ['1.234', '6.3.2027'],
  ];
  const fields = [
    { id: 'sum', column: 'Sum', type: 'number' },
    { id: 'day', column: 'Day', type: 'date' },
  ];
  const definition = { factpin: 1, locale: 'de-DE', records: [{ name: 'row', table: 'table', fields }] };
  const { facts } = batchOf(definition, await fileTree(xlsx([{ rows }])));
  const valuesOf = (id: string) => facts.filter(({ field }) => field === id).map(({ value }) => value);
  expect(valuesOf('sum')).toEqual(['1234', '1.234', '1234']);
  expect(valuesOf('day')).toEqual(['2027-03-04', '2027-03-05', '2027-03-06']);
});

test('however cells are scattered, each is in the snapshot once', async () => {
  const row = fc.array(fc.constantFrom<TestCell>(null, null, 'Item', '*Head', 7), { maxLength: 7 });
  await fc.assert(
    fc.asyncProperty(fc.array(row, { maxLength: 9 }), async (rows) => {
      const { nodes } = await fileTree(xlsx([{ rows }]));
      expect(nodes.filter(({ kind }) => kind === 'text')).toHaveLength(rows.flat().filter(Boolean).length);
    }),
  );
});
