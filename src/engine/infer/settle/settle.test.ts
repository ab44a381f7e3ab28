import { expect, test } from 'vitest';
import { compileDefinition } from '../../formats/compile.ts';
import { rowsOf, runOf } from '../../formats/testing.ts';
import { reextract } from '../../history/reextract.ts';
import { Rig, SITE } from '../../job/testing.ts';
import { table } from '../../tables/testing.ts';
import { buildTree } from '../../tree/tree.ts';
import { readDocument } from '../../documents/open.ts';
import { suggest } from '../suggest.ts';
import { fitToPages, settle } from './settle.ts';

const framed = (body: string, at: number, count: number) =>
  `<html lang="en-US"><h1>Orders</h1>${body}<nav class="pagination">${
    at + 1 < count ? `<a rel="next" href="/${at + 2}">Next</a>` : '<span class="disabled">Next</span>'
  }</nav>`;

const guessFor = async (html: string) => {
  const bytes = new TextEncoder().encode(html);
  return suggest(buildTree(await readDocument({ bytes, url: `${SITE}/1` })), 1)[0]!.definition;
};

/** Suggests from the first page, reads them all, settles, and reads the saved pages again. */
async function firstRun(bodies: string[], edit = (definition: any) => definition) {
  const pages = bodies.map((body, at) => framed(body, at, bodies.length));
  const guess = edit(await guessFor(pages[0]!));
  const rig = new Rig(guess, Object.fromEntries(pages.map((page, at) => [`/${at + 1}`, page])));
  const run = await rig.run();
  const trees = run.batches.map((batch) => rig.trees.get(batch)!);
  const settled = await settle(guess, { run, treeOf: async (batch) => rig.trees.get(batch)! });
  const again = await reextract(compileDefinition(settled), {
    ...run,
    batches: run.batches.map(({ observedAt }, at) => ({ observedAt, sourceVersion: String(at) })),
    treeOf: async (at) => trees[Number(at)]!,
  });
  const ids = again.columns.map(({ id }) => id);
  const column = (id: string) => rowsOf(again).map((row) => row[ids.indexOf(id)]);
  return { guess, run, settled, again, ids, column, record: settled.records![0]! };
}

const HEAD = '#Order|#Centre|#Note|#Total';
const FIRST = table(HEAD, 'A-101|41000||$5.00', 'A-102|41017||$6.50', 'A-103|41034||$7.25');

test('a zero on page 2 is kept, and a column that was empty on page 1 is there', async () => {
  const { run, again, ids, column, record } = await firstRun([
    FIRST,
    table(HEAD, 'A-104|05521|Call first|$8.00', 'A-105|41051||$9.00'),
  ]);
  expect(run.batches[1]!.resolutions.map(({ code }) => code)).toEqual(['leading_zero']);
  expect(ids).toEqual(['Order', 'Centre', 'Note', 'Total']);
  expect(column('Centre')).toEqual(['41000', '41017', '41034', '05521', '41051']);
  expect(column('Note')).toEqual(['', '', '', 'Call first', '']);
  expect(record.key).toBe('Order');
  expect(again.verdict.result).toBe('complete');
});

test('a column that fills later gets its type, and one that appears later its place', async () => {
  const { again } = await firstRun([
    FIRST,
    table('#Order|#Centre|#Qty|#Note|#Total', 'A-104|41051|2|2026-05-01|$8.00', 'A-105|41068|3||$9.00'),
  ]);
  expect(again.columns.map(({ id, type }) => `${id} ${type}`)).toEqual([
    'Order string',
    'Centre number',
    'Qty integer',
    'Note date',
    'Total money',
  ]);
  expect(again.verdict.result).toBe('complete');
});

test('a header that a later page leaves out is optional', async () => {
  const { again, column } = await firstRun([
    FIRST,
    table('#Order|#Note|#Total', 'A-104||$8.00', 'A-105||$9.00'),
  ]);
  expect(column('Centre')).toEqual(['41000', '41017', '41034', '', '']);
  expect(again.verdict.result).toBe('complete');
});

test('a guess that holds on every page is left as it is', async () => {
  const { guess, settled } = await firstRun([FIRST, table(HEAD, 'A-104|41051||$8.00')]);
  expect(settled).toEqual(guess);
});

test('equal rows across a page break stay two, and their key is given up', async () => {
  const { run, again, column, record } = await firstRun([
    FIRST,
    table(HEAD, 'A-103|41034||$7.25', 'A-101|41051||$1.00'),
  ]);
  expect(column('Order')).toEqual(['A-101', 'A-102', 'A-103', 'A-103', 'A-101']);
  expect(record.key).toBeUndefined();
  expect([run.complete, again.complete]).toEqual([true, true]);
});

