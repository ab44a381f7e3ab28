import { expect, test } from 'vitest';
import { fileTree, xlsx } from '../documents/office/testing.ts';
import { readHtml } from '../documents/html/read.ts';
import { buildTree } from '../tree/tree.ts';
import { listTables } from './list-tables.ts';

const table = (caption: string) =>
  `<table>${caption && `<caption>${caption}</caption>`}<tr><th>Name<th>Count<tr><td>a<td>1<tr><td>b<td>2</table>`;

test('tables go by their captions, unless those are taken', () => {
  const page = readHtml(['Fruit', '', 'Fruit', 'Name'].map(table).join(''), 'https://shop.test/stock');
  const tables = listTables(buildTree(page));
  expect(tables.map(({ name }) => name)).toEqual(['Fruit', 'Table 2', 'Fruit_2', 'Table 4']);
  expect(tables[0]).toMatchObject({
    rowCount: 2,
    definition: { match: { urls: ['https://shop.test/stock'] } },
  });
});

test('a table of a workbook goes by its sheet', async () => {
  const rows = [
    ['*Name', '*Count'],
    ['a', 1],
    ['b', 2],
  ];
  const tables = listTables(await fileTree(xlsx([{ rows }, { rows }])));
  expect(tables.map(({ name, place }) => [name, place])).toEqual([
    ['S0', undefined],
    ['S1', undefined],
  ]);
});
