import fc from 'fast-check';
import { expect, test } from 'vitest';
import { list, nextTo, Rig, SITE } from '../../../job/testing.ts';
import { Refusal } from '../../../refusal.ts';
import { importSitemap } from './sitemap.ts';
import { batchOf, rowsOf } from '../../testing.ts';
import { tablesOf } from '../../../run/rows.ts';

const node = (id: string, type: string, parents: string, selector: string, more = {}) => ({
  id,
  type: `Selector${type}`,
  parentSelectors: parents.split(' '),
  selector,
  ...more,
});
const sitemap = (selectors: object[], more = {}) => ({
  _id: 'shop',
  startUrl: [`${SITE}/1`],
  selectors,
  ...more,
});
const NAME = node('name', 'Text', 'row', 'b');
const row = (parents: string, type = 'Element', more = {}) =>
  node('row', type, parents, 'li', { multiple: true, ...more });

test('paging, rows and a detail page run as imported, and the password is gone', async () => {
  const setup = {
    enabled: true,
    actions: [{ type: 'passwordInput', selector: '#pass', value: 'made-up-secret' }],
  };
  const selectors = [
    node('price', 'Text', 'more', 'p:contains(Price)', { regex: '(\\d+)/\\d+', delay: '' }),
    node('pages', 'Pagination', '_root pages', '.next', { paginationType: 'auto' }),
    row('_root pages'),
    NAME,
    node('more', 'Link', 'row', 'a'),
  ];
  const imported = importSitemap(
    sitemap(selectors, { websiteStateSetup: setup, startUrl: 'https://me:made-up-secret@shop.example/1' }),
  );
  expect(JSON.stringify(imported)).not.toContain('made-up-secret');
  expect(imported.notes.filter(({ outcome }) => outcome === 'imported')).toHaveLength(5);
  const pages = {
    '/1': list('a', nextTo('2')),
    '/2': list('b'),
    '/d/a': '<p>Price 1/2 3/4</p>',
    '/d/b': '<p>Price 5/6</p>',
  };
  const run = await new Rig(imported.definition, pages).run();
  expect(run.columns.map(({ id }) => id)).toEqual(['name', 'more', 'more-href', 'price']);
  expect(rowsOf(run)).toEqual([
    ['a', 'open', `${SITE}/d/a`, '1/2'],
    ['b', 'open', `${SITE}/d/b`, '5/6'],
  ]);
});

test.each([
  [
    [row('_root')],
    { startUrl: `${SITE}/l?x=1&page=[0-50:25]` },
    { type: 'parameter', name: 'page', first: 0, last: 50, step: 25 },
  ],
  [
    [row('_root')],
    { startUrl: `${SITE}/p[1-3].html` },
    { type: 'parameter', template: `${SITE}/p{page}.html`, first: 1, last: 3 },
  ],
  [[row('_root on'), node('on', 'Link', '_root on', '.next')], {}, { type: 'next', selector: '.next' }],
  [
    [row('_root', 'ElementClick', { clickElementSelector: '.more' })],
    {},
    { type: 'more', selector: '.more' },
  ],
  [[row('_root', 'Element', { scroll: true })], {}, { type: 'scroll' }],
])('each way of paging (%#)', (selectors, more, paging) => {
  expect(importSitemap(sitemap([...selectors, NAME], more)).definition.paging).toEqual(paging);
});

test.each([
  ['_parent_', 'xyz'],
  ['li', ''],
  ['> i', 'x'],
  ['i:eq(1)', 'y'],
  ['i:last', 'z'],
  ['u, i:visible', 'x'],
])('the query %s', (selector, value) => {
  const { definition } = importSitemap(sitemap([row('_root'), node('__proto__', 'Text', 'row', selector)]));
  const batch = batchOf(definition, '<li><i>x</i><i>y</i><i>z</i></li>');
  expect(rowsOf({ columns: batch.columns, batches: [batch] })).toEqual([[value]]);
});

test('the fork and the cloud wrapper are read', () => {
  const selectors = [
    {
      ...node('t', 'Table', '0', 'table', {
        multiple: true,
        columns: [{ header: 'Term', name: 'term', extract: true }, { header: 'Notes' }],
      }),
      uuid: '1',
    },
  ];
  const fork = JSON.stringify({ _id: 'rates', startUrls: [SITE], selectors });
  expect(importSitemap({ data: { sitemap: fork } }).definition.records).toEqual([
    { name: 't', table: 'table', fields: [{ id: 'term', column: 'Term' }] },
  ]);
});

test.each(['YOUR URL HERE', 'https://<your shop>/orders', 'URL: paste it here', ''])(
  'the placeholder "%s" leaves the start open',
  (startUrl) => {
    const { definition, notes } = importSitemap(sitemap([row('_root'), NAME], { startUrl }));
    expect([definition.url, definition.records!.length]).toEqual([undefined, 1]);
    expect(notes).toContainEqual(expect.objectContaining({ subject: 'startUrl', outcome: 'skipped' }));
  },
);

