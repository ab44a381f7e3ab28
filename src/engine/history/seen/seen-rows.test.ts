import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { listOfRun } from '../../diff/same-list.ts';
import { FIELDS, ITEMS, items, listAt } from '../../diff/testing.ts';
import { compileDefinition } from '../../formats/compile.ts';
import { ORIGIN, rowsOf } from '../../formats/testing.ts';
import { unwatched } from '../../limits.ts';
import { readRun } from '../../run/read.ts';
import { tablesOf } from '../../run/rows.ts';
import { runOnFiles } from '../../run/run-on-files.ts';
import { runOnPage } from '../../run/run-on-page.ts';
import type { Run } from '../../run/run.ts';
import { htmlTree } from '../../tree/testing.ts';
import { newRowsOf } from './as-run.ts';
import { allRows, SeenRows } from './seen-rows.ts';

const KEYLESS = { key: undefined };
/** Each row with its times as days of March. */
const shown = (run: Run) =>
  rowsOf(run).map((row) => row.map((value) => /^2027-03-0?(\d+)T/.exec(value)?.[1] ?? value).join(' '));
const days = (record: object, ...runs: string[]) =>
  runs.map((rows, at) => listAt(rows, { day: at + 1, record }));
const read = (body: object, html: string, day: number) =>
  runOnPage(compileDefinition({ ...ITEMS, ...body }), htmlTree(html, 'https://shop.example/o'), {
    ...ORIGIN,
    observedAt: new Date(Date.UTC(2027, 2, day)),
  });

/** As the extension does it: the table is stored after each run. */
function stepByStep(runs: Run[]) {
  let table: ReturnType<SeenRows['finish']> | undefined;
  for (const run of runs) {
    const rows = new SeenRows();
    if (table) rows.addTable(structuredClone(table));
    rows.addRun(run);
    table = rows.finish();
  }
  return table!;
}

