import { expect, test } from 'vitest';
import type { SavedPages } from '../../../job/replay.ts';
import { answer, list, nextTo, Rig, SITE } from '../../../job/testing.ts';
import { compileDefinition } from '../../compile.ts';
import { rowsOf, outcomeOf } from '../../testing.ts';

const FIELDS = { name: { selector: 'b' }, link: { selector: 'a', attribute: 'href' } };
const records = (type = 'item', more = {}) => ({
  selector: 'li',
  namespace: 's',
  type,
  key: 'name',
  fields: FIELDS,
  ...more,
});
const config = (stage: object = {}, detail: object = {}, more = {}) => ({
  crawlVersion: 1,
  start: 'list',
  url: `${SITE}/1`,
  allowedHosts: ['SHOP.example'],
  stages: { list: { records: records(), ...stage }, detail: { records: records('part'), ...detail } },
  ...more,
});
const FOLLOW = { follow: { stage: 'detail', field: 'link' } };
const REPEAT = { render: 'browser', repeat: { click: 'button', items: 'li' } };
const links = (...hrefs: string[]) =>
  hrefs.map((href, index) => `<li><b>${index}</b><a ${href && `href="${href}"`}></a></li>`).join('');

async function crawl(body: unknown, pages: SavedPages, mishaps = {}) {
  const rig = new Rig(body, pages);
  Object.assign(rig.mishaps, mishaps);
  const run = await rig.run();
  const outcome: any = rig.definition.outcome(run);
  const keys = outcome.records.map(({ key }: any) => key.split(':')[2]).join('');
  return {
    ...outcome,
    run,
    log: rig.log,
    keys,
    faults: outcome.failures.map(({ code, branch }: any) => `${code} ${branch.replace(SITE, '')}`),
  };
}

test('links resolve as in a browser, and empty or foreign schemes are skipped', async () => {
  const hrefs = ['?page=2', '../ü#top', '//shop.example/x', 'javascript:go()', '', 'mailto:a@shop.example'];
  const page = `<base href="${SITE}:8443/a/b/">${links(...hrefs)}`;
  const { log } = await crawl(config(FOLLOW, {}, { limits: { maxRetries: 1 } }), { '/1': page });
  expect(log).toEqual(['/1', ':8443/a/b/?page=2', ':8443/a/%C3%BC', '/x']);
});

test('a record without a key, or a refused link, costs nothing else', async () => {
  const first = `<li></li>${links('https://other.example/', '/d')}${nextTo('2')}`;
  const result = await crawl(config({ ...FOLLOW, nextLink: '.next' }), {
    '/1': first,
    '/d': list('p'),
    '/2': '',
  });
  expect(result).toMatchObject({
    keys: '01p',
    faults: ['source_error /1', 'source_error /1'],
    processedSources: 3,
  });
});

test('counts are compared for each parent, and a failed one leaves the traversal complete', async () => {
  const pages = { '/1': list('ab'), '/d/a': list('pq', '2 parts'), '/d/b': list('r', '1,250 parts') };
  expect(
    await crawl(
      config(
        { ...FOLLOW, expectedCountPattern: '/(\\d+) items/' },
        { expectedCountPattern: '/([\\d,]+) parts/' },
      ),
      pages,
    ),
  ).toMatchObject({
    faults: ['count_mismatch s:item:b'],
    failures: [{ detail: 'expected 1250, observed 1', stage: 'detail' }],
    warnings: [expect.stringContaining('"list" matched on no page')],
    traversalComplete: true,
    coverage: 'failed',
  });
});

test.each(['/-?\\d+ left/', '/(-\\d+) left/'])('%s gives no count', async (expectedCountPattern) => {
  expect((await crawl(config({ expectedCountPattern }), { '/1': list('a', '-4 left') })).faults).toEqual([
    'invalid_expected_count /1',
  ]);
});

test('the page limit counts failed fetches but no duplicates, and marks every waiting branch', async () => {
  const limits = { limits: { maxPages: 2 } };
  const cycle = { '/1': list('a', nextTo('2')), '/2': list('b', nextTo('1')) };
  expect((await crawl(config({ nextLink: '.next' }, {}, limits), cycle)).traversalComplete).toBe(true);
  expect(await crawl(config(FOLLOW, {}, limits), { '/1': list('abc') })).toMatchObject({
    faults: ['retry_exhausted s:item:a', 'page_limit_exhausted s:item:b', 'page_limit_exhausted s:item:c'],
    discoveredSources: 4,
    processedSources: 1,
  });
});

test('the time limit ends the run between visits', async () => {
  const body = config({ nextLink: '.next' }, {}, { limits: { maxDurationSeconds: 1 } });
  const result = await crawl(body, { '/1': list('a', nextTo('2')) }, { '/1': [answer(503)] });
  expect(result).toMatchObject({ keys: 'a', faults: ['duration_limit_exhausted /1'] });
});

