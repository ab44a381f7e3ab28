// Input that a careless reading of the formats gets wrong without a word.
import { describe, expect, test } from 'vitest';
import { diffRuns } from '../diff/diff.ts';
import { readRun } from '../run/read.ts';
import { runOfBatch } from '../run/run.ts';
import { compileDefinition, parseDefinitionText } from './compile.ts';
import { batchOf, outcomeOf, rowsOf } from './testing.ts';

const rows = (body: object, html: string) => rowsOf(runOfBatch(batchOf({ factpin: 1, ...body }, html)));

describe('our format', () => {
  test('the title and the options of a shown list have their text', () => {
    const fields = [
      { id: 'title', selector: 'title' },
      { id: 'sizes', selector: 'option', cardinality: 'list' },
      { id: 'all', selector: 'html' },
    ];
    const html =
      '<title> Tea\n pot</title><p>Size<svg><title>Icon</title></svg></p>' +
      '<select><option>S<option hidden>M<option>L</select><select hidden><option>X</select>';
    expect(rows({ fields }, html)).toEqual([['Tea pot', 'S|L', 'Size']]);
  });

  test('named columns point out a header of plain words', () => {
    const fields = ['Harbour', 'Vessel'].map((column) => ({ id: column, column }));
    const html = '<table><tr><td>Arrivals<tr><td>Vessel<td>Harbour<tr><td>Wren<td>Oslo<tr><td>Tern<td>Bergen';
    expect(rows({ records: [{ name: 'call', table: 'table', fields }] }, html)).toEqual([
      ['Oslo', 'Wren'],
      ['Bergen', 'Tern'],
    ]);
  });

  test('a number that XPath computes ignores the locale, and a text does not', () => {
    const fields = ['sum(//i)', 'string(//i)'].map((xpath) => ({
      id: xpath,
      selector: { xpath },
      type: 'number',
    }));
    expect(rows({ locale: 'de-DE', fields }, '<i>1.125</i>')).toEqual([['1.125', '1125']]);
  });

  test('amounts in two currencies are not equal', () => {
    const fields = [
      { id: 'a', selector: 'b', type: 'money' },
      { id: 'b', selector: 'i', type: 'money' },
      { id: 'same', selector: 'i', when: { equals: { field: 'a', other: 'b' } } },
    ];
    expect(rows({ fields }, '<b>€5</b><i>£5</i>')[0]![2]).toBe('!not_applicable');
    expect(rows({ fields }, '<b>€5</b><i>5.00</i>')[0]![2]).toBe('5.00');
  });

  test('only the first slot of a name is filled', () => {
    const html = '<x-a><template shadowrootmode=open><slot></slot><slot>none</slot></template>one </x-a>';
    expect(rows({ fields: [{ id: 'a', selector: 'x-a' }] }, html)).toEqual([['one none']]);
  });
});

