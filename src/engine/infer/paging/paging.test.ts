import { expect, test } from 'vitest';
import { times, title } from '../../../../fixtures/pages/furniture.ts';
import { htmlTree } from '../../tree/testing.ts';
import { suggest } from '../suggest.ts';
import { read } from '../testing.ts';

const pageWith = (around: string) =>
  htmlTree(
    `<h1>Invoices</h1><ul id="list">${times(5, (n) => `<li>${title(n)} <a href="/${n}">Next</a></li>`)}</ul>${around}`,
  );
const suggestedFor = (around: string) => suggest(pageWith(around))[0]!.definition;

test.each([
  ['next', '<a href="/a">1</a><a rel="next" href="/b">2</a>'],
  ['next', '<a href="?sort=1&p=2">2</a><a href="?sort=1&p=3">3</a>'],
  ['next', '<ul><li class="next"><a href="/b"><svg></svg></a></li></ul>'],
  ['next', '<a href="?page=1">Previous</a> <button disabled>Next</button>'],
  ['more', '<button>Voir plus de produits</button>'],
  ['scroll', '<p>Showing 5 of 80</p>'],
  [undefined, '<div class="carousel"><button aria-label="Next"></button></div>'],
  [undefined, ''],
])('the paging is %s with %s', (type, html) => {
  expect(suggestedFor(html).paging).toEqual(type && { type });
});

test.each([
  ['<p>Showing <b>1–5</b> of <b>227</b></p>', '<p>Showing <b>6–10</b> of <b>1,227</b></p>', '1,227'],
  ['<p>1 bis 5 von 1.204 Artikeln</p>', '<p>1 bis 1 von 1 Artikel</p>', '1'],
  ['<p class="paginator">1 <a href="?p=2">2</a> 230 invoices</p>', '<p class="paginator">1 invoice</p>', '1'],
  ['<p class="range">(1-5/230)</p>', '<p class="range">(6-10/231)</p>', '231'],
])('the count of %s is read from a later page', (today, later, count) => {
  const { expectedCount } = suggestedFor(today);
  expect(read({ factpin: 1, fields: [{ id: 'n', ...expectedCount }] }, pageWith(later)).rows[0]!.n).toBe(
    count,
  );
});
