import { PDFDocument } from 'pdf-lib';
import { describe, expect, test } from 'vitest';
import { compileDefinition } from '../formats/compile.ts';
import { ORIGIN, rowsOf } from '../formats/testing.ts';
import type { Run } from '../run/run.ts';
import { htmlTree } from '../tree/testing.ts';
import { describeReach } from './permissions-summary.ts';
import { answer, BUTTON, FOLLOW, list, listDefinition, NEXT, nextTo, Rig, SITE } from './testing.ts';
import { runOnPage } from '../run/run-on-page.ts';

const names = (run: Run) =>
  rowsOf(run)
    .map(([name]) => name)
    .join('');
const codes = ({ traversal, coverage }: Run) =>
  [...traversal.failures, ...coverage.failures!].map(({ code }) => code);
const COUNT = { expectedCount: { selector: 'em' } };
const MORE = { paging: { type: 'more', selector: '.next' } };
const SCROLL = { paging: { type: 'scroll' } };
const numbered = (more = {}) => ({ paging: { type: 'parameter', name: 'p', ...more } });

describe.each([
  [
    'links',
    NEXT,
    { '/1': list('ab', nextTo('2')), '/2': list('bc') },
    'abbc',
    [],
    '4 records; Next was not on the page',
  ],
  [
    'a count',
    { ...NEXT, ...COUNT },
    {
      '/1': list('ab', `<em>3</em>${nextTo('2')}`),
      '/2': list(
        'c',
        '<li class="disabled" hidden></li><span class="page disabled"><a class="next" href="3">Next</a></span>',
      ),
    },
    'abc',
    [],
    '3 of 3; Next was disabled',
  ],
  [
    'a short count',
    { ...NEXT, ...COUNT },
    { '/1': list('ab', '<em>1,250</em>') },
    'ab',
    ['count_mismatch'],
    '2 of 1250',
  ],
  ['a cycle', NEXT, { '/1': list('a', nextTo('2')), '/2': list('b', nextTo('1#top')) }, 'ab', [], 'led back'],
  [
    'a link to the same rows',
    NEXT,
    { '/1': list('ab', nextTo('2')), '/2': list('ab', nextTo('3')) },
    'ab',
    ['no_progress'],
    'repeated',
  ],
  [
    'a last page that equals the first',
    NEXT,
    { '/1': list('a', nextTo('2')), '/2': list('a') },
    'aa',
    [],
    '',
  ],
  [
    'a link to sign out',
    NEXT,
    { '/1': list('a', nextTo('/logout')) },
    'a',
    ['source_error'],
    'may not be opened',
  ],
  [
    'a button',
    NEXT,
    {
      '/1': [
        list('ab', BUTTON),
        list('bc', '<a class="next" href="#">Next</a>'),
        list('d', '<button class="next" disabled>'),
      ],
    },
    'abbcd',
    [],
    'Next was disabled',
  ],
  [
    'a button that does nothing',
    NEXT,
    { '/1': [list('ab', BUTTON), list('ab', BUTTON)] },
    'ab',
    ['no_progress'],
    '',
  ],
  [
    'the same, settled by the count',
    { ...NEXT, ...COUNT },
    { '/1': [list('ab', `<em>2</em>${BUTTON}`)] },
    'ab',
    [],
    '2 of 2',
  ],
  [
    'more',
    MORE,
    { '/1': [list('aa', BUTTON), list('aaab', BUTTON), list('aaab')] },
    'aaab',
    [],
    'More was not on the page',
  ],
  [
    'more that stalls',
    MORE,
    { '/1': [list('a', BUTTON), list('a', BUTTON), list('ab')] },
    'a',
    ['no_progress'],
    '',
  ],
  [
    'the click limit',
    { ...MORE, limits: { maxClicks: 1 } },
    { '/1': [list('a', BUTTON), list('ab', BUTTON), list('abc')] },
    'ab',
    ['click_limit_exhausted'],
    '',
  ],
  [
    'recycled rows',
    SCROLL,
    { '/1': [list('abb'), list('abb'), list('abbc'), list('cdde'), list('ef')] },
    'abbcddef',
    [],
    'scrolled to its end',
  ],
  ['a gap', SCROLL, { '/1': [list('ab'), list('de')] }, 'abde', ['possible_gap'], ''],
  [
    'numbers',
    numbered(),
    { '/1': list('a'), '/1?p=2': list('b'), '/1?p=3': list('') },
    'ab',
    [],
    'was empty',
  ],
  [
    'numbers that stop at the last page',
    numbered(),
    { '/1': list('a'), '/1?p=2': list('b'), '/1?p=3': list('b') },
    'ab',
    [],
    'repeated',
  ],
  [
    'a number that does nothing',
    numbered(),
    { '/1': list('a'), '/1?p=2': list('a') },
    'a',
    ['no_progress'],
    '',
  ],
  [
    'offsets with a hole',
    numbered({ first: 0, step: 10, last: 30 }),
    { '/1': list('a'), '/1?p=10': list(''), '/1?p=20': list('c'), '/1?p=30': list('') },
    'ac',
    ['empty_page'],
    'last page',
  ],
  [
    'a template',
    { paging: { type: 'parameter', template: '/{page}', last: 2 } },
    { '/1': list('a'), '/2': list('b') },
    'ab',
    [],
    '',
  ],
  [
    'the record limit',
    { ...NEXT, limits: { maxItems: 3 } },
    { '/1': list('ab', nextTo('2')), '/2': list('cd') },
    'abc',
    ['item_limit_exhausted'],
    'maxItems',
  ],
  [
    'the page limit',
    { ...NEXT, limits: { maxPages: 1 } },
    { '/1': list('a', nextTo('2')) },
    'a',
    ['page_limit_exhausted'],
    'maxPages',
  ],
])('%s', (_name, paging, pages, rows, faults, stop) => {
  test('gives its rows, verdict and reason', async () => {
    const run = await new Rig(listDefinition(paging), pages).run();
    expect([names(run), codes(run), run.complete]).toEqual([rows, faults, !faults.length]);
    expect(run.traversal.stop).toContain(stop);
  });
});

