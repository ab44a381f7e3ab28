import { describe, expect, test } from 'vitest';
import { compileDefinition } from '../../formats/compile.ts';
import { reextract } from '../../history/reextract.ts';
import { tablesOf } from '../../run/rows.ts';
import type { Run } from '../../run/run.ts';
import { FOLLOW, list, listDefinition, NEXT, nextTo, SITE } from '../testing.ts';
import { menu, ServedRig, type Server } from './testing.ts';

const rowsOf = (run: Run) =>
  tablesOf(run)[0]!.rows.map(({ cells }) => cells.map(({ facts }) => facts[0]?.value).join(' '));
const linesOf = ({ traversal }: Run) =>
  traversal.inputs!.map(({ params, result, rows }) => `${Object.values(params).join(' ')} ${result} ${rows}`);
const codesOf = ({ verdict }: Run) => [...verdict.issues, ...verdict.doubts].map(({ code }) => code);

const option = (column: string, more = {}) => ({
  type: 'option',
  column,
  selector: `#${column.toLowerCase()}`,
  submit: 'form button',
  ...more,
});
const COUNTED = { ...NEXT, expectedCount: { selector: '.count' } };
const byYear = (more = {}) =>
  listDefinition(
    { id: 'test', ...COUNTED, forEach: [option('Account'), option('Year', more)] },
    { key: 'name' },
  );

/** Two rows a page. Rows of one name in several years are different rows. */
function archive(method: 'get' | 'post') {
  const years: Record<string, Record<string, string>> = {
    A: { 2024: 'abc', 2025: 'abcde' },
    B: { 2023: 'x', 2024: '', 2025: 'fga' },
  };
  const site = {
    years,
    remembered: new URLSearchParams(),
    mishap: (_account: string, _year: string, _page: number): string | number | undefined => undefined,
    rows: () =>
      Object.entries(years).flatMap(([account, each]) =>
        Object.entries(each).flatMap(([year, names]) =>
          Array.from(names, (name) => `${account} ${year} ${name}`),
        ),
      ),
    serve: ((url, form) => {
      if (url.pathname.startsWith('/d/')) return `<p>${site.remembered.get('year')}</p>`;
      if (form) site.remembered = form;
      const choice = method === 'get' ? url.searchParams : site.remembered;
      const account = choice.get('account') ?? 'A';
      const offered = Object.keys(years[account]!);
      const year = offered.find((each) => each === choice.get('year')) ?? offered[0]!;
      const page = Number(url.searchParams.get('page') ?? 1);
      const mishap = site.mishap(account, year, page);
      if (form && mishap === 500) site.remembered = new URLSearchParams();
      const names = years[account]![year]!;
      const filter = method === 'get' ? `account=${account}&year=${year}&` : '';
      const next =
        names.length > page * 2 ? nextTo(`?${filter}page=${page + 1}`) : '<a class="next disabled">Next</a>';
      const rows = names
        ? list(names.slice(page * 2 - 2, page * 2), `<i class="count">${names.length}</i>${next}`)
        : `<p>No orders in ${year}.</p>`;
      const menus =
        menu('account', Object.keys(years), account) + menu('year', ['Choose a year', ...offered], year);
      return typeof mishap === 'number'
        ? mishap
        : `<form method="${method}">${menus}<button>Show</button></form>${mishap ?? rows}`;
    }) as Server,
  };
  return site;
}

const again = (rig: ServedRig, run: Run, definition = rig.definition) =>
  reextract(definition, { ...run, treeOf: async (_, at) => rig.trees.get(run.batches[at]!)! });

