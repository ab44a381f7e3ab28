import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { COMMERCE, PRODUCT_PAGE } from '../../../fixtures/pages/commerce.ts';
import { EDITORIAL } from '../../../fixtures/pages/editorial.ts';
import { times } from '../../../fixtures/pages/furniture.ts';
import { readHtml } from '../documents/html/read.ts';
import { htmlTree } from '../tree/testing.ts';
import { buildTree, type Tree } from '../tree/tree.ts';
import { readXml } from '../documents/xml.ts';
import { answerQuestion } from './answer.ts';
import { suggest } from './suggest.ts';
import { read } from './testing.ts';

describe('the main list', () => {
  test.each(Object.entries({ ...COMMERCE, ...EDITORIAL }))('%s', (_name, { html, rows, first }) => {
    const tree = htmlTree(html);
    const suggestions = suggest(tree);
    const results = suggestions.map(({ definition }) => read(definition, tree));
    expect(results[0]!.rows).toHaveLength(rows);
    expect(results[0]!.rows[0]).toMatchObject(first);
    expect(results.map((each) => [each.complete, each.rows.length])).toEqual(
      suggestions.map(({ rowCount }) => [true, rowCount]),
    );
  });
});

test('a definition has a name, a match, a key, and no constant or repeated column', () => {
  const [{ definition, label }] = suggest(
    htmlTree(Object.values(COMMERCE)[0]!.html, 'https://shop.example/c/camping?sort=new'),
  );
  expect(definition).toMatchObject({ name: 'Camping', match: { urls: ['https://shop.example/c/camping'] } });
  const [record] = definition.records!;
  expect(record).toMatchObject({ name: 'product', key: 'sku' });
  expect(record!.fields.map(({ id, required }) => id + (required ? '' : '?')).join(' ')).toBe(
    'title brand price old_price? reviews sku link image',
  );
  expect(label).toBe('15 rows: title, brand, price…');
});

test('a page about one thing gives its JSON-LD and its labelled values', () => {
  const tree = htmlTree(PRODUCT_PAGE);
  const { complete, rows } = read(suggest(tree)[0]!.definition, tree);
  expect(complete).toBe(true);
  expect(rows).toMatchObject([
    {
      sku: '0099',
      price: '3.350',
      availability: 'InStock',
      product_code: '004417',
      released: '2027-03-04',
      foldable: 'No',
    },
  ]);
});

test('a row of two plain cells is a label and its value', () => {
  const tree = htmlTree(
    '<h1>Account</h1><table><tr><td>Holder<td>Amber Works<tr><td>Branch<td>Midvale<tr><td>Opened<td>2027-03-04</table>',
  );
  expect(read(suggest(tree)[0]!.definition, tree).rows).toEqual([
    { title: 'Account', holder: 'Amber Works', branch: 'Midvale', opened: '2027-03-04' },
  ]);
});

test('a few ranges and phrases leave a column of prices typed, and are kept beside it', () => {
  const prices = ['$5.00', 'On request', '$7.00 to $9.50', '$12.00', '$3.25'];
  const shop = (texts: string[]) =>
    htmlTree(
      `<html lang="en">${times(
        texts.length,
        (n) => `<div class="card"><h3>Lamp ${'ABCDE'[n]}</h3>\
<p class="price">${texts[n]}</p></div>`,
      )}`,
    );
  const rowsOf = (tree: Tree) => read(suggest(tree)[0]!.definition, tree).rows;
  expect(rowsOf(shop(prices)).slice(0, 3)).toMatchObject([
    { price: '5.00', price_to: '', price_note: '' },
    { price: '', price_note: 'On request' },
    { price: '7.00', price_to: '9.50' },
  ]);
  expect(rowsOf(shop(prices.with(2, '$7.00')))[1]).toMatchObject({ price: '', price_note: 'On request' });
});

test('items with a badge do not stand for the list', () => {
  const item = (n: number) =>
    `<li class="offer"><h3>Thing ${n}</h3>${
      n % 7
        ? `<div class="deal">\
<a href="/d/${n}">Deal number ${n} of the week</a><b>$${n}.50</b><i>Code X${n}</i></div>`
        : ''
    }</li>`;
  expect(suggest(htmlTree(`<ul>${times(20, item)}</ul>`))[0]!.rowCount).toBe(20);
});