test('a detail page enriches its own record, and fields that disagree are flagged', async () => {
  const detail = { records: records('item', { fields: { ...FIELDS, size: { selector: 'i' } } }) };
  const result = await crawl(config(FOLLOW, detail), {
    '/1': list('a'),
    '/d/a': '<li><b>a</b><i>XL</i><a href="/other"></a></li>',
  });
  expect(result).toMatchObject({
    keys: 'aa',
    faults: [],
    conflicts: [{ key: 's:item:a', field: 'link' }],
    merged: [{ fields: { name: 'a', link: '/d/a', size: 'XL' } }],
  });
  expect(rowsOf(result.run)).toEqual([['a', '', 'a', '/d/a!conflict', 'XL']]);
  expect(result.run.batches[1].facts[0].evidence).toMatchObject({ wording: 'XL', url: `${SITE}/d/a` });
});

test.each([
  [[list('ab', '<button>'), list('bc', '<button>'), list('cd', '<button hidden>')], 'abcd'],
  [[list('a', '<button>'), list('a', '<button disabled>')], 'a'],
  [
    Array.from({ length: 61 }, (_, index) => list([`${index}`], index < 60 ? '<button>' : '')),
    Array.from({ length: 61 }, (_, index) => index).join(''),
  ],
])('repeat gathers every frame and ends cleanly (%#)', async (frames, keys) => {
  expect(await crawl(config(REPEAT, {}, { limits: { maxClicks: 60 } }), { '/1': frames })).toMatchObject({
    keys,
    faults: [],
  });
});

test('a 404 is not tried again, and a redirect is followed', async () => {
  const mishaps = { '/d/a': [answer(404)], '/d/b': [answer(301, { location: '/new' })] };
  const result = await crawl(config(FOLLOW), { '/1': list('ab'), '/new': list('p') }, mishaps);
  expect(result).toMatchObject({
    keys: 'abp',
    log: ['/1', '/d/a', '/d/b', '/new'],
    failures: [{ code: 'source_error', attempts: 1 }],
  });
});

test('a template may use any allowed host, and a page number changes one parameter', async () => {
  const stage = {
    follow: { stage: 'detail', template: 'http://cdn.example:81/{name}' },
    pageParameter: { name: 'p', last: 2 },
  };
  const more = {
    url: `${SITE}:8443/1?q=a+b%2c&p=1&x`,
    allowedHosts: ['shop.example', 'cdn.example'],
    limits: { maxRetries: 1 },
  };
  const { log } = await crawl(config(stage, {}, more), { [more.url]: list('a') });
  expect(log.slice(1)).toEqual(['http://cdn.example:81/a', ':8443/1?q=a+b%2c&p=2&x']);
});

test('JSON records use the mapped key, keep long numbers, and outlive a bad neighbour', async () => {
  const json = { selector: undefined, jsonAttribute: 'p', fields: { name: 'sku', big: 'n', blank: 'b' } };
  const page = `<p data-json='{'></p><p data-json='[{"sku":"a","name":"x","n":12345678901234567891,"b":""},{"name":"b"},7]'></p>`;
  expect(await crawl(config({ records: records('item', json) }), { '/1': page })).toMatchObject({
    keys: 'ab',
    records: [{ fields: { big: '12345678901234567891', blank: '' } }, { fields: { name: null } }],
    faults: ['source_error /1', 'source_error /1'],
  });
});

test('one page alone is incomplete while it has links to follow', () => {
  expect([outcomeOf(config(FOLLOW), list('a')).complete, outcomeOf(config(), list('a')).complete]).toEqual([
    false,
    true,
  ]);
});

test.each([
  [
    { records: records('item', { fields: { name: { selector: 'b[' } } }) },
    'stages.list.records.fields.name.selector',
  ],
  [{ records: records('item', { fields: { name: 'name' } }) }, 'stages.list.records.fields.name'],
  [{ records: records('item', { jsonAttribute: 'p' }) }, 'name of a property'],
  [
    { records: records('item', { children: [{ namespace: 's', type: 't', key: 'a', fields: { a: 'a' } }] }) },
    'children',
  ],
  [{ operations: [{ id: 'tidy', version: '1' }] }, 'not registered'],
  [{ follow: { stage: 'detail', template: 'https://{name}.shop.example/' } }, 'follow.template'],
  [{ follow: { stage: 'constructor', field: 'link' } }, 'follow.stage'],
  [{ nextlink: 'a' }, 'nearest known key is "nextLink"'],
])('refuses %j', (stage, message) => {
  expect(() => compileDefinition(config(stage))).toThrow(message);
});
