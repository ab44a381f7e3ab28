import { describe, expect, test } from 'vitest';
import { batchOf } from '../formats/testing.ts';
import { htmlTree } from '../tree/testing.ts';
import { buildTree } from '../tree/tree.ts';
import { findColumn } from './header.ts';
import { exported, table } from './testing.ts';

const read = (rows: string[]) => exported(htmlTree(table(...rows)))[0];
const HEAD = '#Item|#Price';
const BODY = ['Tea|3.50', 'Mug|6.50'];
const CLEAN = ['Item|Price', ...BODY];

describe('gives the same rows as a clean table', () => {
  test.each([
    ['a spanning title', ['#{colspan=2}Prices', HEAD, ...BODY]],
    ['a title that spans too far', ['<thead>', '#{colspan=99}Prices', HEAD, '<tbody>', ...BODY]],
    ['a title in the first cell', ['Prices|', '|', 'Item|Price', ...BODY]],
    ['a short title in the thead', ['<thead>', '#Prices', HEAD, '<tbody>', ...BODY]],
    ['a plain td header', CLEAN],
    ['a bold td header', ['<b>Item</b>|{style="font-weight: 700"}Price', ...BODY]],
    ['a thead that is never closed', ['<thead>', HEAD, ...BODY]],
    ['a thead after the body', ['<tbody>', ...BODY, '<thead>', HEAD]],
    ['a second thead', ['<thead>', HEAD, '<tbody>', BODY[0]!, '<thead>', '#Ware|#', '<tbody>', BODY[1]!]],
    ['a row of filters', ['<thead>', HEAD, '<input value=t>|<input>', '<tbody>', ...BODY]],
    ['blank and spacer rows', [HEAD, '&nbsp;|', BODY[0]!, '<img height=1>|', BODY[1]!]],
    ['a hidden row', [HEAD, '<tr hidden><td>Old<td>1</tr>', ...BODY]],
    ['a hidden column', ['#{hidden}Id|#Item|#Price', ...BODY.map((row) => `{hidden}7|${row}`)]],
    ['a repeated header', [HEAD, BODY[0]!, 'ITEM|Price', BODY[1]!, HEAD]],
    ['section rows', [HEAD, '#Drinks|#', BODY[0]!, '{colspan=2}Tableware', BODY[1]!]],
    ['a footer', [HEAD, ...BODY, '<tfoot>', 'All|99']],
    ['a total that adds up', [HEAD, ...BODY, 'Total:|10.00']],
    ['a total in bold', [HEAD, ...BODY, '<b>Summe</b>|<b>11,90</b>']],
    ['subtotals', [HEAD, BODY[0]!, 'Subtotal|3.50', BODY[1]!, 'Subtotal|6.50', 'Grand total|10.00']],
    ['header cells throughout', [HEAD, '#Tea|#3.50', '#Mug|#6.50']],
  ])('%s', (_, rows) => expect(read(rows)).toEqual(CLEAN));
});

describe('keeps as a record', () => {
  test.each([
    ['a product named Total Care, though it adds up', [...CLEAN, 'Total Care|10.00']],
    ['a company named Total', [...CLEAN, 'Total|4.20']],
    ['a company named Total in third place', ['Name|Rank|Sales', 'Shell|1|100', 'BP|2|90', 'Total|3|80']],
    ['a row with one value', [...CLEAN, 'Spoon|']],
    ['two equal rows', [...CLEAN, BODY[1]!]],
  ])('%s', (_, rows) => expect(read(rows)).toEqual(rows));

  test('a row header without values, right under the header', () =>
    expect(read([HEAD, '#Spoon|', ...BODY])).toEqual(['Item|Price', 'Spoon|', ...BODY]));

  test('a row of form controls', () =>
    expect(read([HEAD, '<input value=Tea>|<input value=3>'])).toEqual(['Item|Price', 'Tea|3']));
});

describe('finds no header in', () => {
  test.each([
    ['records alone', BODY],
    ['records that start with a bold one', ['<b>Tea</b>|<b>3.50</b>', 'Mug|6.50']],
    ['records whose first has no price', ['Tea|n/a', 'Mug|6.50', 'Pot|9.00']],
    ['words alone', ['Ann|Oslo', 'Bo|Lund']],
    ['properties', ['Finish|Black', 'Mass|30 g', 'Height|20 cm']],
    ['a person', ['Name|Alice', 'Age|30', 'Zip|12345']],
    ['an order summary', ['#Shipping|Free of charge', '#Tax|1.00', '#Total|1.00']],
  ])('%s', (_, rows) =>
    expect(read(rows)).toEqual(['Column 1|Column 2', ...rows.map((row) => row.replace(/#|<.*?>/g, ''))]),
  );
});

test('stacked headers are joined, whether of th or td', () => {
  const rows = ['#{rowspan=2}Route|#{colspan=2}Fare', '#Adult|#Child', 'North|9.50|4.00'];
  const expected = ['Route|Fare / Adult|Fare / Child', 'North|9.50|4.00'];
  expect(read(rows)).toEqual(expected);
  expect(read(rows.map((row) => row.replaceAll('#', '')))).toEqual(expected);
});

test('years can be headers, and notes can stand above one', () => {
  const rows = ['Region|2026|2027', 'North|12|14', 'South|7|9'];
  expect(read(['Account:|4471|', ...rows])).toEqual(rows);
});

test('a td header alone makes no record', () => expect(read(['Item|Price'])).toEqual(['Item|Price']));

test('one overlong row does not unseat the header', () =>
  expect(read([...CLEAN, 'Pot|9.00|a|b'])![0]).toBe('Item|Price|Column 3|Column 4'));

test('tax between a subtotal and the total is part of the footer', () => {
  const rows = ['Item|Qty|Price', 'Tea|1|3.50', 'Mug|1|6.50'];
  const footer = ['Subtotal|10.00', 'Tax|1.90', 'Total|11.90'].map((row) => `{colspan=2}${row}`);
  expect(read([...rows, ...footer])).toEqual(rows);
});

describe('a PDF table that runs over pages', () => {
  const pdf = (...parts: string[][]) => {
    const html = parts.map((rows) => table(...rows).replace('<table', '<table data-table=1')).join('');
    return buildTree({ ...htmlTree(html).snapshot, kind: 'pdf' });
  };
  const first = ['<thead>', HEAD, '<tbody>', BODY[0]!];

  test('is one table, with or without a repeated header', () => {
    expect(exported(pdf(first, ['<thead>', HEAD, '<tbody>', BODY[1]!]))).toEqual([CLEAN]);
    expect(exported(pdf(first, ['Pot|Ask us', BODY[1]!]))).toEqual([
      ['Item|Price', BODY[0], 'Pot|Ask us', BODY[1]],
    ]);
  });

  test('is incomplete where a later part has other columns', () => {
    const records = [{ name: 'row', table: 'table', fields: [{ id: 'item', column: 'Item' }] }];
    expect(batchOf({ factpin: 1, records }, pdf(first, ['Mug|x|6.50'])).complete).toBe(false);
  });
});

test('a column is found exactly, else whatever its case, spacing, Unicode form and sort arrow', () => {
  const columns = ['price', 'Price', 'Unit\u00a0 price ▲', 'Cafe\u0301', 'Fare/Adult', ''];
  const found = ['Price', 'PRICE', 'unit price', 'Café', 'Fare / Adult', 'Unit', '▲'];
  expect(found.map((name) => findColumn(columns, name))).toEqual([[1], [0, 1], [2], [3], [4], [], []]);
});
