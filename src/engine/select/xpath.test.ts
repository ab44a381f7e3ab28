import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../refusal.ts';
import { htmlTree } from '../tree/testing.ts';
import { longTable } from './testing.ts';
import { compileXPath } from './xpath.ts';

const tree = htmlTree('<p id="a">one</p><p>two</p>');
const evaluate = (expression: string) => compileXPath(expression).evaluate(tree);

test('nodes and attributes come as targets, and a context can be left', () => {
  const [first, text, second] = tree.nodes.slice(3);
  expect(evaluate('//p[2] | //@id')).toEqual([{ node: first, attribute: 'id' }, { node: second }]);
  expect(compileXPath('../following-sibling::p').evaluate(tree, text)).toEqual([{ node: second }]);
  expect(evaluate('/')).toEqual([{ node: tree.root }]);
});

test.each([
  ['1234567.25 * 2', '2469134.5'],
  ['1 div 10000000', '0.0000001'],
  ['-15 * 100000000000000000000', '-1500000000000000000000'],
  ['string-length("😀a")', '2'],
  ['substring("😀a😀", 2)', 'a😀'],
  ['translate("😀a", "a😀", "😁b")', 'b😁'],
])('%s keeps every digit and character', (expression, value) => expect(evaluate(expression)).toBe(value));

test.each([
  ['', 'ends where'],
  ['//p[@a="x]', 'quote at character 8'],
  ['//p]', '"]" at character 4'],
  ['//p[false() and q:b]', 'prefix "q"'],
  ['//constructor:b', 'prefix "constructor"'],
  ['//p[toString()]', 'no function toString()'],
  ['substring("a")', 'takes 2 or 3 arguments'],
  ['count("a")', 'count() needs nodes'],
  ['$x', 'no variables'],
  ['//comment()', 'keeps no comment()'],
  [`${'('.repeat(101)}1${')'.repeat(101)}`, '100 levels'],
  ['1+'.repeat(1001), 'limit of 2000'],
])('a fault is refused when compiling: %#', (expression, cause) => {
  expect(() => compileXPath(expression)).toThrow(`"${expression}"`);
  expect(() => compileXPath(expression)).toThrow(cause);
});

test('any text is either refused or runs', () => {
  const pieces = `p * / // . .. @ [ ] ( ) 1 'a' | = - , div text() last() count( id( following:: preceding::`;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces.split(' '), ' '), { maxLength: 7 }), (parts) => {
      let query;
      try {
        query = compileXPath(parts.join(''));
      } catch (error) {
        return error instanceof Refusal;
      }
      return query.evaluate(tree) !== undefined;
    }),
    { numRuns: 2000 },
  );
});

// A quadratic way of evaluating would run for minutes on these.
const { tree: table, rows } = longTable(50_000);

test.each([
  ['following-sibling::tr[1]', ''],
  ['preceding-sibling::tr[th][1]', 'Heading'],
  ['preceding-sibling::tr[position() < 3]', '49997'],
  ['preceding::th[1]', 'Heading'],
  ['following::td', ''],
  ['count(preceding-sibling::tr)', '50000'],
  ['count(preceding::td)', '49999'],
  ['../tr[last() - 1]', '49998'],
  ['ancestor::table//th', 'Heading'],
  ['td = //th', 'false'],
])('%s is asked from every row of a long table', (expression, last) => {
  const query = compileXPath(`string(${expression})`);
  expect(rows.map((row) => query.evaluate(table, row)).at(-1)).toBe(last);
});

test('the siblings of all the rows of a long table are counted', () => {
  expect(compileXPath('count(//tr/following-sibling::tr/preceding::td)').evaluate(table)).toBe('49999');
});
