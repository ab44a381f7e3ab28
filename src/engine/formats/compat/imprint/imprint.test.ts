import { expect, test } from 'vitest';
import { runOfBatch } from '../../../run/run.ts';
import { compileDefinition } from '../../compile.ts';
import { batchOf, outcomeOf, rowsOf } from '../../testing.ts';

const imprint = (region: object, output_schema = {}) => ({
  schema_version: '2.0',
  parser_id: 'marina.berth',
  page_matcher: { url_patterns: ['https://site.example/*'], required_selectors: ['main'] },
  regions: [{ name: 'berth', selector: 'main', ...region }],
  output_schema,
});

const PAGE = `<main><h2> Berth <s hidden>old </s>12 </h2><p class=fee data-id=007>1.250,50 kr</p><aside><b>a &amp; b</b></aside>
  <ul><li><b>Power</b><i>16</i><i>32</i><li class=off><b>Crane</b><li><b>Water</b></ul></main>`;

test('every extractor and transform', () => {
  const fields = [
    { name: 'text', selector: 'h2', transform: [{ type: 'normalize_whitespace' }, { type: 'uppercase' }] },
    {
      name: 'seen',
      xpath: './/h2',
      extract: { type: 'visible_text' },
      transform: [
        { type: 'remove_prefix', value: 'Berth ' },
        { type: 'template', template: 'B-{value}' },
      ],
    },
    {
      name: 'id',
      selector: '.fee',
      extract: { type: 'attribute', name: 'data-id' },
      transform: { type: 'regex', pattern: '^0+|/', replacement: 'x/' },
    },
    { name: 'fee', selector: '.fee', transform: { type: 'number', decimal: ',', unit: 'kr' } },
    { name: 'html', selector: 'aside', extract: { type: 'html' } },
    { name: 'count', selector: 'li', extract: { type: 'count' } },
    { name: '__proto__', selector: 'video', extract: { type: 'exists' } },
  ];
  const { data, failures } = outcomeOf(imprint({ fields }), PAGE);
  expect(failures).toEqual([]);
  expect(JSON.stringify(data)).toBe(
    '{"text":"BERTH OLD 12","seen":"B-12","id":"x/7","fee":1250.5,"html":"<b>a &amp; b</b>","count":3,"__proto__":false}',
  );
});

test('collections, child regions and nested fields stand under their names, and give rows', () => {
  const body = imprint({
    fields: [{ name: 'price', fields: [{ name: 'text', selector: '.fee' }] }],
    regions: [{ name: 'note', selector: 'aside', fields: [{ name: 'title', selector: 'b' }] }],
    collections: [
      {
        name: 'services',
        selector: 'li',
        filters: [{ selector: '.off', not: true }],
        fields: [{ name: 'title', selector: 'b' }],
        collections: [
          { name: 'amps', selector: 'i', fields: [{ name: 'n', transform: { type: 'number' } }] },
        ],
      },
    ],
  });
  expect(outcomeOf(body, PAGE).data).toEqual({
    price: { text: '1.250,50 kr' },
    note: { title: 'a & b' },
    services: [
      { title: 'Power', amps: [{ n: 16 }, { n: 32 }] },
      { title: 'Water', amps: [] },
    ],
  });
  expect(rowsOf(runOfBatch(batchOf(body, PAGE))).map((row) => row.slice(1))).toEqual([
    ['a & b', 'Power', '16'],
    ['a & b', 'Power', '32'],
    ['a & b', 'Water', ''],
  ]);
});

test('each missing part is one failure of its own kind', () => {
  const codes = (body: object, html = PAGE) => outcomeOf(body, html).failures.map(({ code }) => code);
  const fields = [{ name: 'x', selector: 'video', required: true }];
  expect(codes(imprint({ fields }), '<p>Sign in')).toEqual(['page_mismatch']);
  expect(codes(imprint({ fields }, { required: ['x'] }))).toEqual(['required']);
  expect(codes(imprint({ selector: 'nav', fields }))).toEqual(['region_missing']);
  expect(codes(imprint({ selector: 'nav', required: false, fields }))).toEqual([]);
  expect(codes(imprint({ collections: [{ name: 'c', selector: 'video', fields }] }))).toEqual(['no_records']);
  expect(
    codes(
      imprint(
        { fields: [{ name: 'x', selector: 'h2' }] },
        { properties: { x: { type: 'number' } }, required: ['y'] },
      ),
    ),
  ).toEqual(['output_schema', 'output_schema']);
});

test('the identity must agree with the registry', () => {
  const body = imprint({ fields: [{ name: 'x' }] });
  expect(compileDefinition(body, { identity: { version: '2027-01-05.1' } }).ref).toMatchObject({
    engine: 'imprint',
    parser_id: 'marina.berth',
    version: '2027-01-05.1',
  });
  expect(() => compileDefinition(body, { identity: { parser_id: 'other' } })).toThrow(
    'registered as "other"',
  );
});