describe.each([
  ['get', true],
  ['post', true],
  ['get', false],
] as const)('menus sent by %s, with a browser: %s', (method, hasBrowser) => {
  const rigFor = (site: ReturnType<typeof archive>, body = byYear()) =>
    new ServedRig(body, site.serve, hasBrowser);

  test('each account gives its own years, each with its pages, count and keys', async () => {
    const site = archive(method);
    const rig = rigFor(site);
    const run = await rig.run();
    expect(rowsOf(run)).toEqual(site.rows());
    expect(linesOf(run)).toEqual([
      'A 2024 complete 3',
      'A 2025 complete 5',
      'B 2023 complete 1',
      'B 2024 complete 0',
      'B 2025 complete 3',
    ]);
    expect(run.verdict.result).toBe('complete');
    expect(run.coverage).toMatchObject({ verdict: 'confirmed', expected: 12, observed: 12 });
    expect(run.traversal.inputs![1]).toMatchObject({ batch: 2, batchCount: 3, expected: 5 });
    const read = await again(rig, run);
    expect([read.batches, read.verdict, read.traversal.inputs]).toEqual([
      run.batches,
      run.verdict,
      run.traversal.inputs,
    ]);
  });

  test('a crash after any step loses and doubles nothing, although the site has forgotten the choice', async () => {
    const clean = rigFor(archive(method));
    await clean.run();
    for (let steps = 1; steps < clean.entries.length; steps++) {
      const site = archive(method);
      const rig = rigFor(site);
      const save = rig.host.save.bind(rig.host);
      rig.host.save = (step) =>
        rig.entries.length < steps ? save(step) : Promise.reject(new Error('crash'));
      await expect(rig.run()).rejects.toThrow('crash');
      rig.host.save = save;
      site.remembered = new URLSearchParams();
      const run = await rig.run();
      expect([rowsOf(run), codesOf(run)], `after ${steps}`).toEqual([site.rows(), []]);
    }
  });

  test.each([1, 2])('a year whose page %i fails is named, and is retried alone', async (failing) => {
    const site = archive(method);
    site.mishap = (account, year, page) =>
      `${account} ${year} ${page}` === `A 2025 ${failing}` ? 500 : undefined;
    const rig = rigFor(site);
    const first = await rig.run();
    expect(linesOf(first).filter((line) => line.includes('incomplete'))).toEqual([
      `A 2025 incomplete ${failing * 2 - 2}`,
    ]);
    expect(first.verdict.issues[0]!.message).toBe('A, 2025: The site answered with status 500.');
    const seen = new Set<string>();
    site.mishap = (account, year, page) => {
      if (page > 1) seen.add(`${account} ${year}`);
      return undefined;
    };
    const job = rig.crawl();
    await job.retryFailures();
    await job.run();
    const run = rig.result(job);
    expect([rowsOf(run), run.verdict.result, [...seen]]).toEqual([site.rows(), 'complete', ['A 2025']]);
    expect((await again(rig, run)).batches).toEqual(run.batches);
  });

  test('a year whose count changes is read again, and no other', async () => {
    const site = archive(method);
    site.mishap = (account, year, page) => {
      if (`${account} ${year} ${page}` === 'A 2025 2') site.years.A![2025] = 'zabcde';
      return undefined;
    };
    const run = await rigFor(site).run();
    expect([rowsOf(run), run.verdict.result]).toEqual([site.rows(), 'complete']);
  });

  test('a year without rows fails unless the page says that it has none', async () => {
    const site = archive(method);
    site.mishap = (_, year) =>
      year === '2023' ? '<p>Something went wrong. No orders could be loaded.</p>' : undefined;
    const run = await rigFor(site).run();
    expect([linesOf(run)[2], codesOf(run)]).toEqual(['B 2023 incomplete 0', ['no_rows']]);
  });

  test('words that also stand beside rows do not say that there are none', async () => {
    const site = archive(method);
    const { serve } = site;
    site.mishap = (_, year) => (year === '2023' ? '<div></div>' : undefined);
    site.serve = (url, form) => `<p>Order now, with no fee</p>${serve(url, form)}`;
    expect(linesOf(await rigFor(site).run()).slice(2, 4)).toEqual([
      'B 2023 incomplete 0',
      'B 2024 complete 0',
    ]);
  });

  test('"only" may name a year that one account lacks, but not one that all do', async () => {
    const run = await rigFor(archive(method), byYear({ only: ['2023', '2025', '2052'] })).run();
    expect(linesOf(run)).toEqual(['A 2025 complete 5', 'B 2023 complete 1', 'B 2025 complete 3']);
    expect(run.verdict.issues).toMatchObject([
      { code: 'input_missing', message: expect.stringContaining('"2052"') },
    ]);
  });

  test('a site that answers with another year gives no rows for the one that was asked', async () => {
    const site = archive(method);
    const { serve } = site;
    site.serve = (url, form) => {
      for (const choice of [url.searchParams, form])
        if (choice?.get('year') === '2025') choice.set('year', '');
      return serve(url, form);
    };
    const run = await rigFor(site).run();
    expect(rowsOf(run)).toEqual(site.rows().filter((row) => !row.includes('2025')));
    expect(codesOf(run)).toEqual(['input_not_shown', 'input_not_shown']);
  });
});