describe('types', () => {
  const tableOf = (columns: string[][], lang = '') =>
    htmlTree(`<html lang="${lang}"><table><tr><th>Name${times(columns.length, (at) => `<th>${'ABC'[at]}`)}
      ${times(columns[0]!.length, (row) => `<tr><td>Row ${'xyz'[row]}${columns.map((column) => `<td>${column[row]}`).join('')}`)}</table>`);

  test.each([
    [['3.350', '1.200', '12,50'], '', ['3350', '1200', '12.50']],
    [['3.350', '1.200', '7'], 'de', ['3350', '1200', '7']],
    [['1.299,00 €', '3.350 €', '5 €'], 'en', ['1299.00', '3350', '5']],
    [['03/04/2027', '25/04/2027', '01/05/2027'], 'en', ['2027-04-03', '2027-04-25', '2027-05-01']],
    [['007', '120', '300'], 'en', ['007', '120', '300']],
    [['(12)', '(7)', '(30)'], 'en', ['12', '7', '30']],
    [['(12.00)', '7.00', '–'], 'en', ['-12.00', '7.00', '']],
    [['1 review', '12 reviews', '3 reviews'], 'en', ['1', '12', '3']],
    [['$12k', '$15k', '$20k'], 'en', ['12000', '15000', '20000']],
    [['A-10', 'A-12', 'A-15'], 'en', ['A-10', 'A-12', 'A-15']],
    [['12€95', '8€50', '1 200€00'], 'fr', ['12.95', '8.50', '1200.00']],
  ])('%j on a page in "%s"', (column, lang, values) => {
    const tree = tableOf([column], lang);
    const [{ definition, questions }] = suggest(tree);
    expect(questions).toEqual([]);
    expect(read(definition, tree)).toMatchObject({ complete: true, rows: values.map((A) => ({ A })) });
  });

  test('raised cents do not multiply a price by a hundred', () => {
    const raised = tableOf([['$12<sup>99</sup>', '$8<sup>50</sup>', '$7<sup>00</sup>']], 'en');
    expect(read(suggest(raised)[0]!.definition, raised).rows.map(({ A }) => A)).toEqual([
      '12.99',
      '8.50',
      '7.00',
    ]);
    const unmarked = tableOf([['$12<b>99</b>', '$8<b>50</b>', '$7<b>00</b>']], 'en');
    expect(suggest(unmarked)[0]!.definition.records![0]!.fields.filter(({ type }) => type)).toEqual([]);
  });

  test('a column with two readings stays text until its question is answered', () => {
    const tree = tableOf(
      [
        ['3.350', '1.200'],
        ['03/04/2027', '05/06/2027'],
      ],
      'en',
    );
    const [{ definition, questions }] = suggest(tree);
    expect(questions).toMatchObject([
      {
        field: 'A',
        example: '3.350',
        readings: [
          { value: '3.350', locale: 'en' },
          { value: '3350', locale: 'de' },
        ],
      },
      {
        field: 'B',
        readings: [
          { value: '2027-04-03', locale: 'en-GB' },
          { value: '2027-03-04', locale: 'en-US' },
        ],
      },
    ]);
    expect(read(definition, tree).rows[0]).toMatchObject({ A: '3.350', B: '03/04/2027' });
    const answered = questions.reduce(
      (each, question) => answerQuestion(each, question, question.readings[1]),
      definition,
    );
    expect(read(answered, tree).rows[0]).toMatchObject({ A: '3350', B: '2027-03-04' });
  });

  test('a neighbouring column settles the reading', () => {
    const tree = tableOf([
      ['3.350', '1.200'],
      ['0,5', '1,25'],
    ]);
    expect(read(suggest(tree)[0]!.definition, tree).rows[0]).toMatchObject({ A: '3350', B: '0.5' });
  });
});

test('the entries of a feed, in their namespaces', () => {
  const entries = times(
    3,
    (n) =>
      `<entry><title>Post ${'abc'[n]}</title><link rel="alternate" href="https://a.example/${n}"/>\
<link rel="edit" href="https://a.example/e/${n}"/><m:views>${n + 5}</m:views><tag>x</tag><tag>y${n}</tag></entry>`,
  );
  const tree = buildTree(
    readXml(
      `<feed xmlns="urn:atom" xmlns:m="urn:m"><title>Feed</title>${entries}</feed>`,
      'https://a.example/feed',
    ),
  );
  const { complete, rows } = read(suggest(tree)[0]!.definition, tree);
  expect([complete, rows.length]).toEqual([true, 3]);
  expect(rows[0]).toMatchObject({ title: 'Post a', link: 'https://a.example/0', views: '5', tag: 'x|y0' });
});

