import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowsOf } from '../formats/testing.ts';
import type { Run } from '../run/run.ts';
import { gather } from './gather.ts';
import { HostPolicy } from './requests/host-policy.ts';
import type { SavedPages } from './replay.ts';
import { answer, BUTTON, FOLLOW, list, listDefinition, NEXT, nextTo, Rig, SITE } from './testing.ts';
import { Refusal } from '../refusal.ts';

const names = (run: Run) =>
  rowsOf(run)
    .map(([name]) => name)
    .join('');
const TWO_PAGES = { '/1': list('ab', nextTo('2')), '/2': list('c') };
const SIGN_IN = '<h1>Welcome</h1><form><input type="password"></form>';
const details = (letters: string) =>
  Object.fromEntries(letters.split('').map((name) => [`/d/${name}`, `<p>${name.toUpperCase()}</p>`]));

const NO_BROWSER = () => ({ openTab: undefined });

test.each([
  [answer(401), 'login'],
  [answer(403), 'login'],
  [answer(200, {}, SIGN_IN), 'login'],
  [answer(200, {}, '<title>Just a moment...</title>'), 'challenge'],
  [answer(302, { location: '/account/sign-in?next=2' }), 'login'],
  [answer(302, { location: 'https://other.example/2' }), 'elsewhere'],
  [answer(429, { retryAfter: '3600' }), 'rate_limit'],
])('a wall pauses the run, which then goes on from the same place (%#)', async (wall, reason) => {
  const rig = new Rig(listDefinition(NEXT), { ...TWO_PAGES, '/account/sign-in?next=2': SIGN_IN }, () => ({
    openTab: undefined,
  }));
  rig.mishaps['/2'] = [wall];
  const crawl = rig.crawl();
  expect(await crawl.run()).toMatchObject({ reason, url: `${SITE}/2` });
  expect(rig.result(crawl)).toMatchObject({
    complete: false,
    traversal: { failures: [{ code: `paused_${reason}` }] },
  });
  expect(await crawl.run()).toBeUndefined();
  expect([names(rig.result(crawl)), rig.result(crawl).complete]).toEqual(['abc', true]);
  expect(rig.log.join()).not.toContain('other.example');
});

test('a sign-in form after a click, or on a detail page, is no empty page', async () => {
  const clicked = new Rig(listDefinition(NEXT), { '/1': [list('a', BUTTON), SIGN_IN] });
  expect(await clicked.crawl().run()).toMatchObject({ reason: 'login' });
  const followed = new Rig(listDefinition({}, FOLLOW), { '/1': list('a'), '/d/a': SIGN_IN });
  expect(await followed.crawl().run()).toMatchObject({ reason: 'login', url: `${SITE}/d/a` });
});

test('a sign-in box that every page has is no wall', async () => {
  const pages = { '/1': list('a', SIGN_IN), '/1?p=2': list('', SIGN_IN) };
  expect(
    (await new Rig(listDefinition({ paging: { type: 'parameter', name: 'p' } }), pages).run()).complete,
  ).toBe(true);
});

test('a tab that lands on another host is neither prepared nor read', async () => {
  const touched: string[] = [];
  const rig = new Rig(listDefinition({ paging: { type: 'scroll' } }), {}, () => ({
    openTab: async () => ({
      waitMs: 0,
      isUsers: false,
      step: async ({ type }) => (touched.push(type), { url: 'https://other.example/', state: 'settled' }),
      close: async () => {},
    }),
  }));
  expect(await rig.crawl().run()).toMatchObject({ reason: 'elsewhere' });
  expect(touched).toEqual(['load']);
});

test('a hidden tab pauses the run and stays open', async () => {
  let hidden = true;
  const rig = new Rig(
    listDefinition({ paging: { type: 'scroll' } }),
    { '/1': [list('ab'), list('bc')] },
    ({ site, log }) => ({
      async openTab(options) {
        log.push('open');
        const tab = await site.openTab(options);
        const step = async (each) =>
          hidden && each.type === 'scroll'
            ? { ...(await tab.step({ type: 'read' })), outcome: 'hidden' }
            : tab.step(each);
        return { ...tab, step };
      },
    }),
  );
  const crawl = rig.crawl();
  expect(await crawl.run()).toMatchObject({ reason: 'hidden' });
  hidden = false;
  await crawl.run();
  expect([names(rig.result(crawl)), rig.log]).toEqual(['abc', ['open']]);
});