test.each([
  ['b:first-child()', 'a'],
  ['b:last-child( )', 'c'],
  ['b:last()', 'c'],
])('%s is read as jQuery reads it', async (query, text) => {
  const { definition } = importSitemap(sitemap([row('_root'), node('name', 'Text', 'row', query)]));
  expect(rowsOf(await new Rig(definition, { '/1': '<li><b>a</b><b>b</b><b>c</b></li>' }).run())).toEqual([
    [text],
  ]);
});

test('whatever is left out is named', () => {
  const selectors = [
    row('_root', 'Element', { elementLimit: 5 }),
    NAME,
    node('pop', 'PopupLink', 'row', 'a'),
    node('in', 'Text', 'pop', 'p'),
    node('odd', 'Text', 'row', 'b:animated'),
  ];
  const { notes } = importSitemap(sitemap(selectors, { startUrl: [SITE, `${SITE}/b`], model: [] }));
  expect(notes.map(({ subject, outcome }) => `${subject} ${outcome}`).sort()).toEqual([
    'in skipped',
    'model skipped',
    'name imported',
    'odd skipped',
    'pop skipped',
    'row approximated',
    'startUrl imported',
  ]);
});

test('every start address is read, and named in a column', async () => {
  const { definition } = importSitemap(
    sitemap([row('_root'), NAME], { startUrl: [`${SITE}/a`, `${SITE}/b[1-2]`, `${SITE}/a`] }),
  );
  const run = await new Rig(definition, { '/a': list('x'), '/b1': list('y'), '/b2': list('z') }).run();
  expect(tablesOf(run)[0]!.rows.map(({ cells }) => cells.map(({ facts }) => facts[0]!.value))).toEqual([
    [`${SITE}/a`, 'x'],
    [`${SITE}/b1`, 'y'],
    [`${SITE}/b2`, 'z'],
  ]);
});

test('start addresses with one range share it as their paging', () => {
  const startUrl = [`${SITE}/a?p=[1-9]`, `${SITE}/b?p=[1-9]`];
  expect(importSitemap(sitemap([row('_root'), NAME], { startUrl })).definition).toMatchObject({
    paging: { type: 'parameter', name: 'p', last: 9 },
    forEach: [{ values: [`${SITE}/a?p=1`, `${SITE}/b?p=1`] }],
  });
});

test.each([
  [sitemap([row('_root'), NAME, NAME]), 'selector "name": Two selectors'],
  [sitemap([NAME]), 'parent "row"'],
  [sitemap([row('_root row'), NAME]), 'inside itself'],
  [sitemap([row('_root'), NAME], { startUrl: `${SITE}/[1-9:0]` }), 'step of 0'],
  [sitemap([row('_root'), NAME], { startUrl: 'file:///notes' }), 'http and https'],
  [[], 'not a Web Scraper sitemap'],
])('refusal %#', (body, message) => {
  expect(() => importSitemap(body)).toThrow(message);
});

test('any graph gives a definition with a note on each selector, or a refusal of the sitemap itself', () => {
  const ids = ['a', 'b', 'c', 'a-href', '__proto__', 'f'];
  const types = [
    'Text',
    'Link',
    'Link',
    'Element',
    'Element',
    'ElementClick',
    'Pagination',
    'Group',
    'Table',
    'Image',
    'ElementAttribute',
    'Other',
  ];
  const odd = fc.oneof(
    fc.constantFrom('li', '_parent_', 'a, b:first', '(\\d+)/', true),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const keys = [
    'regex',
    'multiple',
    'multipleType',
    'extractAttribute',
    'clickElementSelector',
    'linkType',
    'columns',
    'textmanipulation',
  ];
  const one = fc.record({
    type: fc.constantFrom(...types),
    parents: fc.array(fc.nat(), { minLength: 1, maxLength: 2 }),
    selector: fc.oneof(
      { weight: 5, arbitrary: fc.constantFrom('li', 'a, b:eq(2)', '> i', '_parent_') },
      { weight: 1, arbitrary: odd },
    ),
    more: fc.dictionary(fc.constantFrom(...keys), odd, { maxKeys: 3 }),
  });
  fc.assert(
    fc.property(fc.array(one, { minLength: 1, maxLength: 6, size: 'max' }), (made) => {
      const selectors = made.map(({ type, parents, selector, more }, index) => {
        const names = parents.map(
          (parent, nth) => ['_root', ...ids][parent % (nth ? made.length + 1 : index + 1)],
        );
        return node(ids[index]!, type, names.join(' '), selector as string, more);
      });
      try {
        const { notes } = importSitemap(sitemap(selectors));
        expect(new Set(notes.map(({ subject }) => subject))).toEqual(new Set(ids.slice(0, made.length)));
      } catch (error) {
        if (!(error instanceof Refusal) || !/inside itself|No selector could/.test(error.message))
          throw error;
      }
    }),
  );
});
