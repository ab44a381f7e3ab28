import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readXml } from '../../documents/xml.ts';
import { buildTree } from '../../tree/tree.ts';
import { redactJson } from './json.ts';
import { fullMask, restore, wordMask } from './masks.ts';
import { bundleOf, snapshotPath } from '../testing.ts';
import { parseJson, walkJson } from '../../values/json.ts';

const TOKEN = 'Zq7Kp2Vw9Xy4Tn6B';
const field = (more) => ({ factpin: 1, fields: [{ id: 'x', required: true, ...more }] });

async function expectClean(body, page) {
  const bundle = await bundleOf(body, page);
  expect(bundle.verified).toMatchObject({ faults: [], complete: true });
  expect(bundle.differences).toEqual([]);
  expect(bundle.text).not.toContain(TOKEN.slice(0, 6));
  return bundle;
}

const HIDING_PLACES = [
  `<input type="hidden" name="f" value="${TOKEN}">`,
  `<input type="hidden" name="${TOKEN}" value="1">`,
  `<meta name="x" content="${TOKEN}">`,
  `<script nonce="${TOKEN}">window.t = "${TOKEN}"</script>`,
  `<script type="application/json">{"${TOKEN}": ["${TOKEN}"]}</script>`,
  `<span hidden title="${TOKEN}">${TOKEN}</span>`,
  `<template><i>${TOKEN}</i></template><textarea hidden>${TOKEN}</textarea>`,
  `<i data-k="${TOKEN}" onclick="go('${TOKEN}')" hx-headers='{"x":"${TOKEN}"}'></i>`,
  `<i style="font-weight:700;background:url(/i?t=${TOKEN})"></i>`,
  `<form action="/pay?t=${TOKEN}"><button formaction="/${TOKEN}" value="${TOKEN}"></button></form>`,
  `<a href="/out/${TOKEN}?t=${TOKEN}"></a><img srcset="/i?t=${TOKEN} 2x">`,
  `<iframe src="https://pay.example/f?t=${TOKEN}" srcdoc="${TOKEN}"></iframe><base href="/?t=${TOKEN}">`,
];

test.each(HIDING_PLACES)('blanks %s, also inside the cited element', async (place) => {
  const page = `<div data-role="price" data-t="${TOKEN}">😀 12${place}.50 net</div>${place}`;
  // The second selector needs words that the first way of blanking removes.
  for (const selector of ['div', '[data-role=price]']) await expectClean(field({ selector }), page);
});

test('a declared token goes from what is kept too, and one that a value holds is reported', async () => {
  const declared = `<meta name="csrf-token" content="${TOKEN}">`;
  await expectClean(field({ selector: 'b' }), `${declared}<p id="f-${TOKEN}">Debug: ${TOKEN} <b>5</b></p>`);
  await expectClean(field({ selector: 'a', attribute: 'href' }), `${declared}<a href="/?t=${TOKEN}">`);
  const { warnings } = await bundleOf(field({ selector: 'meta', attribute: 'content' }), declared);
  expect(warnings).toEqual([`The field "x" reads one of the site's tokens, so it is in the bundle.`]);
});

test('of embedded JSON the cited members stay where they were', async () => {
  const json = `{"note": "😀 ${TOKEN}", "items": [7, {"id": "a\\"", "key": "${TOKEN}"}, {"id": "b"}], "t": 91827364}`;
  const body = field({ selector: 'script', json: ['items', '*', 'id'], cardinality: 'list' });
  const { files } = await expectClean(body, `<script>${json}</script><script>{"t": "${TOKEN}"}</script>`);
  const [first, second] = JSON.parse(files[snapshotPath(files)]).nodes.filter(
    (node) => typeof node === 'string',
  );
  expect([JSON.parse(first), JSON.parse(second)]).toEqual([{ items: [0, { id: 'a"' }, { id: 'b' }] }, {}]);
  expect(Array.from(first).indexOf('b')).toBe(Array.from(json).lastIndexOf('b'));
});