test('requests are paced, backed off and told when to come again', async () => {
  const times: number[] = [];
  const rig = new Rig(
    listDefinition(NEXT),
    { ...TWO_PAGES, '/2': list('c', '<button class="next" disabled>') },
    NO_BROWSER,
  );
  const { fetch } = rig.host;
  rig.host.fetch = (url) => (times.push(rig.time), fetch(url));
  rig.mishaps['/2'] = [answer(503), answer(500), answer(429, { retryAfter: new Date(60_000).toUTCString() })];
  expect((await rig.run({ delayMs: 300 })).complete).toBe(true);
  expect(times).toEqual([0, 300, 1300, 3300, 60_000]);
});

test('pages load side by side up to the bound, and rows keep their order', async () => {
  let [active, most, turns] = [0, 0, 200];
  const rig = new Rig(
    listDefinition({}, FOLLOW),
    { '/1': list('abcdef'), ...details('abcdef') },
    ({ site }) => ({
      async fetch(url) {
        most = Math.max(most, ++active);
        // Each later page answers sooner.
        for (let turn = (turns -= 25); turn > 0; turn--) await Promise.resolve();
        active--;
        return site.fetch(url);
      },
    }),
  );
  const run = await rig.run({ concurrency: 3 });
  expect([
    most,
    run.batches
      .slice(1)
      .map(({ facts }) => facts[0]!.value)
      .join(''),
  ]).toEqual([3, 'ABCDEF']);
});

test('retrying fetches the failures alone, and the rows end in page order', async () => {
  const body = listDefinition({ paging: { type: 'parameter', name: 'p', last: 3 } }, FOLLOW);
  const rig = new Rig(
    body,
    { '/1': list('a'), '/1?p=2': list('b'), '/1?p=3': list('c'), ...details('abc') },
    NO_BROWSER,
  );
  Object.assign(rig.mishaps, { '/1?p=2': [answer(404)], '/d/a': [answer(410)] });
  const failed = await rig.run();
  expect([names(failed), failed.traversal.failures.length]).toEqual(['ac', 2]);
  rig.log.length = 0;
  await rig.crawl().retryFailures();
  const run = await rig.run();
  expect(rig.log).toEqual(['/d/a', '/1?p=2', '/d/b']);
  expect([rowsOf(run).map(([name, , note]) => name! + note), run.complete]).toEqual([
    ['aA', 'bB', 'cC'],
    true,
  ]);
});

test('stopping keeps what was gathered, and says that more was waiting', async () => {
  const rig = new Rig(listDefinition(NEXT), TWO_PAGES);
  const stop = new AbortController();
  const options = {
    input: { url: `${SITE}/1` },
    policy: new HostPolicy({ start: SITE }),
    signal: stop.signal,
  };
  const run = await gather(rig.definition, rig.host, {
    ...options,
    onProgress: ({ rows }) => rows && stop.abort(),
  });
  expect([names(run), run.complete, run.traversal.stop]).toEqual([
    'ab',
    false,
    '2 records; The run was stopped before its end.',
  ]);
});

test('unattended, one forbidden page is passed over and a lapsed login ends the run', async () => {
  const rig = new Rig(
    listDefinition({}, FOLLOW),
    { '/1': list('abcdefg'), ...details('abcdefg') },
    NO_BROWSER,
  );
  for (const name of 'acdef') rig.mishaps[`/d/${name}`] = [answer(403)];
  const run = await gather(rig.definition, rig.host, {
    input: { url: `${SITE}/1` },
    policy: new HostPolicy({ start: SITE }),
    concurrency: 1,
  });
  expect([
    rowsOf(run)
      .map((row) => row[2])
      .join(''),
    rig.log.at(-1),
    run.complete,
  ]).toEqual(['B', '/d/e', false]);
});

test.each([
  [false, 'xabc', []],
  // The address may give another list than the user's tab had, so that is not read in its place.
  [true, 'ab', ['list_changed']],
])(
  'a list that changed during an interruption is read again, or reported (%j)',
  async (fromUsersTab, rows, faults) => {
    const before = new Rig(listDefinition(NEXT), { '/1': [list('ab', BUTTON), SIGN_IN] });
    await before.run();
    const after = new Rig(listDefinition(NEXT), { '/1': [list('xa', BUTTON), list('bc')] });
    after.entries.push(...before.entries);
    after.batches.push(...before.batches);
    const run = await after.run({ fromUsersTab });
    expect([names(run), run.traversal.failures.map(({ code }) => code)]).toEqual([rows, faults]);
  },
);