test("a file's table that runs over pages is one record", () => {
  const part = (from: number) =>
    `<table><tr><th>Item<th>Sum${times(3, (n) => `<tr><td>Line ${n}<td>${n}.50`, from)}</table>`;
  const tree = buildTree({
    ...readHtml(`<table><tr><th>To<th>From<tr><td>a<td>b</table>${part(0)}${part(3)}`, 'file:///a.docx'),
    kind: 'docx',
  });
  const { complete, rows } = read(suggest(tree)[0]!.definition, tree);
  expect([complete, rows.length, rows[5]!.Sum]).toEqual([true, 6, '5.50']);
});

test('an empty page has no suggestion', () => {
  expect(suggest(htmlTree('<div id="app"></div>'))).toEqual([]);
});

test('whatever the markup, each suggestion is complete on its own page', () => {
  const words = ['Amber', 'Total:', '12', '3.350', '$4.50', '03/04/2027', '(7)', '2 beds', '–', 'a "b"', ' '];
  const tags = [
    'div',
    'div class="card"',
    'span class="price"',
    'p hidden',
    'li',
    'h3',
    'a href="/x"',
    'a href="javascript:x"',
    'dt',
    'dd',
    'b',
  ];
  const { part } = fc.letrec<{ part: (row: number) => string }>((tie) => ({
    part: fc.oneof(
      { maxDepth: 3 },
      fc
        .array(fc.constantFrom(...words), { minLength: 1, maxLength: 4 })
        .map((texts) => (row: number) => texts[row % texts.length]!),
      fc
        .tuple(fc.constantFrom(...tags), fc.array(tie('part'), { minLength: 1, maxLength: 4 }), fc.nat(6))
        .map(
          ([tag, parts, missing]) =>
            (row: number) =>
              row === missing
                ? ''
                : `<${tag.replace('/x', `/x${row}`)}>${parts.map((each) => each(row)).join('')}</${tag.split(' ')[0]}>`,
        ),
    ),
  }));
  fc.assert(
    fc.property(
      fc.array(part, { minLength: 1, maxLength: 4 }),
      fc.constantFrom('', 'section', 'td'),
      (parts, item) => {
        const row = (n: number) => parts.map((each) => (item === 'td' ? '<td>' : '') + each(n)).join('');
        const tree = htmlTree(
          item === 'td'
            ? `<table><tr><th>A<th>B<th>C${times(5, (n) => `<tr>${row(n)}`)}</table>`
            : times(5, (n) => (item ? `<section>${row(n)}</section>` : row(n))),
        );
        for (const { definition, rowCount } of suggest(tree)) {
          const { complete, rows } = read(definition, tree);
          expect([complete, rows.length], JSON.stringify(definition)).toEqual([true, rowCount]);
        }
      },
    ),
    { numRuns: 50 },
  );
}, 60_000);

test.each([
  ['en', '31/12/26 02/01/27 15/01/27', '2026-12-31'],
  ['en', '12/31/26 01/02/27 01/15/27', '2026-12-31'],
  ['de', '01.12.26 03.12.26 11.12.26', '2026-12-01'],
  ['en', '31-Dec-26 02-Jan-27 15-Jan-27', '2026-12-31'],
  ['en', '26/12/01 26/12/15 27/01/09', '26/12/01'],
  ['de', '01.01.10 01.01.40 01.02.10', '01.01.10'],
  ['ja', '31/12/26 02/01/27 15/01/27', '31/12/26'],
])('years of two digits in %s: %s', (lang, dates, first) => {
  const rows = dates.split(' ').map((date, at) => `<tr><td>${date}<td>${['Rent', 'Water', 'Power'][at]}`);
  const tree = htmlTree(`<html lang=${lang}><table><tr><th>Booked<th>Text${rows.join('')}</table>`);
  const result = read(suggest(tree)[0]!.definition, tree);
  expect([result.complete, Object.values(result.rows[0]!)[0]]).toEqual([true, first]);
});
