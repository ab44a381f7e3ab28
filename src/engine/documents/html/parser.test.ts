import fc from 'fast-check';
import { parse, serialize } from 'parse5';
import { expect, test } from 'vitest';
import { parseHtml } from './parser.ts';

const PIECES = [
  ...'< > </ /> <! <!-- --> - = " \' & ; &amp; &lt &#13; &#x1F600; \0 \r \n \r\n \t 😀 \ud83d é a B x-1 ]]> <![CDATA['.split(
    ' ',
  ),
  ...'p b a pre table tr td colgroup select option head body html script style title textarea svg template'
    .split(' ')
    .flatMap((name) => [`<${name}>`, `</${name}>`, `<${name} `]),
  ' ',
  ' two words ',
  ' class="',
  ' dataID="a b"',
];
const markup = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' })
  .map((parts) => parts.join(''));

function expectSameTree(source: string) {
  expect(serialize(parseHtml(source))).toBe(serialize(parse(source)));
}

test('any markup gives the tree that parse5 gives', () => {
  fc.assert(fc.property(markup, expectSameTree), { numRuns: 3000 });
});

test('so it does where parse5 drops what it has read, after 64 kB', () => {
  const padded = fc
    .tuple(fc.nat(60), markup)
    .map(([short, rest]) => `<p>${'x'.repeat(65_533 - short)}${rest}`);
  fc.assert(fc.property(padded, expectSameTree), { numRuns: 60 });
});
