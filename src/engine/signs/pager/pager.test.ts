import { expect, test } from 'vitest';
import { times } from '../../../../fixtures/pages/furniture.ts';
import { attributeOf, type ElementNode } from '../../tree/tree.ts';
import { compileControl } from '../controls.ts';
import { findSigns } from '../signs.ts';
import { pageOf, table } from '../testing.ts';

/** Each control that is found must be the element whose `is` names it. The rest is given as "current/last end". */
function pagerOf(html: string, url?: string) {
  const page = pageOf(html, url);
  const { current, last, isAtEnd, ...controls } = findSigns(page).pager ?? {};
  const marks = (element: ElementNode) => attributeOf(element, 'is')?.split(' ') ?? [];
  const marked = page.tree.nodes.flatMap((node) =>
    node.kind === 'element' ? marks(node).map((mark) => [mark, node.index]) : [],
  );
  const found = Object.entries(controls).map(([name, { position }]) => [name, position]);
  expect(Object.fromEntries(found)).toEqual(Object.fromEntries(marked));
  return `${current ?? ''}${last ? `/${last}` : ''} ${isAtEnd ? 'end' : ''}`.trim();
}

const icon = (name: string) => `<i class="${name}"></i>`;
const post = (number: number, text = String(number), is = '') =>
  `<td><a is="${is}" href="javascript:__doPostBack('grid','Page$${number}')">${text}</a>`.replace(
    ' is=""',
    '',
  );

test.each([
  ['1/3', '<b>1</b> <a is="next" href="/invoices/page/2">2</a> <a href="/invoices/page/3">3</a>'],
  [
    '2/3',
    '<a is="first previous" href="?start=0">1</a> | <span>2</span> | <a is="next" href="?start=20">3</a>',
    '/invoices?start=10',
  ],
  [
    '3/3 end',
    '<a is="first" href="?page=0">1</a> <a is="previous" href="?page=1">2</a> 3',
    '/invoices?page=2',
  ],
  [
    '2/3',
    '<a is="first previous" href="?p=1">[1]</a> <a href="?p=2">[2]</a> <a is="next" href="?p=3">[3]</a>',
    '/invoices?p=2',
  ],
  [
    '3/3',
    `<table><tr>${post(1, '1', 'first')}${post(2, '2', 'previous')}<td><span>3</span>${post(4, '...', 'next')}</table>`,
  ],
  ['11/12', `<table><tr>${post(10, '...', 'previous')}<td><span>11</span>${post(12, '12', 'next')}</table>`],
  [
    '1/2',
    '<ul class="pagination"><li class="disabled"><a href="#">«</a><li class="active"><a href="#">1 <span class="sr-only">(current)</span></a><li><a is="next" href="#">2</a><li><a href="#">»</a></ul>',
  ],
  [
    '2/2 end',
    '<ul class="pagination"><li><a is="previous" href="?page=1">‹</a><li><a is="first" href="?page=1">1</a><li class="active"><a href="?page=2">2</a><li><a href="?page=2">›</a></ul>',
  ],
  [
    '1/9',
    '<div class="pages"><a href="?page=9">Prev</a> <b>1</b> <a href="?page=2">2</a> … <a href="?page=9">9</a> <a is="next" href="?page=2">Next</a> Per page: <b>10</b>, <a href="?n=50">50</a></div>',
  ],
  [
    '2/50',
    `<div class="x-pagination"><button is="previous" class="btn-prev">${icon('x-icon')}</button><ul class="x-pager"><li is="first" class="number">1<li class="number active">2<li class="number">3<li class="more btn-quicknext"><li class="number">50</ul><button is="next" class="btn-next"></button></div>`,
  ],
  [
    '1/3',
    '<div class="pager"><span class="page current">1</span><span is="next" class="page">2</span><span class="page">3</span></div>',
  ],
  ['1/3', '<div><button disabled>1</button><button is="next">2</button><button>3</button></div>'],
  [
    '1/7',
    '<ul><li title="Previous Page" aria-disabled="true"><button disabled></button><li class="item-active" tabindex="0"><a>1</a><li tabindex="0"><a>2</a><li title="Next 5 Pages" tabindex="0"><a>•••</a><li tabindex="0"><a>7</a><li title="Next Page" tabindex="0"><button is="next"></button></ul>',
  ],
  [
    '1/4',
    '<p>Page: <b>1</b> <a is="next" href="?page=1">2</a> <a href="?page=2">3</a> <a href="?page=3">4</a> <a href="?page=3">last</a>',
  ],
  ['1/3', '<p class="pages"><b>1-10</b> <a is="next" href="?o=10">11-20</a> <a href="?o=20">21-25</a>'],
  ['2/3', '<p><a is="first previous" href="?from=0">0</a> | <b>10</b> | <a is="next" href="?from=20">20</a>'],
  [
    '2/3',
    '<div><button is="first previous">1</button><button class="bg-blue-600">2</button><button is="next">3</button></div>',
  ],
  [
    '1/2',
    '<a href="#" aria-current="page">1 <i>Page 1</i></a><a is="next" href="?page=1">2 <i>Page 2</i></a>',
  ],
  [
    '1/9',
    '<ul class="pager"><li class="active">1<li>2<li aria-label="Next 5 pages" tabindex="0"><li>9</ul><button is="next" aria-label="Next page"></button>',
  ],
])('numbers: %s in %s', (place, html, url?) => expect(pagerOf(html, url)).toBe(place));