test('a pattern still finds its value in a script, by the words around it', async () => {
  const body = field({
    selector: { xpath: 'string(//script[contains(., "cart")])' },
    pattern: '/\\btotal: (?<value>\\d+)/',
  });
  await expectClean(body, `<script>cart = { id: 4417, total: 120, csrf: "${TOKEN}" }</script>`);
});

test('what blanking breaks is reported, and whole pages can be asked for', async () => {
  const [body, page] = [field({ selector: { xpath: '//b[@data-n > 500]' } }), '<b data-n="900">5</b>'];
  const { differences, verified, files } = await bundleOf(body, page);
  expect(differences[0].message).toBe('x: the bundle says "5", which the page does not give.');
  expect(verified.faults).toEqual(differences);
  expect(files['report.html']).toContain('do not give all of these results again');
  expect((await bundleOf(body, page, { keepHidden: true })).verified.sound).toBe(true);
});

test('each format gives its values again from a blanked page', async () => {
  const page = `<main data-json='{"rows":[{"id":1,"note":"","k":"${TOKEN}"}]}'><h1>Rates</h1>
    <table id="t"><tr><th>Kind<th>Fee<tr><td>Wire<td> 4  EUR <i hidden>net</i></table>
    <p><b>a</b><a href="/b" onclick="x()">b</a></p></main><script>{"a":[1.50],"k":"${TOKEN}"}</script>`;
  const rules = [
    { type: 'jsonScript', field: 'a', selector: '//script', path: ['a', '*'], required: true },
    {
      type: 'table',
      field: 'fee',
      rows: '//tr',
      label: 'Wire',
      labelColumn: 0,
      valueColumns: [1],
      required: true,
    },
  ];
  await expectClean(
    {
      version: 1,
      parser: { type: 'HTML' },
      rules,
      tables: [{ name: 'g', selector: 'table', required: true }],
    },
    page,
  );
  await expectClean(
    {
      version: 1,
      fields: [],
      tables: [{ name: 't', selector: '#t', field: 'fee', headerRow: 0, keyColumn: 0 }],
    },
    page,
  );
  const fields = ['html', 'count', 'text'].map((type) => ({ name: type, selector: 'p', extract: { type } }));
  await expectClean(
    {
      schema_version: '2.0',
      parser_id: 'p',
      page_matcher: { url_patterns: ['https://site.example/*'], required_selectors: ['main'] },
      regions: [{ name: 'r', selector: 'main', fields }],
      output_schema: { type: 'object' },
    },
    page,
  );
  const xml = buildTree(
    readXml(`<feed key="${TOKEN}"><e kind="rate">4</e><e kind="fee">5</e></feed>`, 'https://a.example/'),
  );
  const rule = { type: 'xpath', field: 'r', selector: '//e[@kind="rate"]', required: true };
  await expectClean({ version: 1, parser: { type: 'XML' }, rules: [rule] }, xml);
});

test('blanked JSON is valid and as long, and has any cited value at its pointer and offset', () => {
  const leaves = (node, path = []) =>
    node.kind === 'object' || node.kind === 'array'
      ? [...(node.members ?? node.items.entries())].flatMap(([key, child]) => leaves(child, [...path, key]))
      : [{ node, path }];
  const value = fc.jsonValue({ stringUnit: fc.constantFrom('a', '"', '\\', ',', ':', '😀', '\n', '1') });
  fc.assert(
    fc.property(fc.array(value, { minLength: 1 }), fc.nat(), fc.boolean(), (items, pick, loose) => {
      const text = JSON.stringify([...items, 1], null, loose ? 1 : 0);
      const all = leaves(parseJson(text));
      const { node, path } = all[pick % all.length];
      const blanked = restore(text, redactJson(text, [node], loose ? wordMask('a', []) : fullMask), [node]);
      const [found] = walkJson(parseJson(blanked), path);
      const points = (whole, end?) => Array.from(whole.slice(0, end)).length;
      expect([found.node.text, points(blanked, found.node.start), points(blanked)]).toEqual([
        node.text,
        points(text, node.start),
        points(text),
      ]);
    }),
  );
});
