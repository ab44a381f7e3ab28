import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileDefinition } from '../formats/compile.ts';
import { rowsOf } from '../formats/testing.ts';
import { answer, BUTTON, FOLLOW, list, listDefinition, NEXT, nextTo, Rig } from '../job/testing.ts';
import type { JoinMode } from '../run/join/join.ts';
import type { Run } from '../run/run.ts';
import { htmlTree } from '../tree/testing.ts';
import { opened } from './testing.ts';
import { reextract } from '../history/reextract.ts';
import { versionDifference } from '../history/trial.ts';

const DETAILS = Object.fromEntries(
  Array.from('abcde', (name) => [`/d/${name}`, `<p>${name}!</p><i>${name}?</i>`]),
);

function again(rig: Rig, run: Run, definition = rig.definition, join?: JoinMode) {
  const batches = run.batches.map(({ observedAt }, at) => ({ observedAt, sourceVersion: String(at) }));
  return reextract(definition, {
    ...run,
    batches,
    join,
    treeOf: async (at) => rig.trees.get(run.batches[at])!,
  });
}

/** A crawl, and the way to read its pages again. */
async function crawled(body: object, pages: Record<string, string | string[]>) {
  const rig = new Rig(body, pages);
  const run = await rig.run();
  return { run, again: (other: object) => again(rig, run, compileDefinition(other)) };
}

async function recorded(body: object, pages: string[], join: JoinMode) {
  const rig = new Rig(body, {});
  let job;
  for (const html of pages) {
    const tree = htmlTree(html);
    const { url } = tree.snapshot;
    const input = { url, view: { url, state: 'settled', page: { tree, hash: 'h' } } };
    await (job = rig.crawl({ input, scope: 'recording', join })).run();
  }
  return { rig, run: rig.result(job) };
}

/** A second reading and a bundle both give what the run gave. */
async function expectSame(rig: Rig, run: Run, join?: JoinMode) {
  const reread = await again(rig, run, rig.definition, join);
  expect(rowsOf(reread)).toEqual(rowsOf(run));
  expect([reread.verdict, reread.coverage]).toEqual([run.verdict, run.coverage]);
  const snapshotOf = (batch) => rig.trees.get(batch).snapshot;
  const { verified, files } = await opened({ run, definition: rig.definition, join, snapshotOf });
  expect([verified.faults, verified.notes]).toEqual([[], []]);
  expect(JSON.parse(files['run.json']).verdict).toEqual(run.verdict);
}

const MORE_FIELDS = {
  ...FOLLOW,
  follow: { field: 'link', fields: [...FOLLOW.follow.fields, { id: 'extra', selector: 'i' }] },
};

test.each([
  ['links', NEXT, { '/1': list('ab', nextTo('/2')), '/2': list('cde') }],
  ['clicks', NEXT, { '/1': [list('ab', BUTTON), list('cd', BUTTON), list('e')] }],
  ['more', { paging: { type: 'more', selector: '.next' } }, { '/1': [list('ab', BUTTON), list('abcde')] }],
  ['scrolling', { paging: { type: 'scroll' } }, { '/1': [list('abc'), list('abc'), list('cde')] }],
  [
    'numbers',
    { paging: { type: 'parameter', name: 'p' } },
    { '/1': list('ab'), '/1?p=2': list('cde'), '/1?p=3': list('') },
  ],
])(
  'a corrected definition reads from saved pages what it would have crawled: %s',
  async (_, paging, pages) => {
    const { run, again } = await crawled(listDefinition(paging, FOLLOW), { ...pages, ...DETAILS });
    const corrected = listDefinition(paging, MORE_FIELDS);
    const reread = await again(corrected);
    expect(rowsOf(reread).map((row) => row.at(-1))).toEqual(['a?', 'b?', 'c?', 'd?', 'e?']);
    expect(rowsOf(reread)).toEqual(rowsOf((await crawled(corrected, { ...pages, ...DETAILS })).run));
    expect(reread.complete).toBe(true);
    expect(reread.batches.map(({ observedAt }) => observedAt)).toEqual(
      run.batches.map(({ observedAt }) => observedAt),
    );
    expect(versionDifference(run, reread)).toMatchObject({
      newColumns: [{ id: 'extra', filled: 5 }],
      lostColumns: [],
      samples: [],
    });
  },
);

test('pages that were never saved make the new run incomplete', async () => {
  const pages = {
    '/1': list('a', `<a class="on" href="/2">Next</a>${BUTTON.replace('next', 'go')}`),
    '/2': list('b'),
    ...DETAILS,
  };
  const { again } = await crawled(listDefinition(NEXT), pages);
  for (const wider of [
    listDefinition(NEXT, FOLLOW),
    listDefinition({ paging: { type: 'next', selector: '.on' } }),
    listDefinition({ paging: { type: 'next', selector: '.go' } }),
  ])
    expect(await again(wider)).toMatchObject({
      complete: false,
      traversal: { failures: [{ code: 'not_saved' }] },
    });
});

test('a page that was lost at the time stays lost', async () => {
  const body = listDefinition(NEXT, FOLLOW);
  const { run, again } = await crawled(body, { '/1': list('az'), ...DETAILS });
  expect(run.complete).toBe(false);
  expect((await again(body)).traversal.failures).toEqual(run.traversal.failures);
});

