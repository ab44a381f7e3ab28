import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUTTON, FOLLOW, list, listDefinition, NEXT, nextTo, Rig, SITE } from '../job/testing.ts';
import { compileDefinition } from '../formats/compile.ts';
import { ORIGIN } from '../formats/testing.ts';
import { extract } from '../plan/extract.ts';
import { Joiner } from '../run/join/join.ts';
import { countRecords, runOfBatch } from '../run/run.ts';
import { htmlTree } from '../tree/testing.ts';
import { faultsOf, opened, rehashed } from './testing.ts';

async function crawled(body, pages) {
  const rig = new Rig(body, pages);
  const run = await rig.run();
  return opened({ run, definition: rig.definition, snapshotOf: (batch) => rig.trees.get(batch).snapshot });
}

const details = (names: string) =>
  Object.fromEntries(Array.from(names, (name) => [`/d/${name}`, `<p>About ${name}</p>`]));

test('a recording of version 1 verifies whichever lists were opened, with keys or without', async () => {
  const visits = fc.array(fc.constantFrom('a', 'ab', 'abc', 'abca', 'c', 'cd', 'dd'), {
    minLength: 1,
    maxLength: 7,
  });
  await fc.assert(
    fc.asyncProperty(
      visits,
      fc.boolean(),
      fc.constantFrom('visit', 'page', 'overlap'),
      async (views, keyed, join) => {
        const definition = compileDefinition(listDefinition({}, keyed ? { key: 'name' } : {}));
        const joiner = new Joiner();
        const batches = views
          .map((view) =>
            joiner.add(extract(definition, htmlTree(list(view)), { ...ORIGIN, sourceVersion: view }), join),
          )
          .filter(({ records }) => join !== 'visit' || records.length);
        const first = runOfBatch(batches[0]);
        const observed = batches.reduce((sum, batch) => sum + countRecords(batch), 0);
        const run = {
          ...first,
          runVersion: 1,
          verdict: undefined,
          batches,
          complete: false,
          coverage: { ...first.coverage, observed },
        };
        const snapshotOf = ({ sourceVersion }) => htmlTree(list(sourceVersion)).snapshot;
        expect((await opened({ run, definition, join, snapshotOf })).verified.faults).toEqual([]);
      },
    ),
    {
      numRuns: 25,
      examples: [
        [['ab', 'cd', 'ab', 'abc'], false, 'visit'],
        [['cd', 'ab', 'cd', 'abc'], false, 'visit'],
      ],
    },
  );
});

test('pages that overlap, with detail pages and a count in an attribute', async () => {
  const body = listDefinition(
    { ...NEXT, expectedCount: { selector: 'main', attribute: 'data-all' } },
    { ...FOLLOW, key: 'link' },
  );
  const pages = {
    '/1': list('ab', `<main data-all="3">${nextTo('/2')}`),
    '/2': list('bc'),
    ...details('abc'),
  };
  const { verified, files } = await crawled(body, pages);
  expect(verified).toMatchObject({
    faults: [],
    notes: [],
    complete: true,
    checked: { pages: 5, records: 3, values: 9 },
  });

  const last = 'batches/00005.json';
  const altered = rehashed({
    ...files,
    [last]: files[last].replace('"value":"About c"', '"value":"About x"'),
  });
  expect(await faultsOf(altered)).toEqual([
    expect.stringMatching(/00005.json: .*note: the bundle says "About x"/),
  ]);

  const { [last]: gone, [`snapshots/${JSON.parse(gone).sourceVersion}.json`]: _, ...rest } = files;
  const [manifest, run] = [JSON.parse(files['manifest.json']), JSON.parse(files['run.json'])];
  manifest.captured.pop();
  run.traversal.report.pages.pop();
  const shortened = { ...rest, 'manifest.json': JSON.stringify(manifest), 'run.json': JSON.stringify(run) };
  expect(await faultsOf(rehashed(shortened))).toEqual([
    `run.json: The linked page ${SITE}/d/c is not in the bundle.`,
  ]);
});

test.each([
  ['more', { '/1': [list('ab', BUTTON), list('abcd', BUTTON), list('abcde')] }],
  ['next', { '/1': [list('ab', BUTTON), list('ac', BUTTON), list('ab')] }],
  ['scroll', { '/1': [list('abc'), list('bc'), list('cd'), list('de')] }],
])('a list that goes on by %s, with detail pages', async (type, pages) => {
  const paging = { type, ...(type !== 'scroll' && { selector: '.next' }) };
  const { verified } = await crawled(listDefinition({ paging }, FOLLOW), { ...pages, ...details('abcde') });
  expect(verified.faults).toEqual([]);
  expect(verified.checked.records).toBeGreaterThan(3);
});

test('a crawl that lost a page or met its limit is sound, and says that it is incomplete', async () => {
  const body = listDefinition({ ...NEXT, limits: { maxRetries: 1, maxItems: 3 } }, FOLLOW);
  const { verified, files } = await crawled(body, {
    '/1': list('ab', nextTo('/2')),
    '/2': list('cd'),
    ...details('b'),
  });
  expect(verified).toMatchObject({ faults: [], complete: false });
  expect(files['report.html']).toContain('Incomplete');
});

test('a crawl config with stages and records from JSON', async () => {
  const records = { namespace: 'n', key: 'id' };
  const body = {
    crawlVersion: 1,
    start: 'list',
    url: `${SITE}/1`,
    allowedHosts: ['shop.example'],
    stages: {
      list: {
        records: {
          ...records,
          type: 'shelf',
          selector: 'li',
          fields: { id: { selector: 'b' }, link: { selector: 'a', attribute: 'href' } },
        },
        follow: { stage: 'part', field: 'link' },
        expectedCountPattern: '/data-count="(\\d+)"/',
      },
      part: {
        records: {
          ...records,
          type: 'part',
          jsonAttribute: 'main',
          path: ['parts'],
          fields: { id: 'id', note: 'note' },
        },
      },
    },
  };
  const parts = (id) => `<main data-json='{"key":"Zq7Kp2Vw","parts":[{"id":${id},"note":""}]}'>`;
  const { verified, text } = await crawled(body, {
    '/1': list('ab', '<p data-count="2">'),
    '/d/a': parts(1),
    '/d/b': parts(2),
  });
  expect(verified).toMatchObject({ faults: [], notes: [], complete: true, checked: { records: 4 } });
  expect(text).not.toContain('Zq7Kp2Vw');
});