function siteOf(kind: string, letters: string[]): SavedPages {
  const starts = Array.from({ length: Math.ceil(letters.length / 3) }, (_, page) => page * 3);
  const unless = (start: number, control: string) => (start + 3 < letters.length ? control : '');
  const pages = details('abcdefghijklmnop');
  if (kind === 'link')
    return {
      ...pages,
      ...Object.fromEntries(
        starts.map((start, page) => [
          `/${page + 1}`,
          list(letters.slice(start, start + 3), unless(start, nextTo(`${page + 2}`))),
        ]),
      ),
    };
  const from = (start: number) => (kind === 'next' ? start : kind === 'more' ? 0 : Math.max(start - 2, 0));
  return {
    ...pages,
    '/1': starts.map((start) => list(letters.slice(from(start), start + 3), unless(start, BUTTON))),
  };
}

const CONFIG = {
  crawlVersion: 1,
  start: 'list',
  url: `${SITE}/1`,
  allowedHosts: ['shop.example'],
  limits: { maxRetries: 9 },
  stages: {
    list: {
      render: 'browser',
      repeat: { click: '.next', items: 'li' },
      follow: { stage: 'detail', field: 'link' },
      records: {
        selector: 'li',
        namespace: 's',
        type: 'item',
        key: 'name',
        fields: { name: { selector: 'b' }, link: { selector: 'a', attribute: 'href' } },
      },
    },
    detail: {
      records: {
        selector: 'p',
        namespace: 's',
        type: 'note',
        key: 'text',
        fields: { text: { selector: 'p' } },
      },
    },
  },
};

test('a host that dies, a tab that closes or a login that lapses at any step loses and repeats no row', async () => {
  const faults = fc.array(fc.tuple(fc.nat(40), fc.constantFrom('before', 'after', 'tab', 'login')), {
    maxLength: 6,
  });
  const kinds = fc.constantFrom('link', 'next', 'more', 'scroll', 'config');
  await fc.assert(
    fc.asyncProperty(
      kinds,
      fc.shuffledSubarray('abcdefghijklmnop'.split(''), { minLength: 4 }),
      fc.boolean(),
      faults,
      async (kind, letters, keyed, planned) => {
        const paging =
          kind === 'scroll' ? { type: kind } : { type: kind === 'link' ? 'next' : kind, selector: '.next' };
        const body =
          kind === 'config'
            ? CONFIG
            : listDefinition(
                { paging, limits: { maxRetries: 9 } },
                { ...FOLLOW, ...(keyed && { key: 'name' }) },
              );
        const pages = siteOf(kind, letters);
        const clean = await new Rig(body, pages).run();
        expect(rowsOf(clean).map(([name]) => name)).toEqual(letters);
        const due = new Set(planned.map(([step, fault]) => `${fault} ${step % (fault === 'tab' ? 6 : 20)}`));
        let [saves, moves, fetches] = [0, 0, 0];
        const death = new Error('killed');
        const rig: Rig = new Rig(body, pages, ({ site }) => ({
          async save(step) {
            if (due.delete(`before ${saves++}`)) throw death;
            rig.store(step);
            if (due.delete(`after ${saves}`)) throw death;
          },
          fetch: async (url) => (due.delete(`login ${fetches++}`) ? answer(401) : site.fetch(url)),
          async openTab(options) {
            const tab = await site.openTab(options);
            const isLost = ({ type }) =>
              (type === 'click' || type === 'scroll') && due.delete(`tab ${moves++}`);
            return {
              ...tab,
              step: (step) =>
                isLost(step) ? Promise.reject(new Refusal('tab_closed', 'Closed.')) : tab.step(step),
            };
          },
        }));
        let crawl;
        do crawl = rig.crawl();
        while (await crawl.run().catch((error) => error === death || Promise.reject(error)));
        expect(rig.result(crawl)).toEqual(clean);
        expect(clean.complete).toBe(true);
      },
    ),
    { numRuns: 30 },
  );
});
