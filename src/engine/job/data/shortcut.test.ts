import { expect, test } from 'vitest';
import { ORIGIN } from '../../formats/testing.ts';
import { reextract } from '../../history/reextract.ts';
import { compileDefinition } from '../../formats/compile.ts';
import { tablesOf } from '../../run/rows.ts';
import type { Run } from '../../run/run.ts';
import { buildTree } from '../../tree/tree.ts';
import type { PageData, PageRequest, Tab } from '../host.ts';
import { Rig, SITE } from '../testing.ts';

const SIZE = 20;
// The ids have gaps from the third page on, so that an offset and the last id agree only at first.
const RECORDS = Array.from({ length: 300 }, (_, at) => ({
  id: at < 40 ? at + 1 : at * 3,
  name: `Item ${(at * 7919) % 1000}`,
  cents: 100 + ((at * 104_729) % 90_000),
}));
const ROWS = RECORDS.map(({ name, cents }) => [name, (cents / 100).toFixed(2)]);
const FIELDS = [
  { id: 'Name', selector: 'b' },
  { id: 'Price', selector: 'i', type: 'money' },
];
const DEFINITION = {
  factpin: 1,
  records: [{ name: 'item', selector: 'li', fields: FIELDS }],
  paging: { type: 'next' },
};

/** How a site pages: the address for the records from an offset, and what its answer says besides them. */
interface Api {
  address(offset: number, size: number): string;
  envelope?(end: number, size: number): object;
  maxSize?: number;
  method?: string;
}

function site(api: Api, definition: object = DEFINITION, served = RECORDS, only?: string) {
  const gets: string[] = [];
  const made: PageRequest[] = [];
  const answers = new Map<string, string>();
  for (const asked of [SIZE, 1000]) {
    const size = Math.min(asked, api.maxSize ?? SIZE);
    for (let at = 0; at < served.length; at += size)
      answers.set(
        SITE + api.address(at, asked),
        JSON.stringify({ rows: served.slice(at, at + size), ...api.envelope?.(at + size, asked) }),
      );
  }
  const frames = Array.from({ length: ROWS.length / SIZE }, (_, page) => {
    const items = ROWS.slice(page * SIZE, (page + 1) * SIZE).map(
      ([name, price]) => `<li><b>${name}</b> <i>$${price}</i>`,
    );
    const next = `<button ${page * SIZE + SIZE < ROWS.length ? '' : 'disabled'}>Next</button>`;
    return `<ul>${items.join('')}</ul><nav class=pager>${page * SIZE + 1}–${page * SIZE + SIZE} of 300 ${next}</nav>`;
  });
  const data: PageData = {
    requests: async () => ({ requests: [...made] }),
    async read({ url, id }) {
      if (id === undefined) gets.push(url);
      return answers.has(url) ? { text: answers.get(url)! } : 'refused';
    },
    open: async (snapshot) => ({ tree: buildTree(snapshot), hash: ORIGIN.sourceVersion }),
  };
  const rig = new Rig(
    definition,
    { '/1': only === undefined ? frames : frames[0]!.replace(/<nav.*/, only) },
    (own) => ({
      async openTab() {
        const tab = await own.site.openTab({ visible: false });
        const step: Tab['step'] = (each) => {
          if (each.type === 'load') made.length = 0;
          if (each.type === 'load' || each.type === 'click')
            made.push({
              url: SITE + api.address(made.length * SIZE, SIZE),
              id: made.length,
              method: api.method ?? 'GET',
            });
          return tab.step(each);
        };
        return { ...tab, step, data };
      },
    }),
  );
  return { rig, gets, made };
}

const valuesOf = (run: Run) =>
  tablesOf(run)[0]!.rows.map(({ cells }) => cells.map(({ facts }) => facts[0]?.value));
const isFromData = ({ verdict }: Run) => verdict.checks.some(({ code }) => code === 'data_agrees');

const BY_OFFSET: Api = {
  address: (at, size) => `/api?offset=${at}&limit=${size}`,
  envelope: (_, limit) => ({ limit }),
};
const APIS: Record<string, Api> = {
  offset: BY_OFFSET,
  'a page number that the first request lacks': {
    address: (at) => (at ? `/api?page=${at / SIZE + 1}` : '/api'),
  },
  'a page number from 0': { address: (at) => (at ? `/api?p=${at / SIZE}` : '/api') },
  'a page number in the path': { address: (at) => `/api/page/${at / SIZE + 1}` },
  'a first and a last row, and a counter': {
    address: (at) => `/api?draw=${at / SIZE + 1}&from=${at}&to=${at + SIZE}`,
  },
  cursor: {
    address: (at) => (at ? `/api?after=c${at}x` : '/api'),
    envelope: (end) => ({ meta: { next: `c${end}x` } }),
  },
  link: { address: (at) => `/api?part-${at}=`, envelope: (end) => ({ next: `/api?part-${end}=` }) },
  'the last id': { address: (at) => (at ? `/api?after=${RECORDS[at - 1]!.id}` : '/api') },
};