test('a key makes a row that moved to the next page one row, and the report counts each page', async () => {
  const run = await new Rig(listDefinition(NEXT, { key: 'name' }), {
    '/1': list('ab', nextTo('2')),
    '/2': list('', nextTo('3')),
    '/3': list('bc'),
  }).run();
  expect(names(run)).toBe('abc');
  expect(run.traversal.report).toMatchObject({
    pages: [{ rows: 2 }, { rows: 0 }, { rows: 1 }],
    emptyPages: [`${SITE}/2`],
  });
});

test('detail pages add fields and records, and a shared one is fetched once', async () => {
  const follow = {
    ...FOLLOW.follow,
    records: [{ name: 'part', selector: 'i', fields: [{ id: 'size', type: 'integer' }] }],
  };
  const rig = new Rig(listDefinition({}, { ...FOLLOW, follow }), {
    '/1': list('aba'),
    '/d/a': '<p>A</p><i>1</i><i>2</i>',
    '/d/b': '<p>B</p><i>3</i>',
  });
  const run = await rig.run();
  expect(rowsOf(run).map((row) => row.join(' '))).toEqual([
    'a /d/a A 1',
    'a /d/a A 2',
    'b /d/b B 3',
    'a /d/a A 1',
    'a /d/a A 2',
  ]);
  expect(rig.log).toEqual(['open /1', '/d/a', 'open /d/a', '/d/b']);
  expect(run.batches[1]!.facts[0]!.evidence).toMatchObject({ url: `${SITE}/d/a`, wording: 'A' });
});

test('a detail page may be a PDF', async () => {
  const pdf = await PDFDocument.create();
  pdf.addPage().drawText('Weight 12 kg', { x: 50, y: 700, size: 12 });
  const follow = {
    field: 'link',
    fields: [{ id: 'weight', pattern: '/Weight (?<value>\\d+)/', type: 'integer' }],
  };
  const rig = new Rig(listDefinition({}, { ...FOLLOW, follow }), { '/1': list('a') });
  rig.mishaps['/d/a'] = [answer(200, { bytes: await pdf.save(), contentType: 'application/pdf' })];
  const run = await rig.run();
  expect(rowsOf(run)).toEqual([['a', '/d/a', '12']]);
  expect(run.batches[1]!.facts[0]!.evidence.location).toMatchObject({ page: 1 });
});

test.each([
  ['one for all pages', 6, 6, []],
  ['one for each page', 3, 3, []],
  ['on the last page alone', '', 6, []],
  ['that is not met', 7, 7, ['total_mismatch']],
  ['that is nowhere', '', '', ['total_mismatch']],
])('a total %s', async (_name, first, second, faults) => {
  const totals = {
    fields: [{ id: 'sum', selector: 'em', type: 'number' }],
    totals: [{ sum: 'n', equals: 'sum' }],
  };
  const body = listDefinition(
    { ...NEXT, ...totals },
    { fields: [{ id: 'n', selector: 'b', type: 'number' }] },
  );
  const run = await new Rig(body, {
    '/1': list('12', `<em>${first}</em>${nextTo('2')}`),
    '/2': list('3', `<em>${second}</em>`),
  }).run();
  expect([codes(run), run.complete]).toEqual([faults, !faults.length]);
});