describe('a choice that the site remembers', () => {
  test('is made again when the site forgets it between two pages', async () => {
    const site = archive('post');
    const { serve } = site;
    let forgets = 2;
    site.years.A![2024] = 'vwxyz';
    site.serve = (url, form) => {
      if (site.remembered.get('year') === '2025' && url.search === '?page=2' && forgets-- > 0)
        site.remembered = new URLSearchParams();
      return serve(url, form);
    };
    const run = await new ServedRig(byYear(), site.serve).run();
    expect([rowsOf(run), run.verdict.result]).toEqual([site.rows(), 'complete']);
  });

  test('holds while its detail pages are read', async () => {
    const site = archive('post');
    const run = await new ServedRig(
      listDefinition({ ...COUNTED, forEach: [option('Year')] }, FOLLOW),
      site.serve,
    ).run();
    expect(rowsOf(run)).toEqual([
      ...Array.from('abc', (name) => `2024 ${name} /d/${name} 2024`),
      ...Array.from('abcde', (name) => `2025 ${name} /d/${name} 2025`),
    ]);
  });

  test("is put back, and so is the user's tab", async () => {
    const site = archive('post');
    site.remembered = new URLSearchParams('account=A&year=2025');
    const rig = new ServedRig(byYear(), site.serve);
    const url = `${SITE}/1?page=2`;
    const tab = await rig.usersTab(url);
    const run = await rig.run({ input: { url, tab } });
    expect(rowsOf(run)).toEqual(site.rows());
    expect([String(site.remembered), (await tab.step({ type: 'read' })).url]).toEqual([
      'account=A&year=2025',
      url,
    ]);
  });

  test("does not mix rows under the user's other filter with rows that were read without it", async () => {
    const site = archive('post');
    site.mishap = (account, year) => (`${account} ${year}` === 'A 2025' ? 404 : undefined);
    const serve: Server = (url, form) => {
      const page = site.serve(url, form);
      if (typeof page === 'number') site.remembered = new URLSearchParams();
      return typeof page === 'number'
        ? page
        : page.replace(
            '<button>',
            `${menu('status', ['All', 'Open'], form?.get('status') ?? 'All')}<button>`,
          );
    };
    const rig = new ServedRig(
      listDefinition({ forEach: [option('Account'), option('Year')], paging: { type: 'none' } }),
      serve,
    );
    const tab = await rig.usersTab(`${SITE}/1`);
    await tab.step({
      type: 'act',
      doneIfShown: [],
      actions: [
        { type: 'select', selector: '#status', value: 'Open' },
        { type: 'click', selector: 'button' },
      ],
    });
    const run = await rig.run({ input: { url: `${SITE}/1`, tab } });
    expect(linesOf(run)).toEqual(['A 2024 complete 2', 'A 2025 incomplete 0', 'B incomplete 0']);
    expect(run.traversal.inputs![2]!.note).toContain('"status"');
  });

  test('is refused without a browser, before any input is read', async () => {
    const run = await new ServedRig(byYear(), archive('post').serve, false).run();
    expect(run.verdict.issues).toMatchObject([
      { code: 'needs_browser', message: expect.stringContaining('--headless') },
    ]);
  });
});

