import { expect, test } from 'vitest';
import { compile, crawl, extract, rows } from './index.ts';

const url = 'https://parts.example/list';
const written = {
  factpin: 1,
  name: 'Parts',
  records: [{ name: 'part', selector: 'li', fields: [{ id: '__proto__' }] }],
};
const parts = compile(`\ufeff${JSON.stringify(written)}`);

test('text is taken as it is, and bytes by the encoding that they declare', async () => {
  const text = '<meta charset="windows-1252"><li>Café</li>';
  for (const document of [{ text }, { bytes: Buffer.from(text, 'latin1') }])
    expect(JSON.stringify(rows(await extract(parts, { ...document, url })))).toBe('[{"__proto__":"Café"}]');
});

test.each([
  [parts, '<li>a', 'bad_document'],
  [parts, undefined, 'bad_document'],
  [parts, { text: '<li>a' }, 'bad_document'],
  [parts, { bytes: '<li>a', url }, 'bad_document'],
  [written, { text: '<li>a', url }, 'not_compiled'],
  [
    compile({
      parser: { type: 'HTML' },
      rules: [{ type: 'css', field: 'a', required: true, selector: 'a' }],
    }),
    { pages: ['a'], url },
    'wrong_document',
  ],
])('a mistaken call is refused (%#)', (definition: any, document: any, code) =>
  expect(extract(definition, document)).rejects.toMatchObject({ code }),
);

test('an id has one version, and a built-in rule type cannot be replaced', () => {
  const operations = ['1', '2'].map((version) => ({ id: 'sku', version, run: String }));
  expect(() => compile(written, { operations })).toThrow('operations: "sku" is registered already');
  expect(() =>
    compile(written, { ruleTypes: [{ type: 'css', parsers: ['HTML'], compile: () => () => [] }] }),
  ).toThrow('"css"');
});

test("a fetch of one's own is not asked for another host, and may not follow redirects itself", async () => {
  const asked: string[] = [];
  const moved = await crawl(parts, {
    url,
    fetch: async (address) => (asked.push(address), Response.redirect('https://other.example/', 302)),
  });
  expect([asked, moved.complete]).toEqual([[url], false]);

  const followed = Object.defineProperty(new Response('<li>a'), 'redirected', { value: true });
  const run = await crawl(parts, { url, fetch: async () => followed });
  expect([rows(run), run.traversal.failures[0]!.message]).toEqual([
    [],
    expect.stringContaining('followed a redirect'),
  ]);
});