test.each([
  [listDefinition(NEXT), list('a', nextTo('2')), ['unread_pages']],
  [listDefinition(NEXT), list('a'), []],
  [listDefinition(SCROLL), list('a'), ['unread_pages']],
  [listDefinition({ ...SCROLL, ...COUNT }), list('a', '<em>1</em>'), []],
  [listDefinition(COUNT), list('a', '<em>2</em>'), ['count_mismatch']],
  [listDefinition(), list('a', '<a rel="next" href="2">Next</a>'), ['unread_pages']],
  [listDefinition({ paging: { type: 'none' } }), list('a', '<a rel="next" href="2">Next</a>'), []],
  [listDefinition({}, FOLLOW), list('a'), ['unread_details']],
])('one page alone says what it left unread (%#)', (body, page, expected) => {
  expect(
    runOnPage(compileDefinition(body), htmlTree(page), ORIGIN).verdict.issues.map(({ code }) => code),
  ).toEqual(expected);
});

test('a recording is whole once it has as many rows as the site counts', async () => {
  const rig = new Rig(listDefinition({ ...NEXT, ...COUNT }), {
    '/1': list('a', `<em>2</em>${nextTo('2')}`),
    '/2': list('b', '<em>2</em>'),
  });
  const visit = (path) => rig.run({ url: SITE + path, scope: 'recording', join: 'visit' });
  expect((await visit('/1')).verdict.issues).toMatchObject([{ code: 'count_mismatch' }]);
  await visit('/1');
  const run = await visit('/2');
  expect([names(run), run.batches.length, run.verdict.result]).toEqual(['ab', 2, 'complete']);
});

test('without a browser, a click is reported and the rows so far are kept', async () => {
  const run = await new Rig(listDefinition(MORE), { '/1': list('ab', BUTTON) }, () => ({
    openTab: undefined,
  })).run();
  expect([names(run), codes(run)]).toEqual(['ab', ['needs_browser']]);
});

test('pages are rendered once a fetch has lacked what a browser shows', async () => {
  const rig = new Rig(listDefinition({}, FOLLOW), {
    '/1': list('ab'),
    '/d/a': '<p>A</p>',
    '/d/b': '<p>B</p>',
  });
  rig.mishaps['/d/a'] = [answer(200, {}, '<div id="app"></div>')];
  expect(rowsOf(await rig.run({ concurrency: 1 })).map((row) => row[2])).toEqual(['A', 'B']);
  expect(rig.log).toEqual(['open /1', '/d/a', 'open /d/a', 'open /d/b']);
});

test.each([
  [{ paging: { type: 'parameter' } }, {}, 'paging: Give either'],
  [{ paging: { type: 'next', selector: 'a[' } }, {}, 'paging.selector'],
  [{ url: 'https://me:secret@shop.example/' }, {}, 'without credentials'],
  [{}, { follow: { field: 'link', fields: [] } }, 'records[0].follow.field'],
  [{}, { ...FOLLOW, follow: { field: 'link', fields: [{ id: 'name' }] } }, 'Duplicate column "name"'],
  [
    {},
    { ...FOLLOW, follow: { field: 'link', fields: [{ id: 'x', selector: 'a[' }] } },
    'records[0].follow.fields[0].selector',
  ],
])('refuses %j %j', (more, record, message) => {
  expect(() => compileDefinition(listDefinition(more, record))).toThrow(message);
});

test('the reach names hosts and actions', () => {
  const more = {
    ...NEXT,
    url: `${SITE}/1`,
    allowedHosts: ['CDN.example'],
    actions: [{ type: 'click', selector: '#all' }],
  };
  expect(describeReach(compileDefinition(listDefinition(more, FOLLOW)))).toEqual({
    url: `${SITE}/1`,
    hosts: ['shop.example', 'cdn.example'],
    actions: ['Clicks #all', 'Clicks .next until the list ends', 'Opens each "link" of "item"'],
  });
});

test('a row that may have been pushed onto the next page is kept, and casts doubt unless the count agrees', async () => {
  const pages = { '/1': list('ab', `<em>4</em>${nextTo('2')}`), '/2': list('bc', '<em>4</em>') };
  const doubted = await new Rig(listDefinition(NEXT), pages).run();
  expect([names(doubted), doubted.verdict.doubts]).toMatchObject(['abbc', [{ code: 'possible_repeat' }]]);
  expect((await new Rig(listDefinition({ ...NEXT, ...COUNT }), pages).run()).verdict.result).toBe('complete');
});