test('a recording is joined as it was, and a wait for the wrong element is forgiven', async () => {
  const { rig, run } = await recorded(listDefinition({ ready: 'dl' }), [list('ab'), list('abc')], 'visit');
  run.traversal.failures = [{ code: 'not_ready', message: 'Never ready.', url: run.batches[0].url }];
  const reread = (ready: string) => again(rig, run, compileDefinition(listDefinition({ ready })), 'visit');
  expect(rowsOf(await reread('li'))).toEqual([['a'], ['b'], ['c']]);
  expect([(await reread('li')).complete, (await reread('table')).complete]).toEqual([true, false]);
});

const MORE = { paging: { type: 'more', selector: '.next' } };
const COUNTED = { expectedCount: { selector: 'h1' } };
const NUMBERED = { paging: { type: 'parameter', name: 'p' } };
const PREVIOUS = '<a rel="prev" href="#">Previous</a>';

test.each([
  ['one page of several', 'incomplete', NEXT, { '/1': list('ab', nextTo('/2')) }, 'page'],
  ['links', 'complete', NEXT, { '/1': list('ab', nextTo('/2')), '/2': list('cd') }],
  ['a row on two pages', 'unverified', NEXT, { '/1': list('ab', nextTo('/2')), '/2': list('bc') }],
  ['links in a circle', 'complete', NEXT, { '/1': list('a', nextTo('/2')), '/2': list('b', nextTo('/1')) }],
  ['a lost page', 'incomplete', NEXT, { '/1': list('az', nextTo('/2')) }],
  ['clicks', 'complete', NEXT, { '/1': [list('ab', BUTTON), list('cd', BUTTON), list('e')] }],
  ['a Previous that leads nowhere', 'complete', NEXT, { '/1': list('ab', PREVIOUS) }],
  [
    'a last More that adds nothing',
    'complete',
    MORE,
    { '/1': [list('a', BUTTON), list('ab', BUTTON), list('ab')] },
  ],
  [
    'scrolling',
    'unverified',
    { paging: { type: 'scroll' } },
    { '/1': [list('abc'), list('bc'), list('cde')] },
  ],
  [
    'a count in the last view',
    'complete',
    { ...MORE, ...COUNTED },
    { '/1': [list('ab', BUTTON), list('ab', '<h1>2</h1>')] },
  ],
  ['a gap', 'incomplete', { paging: { type: 'scroll' } }, { '/1': [list('ab'), list('de')] }],
  ['numbers', 'unverified', NUMBERED, { '/1': list('ab'), '/1?p=2': list('c'), '/1?p=3': list('') }],
  [
    'a limit of pages',
    'incomplete',
    { ...NEXT, limits: { maxPages: 2 } },
    { '/1': list('aab', nextTo('/2')), '/2': list('c') },
  ],
  ['a limit of rows', 'incomplete', { ...NEXT, limits: { maxItems: 1 } }, { '/1': list('ab', nextTo('/2')) }],
])(
  'the same definition gives the same rows and verdict: %s',
  async (_, result, more, pages, scope = 'list') => {
    const rig = new Rig(listDefinition(more, FOLLOW), { ...pages, ...DETAILS });
    const run = await rig.run({ scope });
    expect(run.verdict.result).toBe(result);
    await expectSame(rig, run);
  },
);

test('so it does after a retry, which reads pages out of their order', async () => {
  const body = listDefinition(
    { paging: { ...NUMBERED.paging, last: 3 }, limits: { maxRetries: 1 } },
    { ...FOLLOW, key: 'name' },
  );
  const rig = new Rig(
    body,
    { '/1': list('a'), '/1?p=2': list('bc'), '/1?p=3': list('dc'), ...DETAILS },
    () => ({ openTab: undefined }),
  );
  rig.mishaps['/1?p=2'] = [answer(500)];
  const job = rig.crawl();
  await job.run();
  await job.retryFailures();
  await job.run();
  const run = rig.result(job);
  expect(run).toMatchObject({
    verdict: { result: 'complete' },
    traversal: { report: { readingOrder: expect.any(Array) } },
  });
  await expectSame(rig, run);
});

test('so it does after a restart', async () => {
  const pages = { '/1': list('ab', `<h1>3</h1>${nextTo('/2')}`), '/2': list('c', '<h1>3</h1>') };
  const rig = new Rig(listDefinition({ ...NEXT, ...COUNTED }), pages, () => ({ openTab: undefined }));
  rig.mishaps['/1'] = [answer(200, { contentType: 'text/html' }, list('za', `<h1>4</h1>${nextTo('/2')}`))];
  const run = await rig.run();
  expect(rig.entries.map(({ kind }) => kind)).toContain('restart');
  await expectSame(rig, run);
});

test('so it does for a recording, whichever lists were opened', async () => {
  const views = fc.array(fc.constantFrom('a', 'ab', 'abc', 'abca', 'c', 'cd', 'dd'), {
    minLength: 1,
    maxLength: 7,
  });
  await fc.assert(
    fc.asyncProperty(
      views,
      fc.boolean(),
      fc.constantFrom('visit', 'page', 'overlap'),
      async (names, keyed, join) => {
        const body = listDefinition({}, keyed ? { key: 'name' } : {});
        const { rig, run } = await recorded(
          body,
          names.map((each) => list(each)),
          join,
        );
        await expectSame(rig, run, join);
      },
    ),
    { numRuns: 30, examples: [[['ab', 'ab', 'cd', 'ab', 'abc'], false, 'visit']] },
  );
});
