import { expect, test } from 'vitest';
import { firm, noun, page, price, prose, times, title } from '../../../../fixtures/pages/furniture.ts';
import { htmlTree } from '../../tree/testing.ts';
import { suggest } from '../suggest.ts';
import { read } from '../testing.ts';

const goods = (n: number) =>
  `<a href="/p/${n}"><img src="/${n}.jpg"></a><h3><a href="/p/${n}">${title(n)}</a></h3><p>$${price(n)}</p>`;
const card = (n: number) => `<div class="card">${goods(n)}</div>`;
const quotes = `<div>${times(5, (n) => `<div class="quote"><b>${firm(n)}</b><p>${prose(n)}</p></div>`)}</div>`;
const picks = times(20, (n) => `<div class="pick">${goods(n)}</div>`, 30);
const range = '{"@type":"Product","name":"Lamps","offers":{"@type":"AggregateOffer","lowPrice":5}}';
const citation = (n: number) =>
  `<li><a href="/r/${n}">${title(n)}</a> <i>${firm(n)}</i> <span>${prose(n)}</span></li>`;
const letter = '<div><h4>Our letter</h4><span>Every Friday</span> <a href="/join">Join</a></div>';

test.each(
  Object.entries({
    'in a box that is named for its filter': `<div class="ajax-filter">${times(9, card)}</div>${quotes}`,
    'beside a carousel that only its arrows mark': `<div>${times(9, card)}</div><div><button aria-label="Previous">\
</button><div>${picks}</div></div>`,
    'above the same cards under a wrapped heading': `<div>${times(9, card)}</div><div><div><h2>Recently viewed</h2>\
</div>${times(5, card, 20)}</div>`,
    'on a page that declares its range as one product': `<script type="application/ld+json">${range}</script><div>${times(9, card)}</div>`,
    'of which each stands twice': `<ul>${times(9, (n) => `<li><div>${goods(n)}</div><div>${goods(n)}</div></li>`)}</ul>`,
    'as the cells of a table': `<table>${times(3, (row) => `<tr>${times(3, (n) => `<td>${goods(n)}</td>`, row * 3)}</tr>`)}</table>`,
    'with every third one marked': `<div>${times(9, (n) => `<div class="card ${n % 3 ? '' : 'bargain'}">${goods(n)}</div>`)}</div>`,
    'with a sign-up box among them': `<div>${times(9, (n) => `${n === 4 ? letter : ''}<div>${goods(n)}</div>`)}</div>`,
    'in a table of figures above its references': `<table><tr><th>Kind<th>Year<th>Count${times(
      9,
      (n) => `<tr>\
<td>${noun(n)}<td>${1990 + n}<td>${n * 17}`,
    )}</table><h2>References</h2><ol>${times(40, citation)}</ol>`,
  }),
)('nine items %s', (_name, body) => {
  const tree = htmlTree(page(`<h1>Lamps</h1>${body}`, { marked: false }));
  expect(read(suggest(tree, 1)[0]!.definition, tree).rows).toHaveLength(9);
});
