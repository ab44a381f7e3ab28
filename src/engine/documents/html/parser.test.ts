import fc from 'fast-check';
import { defaultTreeAdapter, parse, serialize } from 'parse5';
import { expect, test } from 'vitest';
import { Dom, type DomTypes } from './dom.ts';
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
  ' id="x"',
  '<a viewbox="1" xlink:href="&lt;">',
  '<b title=">" title="2">',
  '<body id="y">',
  "<i id='z' lang=en>",
  "<u id='z'>",
];
const markup = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' })
  .map((parts) => parts.join(''));

function expectSameTree(source: string) {
  const expected = serialize(parse(source));
  expect(serialize(parseHtml(source, defaultTreeAdapter))).toBe(expected);
  const treeAdapter = new Dom();
  const withoutComments = { ...defaultTreeAdapter, isCommentNode: () => false } as never;
  expect(serialize<DomTypes>(parseHtml(source, treeAdapter), { treeAdapter })).toBe(
    serialize(parse(source), { treeAdapter: withoutComments }),
  );
}

test('any markup gives the tree that parse5 gives', () => {
  fc.assert(fc.property(markup, expectSameTree), { numRuns: 3000 });
});

test('so it does when its tags come again in another setting', () => {
  const repeated = fc.tuple(markup, markup).map(([twice, between]) => twice + between + twice);
  fc.assert(fc.property(repeated, expectSameTree), { numRuns: 1000 });
});