test.each([
  ['', '<div is="next" role="button">Next</div>'],
  ['end', '<a is="previous" href="?page=2">Previous</a> <div role="button" aria-disabled="true">Next</div>'],
  ['end', '<a is="previous" href="?page=2">« Zurück</a> <span>Weiter »</span>', '/invoices?page=3'],
  ['', '<a is="next" href="/x">Page suivante</a>'],
  ['', '<a is="previous" href="/a">上一页</a><a is="next" href="/b">下一页</a>'],
  ['', '<a is="next" href="/b">次の20件 &gt;</a>'],
  ['', '<a is="next" href="/b">Следующая →</a>'],
  ['', '<a is="next" href="/b"><img src="/i/7.gif" alt="Nästa sida"></a>'],
  ['', '<a is="next" href="?page=2"><img src="/img/arrow_right.png"></a>'],
  [
    '',
    'View (<a is="previous" href="?dir=prev&offset=181">previous 10</a> | <a is="next" href="?offset=170">next 10</a>) (<a href="?limit=20">20</a> | <a href="?limit=50">50</a>)',
    '/invoices?offset=180',
  ],
  ['', '<a is="next" href="?from=Pear">Next page (Pear)</a>'],
  [
    '',
    '<form method="post"><button is="first" name="go[start]">start</button><button is="previous">previous</button><button is="next">next</button><button>last</button><button>Delete</button></form>',
  ],
  [
    '',
    '<form method="post" action="/list"><input type="hidden" name="pos" value="10"><input is="next" type="submit" value="&gt;" title="Next"></form>',
  ],
  [
    '',
    `<div class="paginator">${[
      ['first', 'angle-double-left'],
      ['previous', 'angle-left'],
      ['next', 'angle-right'],
      ['', 'angle-double-right'],
    ]
      .map(([is, name]) => `<button ${is && `is="${is}"`}>${icon(`fa fa-${name}`)}</button>`)
      .join('')}</div>`,
  ],
  [
    '1',
    `<div><span>1-10 of 42</span><button disabled><i>chevron_left</i></button><button is="next"><i>chevron_right</i></button></div>`,
  ],
  ['1', '<div>1–10 of 42 <span class="prev"></span><span is="next" class="next"></span></div>'],
  ['end', '<div>31–40 of 40 <button is="previous">Previous</button><button>Next</button></div>'],
  [
    '2/9',
    '<div><button is="first">&lt;&lt;</button><button is="previous">&lt;</button><button is="next">&gt;</button><button>&gt;&gt;</button><span>Page <b>2 of 9</b></span></div>',
  ],
  [
    '3/12',
    '<span><a is="previous" href="?paged=2">‹</a><input name="paged" value="3"> of <span>12</span><a is="next" href="?paged=4">›</a></span>',
  ],
  ['1/3', '<label>Page <select><option selected>1<option>2<option>3</select></label>'],
  ['1/4', '<p>Seite 1 von 4</p>'],
  ['1/1 end', '<p>Page 1 of 1 <a href="#">Previous</a> <a href="#">Next</a></p>'],
  ['', '<a is="previous" href="?cursor=a">Previous</a>{list}<a is="next" href="?cursor=b">Next</a>'],
  ['', '<button is="more">Load 20 more</button>'],
  ['', '<button is="more">Weitere Rechnungen anzeigen</button>'],
  ['', '<a is="next" href="?p=2">More</a>'],
  ['end', '<button disabled>Show more</button>'],
  ['', '<div><button is="next" aria-labelledby="tip"></button></div><span id="tip" hidden>Next page</span>'],
  [
    '1/4',
    '<table><tr><td id="prev_p" title="Previous Page"><td>Page <input value="1"> of 4<td is="next" id="next_p" title="Next Page"></table>',
  ],
])('controls: %s in %s', (place, html, url?) => expect(pagerOf(html, url)).toBe(place));

