import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../refusal.ts';
import { htmlTree } from '../tree/testing.ts';
import { attributeOf, buildTree } from '../tree/tree.ts';
import { readXml } from '../documents/xml.ts';
import { compileCss } from './css.ts';
import { longTable } from './testing.ts';

const tree = htmlTree(`<div class="outer" id="outer"><ul id="list">
  <li id="a" class="x"><b id="a1">Total (net)</b><i id="a2" lang="">it's \\ <b id="a3">due</b></i></li>
  <li id="b" lang="de"><i id="b1">To</i><b id="b2">tal</b></li></ul></div>`);

function ids(selector: string, scope?: string) {
  const within = scope ? compileCss(scope).first(tree) : undefined;
  return compileCss(selector)
    .all(tree, within)
    .map((element) => attributeOf(element, 'id'))
    .join(' ');
}

describe('within a scope', () => {
  test.each([
    ['li', '#a', 'a'],
    ['li b', '#a', 'a1 a3'],
    ['.outer b', '#a', ''],
    ['ul > li', '#a', ''],
    ['.x + li', '#b', ''],
    ['.x ~ li b', '#b', ''],
    [':is(.outer b)', '#a', ''],
    [':scope', '#a', 'a'],
    ['> b, > i > b', '#a', 'a1 a3'],
    [':not(:scope) > b', '#a', 'a3'],
    [':root', '#a', ''],
    ['li:nth-child(2)', '#b', 'b'],
    [':nth-child(2 of ul > li)', '#b', 'b'],
    [':scope:has(+ li)', '#a', 'a'],
    [':has(:scope)', '#a', ''],
  ])('%s in %s finds "%s"', (selector, scope, found) => expect(ids(selector, scope)).toBe(found));

  test('what a query learnt in one scope or tree does not reach the next', () => {
    const query = compileCss('ul i b, ul .x ~ li');
    const item = compileCss('li').first(tree);
    const counts = [query.all(tree), query.all(tree, item), query.all(htmlTree('<p>')), query.all(tree)];
    expect(counts.map(({ length }) => length)).toEqual([2, 0, 0, 2]);
  });
});

test.each([
  ['li:contains(Total)', 'a b'],
  ['b:contains("Total")', 'a1'],
  ['b:contains( "net)" )', 'a1'],
  [String.raw`i:contains('it\'s \\')`, 'a2'],
  ['b:contains("total")', ''],
  ['b:text-starts("Total")', 'a1'],
  ['b:text-starts("net)"), b:text-is("Total")', ''],
  ['b:contains("") + i', 'a2'],
  ['li:not(:contains("due"))', 'b'],
  ['li[lang!=de]', 'a'],
  ['li[lang!="de"] i[lang!=""]', ''],
  ['[title=":contains(\'x\') /*"], #b', 'b'],
])('%s finds "%s"', (selector, found) => expect(ids(selector)).toBe(found));

test('an XML name may be given with its prefix', () => {
  const feed = buildTree(readXml('<r xmlns:dc="urn:dc"><dc:title/><title/></r>', 'about:blank'));
  expect(
    compileCss('dc\\:title')
      .all(feed)
      .map(({ name }) => name),
  ).toEqual(['dc:title']);
});

test.each([
  ['', 'empty'],
  ['a:hover', ':hover is unknown, or has no meaning'],
  ['a::before', 'not an element'],
  ['//a', 'looks like XPath'],
  ['+ tr', 'XPath can reach siblings'],
  [':scope + tr', 'XPath can reach siblings'],
  ['a:contains', 'argument'],
  [':constructor', 'unknown'],
])('"%s" is refused', (selector, cause) => {
  expect(() => compileCss(selector)).toThrow(`"${selector}"`);
  expect(() => compileCss(selector)).toThrow(cause);
});

test('any text is either refused or runs', () => {
  const pieces = 'li b .x #a [ ] ( ) = " \\ : > + ~ , * | :not( :has( :contains( :nth-child( 2n of'.split(
    ' ',
  );
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces, ' ')), (parts) => {
      try {
        compileCss(parts.join('')).all(tree);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
      }
    }),
    { numRuns: 1000 },
  );
});

// A quadratic or exponential way of matching would run for minutes on these.
test('long lists are matched, as a whole and from each row', () => {
  const { tree: table, rows } = longTable(50_000);
  const selectors = [
    'tr:nth-last-child(odd of :has(td))',
    'th ~ tr',
    'tr:has(~ th)',
    'tr:contains("7")',
    'tr + tr',
  ];
  const counts = selectors
    .map(compileCss)
    .map((query) => [query.all(table).length, rows.filter((row) => query.first(table, row)).length]);
  expect(counts).toEqual([
    [25_000, 25_000],
    [0, 0],
    [0, 0],
    [17_195, 17_195],
    [50_000, 0],
  ]);
});

test('deep nesting is matched', () => {
  expect(compileCss(`p ${'div '.repeat(12)}`).all(htmlTree('<div>'.repeat(500)))).toEqual([]);
});
