import { runOfBatch } from '../src/engine/run/run.ts';
import { build, type Rolldown } from 'vite';
import { batchOf } from '../src/engine/formats/testing.ts';
import type { Batch } from '../src/engine/plan/batch.ts';
import { Joiner } from '../src/engine/run/join/join.ts';
import { tablesOf } from '../src/engine/run/rows.ts';
import type * as Store from '../src/store/testing.ts';
import { expect, test, type Stage } from './stage.ts';

declare const store: typeof Store;

let script: string;
test.beforeAll(async () => {
  const lib = { entry: 'src/store/testing.ts', name: 'store', formats: ['iife' as const] };
  const built = await build({
    configFile: false,
    logLevel: 'silent',
    publicDir: false,
    build: { write: false, lib },
  });
  script = (built as Rolldown.RolldownOutput[])[0]!.output[0].code;
});

async function openStore({ page, site }: Stage) {
  await page.goto(`${site.url}/login`);
  await page.addScriptTag({ content: script });
  return (runId: string, batch: Batch, thenFail = false) =>
    page.evaluate(
      ([id, text, fails, outcome]) =>
        store.write(async (transaction) => {
          const batch = JSON.parse(text);
          const { definition, columns, url } = batch;
          const observed = (await transaction.get(['run', id]))?.coverage.observed ?? 0;
          const coverage = { ...outcome.coverage, observed: observed + outcome.coverage.observed };
          await store.putRun(transaction, {
            id,
            name: 'N',
            definition,
            columns,
            url,
            steps: [{ batch, snapshot: new Blob(['{}']) }],
            outcome: { ...outcome, coverage },
          });
          if (fails) throw new Error('Cut off');
        }),
      [runId, JSON.stringify(batch), thenFail, { ...runOfBatch(batch), batches: [] }] as const,
    );
}

const lines = { name: 'line', selector: 'i', fields: [{ id: 'amount', type: 'integer' }] };
const order = {
  name: 'order',
  selector: 'li',
  fields: [
    { id: 'number', selector: 'b' },
    { id: 'carrier', selector: 'u' },
  ],
  records: [lines],
};
const definition = {
  factpin: 1,
  fields: [{ id: 'title', selector: 'h1' }],
  records: [order, { name: 'note', selector: 'p', fields: [{ id: 'text' }] }],
};
const pageOf = (title: string, count: number) =>
  `<h1>${title}</h1><p>${title} note</p>` +
  Array.from(
    { length: count },
    (_, n) => `<li><b>${title}${n}</b>${`<i>${n % 50 ? n : 'bad'}</i>`.repeat(n % 3)}`,
  ).join('');

test('a run reads back exactly, whole or by any window of rows', async ({ stage, page }) => {
  const append = await openStore(stage);
  const joiner = new Joiner();
  const batches = [pageOf('A', 250), pageOf('B', 0), pageOf('C', 30)].map((html) =>
    joiner.add(batchOf(definition, html), 'page'),
  );
  // A detail page adds a fact to a row of the first batch.
  const [first] = batches as [Batch];
  const late = {
    ...first.facts[0]!,
    field: 'carrier',
    groupKey: first.records.findLast(({ name }) => name === 'order')!.id,
  };
  batches.push({ ...first, records: [], resolutions: [], facts: [late] });
  for (const batch of batches) await append('run', batch);

  const stored = await page.evaluate(async () => JSON.stringify(await store.readRun('run')));
  expect(JSON.parse(stored).batches).toEqual(batches);
  const tables = tablesOf({ columns: first.columns, batches });
  expect(await page.evaluate(() => store.readRunHeader('run'))).toMatchObject({
    tables: tables.map(({ name, rows }) => ({ name, rowCount: rows.length })),
    complete: false,
    problemCount: batches.flatMap((batch) => batch.resolutions).length,
    problemsOutsideRows: [{ field: 'order' }],
  });
  for (const [table, start, end] of [
    [0, 0, 5],
    [0, 120, 150],
    [0, 325, 9999],
    [1, 1, 3],
  ] as const) {
    const { name, rows } = tables[table]!;
    const window = [name, start, end] as const;
    const read = await page.evaluate(
      async (range) => JSON.stringify(await store.readRows('run', ...range)),
      window,
    );
    expect(JSON.parse(read)).toEqual(rows.slice(start, end));
  }
});

test('a capture is stored whole or not at all, and a snapshot goes with its last run', async ({
  stage,
  page,
}) => {
  const append = await openStore(stage);
  const kinds = () =>
    page.evaluate(async () => [
      ...new Set((await store.read((each) => each.keys(store.under()))).map(([kind]) => kind)),
    ]);
  const batch = batchOf(definition, pageOf('A', 2));
  await expect(append('one', batch, true)).rejects.toThrow('Cut off');
  expect(await kinds()).toEqual([]);

  await append('one', batch);
  await append('two', batch);
  await page.evaluate(async () => {
    // Version 0.1.0 also stored pages that no run cites.
    const draft = { storedVersion: 1, encoding: 'json', blob: new Blob(['{}']), storedAt: 0 };
    await store.write((transaction) => transaction.put(['snapshot', 'draft'], draft));
    await store.sweepSnapshots(Infinity);
    await store.deleteRun('one');
  });
  expect(await kinds()).toEqual(['data', 'run', 'snapshot', 'use']);
  await page.evaluate(() => store.deleteRun('two'));
  expect(await kinds()).toEqual([]);
});

test('a run’s baseline is found without reading the rest of the history', async ({ stage, page }) => {
  const append = await openStore(stage);
  const batch = batchOf(definition, pageOf('A', 2));
  for (const runId of ['first', 'second']) await append(runId, batch);
  await append('elsewhere', { ...batch, url: `${batch.url}?page=2` });
  await append('anchored', { ...batch, url: `${batch.url}#top` });
  await append('third', batch);
  const headers = await page.evaluate(() =>
    Promise.all(['first', 'second', 'elsewhere', 'anchored', 'third'].map((id) => store.readRunHeader(id))),
  );
  const baselines = headers.map(
    (run) => headers.find((each) => each!.startedAt === run!.baseline?.startedAt)?.id,
  );
  expect(baselines).toEqual([undefined, 'first', undefined, 'second', 'anchored']);

  const seen = await page.evaluateHandle(() => {
    const ids = new Set<string>();
    const value = Object.getOwnPropertyDescriptor(IDBCursorWithValue.prototype, 'value')!;
    Object.defineProperty(IDBCursorWithValue.prototype, 'value', {
      get() {
        ids.add(value.get!.call(this).id);
        return value.get!.call(this);
      },
    });
    return ids;
  });
  await append('fourth', batch);
  expect(await seen.evaluate((ids) => [...ids].sort())).toEqual(['anchored', 'second', 'third']);
});
