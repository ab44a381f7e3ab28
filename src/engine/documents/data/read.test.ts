import { describe, expect, test } from 'vitest';
import { batchOf } from '../../formats/testing.ts';
import { exported } from '../../tables/testing.ts';
import { buildTree } from '../../tree/tree.ts';
import { readDocument } from '../open.ts';
import { survivesDamage } from '../testing.ts';

const treeOf = async (text: string, mimeType?: string) =>
  buildTree(await readDocument({ bytes: Buffer.from(text), url: 'file:///test', mimeType }));
const tablesOf = async (text: string, mimeType?: string) => exported(await treeOf(text, mimeType));

describe('CSV', () => {
  const CLEAN = ['Item|Day|Price', 'Tea, green|2027-03-04|3,50', 'Mug|2027-03-05|6,00'];
  const body = (separator: string, end = '\n') =>
    CLEAN.map((row) => row.replaceAll('|', separator) + end).join('');

  test.each([
    ['semicolons', body(';')],
    ['tabs', body('\t', '\r\n')],
    ['bars', body('|', '\r')],
    ['quoted commas', `"${body('","', '"\n"').slice(0, -1)}`],
    ['a named separator', `sep=~\n${body('~')}`],
    ['a separator at each line’s end', body(';', ';\n')],
    ['blank lines', body(';', '\n\n;;\n')],
    ['a title', `\ufeffOrders, March 2027\n${body(';')}`],
    ['a padded title', `Orders;;\n;;\n${body(';')}`],
    ['an account’s details', `Account:;1234\nFrom:;2027-03-01\nTo:;2027-03-31\nOwner:;Ann\n\n${body(';')}`],
    ['a note below', `${body(';')}\nPrices include tax;;\n`],
    ['a repeated header', body(';').replace('Mug', '\nItem;Day;Price\nMug')],
    ['a total', `${body(';')}Total;;9,50\n`],
  ])('with %s', async (_, text) => expect(await tablesOf(text)).toEqual([CLEAN]));

  test.each([
    ['Who,Where\nAnn,Oslo\nBo,\n', ['Who|Where', 'Ann|Oslo', 'Bo|']],
    ['Id,Note\n="007","a ""b""\nc"\n', ['Id|Note', '007|a "b" c']],
    ['Id\tName\n1\t"Blue" Door\n2\t12" pipe\n', ['Id|Name', '1|"Blue" Door', '2|12" pipe']],
    ['Name\nAnn Lee\nBo Berg\n', ['Name', 'Ann Lee', 'Bo Berg']],
    ['Item,Price,Note\nTea,3\nMug,6,new\n', ['Item|Price|Note', 'Tea|3|', 'Mug|6|new']],
  ])('%j', async (text, rows) => expect(await tablesOf(text, 'text/csv')).toEqual([rows]));

  test('without a header, a sparse first record is kept', async () => {
    expect((await tablesOf('Tea,3,,\nMug,6,1,2\nPot,9,1,2\n'))[0]).toHaveLength(4);
  });

  test('a second table is kept apart', async () => {
    expect(await tablesOf(`${body(';')}\nTaxes\nRate;Sum\n19;1,52\n`)).toEqual([
      CLEAN,
      ['Rate|Sum', '19|1,52'],
    ]);
  });

  test.each([
    ['Item,Price\n"Tea\ngreen",3\nNuts, bolts,4\n', /^line 4: The row has 3 values, but the header has 2/],
    ['Item,Price\nTea,3\n"Mug,6\nPot,9\n', /^line 3: A quoted value does not end/],
    [`a,b\n${','.repeat(5_000_001)}`, /5,000,000 slots/],
  ])('refusal %#', (text, message) => expect(treeOf(text)).rejects.toThrow(message));

  test('a file that breaks off in a row is marked', async () => {
    expect((await treeOf(`${body(';')}Pot;2027-0`)).snapshot.isCutOff).toBe(true);
    for (const end of ['', 'Total;9,50', 'Made by the shop'])
      expect((await treeOf((body(';') + end).trimEnd())).snapshot.isCutOff).toBeUndefined();
  });

  test('survives damage', () => survivesDamage(Buffer.from(`Orders\n\n${body(';')}"Pot";;\n\nA;B\n1;2\n`)));
});

describe('JSON', () => {
  const [TEA, MUG] = [
    '{"id": 12345678901234567890, "by": {"name": "Ann"}, "tags": ["a", "b"]}',
    '{"id": 1e3, "by": null, "paid": true}',
  ];
  const ROWS = ['id|by.name|tags|paid', '12345678901234567890|Ann|a, b|', '1000|||true'];

  test.each([
    ['a list', `[${TEA},\n${MUG}]`],
    ['a list inside an answer', `{"ok": true, "data": {"page": 1, "items": [${TEA}, ${MUG}]}}`],
    ['lines', `${TEA}\r\n\r\n${MUG}\r\n`],
  ])('%s', async (_, text) => expect(await tablesOf(text)).toEqual([ROWS]));

  test.each([
    ['{"a": {"n": 1}, "b": {"n": 2}}', ['key|n', 'a|1', 'b|2']],
    ['[["Item", "Price"], ["Tea", 3], ["Mug", 6]]', ['Item|Price', 'Tea|3', 'Mug|6']],
    ['{"item": "Tea", "price": 3}', ['item|price', 'Tea|3']],
    ['[{"id": 1, "lines": [{"n": 2}]}]', ['id|lines', '1|[{"n": 2}]']],
  ])('%s', async (text, rows) => expect(await tablesOf(text)).toEqual([rows]));

  test('a number means the same in any locale', async () => {
    const records = [{ name: 'row', table: 'table', fields: [{ id: 'n', column: 'n', type: 'number' }] }];
    const { facts } = batchOf({ factpin: 1, locale: 'de', records }, await treeOf('[{"n": 1.250}]'));
    expect(facts[0]!.value).toBe('1.250');
  });

  test.each([
    [`${TEA}\n${MUG}\n{"id": `, /^line 3: .*not valid JSON/],
    ['['.repeat(100_000), /64 levels/],
    [`[${Array.from({ length: 1500 }, (_, id) => `{"k${id}": 1}`).join()}]`, /2,000,000 nodes/],
  ])('refusal %#', (text, message) => expect(treeOf(text)).rejects.toThrow(message));

  test('survives damage as lines', () => survivesDamage(Buffer.from(`${TEA}\n${MUG}\n\n${TEA}\n`)));
  test('survives damage', () => survivesDamage(Buffer.from(`{"a": [${TEA}, ${MUG}], "b": [[1], []]}`)));
});
