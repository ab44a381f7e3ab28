import { expect, test } from 'vitest';
import { canonicalJson } from '../../../hash.ts';
import { readBatch, readRun } from '../../../run/read.ts';
import { runOfBatch } from '../../../run/run.ts';
import { batchOf, outcomeOf, rowsOf } from '../../testing.ts';

const config = (fields: unknown[], tables?: unknown[]) => ({ version: 1, fields, tables });
const scoped = { scope: 'row', container: 'li', groupKey: 'b' };
const grid = { name: 'grid', selector: 'table', field: 'fare', headerRow: 0, keyColumn: 0 };

test('the hashes have their check values', () => {
  const batch = outcomeOf({ version: 1, fields: [{ selector: 'h1', id: 'name' }] }, '<h1>x');
  expect(batch.registryFingerprint).toBe('4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945');
  expect(batch.configHash).toBe('9495275ad34e2d63fe2fb2e8b7394f69de3daab79b499d703ebc7f9d156a98f9');
  expect(batch.observedAt).toBe('2027-03-02T08:15:00+00:00');
  const failed = outcomeOf(
    config([{ id: 'price', ...scoped, selector: 'i', type: 'number' }]),
    '<li><b>Alder</b><i>x</i>',
  );
  expect(failed.resolutions[0].failureId).toBe(
    '19592aae9541546d4c7ac3b5a4d4634ad9e38a302c659ce46d5887b75ec2baff',
  );
});

test('canonical JSON sorts by UTF-8 bytes and writes list-like objects as lists', () => {
  expect(canonicalJson({ '😀': 1, '\uffff': {}, a: { 0: '/é', 1: '\u2028' } })).toBe(
    '{"a":["/é","\\u2028"],"\uffff":[],"😀":1}',
  );
});

test('group keys are opaque, and show as a column of the rows', () => {
  const body = config([{ id: 'n', ...scoped, selector: 'i' }]);
  const html = '<li><b>12</b><i>a</i><li><b>__proto__</b><i>b</i>';
  expect(JSON.stringify(outcomeOf(body, html).groupCompleteness)).toBe(
    '{"12":true,"":true,"__proto__":true}',
  );
  expect(rowsOf(runOfBatch(batchOf(body, html)))).toEqual([
    ['12', 'a'],
    ['__proto__', 'b'],
  ]);
});

test('a redesigned page does not pass unnoticed', () => {
  const states = (body: unknown) =>
    outcomeOf(body, '<p>').resolutions.map(({ field, ruleId, state }) => [field, ruleId, state]);
  expect(states(config([{ id: 'n', ...scoped, selector: 'i', required: true }], [grid]))).toEqual([
    ['n', 'n', 'absent'],
    ['fare', 'grid', 'absent'],
  ]);
  expect(states(config([], [{ ...grid, required: false }]))).toEqual([]);
});

test('a conflicted input is unknown, and numbers agree by value', () => {
  const fields = [
    { id: 'x', selector: 'p', when: { in: { field: 'n', values: [6] } } },
    { id: 'n', selector: 'b', type: 'number', cardinality: 'all' },
  ];
  expect(outcomeOf(config(fields), '<p>y</p><b>6.0</b><b>6</b>').facts.map((fact) => fact.value)).toEqual([
    'y',
    '6.0',
  ]);
  expect(outcomeOf(config(fields), '<p>y</p><b>6</b><b>7</b>').resolutions.map((each) => each.state)).toEqual(
    ['error', 'conflict'],
  );
});

test('a section row gives no facts, and keys with colons do not collide', () => {
  const html = '<table><tr><th>K<th>c<th>b:c<tr><td colspan=3>Summer<tr><td>a:b<td>1<td>2<tr><td>a<td>3<td>4';
  expect(outcomeOf(config([], [grid]), html)).toMatchObject({
    complete: true,
    facts: ['1', '2', '3', '4'].map((value) => ({ value })),
  });
});

test('a registered operation runs, and is named in the fact', () => {
  const operations = [{ id: 'shout', version: '2', run: (text: string) => text.toUpperCase() }];
  const body = config([
    { id: 'a', selector: 'p', transforms: [{ op: 'registered', id: 'shout', version: '2' }] },
  ]);
  expect(outcomeOf(body, '<p>hi', { operations }).facts).toMatchObject([
    { value: 'HI', operations: ['shout@2'] },
  ]);
});

const evidence = {
  url: 'https://site.example/',
  observedAt: '2027-03-02T08:15:00+00:00',
  wording: 'x',
  location: { page: 1 },
};
const schema1 = {
  schemaVersion: 1,
  sourceId: 's',
  sourceVersion: 'v',
  parserVersion: 'p',
  observedAt: evidence.observedAt,
  complete: true,
  facts: [{ field: 'a', value: 'x', evidence }],
};

test('schema 1 is read as schema 2', () => {
  expect(readBatch(schema1)).toEqual({
    ...schema1,
    schemaVersion: 2,
    facts: [{ field: 'a', value: 'x', evidence, evidences: [evidence] }],
    resolutions: [],
    groupCompleteness: {},
    configHash: null,
    registryFingerprint: null,
    configSchemaVersion: null,
  });
});

test.each([
  [{ schemaVersion: 3 }, 'schemaVersion'],
  [{ sourceId: ' ' }, 'sourceId'],
  [{ observedAt: 'Tuesday' }, 'observedAt'],
  [{ facts: [{ field: 'a', value: '', evidence }] }, 'facts[0].value'],
  [{ facts: [{ field: 'a', value: 'x', evidence: { ...evidence, location: {} } }] }, 'location'],
  [{ facts: [{ field: 'a', value: 'x', evidence: { ...evidence, sourceId: 'other' } }] }, 'sourceId'],
])('a damaged batch %# is refused', (change, place) => {
  expect(() => readBatch({ ...schema1, ...change })).toThrow(place);
});

test('a run comes back from its JSON unchanged', () => {
  const run = runOfBatch(
    batchOf(
      config([{ id: 'n', ...scoped, selector: 'i', required: true }]),
      '<li><b>__proto__</b><i>1</i><li><b>k</b>',
    ),
  );
  expect(readRun(JSON.parse(JSON.stringify(run)))).toEqual(run);
});
