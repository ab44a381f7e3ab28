import { expect, test } from 'vitest';
import { runOf } from '../export/testing.ts';
import { tablesOf } from '../run/rows.ts';
import { RowFinder, type Query } from './query.ts';
import { numberIn } from './trend.ts';

const ROWS = [
  ['Crème 10', '1,200.50', '3 Jan 2027'],
  ['creme 9', '9007199254740993', '1 Feb 2027'],
  ['Tea', '', '31 Dec 2026'],
  ['Oat', '9007199254740992', ''],
  ['Rye', 'ask', ''],
  ['Salt', '-4', '3 Jan 2027'],
];
const fields = [
  { id: 'name', selector: 'b' },
  { id: 'price', selector: 'i', type: 'number' },
  { id: 'day', selector: 'u', type: 'date' },
];
const run = runOf(
  { records: [{ name: 'row', selector: 'li', key: 'name', fields }] },
  ROWS.map(([name, price, day]) => `<li><b>${name}</b><i>${price}</i><u>${day}</u>`).join(''),
);
const finder = new RowFinder(tablesOf(run)[0]!);

test.each<[Partial<Query>, number[]]>([
  [{ text: ' CREME ' }, [0, 1]],
  [{ text: 'jan 1,200' }, [0]],
  [{ text: 'ask' }, [4]],
  [{ text: '.*' }, []],
  [{ sort: { column: 0, descending: false } }, [1, 0, 3, 4, 5, 2]],
  [{ sort: { column: 1, descending: false } }, [5, 0, 3, 1, 2, 4]],
  [{ sort: { column: 2, descending: true } }, [1, 0, 5, 2, 3, 4]],
  [{ filter: { column: 1, test: 'is', value: '1200.5' } }, [0]],
  [{ filter: { column: 1, test: 'atLeast', value: '9007199254740993' } }, [1]],
  [{ filter: { column: 2, test: 'atMost', value: '2027-01-03' } }, [0, 2, 5]],
  [{ filter: { column: 0, test: 'isNot', value: 'tea' } }, [0, 1, 3, 4, 5]],
  [{ filter: { column: 1, test: 'empty', value: '' } }, [2, 4]],
  [{ filter: { column: 1, test: 'problem', value: '' } }, [4]],
])('%j', (query, expected) => {
  expect(finder.find({ text: '', ...query })).toEqual(expected);
});

test('a filter’s number is never guessed', () => {
  expect(() => finder.find({ text: '', filter: { column: 1, test: 'is', value: '1,5' } })).toThrow(
    /"1,5" is not a number/,
  );
});

test('a number is followed by its record’s key', () => {
  const of = (key: string, field: string) => numberIn(run, { record: 'row', key, parents: [], field })?.value;
  expect([of('Salt', 'price'), of('Tea', 'price'), of('Gone', 'price'), of('Salt', 'name')]).toEqual([
    '-4',
    undefined,
    undefined,
    undefined,
  ]);
});