describe('all rows', () => {
  it('gives each row of a moving window once, with its latest values and the page that showed them', () => {
    const runs = days({}, 'C=3 B=2 A=1', 'D=4 C=9 B=2', 'E=5 D=4');
    const all = allRows(runs);
    expect(shown(all)).toEqual(['E 5 3 3', 'D 4 2 3', 'C 9 1 2', 'B 2 1 2', 'A 1 1 1']);
    expect(all.verdict.result).toBe('complete');
    for (const { cells } of tablesOf(all)[0]!.rows)
      expect(cells[1]!.facts[0]!.evidence.observedAt).toBe(all.batches[cells[1]!.batch]!.observedAt);
    expect(shown(allRows(runs, { onlyNew: true }))).toEqual(['E 5 3 3']);
    expect(shown(readRun(JSON.parse(JSON.stringify(all))))).toEqual(shown(all));
  });

  it('keeps as many twins as any run had, in any order of runs, stored between them or not', () => {
    const list = fc.array(fc.constantFrom('A=1', 'A=2', 'B=1'), { minLength: 1, maxLength: 5 });
    fc.assert(
      fc.property(fc.array(list, { minLength: 1, maxLength: 4 }), (lists) => {
        const runs = days(KEYLESS, ...lists.map((rows) => rows.join(' ')));
        const most = (row: string) =>
          Math.max(...lists.map((rows) => rows.filter((each) => each === row).length));
        const wanted = ['A=1', 'A=2', 'B=1'].flatMap((row) => Array(most(row)).fill(row));
        for (const all of [allRows(runs), allRows([...runs.toReversed(), ...runs]), stepByStep(runs).run])
          expect(
            rowsOf(all)
              .map(([no, price]) => `${no}=${price}`)
              .sort(),
          ).toEqual(wanted);
      }),
      { numRuns: 40 },
    );
  });

  it('doubts a table whose runs share no row, and is incomplete with its latest run', () => {
    expect(allRows(days({}, 'A=1', 'B=2')).verdict.doubts).toMatchObject([{ code: 'possible_gap' }]);
    const short = listAt('A=1', { day: 2, above: '<p>Showing 1–1 of 9</p>' });
    expect(allRows([listAt('A=1 B=2'), short]).verdict.result).toBe('incomplete');
    expect(allRows([short, listAt('A=1 B=2', { day: 3 })]).verdict.result).toBe('complete');
  });

  it('joins the filters of one list, and keeps accounts and years apart', () => {
    const count = (record: object, ...views: [path: string, rows: string][]) =>
      shown(stepByStep(views.map(([path, rows], at) => listAt(rows, { path, record, day: at + 1 }))).run)
        .length;
    for (const record of [{}, KEYLESS]) {
      expect(count(record, ['/o?status=open', 'A=1'], ['/o', 'A=1 B=2'])).toBe(2);
      expect(count(record, ['/o?account=1', 'A=1'], ['/o?account=2', 'A=1'], ['/o?account=1', 'A=1'])).toBe(
        2,
      );
    }
    expect(count({}, ['/o?y=2025', '1=5'], ['/o?y=2026', '1=7'], ['/o?y=2025', '1=6'])).toBe(2);
    expect(count(KEYLESS, ['/o?y=2025', 'Fee=5'], ['/o?y=2026', 'Fee=5'], ['/o?y=2026', 'Fee=5'])).toBe(2);
  });

  it('matches rows within their input', async () => {
    const files = (pages: Record<string, string>) =>
      runOnFiles(
        compileDefinition(ITEMS),
        Object.entries(pages).map(([name, rows]) => ({
          name,
          url: `file:///${name}`,
          open: async () => ({ tree: htmlTree(items(rows)), hash: name }),
        })),
        { guard: unwatched },
      );
    const runs = [await files({ a: 'A=1', b: 'A=2' }), await files({ b: 'A=3 B=4', c: 'A=1' })];
    expect(
      rowsOf(stepByStep(runs).run)
        .map((row) => row.slice(0, 3).join(' '))
        .sort(),
    ).toEqual(['a A 1', 'b A 3', 'b B 4', 'c A 1']);
  });

  it('does not let a guessed line number overwrite a row', () => {
    const fields = [...FIELDS, { id: 'name', selector: 'u' }];
    const guessed = (html: string, day: number) => {
      const run = read({ records: [{ ...ITEMS.records[0], fields }] }, html, day);
      return {
        ...run,
        columns: run.columns.map((each) => (each.key ? { ...each, keyIsGuess: true as const } : each)),
      };
    };
    const row = (price: number, name: string) => `<li><b>1</b><i>${price}</i><u>${name}</u>`;
    expect(
      shown(allRows([guessed(row(5, 'Tea'), 1), guessed(row(6, 'Tea'), 2), guessed(row(9, 'Jam'), 3)])),
    ).toEqual(['1 9 Jam 3 3', '1 6 Tea 1 2']);
  });

  it.each([{}, KEYLESS])('goes on through columns that are added, renamed and retyped (%o)', (record) => {
    const [no, price] = FIELDS;
    const runs = [
      listAt('B=€2 A=€1', { day: 1, record: { ...record, fields: [no, { ...price, type: 'string' }] } }),
      listAt('C=€3 B=€2', { day: 2, record }),
      listAt('D=€4 C=€3', {
        day: 3,
        record: { ...record, fields: [no, { ...price, id: 'cost' }, { id: 'again', selector: 'b' }] },
      }),
    ];
    for (const all of [allRows(runs), stepByStep(runs).run]) {
      expect(shown(all)).toEqual(['D 4 D 3 3', 'C 3 C 2 3', 'B 2  1 2', 'A €1  1 1']);
      expect(all.columns[1]).toMatchObject({ id: 'cost', type: 'string' });
    }
  });

  it.each([{}, KEYLESS])('keeps a value that a later run never read (%o)', (record) => {
    const lost = { ...listAt('A B', { day: 2, record }), complete: false };
    expect(shown(stepByStep([listAt('A=1 B=2', { record }), lost]).run)).toEqual(['A 1 1 2', 'B 2 1 2']);
  });

  it('overwrites no row without a key after a run that lost a column', () => {
    const [first, lost, mended] = days(KEYLESS, 'Fee=1', 'Fee', 'Fee=2');
    const { run } = stepByStep([first!, { ...lost!, complete: false }, mended!]);
    expect(shown(run)).toEqual(['Fee 2 3 3', 'Fee 1 1 2']);
  });

  it('follows nested records, and gives only the new ones of an old parent', () => {
    const line = { name: 'line', selector: 'li', fields: FIELDS };
    const order = {
      name: 'order',
      selector: 'ul',
      key: 'id',
      fields: [{ id: 'id', attribute: 'id' }],
      records: [line],
    };
    const runs = ['A=1 B=2', 'B=2 C=3', 'C=3 D=4'].map((rows, at) =>
      read({ records: [order] }, `<ul id=X>${items(rows)}</ul>`, at + 1),
    );
    expect(shown(stepByStep(runs).run)).toEqual([
      'X C 3 1 3 2 3',
      'X D 4 1 3 3 3',
      'X B 2 1 3 1 2',
      'X A 1 1 3 1 1',
    ]);
    expect(shown(allRows(runs, { onlyNew: true }))).toEqual(['X D 4 1 3 3 3']);
  });

  it('has a row for each state of a page without records', () => {
    const page = { records: undefined, fields: [{ id: 'balance', selector: 'b' }] };
    const runs = [5, 5, 7].map((value, at) => read(page, `<b>${value}</b>`, at + 1));
    expect(shown(stepByStep(runs).run)).toEqual(['7 3 3', '5 1 2']);
  });

  it('replaces a reading that was corrected, and forgets only what one run alone has shown', () => {
    const [first, second] = days(KEYLESS, 'A=1 B=8', 'A=1 C=3');
    const rows = new SeenRows();
    rows.addTable(stepByStep([first!, second!]));
    rows.addRun(listAt('A=1 B=2', { record: KEYLESS }), undefined, true);
    expect(shown(rows.finish().run)).toEqual(['A 1 1 2', 'C 3 2 2', 'B 2 1 1']);
    rows.forget(listOfRun(second!).at);
    expect(shown(rows.finish().run)).toEqual(['A 1 1 2', 'B 2 1 1']);
  });

  it('joins two tables, and a row that either has exported is not new', () => {
    const [first, second] = days(KEYLESS, 'A=1 A=1 B=2', 'A=1 C=3');
    const backed = stepByStep([first!]);
    const rows = new SeenRows();
    rows.addTable(stepByStep([second!]));
    rows.addTable({ ...backed, state: { ...backed.state, isNew: backed.state.isNew.map(() => false) } });
    expect(shown(rows.finish().run)).toEqual(['A 1 1 2', 'C 3 2 2', 'A 1 1 1', 'B 2 1 1']);
    expect(shown(newRowsOf(rows.finish()))).toEqual(['C 3 2 2']);
  });
});
