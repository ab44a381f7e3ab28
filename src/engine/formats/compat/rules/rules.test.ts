import { expect, test } from 'vitest';
import { readBatch } from '../../../run/read.ts';
import { readPageTexts } from '../../../documents/page-texts.ts';
import { buildTree } from '../../../tree/tree.ts';
import { readXml } from '../../../documents/xml.ts';
import { compileDefinition } from '../../compile.ts';
import { rulesToBatch } from './outcome.ts';
import { writeRulesConfig } from './rules.ts';
import { outcomeOf } from '../../testing.ts';

const config = (rules: object[], more = {}, type = 'HTML') => ({
  parser: { type },
  rules: rules.map((rule) => ({ field: 'f', required: true, ...rule })),
  ...more,
});
const values = (outcome) => outcome.values.map(({ value }) => value);

test('values have node paths, and a table rule has no raw text', () => {
  const rules = [
    { type: 'xpath', selector: '//a/@href | //p/text()[2]' },
    { type: 'table', rows: '//tr', label: '*', labelColumn: 0, valueColumns: [1, 0] },
    { type: 'xpath', selector: 'count(//td)' },
  ];
  expect(outcomeOf(config(rules), '<p>a<br>b</p><p><a href=/x></a></p><table><tr><td>k<td>v').values).toEqual(
    [
      { field: 'f', value: 'b', raw: 'b', location: { nodePath: '/html/body/p[1]/text()[2]' } },
      { field: 'f', value: '/x', raw: '/x', location: { nodePath: '/html/body/p[2]/a/@href' } },
      { field: 'f', value: 'v | k', raw: null, location: { nodePath: '/html/body/table/tbody/tr' } },
      { field: 'f', value: '2', raw: '2', location: { nodePath: '/html' } },
    ],
  );
});

test('visible text leaves out what is hidden', () => {
  expect(
    values(
      outcomeOf(config([{ type: 'css', selector: 'p', textMode: 'visible' }]), '<p>a<b hidden>x</b><i>b</i>'),
    ),
  ).toEqual(['a b']);
});

test('a bad script or member fails its rule and the rest is kept, with every digit', () => {
  const html = '<script>{bad</script><script>{"n":[1234567.123456789,null,{},0.00001]}</script>';
  const outcome = outcomeOf(config([{ type: 'jsonScript', selector: '//script', path: ['n', '*'] }]), html);
  expect(values(outcome)).toEqual(['1234567.123456789', '0.00001']);
  expect(outcome.failures).toHaveLength(2);
});

test('failures come as rules, checks, tables, with their codes and values', () => {
  const body = config(
    [
      { type: 'css', selector: 'b' },
      { type: 'xpath', field: 'g', selector: '//table/tr' },
    ],
    {
      tables: [{ name: 't', selector: '.none' }],
      checks: [{ field: 'f', minCount: 2, equals: 'y' }],
    },
  );
  expect(outcomeOf(body, '<b> x </b><table><tr><td>1').failures).toMatchObject([
    {
      field: 'g',
      code: 'no_values',
      reason: 'No values found.',
      detail: expect.stringContaining('//table/tbody/tr'),
    },
    { code: 'count', count: 1 },
    { code: 'value_check', value: 'x', location: { nodePath: '/html/body/b' } },
    { field: 't', code: 'no_tables' },
  ]);
});

test('in a grid, index and coordinate agree across gaps and empty rows', () => {
  const html = '<table><tr><td>a<td>b<td rowspan=0>c<tr><td>d</table><table><tr></tr><tr><td>e</table>';
  const { tables } = outcomeOf(config([], { tables: [{ name: 't', selector: 'table' }] }), html);
  expect(
    tables.map(({ rows }) => rows.map((row) => row.map((slot) => `${slot.row}${slot.column}${slot.text}`))),
  ).toEqual([
    [
      ['00a', '01b', '02c'],
      ['10d', '11', '12c'],
    ],
    [[], ['10e']],
  ]);
});

test("the config's namespace mapping wins, and a default namespace shows as * in paths", () => {
  const body = {
    ...config([{ type: 'xpath', selector: '//p:v' }]),
    parser: { type: 'XML', namespaces: { p: 'urn:a' } },
  };
  const tree = buildTree(
    readXml('<r xmlns="urn:a" xmlns:p="urn:b"><p:v>no</p:v><v>yes</v></r>', 'https://site.example/'),
  );
  expect(outcomeOf(body, tree).values).toMatchObject([{ value: 'yes', location: { nodePath: '/*/*[2]' } }]);
});

test('PDF rules run on page texts, and a match never crosses pages', () => {
  const tree = buildTree(readPageTexts([' Sum 4\nSum', ' 5 Sum 6 '], 'https://site.example/a.pdf'));
  const outcome = outcomeOf(
    config([{ type: 'pdfRegex', pattern: '/Sum( \\d)/' }, { type: 'pdfText' }], {}, 'PDF'),
    tree,
  );
  expect(outcome.values.map(({ value, raw, location }) => [value, raw, location.page])).toEqual([
    ['4', 'Sum 4', 1],
    ['6', 'Sum 6', 2],
    ['Sum 4\nSum', ' Sum 4\nSum', 1],
    ['5 Sum 6', ' 5 Sum 6 ', 2],
  ]);
});

test('a custom rule type runs only where it is registered', () => {
  const ruleTypes = [
    {
      type: 'nodes',
      parsers: ['HTML'] as const,
      compile: (rule) => (tree) => [{ value: `${tree.nodes.length}${rule.unit}` }],
    },
  ];
  const body = config([{ type: 'nodes', unit: 'n' }]);
  expect(values(outcomeOf(body, '<p>', { ruleTypes }))).toEqual(['4n']);
  expect(() => compileDefinition(body)).toThrow('rules[0].type');
});

test('a config is written back with its defaults and without empty options', () => {
  expect(
    writeRulesConfig(config([{ type: 'css', selector: 'p' }], { strict: false, checks: [], tables: null })),
  ).toEqual({
    version: 1,
    parser: { type: 'HTML' },
    rules: [{ type: 'css', field: 'f', required: true, selector: 'p', textMode: 'all' }],
  });
});

test('a misspelt check is refused', () => {
  expect(() =>
    compileDefinition(config([{ type: 'css', selector: 'p' }], { checks: [{ field: 'f', maxcount: 1 }] })),
  ).toThrow('checks[0].maxcount: Unknown key "maxcount". The nearest known key is "maxCount".');
});

test('an outcome converts to a batch that the reader accepts', () => {
  const outcome = outcomeOf(config([{ type: 'css', selector: 'p' }]), '<p> a <p>a');
  const batch = readBatch(rulesToBatch(outcome, { sourceId: 's', sourceVersion: 'v', parserVersion: 'p' }));
  expect(batch).toMatchObject({
    complete: false,
    facts: [{ value: 'a', evidence: { wording: ' a ' } }, { value: 'a' }],
  });
});
