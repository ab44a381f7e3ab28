import { expect, test } from 'vitest';
import { readPage } from '../run/read-page.ts';
import { BUTTON, FOLLOW, list, listDefinition, NEXT, nextTo, Rig } from '../job/testing.ts';
import { compileDefinition } from '../formats/compile.ts';
import { batchOf, ORIGIN, rowsOf } from '../formats/testing.ts';
import { ONE_PAGE } from '../run/run.ts';
import { readDocument } from '../documents/open.ts';
import { htmlTree } from '../tree/testing.ts';
import { buildTree, type Tree } from '../tree/tree.ts';
import { reextract } from './reextract.ts';
import { versionDifference } from './trial.ts';

const DETAILS = Object.fromEntries(
  Array.from('abcde', (name) => [`/d/${name}`, `<p>${name}!</p><i>${name}?</i>`]),
);

/** A crawl, and the way to read its pages again. */
async function crawled(body: object, pages: Record<string, string | string[]>) {
  const trees: Tree[] = [];
  const rig = new Rig(body, pages, ({ definition }) => ({
    async read(stage, source) {
      const tree = buildTree(await readDocument('shot' in source ? source.shot : source.document));
      return readPage(definition, stage, tree, { ...ORIGIN, sourceVersion: String(trees.push(tree) - 1) });
    },
  }));
  const run = await rig.run();
  const again = (other: object) =>
    reextract(compileDefinition(other), { ...run, treeOf: async (at) => trees[Number(at)]! });
  return { run, again };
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
  const pages = [list('ab'), list('abc')];
  const failures = [{ code: 'not_ready', message: 'Never ready.', url: 'https://shop.example/' }];
  const reread = (ready: string) =>
    reextract(compileDefinition(listDefinition({ ready })), {
      batches: pages.map((page, at) => ({ ...batchOf(listDefinition(), page), sourceVersion: String(at) })),
      traversal: { ...ONE_PAGE, complete: false, failures },
      join: 'visit',
      treeOf: async (at) => htmlTree(pages[Number(at)]!),
    });
  expect(rowsOf(await reread('li'))).toEqual([['a'], ['b'], ['c']]);
  expect([(await reread('li')).complete, (await reread('table')).complete]).toEqual([true, false]);
});
