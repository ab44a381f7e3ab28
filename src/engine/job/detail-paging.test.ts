import { expect, test } from 'vitest';
import { compileDefinition } from '../formats/compile.ts';
import { reextract } from '../history/reextract.ts';
import { tablesOf } from '../run/rows.ts';
import type { Run } from '../run/run.ts';
import { BUTTON, FOLLOW, list, listDefinition, nextTo, Rig } from './testing.ts';

const rowsOf = (run: Run) =>
  tablesOf(run)[0]!.rows.map(({ cells: [name, , note, line] }) =>
    [name, note, line].map((cell) => cell!.facts.map(({ value }) => value).join('|')).join(' '),
  );

const LINES = [{ name: 'line', selector: 'ol li', fields: [{ id: 'line' }] }];
const paged = (paging?: object, more = {}) =>
  listDefinition(
    { id: 'test', ...more },
    { ...FOLLOW, follow: { ...FOLLOW.follow, records: LINES, paging } },
  );
const detail = (note: string, lines: string, rest = '') =>
  `<p>${note}</p><ol>${Array.from(lines, (line) => `<li>${line}</li>`).join('')}</ol>${rest}`;
const pager = (page: number, next?: string) =>
  `<nav class="pagination"><span>Page ${page} of 2</span> ${next ? nextTo(next) : ''}</nav>`;

/** Both orders have the same lines, which must not pass for a page that was read already. */
const LINKED = {
  '/1': list('ab'),
  '/d/a': detail('A', '12', pager(1, '/d/a?page=2')),
  '/d/a?page=2': detail('A', '3', pager(2)),
  '/d/b': detail('A', '12', pager(1, '/d/b?page=2')),
  '/d/b?page=2': detail('A', '4', pager(2)),
};
const ROWS = ['a A 1', 'a A 2', 'a A 3', 'b A 1', 'b A 2', 'b A 4'];

test.each([
  [{ type: 'next' }, LINKED],
  [{ type: 'next', selector: '.next' }, LINKED],
  [
    { type: 'next', selector: '.next' },
    {
      '/1': list('ab'),
      '/d/a': [detail('A', '12', BUTTON), detail('A', '3')],
      '/d/b': [detail('A', '12', BUTTON), detail('A', '4')],
    },
  ],
  [
    { type: 'more', selector: '.next' },
    {
      '/1': list('ab'),
      '/d/a': [detail('A', '12', BUTTON), detail('A', '123')],
      '/d/b': [detail('A', '12', BUTTON), detail('A', '124')],
    },
  ],
])('the lines of a detail page go on by %j, also after a crash at any step (%#)', async (paging, pages) => {
  const clean = new Rig(paged(paging), pages);
  const run = await clean.run();
  expect([rowsOf(run), run.verdict.result]).toEqual([ROWS, 'complete']);
  const again = await reextract(clean.definition, {
    ...run,
    treeOf: async (_, at) => clean.trees.get(run.batches[at]!)!,
  });
  expect([again.batches, again.verdict]).toEqual([run.batches, run.verdict]);
  for (let steps = 1; steps < clean.entries.length; steps++) {
    const rig = new Rig(paged(paging), pages);
    rig.entries.push(...clean.entries.slice(0, steps));
    rig.batches.push(
      ...clean.batches.slice(
        0,
        rig.entries.filter((each) => 'page' in each && each.page?.batch !== undefined).length,
      ),
    );
    expect(rowsOf(await rig.run())).toEqual(ROWS);
  }
});

test('a detail page whose pager is not followed makes the run Incomplete, unless one page is wanted', async () => {
  const { verdict } = await new Rig(paged(), LINKED).run();
  expect(verdict.issues).toMatchObject([{ code: 'unread_details', url: expect.stringContaining('/d/a') }]);
  expect((await new Rig(paged({ type: 'none' }), LINKED).run()).verdict.result).toBe('complete');
});

test('a link to the next order is no pager', async () => {
  const pages = { '/1': list('ab'), '/d/a': detail('A', '12', nextTo('/d/b')), '/d/b': detail('B', '3') };
  expect((await new Rig(paged(), pages).run()).verdict.result).toBe('complete');
});

test("the list's count does not excuse lines that were not reached", async () => {
  const pages = { '/1': list('a', '<i>1</i>'), '/d/a': detail('A', '12', BUTTON) };
  const body = paged({ type: 'next', selector: '.next' }, { expectedCount: { selector: 'i' } });
  const run = await new Rig(body, pages, () => ({ openTab: undefined })).run();
  expect(run.verdict.issues).toMatchObject([{ code: 'needs_browser' }]);
});

test('paging without records is refused', () => {
  const body = listDefinition({}, { ...FOLLOW, follow: { ...FOLLOW.follow, paging: { type: 'next' } } });
  expect(() => compileDefinition(body)).toThrow('follow.paging');
});
