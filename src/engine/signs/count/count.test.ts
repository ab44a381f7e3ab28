import { expect, test } from 'vitest';
import { times } from '../../../../fixtures/pages/furniture.ts';
import { signsOf, table } from '../testing.ts';

const NEXT = '<a href="?page=2">Next</a>';
const sizes = '<select><option>10<option selected>50</select>';

test.each([
  [227, '<p>Showing <b>1–10</b> of <b>227</b></p>'],
  [1204, '<p>1 bis 10 von 1.204 Artikeln</p>'],
  [12_500, '<p>Résultats 11 à 20 sur 12\u00a0500</p>'],
  [230, '<p>Showing rows 50 - 59 (230 total, Query took 0.0002 seconds.)</p>{list}'],
  [230, '<span>(1-10/230)</span>'],
  [100, '<span>Page 1 of 10 (100 items)</span>'],
  [230, '<span>1..10 out of 230</span>'],
  [230, '<p>230件中 1～10件を表示</p>'],
  [230, '<p>Rivit 1–10 kaikkiaan 230</p>'],
  [80, '<p>Showing 1 to 10 of 80 entries (filtered from 500 total entries)</p>'],
  [19, '<p>Showing 1 to 10 of 19 (2 Pages)</p>'],
  [
    500,
    `<div>Rows per page: ${sizes} <span>1</span> to <span>50</span> of <span>500</span> Page 1 of 10</div>`,
  ],
  [80, '<div><input value="1-10"> / 80</div>'],
  [2026, '<p>1–10 of 2026</p>'],
  [80, "<p>You've viewed 10 of 80 products</p>"],
  [230, `<p class="paginator"><b>1</b> <a href="?p=2">2</a> 230 bills <a href="?all">Show all</a></p>`],
  [230, '<p>230 invoices</p>{list}'],
  [230, '<p>230 invoices found.</p>{list}'],
  [230, `<p>230 bugs found.</p>{list}${NEXT}`],
  [230, `<p>Found 230 tickets</p>{list}${NEXT}`],
  [230, '<p>Your search returned 230 results.</p>{list}'],
  [230, '<div class="pagination">230 topics • Page <b>1</b> of <b>23</b></div>'],
  [230, `<label><input type="checkbox">230 rows</label>${NEXT}`],
  [500, `<ul class="pagination"><li>Total 500<li>${NEXT}</ul>`],
  [500, `<span>共 500 条</span>${NEXT}`],
  [230, '<span>(230 total)</span>{list}'],
  [43, '<h2>Ausleihen (43)</h2>{list}'],
  [43, '<h2>Tickets <span class="badge">43</span></h2>{list}'],
  [
    25,
    '<ul><li class="active"><a href="/l">List (25)</a><li><a href="/t">Trash (90)</a></ul>{list}<b>1</b> <a href="?p=2">2</a> <a href="?p=3">3</a>',
  ],
])('%s in %s', (total, html) => expect(signsOf(html).count?.total).toBe(total));

test.each([
  '<p>Page 1 of 34</p>',
  '<p>About 9,000 results</p>',
  '<p>1–10 of about 9,000</p>',
  '<p>1–10 of 1,000+</p>',
  `<div>Rows per page: <span>10</span> <span>1–10 of many</span> ${NEXT}</div>`,
  `<div>Results 1–10 <a href="?page=2">Next 10</a></div>`,
  '<h2>2026 invoices</h2>{list}',
  '<h2>Invoices (2026)</h2>{list}',
  '<p>March 1–10, 2026</p>{list}',
  '<p>01.03.2026 - 10.03.2026</p>{list}',
  '<p>Delivery in 1-10 days from 49 €</p>',
  '<p>Total 500</p>',
  `<p>Total: $500</p>${NEXT}`,
  `<p>Total: 500.00</p>${NEXT}`,
  `<p>Total 500 kg</p>${NEXT}`,
  `${table().replace('</table>', '<tfoot><tr><td>Total<td>500</table>')}${NEXT}`,
  `<p>9 items</p>${times(3, (n) => `<p class="row">Lamp <b>Qty: ${n + 2}</b></p>`)}`,
  '<p>50 items per page</p>',
  '<p><b>50 items</b> per page</p>',
  `<label>${sizes} rows</label>`,
  '<button>50 rows</button>',
  `<p>10 results</p>${NEXT}`,
  '<p>0 of 100 selected</p>',
  '<p>10 of 25 seats used</p>',
  '<p>25 overdue invoices</p>',
  '<p>120 points</p>',
  '<p>Cart: 12 items</p>',
  '<a href="/all">230 invoices</a>',
  '<ul><li class="active">Issues <span>230</span></ul>{list}',
  '<aside><p>230 results</p></aside>',
  `<h2>Payments</h2>${table(10, '')}<p>1–10 of 99</p>`,
])('no count in %s', (html) => expect(signsOf(html).count).toBeUndefined());

const grid = (declared: number, header: string, firstIndex: number) =>
  `<div role="grid" aria-rowcount="${declared}"><div role="row" ${header}><b role="columnheader">No.</b></div>
  ${times(3, (n) => `<div role="row" class="row" aria-rowindex="${firstIndex + n}">A-${n}</div>`)}</div>`;

test.each([
  [500, grid(501, 'aria-rowindex="1"', 2)],
  [500, grid(501, 'aria-rowindex="1"', 200)],
  [500, grid(500, '', 1)],
  [3, grid(3, 'aria-rowindex="1"', 2)],
  [undefined, grid(-1, 'aria-rowindex="1"', 2)],
  [undefined, grid(4, 'aria-rowindex="1"', 2) + NEXT],
  [80, `<ul>${times(3, (n) => `<li class="row" aria-setsize="80">A-${n}</li>`)}</ul>`],
])('ARIA declares %s rows in %s', (total, html) => expect(signsOf(html).count?.total).toBe(total));

test.each([
  [true, 'Only the first 10 results are shown. Narrow your search.'],
  [true, 'Es werden nur die ersten 10 Treffer angezeigt.'],
  [true, 'The results were truncated.'],
  [true, '1–10 of about 9,000'],
  [false, 'Searches are limited to 500 results.'],
  [false, 'If you get too many results, add a word.'],
  [false, 'Only the last 10 days are shown.'],
])('the page says that it is short: %s for %s', (isShort, notice) => {
  expect(signsOf(`<p>${notice}</p>`).omissions.map(({ code }) => code)).toEqual(
    isShort ? [notice.includes('about') ? 'unread_rows' : 'capped_list'] : [],
  );
});
