import { expect, test } from 'vitest';
import { batchOf } from '../formats/testing.ts';
import { findDrift } from './drift.ts';
import { addToProfile, type Profile } from './profile.ts';

const DEFINITION = {
  factpin: 1,
  fields: [{ id: 'title', selector: 'h1' }],
  records: [{ name: 'row', selector: 'li', fields: [{ id: 'price', selector: ['b', 'u'] }] }],
};

/** A page has a character for each row: its price, or a dot for none. */
const pageOf = (prices: string, tag = 'b') =>
  `<h1>T</h1>${Array.from(prices, (price) => `<li>-${price === '.' ? '' : `<${tag}>${price}</${tag}>`}`).join('')}`;
const profileOf = (...pages: string[]) =>
  pages.reduce<Profile | undefined>((so, page) => addToProfile(so, batchOf(DEFINITION, page)), undefined)!;
const kinds = (before: string, now: string) =>
  findDrift(profileOf(now), profileOf(before), 'unconfirmed').map(({ kind, field }) => `${kind} ${field}`);

test.each([
  ['12345678', '23456789', []],
  ['12345678', '123456', []],
  ['12345678', '12345', ['fewer_rows null']],
  ['1', '', ['fewer_rows null']],
  ['1234', '....', ['empty price']],
  ['12345678', '12......', ['empty price']],
  ['1.......', '........', []],
  ['1234', '7777', ['constant price']],
  ['12', '77', ['constant price']],
  ['1112', '1111', []],
  ['1111', '2222', []],
  ['1', '2', []],
])('from %j to %j: %j', (before, now, expected) => {
  expect(kinds(pageOf(before), pageOf(now))).toEqual(expected);
});

test('a page’s own field can be lost, and a fallback needs no earlier run', () => {
  expect(kinds(pageOf('123'), pageOf('123').replace('<h1>T</h1>', ''))).toEqual(['empty title']);
  expect(findDrift(profileOf(pageOf('123', 'u')), undefined, 'unconfirmed')).toMatchObject([
    { kind: 'fallback', field: 'price' },
  ]);
});

test('pages add up, and a fall that the site’s count confirms is no drift', () => {
  const good = profileOf(pageOf('11'), pageOf('22'), pageOf('33'));
  expect(findDrift(profileOf(pageOf('123123')), good, 'unconfirmed')).toEqual([]);
  expect(findDrift(profileOf(pageOf('12')), good, 'unconfirmed')[0]!.reason).toBe(
    '"row" fell from 6 to 2 rows.',
  );
  expect(findDrift(profileOf(pageOf('12')), good, 'confirmed')).toEqual([]);
});

test('two values that only their order tells apart are not swapped unnoticed', () => {
  const fields = [1, 2].map((at) => ({ id: `value ${at}`, selector: `b:nth-child(${at})` }));
  const definition = { factpin: 1, records: [{ name: 'row', selector: 'li', fields }] };
  const profile = (...rows: string[]) =>
    addToProfile(undefined, batchOf(definition, rows.map(([a, b]) => `<li><b>${a}</b><b>${b}</b>`).join('')));
  const drift = (...rows: string[]) =>
    findDrift(profile(...rows), profile('aA', 'bB', 'cC', 'dD'), 'unconfirmed').map(({ kind }) => kind);
  expect(drift('Xx', 'Yy', 'Aa', 'Bb')).toEqual(['swapped', 'swapped']);
  expect(drift('xX', 'yY', 'aA', 'bB')).toEqual([]);
  expect(drift('Aa', 'Bb', 'cC', 'dD')).toEqual([]);
});