test('a date, a payee and a date in doubt are no key', async () => {
  for (const values of [
    ['2026-03-01', '2026-03-02', '2026-03-09'],
    ['TESCO', 'SHELL', 'ALDI'],
    ['03/04/2026', '05/06/2026', '07/08/2026'],
  ]) {
    const { records } = await guessFor(table('#Entry|#Total', ...values.map((value) => `${value}|$5.00`)));
    expect(records![0]!.key).toBeUndefined();
  }
});

test('a later day shows which number is the month, and a value that some rows lack is optional', async () => {
  const head = '#Order|#Placed|#Agent';
  const { again, column } = await firstRun([
    table(head, 'A-101|03/04/2026|Ann', 'A-102|05/06/2026|Bo', 'A-103|07/08/2026|Cy'),
    table(head, 'A-104|25/08/2026|', 'A-105|26/08/2026|Di'),
  ]);
  expect(column('Placed').slice(0, 4)).toEqual(['2026-04-03', '2026-06-05', '2026-08-07', '2026-08-25']);
  expect(again.complete).toBe(true);
});

test('a required column that no row has stays an issue', async () => {
  const withLost = (guess) => {
    guess.records[0].fields.push({ id: 'Lost', selector: '.lost', required: true });
    return guess;
  };
  const { again } = await firstRun([FIRST, table(HEAD, 'A-104|41051||$8.00')], withLost);
  expect(again.verdict.result).toBe('incomplete');
});

test('a badge of a later card is a column, and a column that the user removed stays out', async () => {
  const cards = (...rows: string[][]) =>
    `<ul class="products">${rows
      .map(
        ([name, price, badge]) =>
          `<li class="product"><h2 class="title">${name}</h2><span class="price">${price}</span><p class="maker">${name} Works</p>${
            badge ? `<em class="badge">${badge}</em>` : ''
          }</li>`,
      )
      .join('')}</ul>`;
  const { ids, column, again } = await firstRun(
    [
      cards(['Anglepoise', '$120.00'], ['Banker', '$45.50'], ['Carriage', '$89.90'], ['Davy', '$19.00']),
      cards(['Edison', '$7.25', 'Last one'], ['Floor', 'On request'], ['Globe', '$3.00', 'New']),
    ],
    (guess) => ({
      ...guess,
      records: [{ ...guess.records[0], fields: guess.records[0].fields.filter(({ id }) => id !== 'maker') }],
    }),
  );
  expect(ids).toEqual(['title', 'price', 'badge']);
  expect(column('badge').slice(3)).toEqual(['', 'Last one', '', 'New']);
  expect(again.complete).toBe(true);
});

test('afterwards a new header or a leading zero is an issue, and fitting mends it', async () => {
  const guess = await guessFor(FIRST);
  const later = table(`${HEAD}|#Due`, 'A-104|05521||$8.00|2026-05-01', 'A-105|41051||$9.00|2026-05-02');
  const run = runOf(guess, later);
  expect(run.verdict.result).toBe('incomplete');
  const tree = buildTree(await readDocument({ bytes: new TextEncoder().encode(later), url: SITE }));
  const fitted = await fitToPages(guess, { run, treeOf: async () => tree });
  const mended = runOf(fitted, later);
  expect(rowsOf(mended)[0]).toEqual(['A-104', '05521', '', '8.00', '2026-05-01']);
  expect([mended.columns.at(-1)!.type, mended.verdict.result]).toEqual(['date', 'complete']);
});

const cards = (...kinds: string[]) =>
  `<div>${kinds.map((kind, at) => `<div class="${kind}"><b class="name">${kind}-${at}x</b><i class="price">$${at + 1}.50</i></div>`).join('')}</div>`;
const withSelector = (selector: string) => (guess: any) => ({
  ...guess,
  records: [{ ...guess.records[0], selector }],
});

test('a row whose class first appears on page 2 is taken in', async () => {
  const pages = [cards('paid', 'paid', 'paid', 'paid'), cards('paid', 'overdue', 'paid', 'sponsored')];
  const { run, again } = await firstRun(pages, withSelector('div.paid'));
  expect(run.verdict.doubts.map(({ code }) => code)).toEqual(['similar_rows']);
  expect(rowsOf(again).map(String).join()).toContain('overdue-1x');
  expect(rowsOf(again)).toHaveLength(7);
  expect(again.verdict.result).toBe('complete');
});

test('rows that were left out on page 1 stay out, and the verdict names them until they are skipped', async () => {
  const pages = [cards('paid', 'open', 'paid', 'paid'), cards('paid', 'open', 'paid')];
  const narrow = await firstRun(pages, withSelector('div.paid'));
  expect(rowsOf(narrow.again)).toHaveLength(5);
  expect(narrow.again.verdict.doubts[0]!.message).toContain('open-1x');
  const skipping = await firstRun(pages, (guess) => ({
    ...guess,
    records: [{ ...guess.records[0], selector: 'div.paid, div.open', skippedRows: ['.open'] }],
  }));
  expect(skipping.again.verdict.result).toBe('complete');
});
