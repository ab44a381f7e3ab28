import { expect, test } from 'vitest';
import type { ElementNode, Tree } from '../../tree/tree.ts';
import { pageIndexOf } from '../page-index/page-index.ts';
import { rowsOfRecord } from '../tables/rows.ts';
import { read } from '../testing.ts';
import { fieldAbove } from './above.ts';
import { DAYS, LAYOUTS, OTHER_DAYS, pageOf, type Group } from './testing.ts';
import { findUnread } from './unread.ts';

const holding = (tree: Tree, text: string) =>
  tree.nodes.find((node) => node.kind === 'text' && node.text.trim() === text)!.parent as ElementNode;

function withFieldFor(tree: Tree, record: any, text: string) {
  const { scope } = rowsOfRecord(pageIndexOf(tree), record, undefined)!;
  const { field } = fieldAbove(scope, holding(tree, text))!.column;
  return { factpin: 1, records: [{ ...record, fields: [...record.fields, { ...field, id: 'above' }] }] };
}

const recordFor = (html: string) =>
  html.includes('<table')
    ? { name: 'entry', table: 'table', fields: [{ id: 'payee', column: 'Payee' }] }
    : { name: 'entry', selector: ':has(> .payee)', fields: [{ id: 'payee', selector: '.payee' }] };
const flat = (groups: Group[]) => groups.flatMap(([above, rows]) => rows.map((payee) => ({ payee, above })));

test.each(Object.entries(LAYOUTS))(
  '%s: any one heading gives the field for all, also on a later page',
  (_name, draw) => {
    for (const [shown, text] of [
      [DAYS, DAYS[0]![0]],
      [DAYS, DAYS[2]![0]],
      [DAYS.slice(0, 1), DAYS[0]![0]],
    ] as const) {
      const html = draw([...shown]);
      const definition = withFieldFor(pageOf(html), recordFor(html), text);
      for (const groups of [DAYS, OTHER_DAYS])
        expect(read(definition, pageOf(draw(groups))).rows, JSON.stringify(definition)).toEqual(flat(groups));
    }
  },
);

const card = (number: string, note: string, names: string[]) =>
  `<div class="order"><p>Order <b>${number}</b></p><ul>${names.map((name) => `<li><span class="payee">${name}</span>`).join('')}</ul>${note && `<p class="note">${note}</p>`}</div>`;
const CARDS = pageOf(
  card('A-1', 'Gift', ['Pen', 'Ink']) + card('A-2', '', ['Pad']) + card('A-3', 'Urgent', ['Clip']),
);

test('a value of a card is read wherever it stands there, and no card borrows from another', () => {
  const values = (text: string) =>
    read(withFieldFor(CARDS, recordFor(''), text), CARDS).rows.map(({ above }) => above);
  expect(values('A-2')).toEqual(['A-1', 'A-1', 'A-2', 'A-3']);
  expect(values('Urgent')).toEqual(['Gift', 'Gift', '', 'Urgent']);
});

test('what is shown and not read is listed with the field that reads it', () => {
  const row = (n: number) =>
    `<tr><td>Book ${'ABC'[n]}<br>Shelf: ${n + 4}<td>$${n}.50<td><a href="/edit/${n}">Edit</a>`;
  const tree = pageOf(`<table><tr><th>Title<th>Fee<th>Action${[0, 1, 2].map(row).join('')}</table>`);
  const record = { name: 'loan', table: 'table', fields: [{ id: 'Title', column: 'Title', line: 1 }] };
  const unread = findUnread(tree, { factpin: 1, records: [record] });
  const whole = {
    factpin: 1 as const,
    records: [{ ...record, fields: [...record.fields, ...unread.map(({ field }) => field)] }],
  };
  expect(read(whole, tree).rows[1]).toEqual({
    Title: 'Book B',
    Shelf: '5',
    Fee: '1.50',
    Action: 'Edit',
    'Action link': 'https://site.example/edit/1',
  });
  expect(findUnread(tree, whole)).toEqual([]);
});

test("the list has the values of the rows' cards too", () => {
  const unread = findUnread(CARDS, { factpin: 1, records: [recordFor('')] });
  expect(unread.map(({ field, example, filled }) => [field.id, example, filled])).toEqual([
    ['order', 'A-1', 4],
    ['note', 'Gift', 3],
  ]);
});
