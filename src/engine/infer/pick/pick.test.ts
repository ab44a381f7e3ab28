import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COMMERCE, PRODUCT_PAGE } from '../../../../fixtures/pages/commerce.ts';
import { EDITORIAL } from '../../../../fixtures/pages/editorial.ts';
import { times } from '../../../../fixtures/pages/furniture.ts';
import { Unresolved } from '../../refusal.ts';
import { htmlTree } from '../../tree/testing.ts';
import type { Tree } from '../../tree/tree.ts';
import { compilePattern } from '../../values/patterns/pattern.ts';
import { controlSelector } from '../selectors/control.ts';
import { patternForPart } from './part-pattern.ts';
import { pick, type Picked, type PickRequest } from './pick.ts';
import { positionsOf, read } from '../testing.ts';

const shop = htmlTree(Object.values(COMMERCE)[0]!.html);
const click = (tree: Tree, css: string, more: Partial<PickRequest> = {}) =>
  pick(tree, { examples: positionsOf(tree, css).slice(0, 1), ...more }) as Picked;
const column = (tree: Tree, { definition, field }: Picked) =>
  read(definition, tree).rows.map((row) => row[field.id]);

test('one example gives its column and its rows, and the next joins that record', () => {
  const price = click(shop, '.price');
  expect(price.field).toMatchObject({ id: 'price', type: 'money', required: true });
  expect(price.matches).toEqual(positionsOf(shop, '#catalogue .price'));
  expect(price.rows).toEqual(positionsOf(shop, '#catalogue .product-card'));
  const image = click(shop, '.product-card img', { definition: price.definition });
  const link = click(shop, 'h3 a', { definition: image.definition, attribute: 'href' });
  const heading = click(shop, 'h1', { definition: link.definition });
  expect(heading.record).toBeNull();
  expect(read(heading.definition, shop).rows[1]).toEqual({
    title: 'Camping',
    price: '49.17',
    image: 'https://site.example/img/1.jpg',
    link: 'https://site.example/p/1',
  });
});

test('a cell is read by its header', () => {
  const tree = htmlTree(COMMERCE['a statement with a total']!.html);
  const picked = click(tree, 'thead + tbody td:nth-child(3)');
  expect(picked.field).toEqual({ id: 'Payee', column: 'Payee', required: true });
  expect(column(tree, picked)).toHaveLength(8);
});

test('a record may go on in its siblings', () => {
  const tree = htmlTree(EDITORIAL['stories that take two table rows each']!.html);
  const score = click(tree, '.score', { definition: click(tree, '.titleline a').definition });
  expect(column(tree, score).slice(4, 7)).toEqual(['40', '', '58']);
});

test('a labelled value of a page about one thing is a field of the page', () => {
  const picked = click(htmlTree(PRODUCT_PAGE), 'dd');
  expect([picked.record, picked.field.id]).toEqual([null, 'weight']);
  expect(column(htmlTree('<dl><dt>Size<dd>M<dt> Weight <dd>2 kg</dl>'), picked)).toEqual(['2 kg']);
  expect(column(htmlTree('<dl><dt>Weight of the box<dd>9 kg</dl>'), picked)).toEqual(['']);
});

test('further examples widen the column, and rejected ones narrow it', () => {
  const tree = htmlTree(
    `<ul>${times(
      6,
      (n) => `<li>\
<h3>Thing ${'abcdef'[n]}</h3>${n % 3 ? `<b class="cost${n === 4 ? ' guess' : ''}">${n}</b>` : `<i class="offer">${n}</i>`}</li>`,
    )}</ul>`,
  );
  const { definition } = click(tree, 'h3');
  const examples = [positionsOf(tree, 'b')[0]!, positionsOf(tree, 'i')[0]!];
  expect(column(tree, click(tree, 'b', { definition }))).toEqual(['', '1', '2', '', '4', '5']);
  expect(column(tree, click(tree, 'b', { definition, examples }))).toEqual(['0', '1', '2', '3', '4', '5']);
  const rejected = positionsOf(tree, '.guess');
  expect(column(tree, click(tree, 'b', { definition, rejected }))).toEqual(['', '1', '2', '', '', '5']);
});

test('rejecting a match of a new record leaves out its row', () => {
  const picked = click(shop, '.price', { rejected: positionsOf(shop, '#catalogue .is-sold-out .price') });
  expect(column(shop, picked)).toHaveLength(12);
});

test('a selected part makes a pattern that takes no other number', () => {
  const notes = ['Only 3 left', 'Ships in 2 days', 'Only 12 left', 'Sold out'];
  const tree = htmlTree(
    `<ul>${times(4, (n) => `<li><h3>Thing ${'abcd'[n]}</h3><p class="stock">${notes[n]}</p></li>`)}</ul>`,
  );
  const picked = click(tree, '.stock', { part: { text: '3' } });
  expect(picked.field.type).toBe('number');
  expect(read(picked.definition, tree)).toMatchObject({
    complete: true,
    rows: ['3', '', '12', ''].map((stock) => ({ stock })),
  });
});

test('the pattern for any part of any text gives that part back', () => {
  const word = fc.stringMatching(/^[a-c1-3.$(/\\é]{1,4}$/);
  fc.assert(
    fc.property(fc.array(word, { minLength: 2, maxLength: 5 }), fc.nat(), (words, n) => {
      const [text, at] = [words.join(' '), n % words.length];
      const start = words.slice(0, at).join(' ').length + Math.sign(at);
      const pattern = compilePattern(patternForPart(text, start, start + words[at]!.length, [text])!);
      expect([...pattern.captures(text)].map(({ start: from, end }) => text.slice(from, end))).toEqual([
        words[at],
      ]);
    }),
    { numRuns: 40 },
  );
});

test('an element without a value is refused', () => {
  expect(click(htmlTree('<p>a</p><div></div>'), 'div')).toBeInstanceOf(Unresolved);
});

test.each([
  ['<button class="css-1x2y3z" data-testid="all"><i></i></button>', '[data-testid="all"]'],
  ['<button class="css-1x2y3z"><i></i>Show 20 more orders</button>', 'button:contains("more orders")'],
  ['<button aria-label="Open filters"><i></i></button>', 'button[aria-label="Open filters"]'],
])('a control is held by what lasts: %s', (html, selector) => {
  const tree = htmlTree(`<button>Close</button>${html}`);
  expect(controlSelector(tree, positionsOf(tree, 'i')[0]!)).toBe(selector);
});

test('whatever a page calls an element, its selector finds it alone', () => {
  const escape = (text: string) => text.replace(/[&"<]/g, (each) => `&#${each.charCodeAt(0)};`);
  fc.assert(
    fc.property(
      fc.string({ minLength: 1 }),
      fc.constantFrom('class', 'id', 'aria-label', 'data-testid'),
      (text, name) => {
        const tree = htmlTree(`<button>x</button><button ${name}="${escape(text)}">${escape(text)}</button>`);
        const position = positionsOf(tree, 'button')[1]!;
        expect(positionsOf(tree, controlSelector(tree, position))).toEqual([position]);
      },
    ),
  );
});