describe.each([true, false])('with a browser: %s', (hasBrowser) => {
  const pages: Record<string, string> = { 2024: 'ab', 2025: 'cd', 2026: 'e' };

  test('a group of links includes the present page, which is no link', async () => {
    const serve: Server = ({ searchParams }) => {
      const year = searchParams.get('year') ?? '2025';
      const links = Object.keys(pages).map((each) =>
        each === year ? `<b>${each}</b>` : `<a href="?year=${each}">${each}</a>`,
      );
      return `<nav><span>Year:</span> ${links.join(' ')}</nav>${list(pages[year]!)}`;
    };
    const body = listDefinition({ forEach: [{ type: 'link', column: 'Year', selector: 'nav a' }] });
    const run = await new ServedRig(body, serve, hasBrowser).run();
    expect([rowsOf(run), run.verdict.result]).toEqual([
      ['2024 a', '2024 b', '2025 c', '2025 d', '2026 e'],
      'complete',
    ]);
  });

  test('links that the site ignores leave the run unverified', async () => {
    const serve = () => `<nav><a href="?y=1">One</a> <a href="?y=2">Two</a></nav>${list('ab')}`;
    const body = listDefinition({ forEach: [{ type: 'link', column: 'Y', selector: 'nav a' }] });
    expect(codesOf(await new ServedRig(body, serve, hasBrowser).run())).toEqual(['input_repeats']);
  });

  test.each([{ selector: '[name=q]' }, { template: '/find?q={term}' }])('search terms by %j', async (how) => {
    const serve: Server = ({ searchParams }) => {
      const term = searchParams.get('q') ?? '';
      const found = ['r&d', 'rye', 'oat'].filter((name) => term && name.includes(term));
      return `<form><input name="q" value="${term}"></form>${found.length ? list(found) : '<p>No results found</p>'}`;
    };
    const body = listDefinition({ forEach: [{ type: 'term', column: 'Term', values: ['oat'], ...how }] });
    const run = await new ServedRig(body, serve, hasBrowser).run({ terms: ['r', '&', 'tea', 'r'] });
    expect([rowsOf(run), run.verdict.result]).toEqual([['r r&d', 'r rye', '& r&d'], 'complete']);
  });

  test('given addresses become a column, and one that may not be opened is not requested', async () => {
    const rig = new ServedRig(
      listDefinition(),
      ({ pathname }) => (pages[pathname.slice(1)] ? list(pages[pathname.slice(1)]!) : 404),
      hasBrowser,
    );
    const addresses = [`${SITE}/2024`, `${SITE}/gone`, 'https://other.example/2025', `${SITE}/2026`];
    const run = await rig.run({ addresses });
    expect(rowsOf(run)).toEqual([`${SITE}/2024 a`, `${SITE}/2024 b`, `${SITE}/2026 e`]);
    expect(run.verdict.issues.map(({ url }) => url)).toEqual(addresses.slice(1, 3));
    expect(rig.log.join()).not.toContain('other');
    expect(run.traversal.stop).toBe('3 records; 2 of 4 inputs were read');
  });

  test('views without a column keep each row once, also after a retry', async () => {
    const views = ['aab', 'bca', 'cd'].map((label) => ({ label, url: `${SITE}/${label}` }));
    let isDown = true;
    const serve: Server = ({ pathname }) => (isDown && pathname === '/bca' ? 404 : list(pathname.slice(1)));
    const rig = new ServedRig(
      listDefinition({ id: 'test', forEach: [{ type: 'view', views }] }),
      serve,
      hasBrowser,
    );
    expect(rowsOf(await rig.run())).toEqual(['a', 'a', 'b', 'c', 'd']);
    isDown = false;
    const job = rig.crawl();
    await job.retryFailures();
    await job.run();
    const run = rig.result(job);
    expect([rowsOf(run), run.coverage.observed, run.complete]).toEqual([['a', 'a', 'b', 'c', 'd'], 5, true]);
    expect((await again(rig, run)).batches).toEqual(run.batches);
  });
});

