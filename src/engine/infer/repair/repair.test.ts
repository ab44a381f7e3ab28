import { expect, test } from 'vitest';
import { firm, price, times, title } from '../../../../fixtures/pages/furniture.ts';
import { batchOf } from '../../formats/testing.ts';
import { htmlTree } from '../../tree/testing.ts';
import { proposeRepairs } from './repair.ts';
import { read } from '../testing.ts';

const list = (row: (n: number) => string, from = 0, top = '') =>
  htmlTree(`<html lang="en">${top}<div id="all">${times(6, row, from)}</div>`);
const oldRow = (n: number) =>
  `<div class="order"><h3>${title(n)}</h3><span class="sum">$${price(n)}</span><dl><dt>Seller</dt>\
<dd class="by">${firm(n)}</dd></dl></div>`;
const good = list(oldRow, 0, '<p class="user">Account 4417</p>');
const fields = [
  { id: 'name', selector: 'h3' },
  { id: 'sum', selector: '.sum', type: 'money' },
  { id: 'seller', selector: '.by' },
];
const body = {
  factpin: 1,
  fields: [{ id: 'user', selector: '.user' }],
  records: [{ name: 'order', selector: '.order', fields }],
};

test('a lost record and its fields are found by last week’s values', () => {
  const row = (n: number) =>
    `<article class="purchase"><b class="tax">$${n}.00</b><b class="amount">$${price(n)}</b>\
<a class="what">${title(n)}</a><i class="shop">${firm(n)}</i></article>`;
  const tree = list(row, 1, '<div><b class="who">Account 4417</b></div>');
  const { repairs, definition } = proposeRepairs(body, good, tree)!;
  expect(repairs.map(({ part }) => part)).toEqual(['user', 'The rows of order', 'name', 'sum', 'seller']);
  expect(read(definition, tree).rows[0]).toEqual({
    user: 'Account 4417',
    name: title(1),
    sum: price(1),
    seller: firm(1),
  });
});

test('where every value is new, a label still finds the field', () => {
  const tree = list(
    (n) => oldRow(n).replace(/<dd.*<\/dd>/, `<dd>Trader ${n}</dd>`),
    20,
    '<p class="user">x</p>',
  );
  const { repairs, definition } = proposeRepairs(body, good, tree)!;
  expect(repairs).toMatchObject([{ part: 'seller', before: { selector: '.by' } }]);
  expect(read(definition, tree).rows[0]!.seller).toBe('Trader 20');
});

test('a renamed header is followed', () => {
  const table = (header: string) =>
    htmlTree(
      `<table><tr><th>Item<th>${header}${times(5, (n) => `<tr><td>${title(n)}<td>${price(n)}`)}</table>`,
    );
  const byHeader = {
    factpin: 1,
    records: [{ name: 'row', table: 'table', fields: [{ id: 'rate', column: 'Rate' }] }],
  };
  expect(proposeRepairs(byHeader, table('Rate'), table('Price'))?.repairs).toMatchObject([
    { after: { column: 'Price' } },
  ]);
});

test('a nested record and its fields are found inside the rows of their parent', () => {
  const orders = (line: (n: number) => string) =>
    list((n) => `<div class="order"><h3>${firm(n)}</h3><div>${times(2 + (n % 2), line, n * 3)}</div></div>`);
  const lineFields = [
    { id: 'what', selector: '.what' },
    { id: 'cost', selector: '.cost' },
  ];
  const lines = { name: 'line', selector: '.line', fields: lineFields };
  const nested = {
    factpin: 1,
    records: [{ name: 'order', selector: '.order', fields: [fields[0]], records: [lines] }],
  };
  const before = orders(
    (n) => `<p class="line"><b class="what">${title(n)}</b> <i class="cost">$${price(n)}</i></p>`,
  );
  const after = orders(
    (n) => `<p class="part"><i class="sum">$${price(n)}</i> <b class="what">${title(n)}</b></p>`,
  );
  const { repairs, definition } = proposeRepairs(nested, before, after)!;
  expect(repairs).toMatchObject([{ part: 'The rows of line' }, { part: 'cost' }]);
  const valuesOf = (...given: Parameters<typeof batchOf>) =>
    batchOf(...given).facts.map(({ value }) => value);
  expect(valuesOf(definition, after)).toEqual(valuesOf(nested, before));
});

test.each([
  ['nothing is broken', good],
  [
    'the value is gone',
    list((n) => oldRow(n).replace(/<span.*span>/, `<b class="tax">$${n}.00</b>`), 0, '<p class="user">x</p>'),
  ],
  [
    'two columns fit',
    list(
      (n) =>
        oldRow(n).replace(
          /<span.*span>/,
          `<b class="list">$${price(n)}</b><b class="paid">$${n ? price(n) : 1}</b>`,
        ),
      0,
      '<p class="user">x</p>',
    ),
  ],
  [
    'the page is another',
    list((n) => `<p class="tip"><b>Tip ${n}</b> <a href="/${n}">Sign in first</a></p>`),
  ],
])('no proposal where %s', (_name, tree) => {
  expect(proposeRepairs(body, good, tree)).toBeUndefined();
});