test.each([
  ['', '<a is="next" href="/blog/page/2">« Previous entries</a>', '/blog'],
  [
    '',
    '<a is="next" href="/blog/page/3">« Previous</a> <a is="previous" href="/blog">Next »</a>',
    '/blog/page/2',
  ],
  ['end', '<a is="previous" href="/blog/page/4">Next »</a>', '/blog/page/5'],
  [
    '',
    '<a is="next" href="?until=5">← Older posts</a> <a is="previous" href="?since=9">Newer posts →</a>',
    '/blog',
  ],
])('a blog: %s in %s', (place, html, url) => expect(pagerOf(html, url)).toBe(place));

test.each([
  '',
  '<div class="carousel"><span>1 / 5</span><button aria-label="Previous"></button><button aria-label="Next"></button></div>',
  '<div><button aria-label="Next slide">›</button></div>',
  '<ul class="swiper-pagination"><li class="active"><button>1</button><li><button>2</button></ul>',
  '<a href="/m/2" class="prev">Previous month</a> <a href="/m/4" class="next">Next month</a>',
  '<a href="?month=2026-02">Previous</a> March <a href="?month=2026-04">Next</a>',
  '<a href="/2026/02/">« Previous</a>',
  '<a rel="next" class="next" href="/a-story">How we count sheep</a>',
  '<a href="/a-story" class="next"><small>Next</small> <b>How we count sheep</b></a>',
  '<a href="/account">Back</a>{list}',
  '<b>2024</b> <a href="?y=2025">2025</a> <a href="?y=2026">2026</a>',
  'Size <a href="?size=38">38</a> <a href="?size=39">39</a> <a href="?size=40">40</a>',
  'Show <b>10</b> <a href="?n=25">25</a> <a href="?n=50">50</a>',
  `<table><tr>${times(7, () => '<th>Mo')}<tr><td><b>1</b>${times(6, (n) => `<td><a href="/d/${n}">${n + 2}</a>`)}<tr><td>8<td>9</table>`,
  '<form method="post" action="/order/place"><button>Next</button></form>',
  '<p>Step 2 of 3</p>{list}<button type="button">Back</button><button type="button">Next</button>',
  '<a href="/invoices/next" data-method="post">Next</a>',
  '<a href="/news">See more news</a>',
  '<button>Show more filters</button>',
  '<button aria-haspopup="menu">More</button>',
  '<h2>About us</h2><p>We sell lamps.</p><button>Show more</button>',
  `<h2>Payments</h2>${table(4, '')}<a href="?page=2">Next page</a>`,
  `${table(4, '')}<a href="?page=2">Next page</a><h2>Open</h2>{list}`,
  '<aside><a href="?page=2">Next page</a></aside>',
  '<a hidden href="?page=2">Next page</a>',
])('no pager in %s', (html) => expect(findSigns(pageOf(html)).pager).toBeUndefined());

test('a selector for Next never matches inside a row', () => {
  const links = compileControl('next', 'a:contains("Next")');
  expect(links(pageOf('<a href="?page=2">Next</a>')).next).toEqual(['https://site.example/invoices?page=2']);
  expect(links(pageOf('')).control).toBe('gone');
  expect(links(pageOf('<p class="row"><a href="/7">Next quarter</a></p>')).control).toBe('gone');
});