test.each(Object.keys(APIS))('pages by %s, after turning the pager once', async (name) => {
  const { rig, made } = site(APIS[name]!);
  const run = await rig.run();
  expect(valuesOf(run)).toEqual(ROWS);
  expect([run.verdict.result, isFromData(run), made.length]).toEqual(['complete', true, 2]);
});

test('asks for a larger page, and takes as many records as the site gives', async () => {
  const { rig, gets } = site({ ...BY_OFFSET, maxSize: 100 });
  expect(valuesOf(await rig.run())).toEqual(ROWS);
  expect(gets).toEqual([0, 100, 200].map((at) => `${SITE}/api?offset=${at}&limit=1000`));
});

test.each([
  ['fewer records than the page counts', RECORDS.toSpliced(200, 1)],
  ['a record twice', RECORDS.with(200, RECORDS[199]!)],
  ['another value on the second page', RECORDS.with(30, { ...RECORDS[30]!, cents: 101 })],
])('reads the drawn rows where the data has %s', async (_, served) => {
  const run = await site(BY_OFFSET, DEFINITION, served).rig.run();
  expect(valuesOf(run)).toEqual(ROWS);
  expect([run.verdict.result, isFromData(run)]).toEqual(['complete', false]);
});

test.each([
  ['a list that is paged by POST', { ...BY_OFFSET, method: 'POST' }, DEFINITION],
  ['a definition with "data": false', BY_OFFSET, { ...DEFINITION, data: false }],
])('sends nothing for %s', async (_, api, definition) => {
  const { rig, gets } = site(api, definition);
  expect(valuesOf(await rig.run())).toEqual(ROWS);
  expect(gets).toEqual([]);
});

test.each([
  ['data', RECORDS],
  ['drawn', RECORDS.slice(0, -1)],
])('a run of %s views goes on after any step', async (_, served) => {
  for (const steps of [1, 2, 9]) {
    const { rig } = site(BY_OFFSET, DEFINITION, served);
    const stop = new AbortController();
    await rig.crawl({ onProgress: () => rig.batches.length === steps && stop.abort() }).run(stop.signal);
    const run = await rig.run();
    expect([valuesOf(run), run.verdict.result]).toEqual([ROWS, 'complete']);
  }
});

test('saved records are read again under other names and with further members, but not in a way that was never proved', async () => {
  const { rig } = site(BY_OFFSET);
  const run = await rig.run();
  const again = (fields: object[]) =>
    reextract(compileDefinition({ ...DEFINITION, records: [{ ...DEFINITION.records[0], fields }] }), {
      ...run,
      treeOf: async (_, position) => rig.trees.get(rig.batches[position]!)!,
    });
  const widened = await again([
    { id: 'Number', selector: 'b', pattern: '/(?<value>\\d+)/', type: 'integer' },
    { ...FIELDS[1], id: 'Cost' },
    { id: 'id', member: '/id', type: 'number' },
  ]);
  expect(valuesOf(widened)).toEqual(
    ROWS.map(([name, price], at) => [name!.slice(5), price, `${RECORDS[at]!.id}`]),
  );
  expect(widened.verdict.result).toBe('complete');
  const retyped = await again([FIELDS[0]!, { id: 'Price', selector: 'i' }]);
  expect(retyped.batches[0]!.resolutions[0]).toMatchObject({ field: 'Price', code: 'not_in_data' });
  expect(retyped.verdict.result).toBe('incomplete');
});

test.each([
  ['', 'complete'],
  ['<p>The list was truncated. Narrow your search.</p>', 'incomplete'],
])('a page that says %j beside rows that agree with their records is %s', async (words, result) => {
  const fields = [...FIELDS, { id: 'id', member: '/id' }];
  const definition = { factpin: 1, records: [{ ...DEFINITION.records[0], fields }] };
  expect((await site(BY_OFFSET, definition, RECORDS, words).rig.run()).verdict.result).toBe(result);
});
