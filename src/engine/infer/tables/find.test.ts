import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ORIGIN } from '../../formats/testing.ts';
import { htmlTree } from '../../tree/testing.ts';
import { dataTables } from '../../tables/data-tables.ts';
import { tableDefinition } from './definition.ts';
import { findTables } from './find.ts';
import { tableRuns } from './runs.ts';
import { exported, table } from '../../tables/testing.ts';

const PRICES = table('#Item|#Price', 'Tea|3.50');

test('a table has its cells, spans, styles and Markdown', () => {
  const html = table('#{rowspan=2}Route|#{colspan=2}Fare', '#Adult|#Child', '<h3>N&vert;*1*</h3>|9.50');
  expect(findTables(htmlTree(html))).toEqual([
    {
      tableId: 'table-1',
      pageNumber: 1,
      columns: ['Route', 'Fare / Adult', 'Fare / Child'],
      cells: [
        ['Route', 'Fare', 'Fare'],
        ['Route', 'Adult', 'Child'],
        ['N|*1*', '9.50', ''],
      ],
      spans: [
        { row: 0, col: 0, rowSpan: 2, colSpan: 1 },
        { row: 0, col: 1, rowSpan: 1, colSpan: 2 },
      ],
      cellStyles: [{ row: 2, col: 0, headingLevel: 3 }],
      markdown: '| Route | Fare / Adult | Fare / Child |\n| --- | --- | --- |\n| N\\|\\*1\\* | 9.50 |  |',
    },
  ]);
});

test('tables that lay out a page, and hidden ones, are left out', () => {
  const layout = table('Logo|Search', `Menu|<h1>Prices</h1>${PRICES}`, 'Terms|Contact');
  const others = `${table('Back|Next')}<div hidden>${PRICES}</div>${PRICES.replace('>', ' role=presentation>')}`;
  expect(exported(htmlTree(others + layout))).toEqual([['Item|Price', 'Tea|3.50']]);
});

test('an ARIA grid drawn with tables is one table', () => {
  const html = `${PRICES}<div role="grid">${table('#A|#B')}${table('1|2', '3|4')}</div>`;
  expect(exported(htmlTree(html))).toEqual([
    ['Item|Price', 'Tea|3.50'],
    ['A|B', '1|2', '3|4'],
  ]);
});

test('a definition names columns by header, and by position where that is blank or repeated', () => {
  const tree = htmlTree(table('#|#Item|#Sum|#Sum', '1|Tea|2|3').replace('>', ' id=prices>'));
  const fields = [
    { id: 'Column 1', column: 1 },
    { id: 'Item', column: 'Item' },
    { id: 'Sum', column: 3 },
    { id: 'Sum_2', column: 4 },
  ];
  expect(tableDefinition(tree, 'table-1').records).toEqual([{ name: 'table-1', table: '#prices', fields }]);
  expect(
    tableRuns(tree, ORIGIN)[0]!.run.batches[0]!.facts.find(({ value }) => value === 'Tea')!.evidence,
  ).toMatchObject({
    wording: 'Tea',
    location: { nodePath: '/html/body/table/tbody/tr[2]/td[2]', row: 1, column: 1 },
  });
});

test('a long text in a wide span is refused before it is multiplied', () => {
  const starts = Array(999).fill('x').join('|');
  const html = table(starts, `{colspan=999}${'long '.repeat(30_000)}`, starts);
  expect(() => findTables(htmlTree(html))).toThrow(/100 MB/);
});

test('any table runs as a definition, completely and with a record for each data row', () => {
  const text = fc.constantFrom('', 'Item', 'Total', '3.50', '2027', '__proto__', '<b>A</b>', '<img>', '▲');
  const attributes = fc.constantFrom('', '', '{colspan=2}', '{rowspan=2}', '{hidden}', '{rowspan=0}');
  const cell = fc.tuple(fc.constantFrom('', '#'), attributes, text).map((parts) => parts.join(''));
  const cells = fc.array(cell, { minLength: 1, maxLength: 4 }).map((each) => each.join('|'));
  const row = fc.oneof(
    { arbitrary: cells, weight: 6 },
    { arbitrary: fc.constantFrom('<thead>', '<tbody>', '<tfoot>'), weight: 1 },
  );
  fc.assert(
    fc.property(fc.array(row, { maxLength: 7 }), (rows) => {
      const tree = htmlTree(table(...rows));
      const counts = tableRuns(tree, ORIGIN).map(({ run }) => run.complete && run.batches[0]!.records.length);
      expect(counts).toEqual(dataTables(tree).map(({ dataRows }) => dataRows.length));
      expect(findTables(tree)).toHaveLength(counts.length);
    }),
    { numRuns: 200 },
  );
});
