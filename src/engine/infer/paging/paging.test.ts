import { expect, test } from 'vitest';
import { times, title } from '../../../../fixtures/pages/furniture.ts';
import { compileCss } from '../../select/css.ts';
import { htmlTree } from '../../tree/testing.ts';
import { findPaging } from './paging.ts';
import { positionsOf, read } from '../testing.ts';

const pageWith = (after: string, before = '') =>
  htmlTree(
    `${before}<ul id="list">${times(5, (n) => `<li>${title(n)} <a href="/${n}">Next</a></li>`)}</ul>${after}`,
  );
const offerOn = (tree: ReturnType<typeof pageWith>) => findPaging(tree, compileCss('#list > li').all(tree));

test.each([
  ['next', '<a href="/a">1</a><a lang="it" rel="next" href="/b">2</a>'],
  ['next', '<div class="pager"><a lang="it" href="/b">Nächste Seite »</a></div>'],
  [
    'next',
    '<nav aria-label="Pagination"><a href="/a">1</a><a lang="it" href="/b">›</a><a href="/z">»</a></nav>',
  ],
  ['next', '<ul><li class="next"><a lang="it" href="/b"><svg></svg></a></li></ul>'],
  ['next', '<button lang="it" aria-label="Go to next page"></button>'],
  ['next', '<p><a lang="it" href="/b">次へ</a></p>'],
  ['more', '<button lang="it">Voir plus de produits</button>'],
])('%s: %s', (type, html) => {
  const { paging } = offerOn(pageWith(html));
  expect(paging?.type).toBe(type);
  // On the second page, a way back stands before the way on.
  const second = pageWith(html.replace(/<(a|button|li)[ >]/, '<$1 class="back">Back</$1>$&'));
  expect(positionsOf(second, (paging as { selector: string }).selector)).toEqual(
    positionsOf(second, '[lang=it]'),
  );
});

test('numbered links give a parameter', () => {
  expect(offerOn(pageWith('<a href="?sort=1&p=2">2</a><a href="?sort=1&p=3">3</a>')).paging).toEqual({
    type: 'parameter',
    name: 'p',
  });
});

test.each([
  '<div class="carousel"><button aria-label="Next"></button></div>',
  '<button disabled>Next</button>',
])('no paging: %s', (html) => {
  expect(offerOn(pageWith(html)).paging).toBeUndefined();
});

test.each([
  ['<p>Showing <b>1–5</b> of <b>227</b></p>', '227'],
  ['<p>1 bis 5 von 1.204 Artikeln</p>', '1.204'],
  ['<h1>2,011 jobs in Midvale</h1>', '2,011'],
  ['<p>Page 1 of 34</p>', undefined],
  ['<p>About 9,000 results</p>', undefined],
  ['<p>20 items per page</p>', undefined],
  ['<p>2 items</p>', undefined],
])('the count in %s', (html, count) => {
  const tree = pageWith('', html);
  const { expectedCount } = offerOn(tree);
  expect(
    expectedCount && read({ factpin: 1, fields: [{ id: 'n', ...expectedCount }] }, tree).rows[0]!.n,
  ).toBe(count);
});