describe('a fact config', () => {
  const price = { id: 'price', scope: 'row', container: 'li', groupKey: 'b', selector: 'i', required: true };
  const states = (body: object, html: string) =>
    batchOf({ version: 1, ...body }, html).resolutions.map(({ groupKey, state }) => `${groupKey} ${state}`);

  test('one identity has one resolution, and conflicts come last', () => {
    const html = ['A', 'A<i>x', 'A<i>1', 'A<i>2', 'B', 'B<i>x', 'C']
      .map((item) => `<li><b>${item[0]}</b>${item.slice(1)}</i>`)
      .join('');
    expect(states({ fields: [{ ...price, type: 'number' }] }, html)).toEqual([
      'B error',
      'C absent',
      'A conflict',
    ]);
  });

  test.each([
    [{}, ['null absent']],
    [{ when: { equals: { field: 'season', value: 'open' } }, onFalse: 'not_applicable' }, []],
    [{ requiredWhen: { equals: { field: 'season', value: 'open' } } }, []],
    [{ required: false, requiredWhen: { exists: 'season' } }, ['null absent']],
  ])('a field without containers, with %j', (keys, expected) => {
    const fields = [
      { id: 'season', selector: 'h1' },
      { ...price, ...keys },
    ];
    expect(states({ fields }, '<h1>shut</h1>')).toEqual(expected);
  });

  test('a row without cells is no row', () => {
    const tables = [{ name: 't', selector: 'table', field: 'v', headerRow: 0, keyColumn: 0 }];
    expect(states({ fields: [], tables }, '<table><tr><th>K<th>H<tr><tr><td>a<td>1')).toEqual([]);
  });

  test.each([true, false])('in a diff, digits alone make no number (columns: %s)', (withColumns) => {
    const fields = [
      { id: 'release', selector: 'b' },
      { id: 'rate', selector: 'i', type: 'number', transforms: withColumns ? [] : [{ op: 'number' }] },
    ];
    const [before, after] = ['<b>1.1</b><i>4</i>', '<b>1.10</b><i>4.0</i>'].map((html) => {
      const outcome = outcomeOf({ version: 1, fields }, html);
      return readRun(withColumns ? outcome : { ...outcome, columns: undefined });
    });
    expect(diffRuns(before!, after!).changed[0]!.fields.map(({ field }) => field)).toEqual(['release']);
  });
});

describe('a refusal names the value', () => {
  const rules = (rule: object) => ({
    parser: { type: 'HTML' },
    rules: [{ field: 'a', required: true, ...rule }],
  });
  test.each([
    [rules({ type: 'csss' }), /rules\[0\]\.type: Expected "css" or .* but found "csss"/],
    [{ factpin: 1, fields: [{ id: 'a', transforms: [{ op: 'trimm' }] }] }, /op: .* found "trimm"/],
    [{ version: 1, fields: [{ id: '9a', selector: 'p' }] }, /id: .* Found "9a"/],
  ])('%j', (body, message) => expect(() => compileDefinition(body)).toThrow(message));

  test('a key that is given twice', () => {
    expect(() => parseDefinitionText('{"fields": [{"selector": "b",\n"selector": "i"}]}')).toThrow(
      /"selector" is given twice, at line 2/,
    );
  });
});

test.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('words in %s find those of a page in %s', (written, shown) => {
  const word = 'Café'.normalize(written);
  const html = '<table><tr><td>Café<td>3</table>'.normalize(shown);
  const fields = [
    { id: 'name', selector: `td:contains("${word}")` },
    {
      id: 'kind',
      selector: 'td',
      cardinality: 'first',
      transforms: [{ op: 'enum', map: { drink: [word] } }],
    },
    { id: 'price', selector: 'td + td', when: { equals: { field: 'name', value: word } } },
  ];
  expect(rows({ fields }, html)[0]!.slice(1)).toEqual(['drink', '3']);
  const rule = {
    type: 'table',
    field: 'a',
    required: true,
    rows: '//tr',
    label: word,
    labelColumn: 0,
    valueColumns: [0],
  };
  const config = { parser: { type: 'HTML' }, rules: [rule], checks: [{ field: 'a', equals: word }] };
  expect(outcomeOf(config, html).failures).toEqual([]);
});

test('a long Imprint collection that does not fit its schema fails, and the schema is not blamed', () => {
  const collections = [{ name: 'items', selector: 'p', fields: [{ name: 'a' }] }];
  const items = { required: Array.from({ length: 100 }, (_, index) => `b${index}`) };
  const body = {
    schema_version: '2.0',
    parser_id: 'long',
    page_matcher: {},
    regions: [{ name: 'all', selector: 'body', collections }],
    output_schema: { type: 'object', properties: { items: { items } } },
  };
  const { data, failures } = outcomeOf(body, '<p>a'.repeat(3000));
  expect([data.items.length, failures[0].code]).toEqual([3000, 'output_schema']);
});