test('of a list of addresses, a tab shows the first, and the others are fetched once that has given the same rows', async () => {
  const rig = new ServedRig(listDefinition(), ({ pathname }) => list(pathname.slice(1)));
  const run = await rig.run({ addresses: ['a', 'b', 'c'].map((path) => `${SITE}/${path}`) });
  expect([rowsOf(run).length, rig.log]).toEqual([3, ['open /a', '/a', '/b', '/c']]);
});

test('tabs that are all marked alike, and change nothing, do not pass for proved', async () => {
  const serve = () =>
    `<nav><a class="active" href="?y=1">One</a> <a class="active" href="?y=2">Two</a></nav>${list('ab')}`;
  const body = listDefinition({ forEach: [{ type: 'link', column: 'Y', selector: 'nav a' }] });
  expect(codesOf(await new ServedRig(body, serve).run())).toEqual(['input_repeats']);
});

test('a stopped run says how many inputs are left, and goes on from there', async () => {
  const site = archive('get');
  const rig = new ServedRig(byYear(), site.serve);
  const stop = new AbortController();
  const job = rig.crawl({ onProgress: ({ rows }) => rows === 2 && stop.abort() });
  await job.run(stop.signal);
  expect(job.progress).toMatchObject({ waiting: 3, input: { number: 1, of: 3, name: 'A, 2024' } });
  expect(rig.result(job).verdict.issues.map(({ message }) => message)).toContain(
    '2 further inputs were not read.',
  );
  await job.run();
  expect(rowsOf(rig.result(job))).toEqual(site.rows());
});

test('a date is that of the day on which the run began, also when it is resumed', async () => {
  const asked: unknown[] = [];
  const serve: Server = ({ pathname, searchParams }) => {
    if (searchParams.has('from')) asked.push(searchParams.get('from'));
    return `<form><input name="from"><button>Go</button></form>${list(pathname.slice(1))}`;
  };
  const actions = [
    { type: 'date', selector: 'input', date: 'the first of last month' },
    { type: 'click', selector: 'button' },
  ];
  const rig = new ServedRig(listDefinition({ actions }), serve);
  const addresses = [`${SITE}/a`, `${SITE}/b`];
  rig.time = Date.parse('2027-01-31T12:00');
  const stop = new AbortController();
  await rig.crawl({ addresses, onProgress: ({ rows }) => rows && stop.abort() }).run(stop.signal);
  rig.time = Date.parse('2027-02-01T12:00');
  await rig.run({ addresses });
  expect(asked).toEqual(['2026-12-01', '2026-12-01']);
});

test('a definition that no longer finds the rows fails on saved pages', async () => {
  const rig = new ServedRig(byYear(), archive('get').serve);
  const broken = compileDefinition({ ...byYear(), records: [{ ...byYear().records[0], selector: 'tr' }] });
  expect((await again(rig, await rig.run(), broken)).verdict.result).toBe('incomplete');
});

test.each([
  [[option('name')], /forEach\[0\]\.column.*Duplicate column/],
  [[option('Year'), { type: 'address', column: 'A' }], /must be the first/],
  [[{ type: 'address', column: 'A', values: ['shop.example/1'] }], /values\[0\].*not an address/],
  [[{ type: 'term', column: 'T' }], /either "selector"/],
  [[option('Year', { submit: '<b>' })], /forEach\[0\]\.submit/],
])('refuses %j', (forEach, message) => {
  expect(() => compileDefinition(listDefinition({ forEach }))).toThrow(message);
});
