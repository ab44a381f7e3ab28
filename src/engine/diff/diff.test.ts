import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { outcomeOf } from '../formats/testing.ts';
import { Joiner } from '../run/join/join.ts';
import { readRun } from '../run/read.ts';
import type { Run } from '../run/run.ts';
import { exportChanges } from './export.ts';
import { diffRuns } from './diff.ts';
import { changes, FIELDS, items } from './testing.ts';
import { runOf } from '../export/testing.ts';

const list = (rows: string, record: object = { key: 'no' }) =>
  runOf({ records: [{ name: 'item', selector: 'li', fields: FIELDS, ...record }] }, items(rows));

function pages(...runs: Run[]): Run {
  const joiner = new Joiner();
  const batches = runs.map((run, page) => joiner.add({ ...run.batches[0]!, url: `p${page + 1}` }, 'page'));
  return { ...runs[0]!, batches };
}

describe('diffRuns', () => {
  it('reports by key, with the evidence of both sides', () => {
    const [before, after] = [list('A=4.0 B=5 C=6'), list('D=1 B=5.50 A=4')];
    expect(changes(before, after)).toEqual(['added D >D >1', 'removed C C> 6>', 'changed B 5>5.50']);
    expect(diffRuns(before, after).changed[0]!.fields).toMatchObject([
      {
        field: 'price',
        before: { evidences: [{ wording: '5' }] },
        after: { evidences: [{ wording: '5.50' }] },
      },
    ]);
    expect(diffRuns(before, before)).toEqual({ added: [], removed: [], changed: [], notSeen: [] });
  });

  it('takes two encodings of one accent for the same text', () => {
    expect(changes(list('Zo\u00eb=1'), list('Zoe\u0308=1'))).toEqual([]);
  });

  it('counts a currency, a lost value and another failure as changes', () => {
    const found = changes(list('A=€4 B=5 C=ask D=ask'), list('A=£4 B C=gone D=ask'));
    expect(found).toEqual(['changed A 4>4', 'changed B 5>', 'changed C >']);
  });

  it('never calls a record removed when the later run is incomplete', () => {
    expect(changes(list('A=1 B=2'), { ...list('A=1'), complete: false })).toEqual(['notSeen B B> 2>']);
    const heading = (html: string) => runOf({ fields: [{ id: 'h', selector: 'h1', required: true }] }, html);
    expect(changes(heading('<h1>Kite</h1>'), heading('<form></form>'))).toEqual(['notSeen - Kite>']);
  });

  it('does not call a value lost when its followed page was not reached', () => {
    const [after, { batches }] = [list('A'), list('A=7')];
    const detail = {
      ...batches[0]!,
      records: [],
      facts: batches[0]!.facts.filter(({ field }) => field === 'price'),
    };
    const before = { ...after, batches: [...after.batches, detail] };
    expect(changes(before, { ...after, complete: false })).toEqual(['notSeen A 7>']);
    expect(changes(before, after)).toEqual(['changed A 7>']);
  });

  it('compares records without a key as a multiset', () => {
    const rows = fc.array(fc.constantFrom('A=1', 'A=2', 'B=1'), { minLength: 1 });
    fc.assert(
      fc.property(rows, rows, (before, after) => {
        const diff = diffRuns(list(before.join(' '), {}), list(after.join(' '), {}));
        const left = [...before];
        const added = after.filter((row) => !left.includes(row) || !left.splice(left.indexOf(row), 1));
        expect([diff.added.length, diff.removed.length, diff.changed.length]).toEqual([
          added.length,
          left.length,
          0,
        ]);
      }),
      { numRuns: 40 },
    );
  });

  it('pairs a repeated key only where there is no choice, and a numeric key by its value', () => {
    const complete = (rows: string) => ({ ...list(rows), complete: true });
    expect(changes(complete('A=1 A=2'), complete('A=3 A=1'))).toEqual(['changed A 2>3']);
    expect(diffRuns(complete('A=1 A=2'), complete('A=3 A=4')).changed).toEqual([]);
    expect(changes(list('A=4.0', { key: 'price' }), list('B=4', { key: 'price' }))).toEqual([
      'changed 4 A>B',
    ]);
  });

  it("finds nested records under their parents, and reports a parent's change once", () => {
    const line = { name: 'line', selector: 'li', key: 'no', fields: FIELDS };
    const fields = [
      { id: 'id', attribute: 'id' },
      { id: 'state', attribute: 'title' },
    ];
    const orders = (html: string) =>
      runOf({ records: [{ name: 'order', selector: 'ul', key: 'id', fields, records: [line] }] }, html);
    const before = orders(`<ul id=X title=open>${items('A=1 B=2')}</ul><ul id=Y>${items('A=9')}</ul>`);
    const after = orders(`<ul id=Y>${items('A=8 B=2')}</ul><ul id=X title=paid>${items('B=2 A=1')}</ul>`);
    expect(changes(before, after)).toEqual(['added Y/B >B >2', 'changed Y/A 9>8', 'changed X open>paid']);
  });

  it("reports a page's field once, whatever the number of pages", () => {
    const definition = {
      fields: [{ id: 'h', selector: 'h1' }],
      records: [{ name: 'item', selector: 'li', key: 'no', fields: FIELDS }],
    };
    const page = (heading: string, rows: string) => runOf(definition, `<h1>${heading}</h1>${items(rows)}`);
    expect(changes(page('May', 'A B'), pages(page('May', 'B'), page('May', 'A')))).toEqual([]);
    expect(changes(page('May', 'A B'), pages(page('June', 'B'), page('June', 'A')))).toEqual([
      'changed - May>June',
    ]);
  });

  it('names what it could not compare', () => {
    const diff = diffRuns(list('A=1', { key: 'no', fields: FIELDS.slice(0, 1) }), list('A=2'));
    expect(diff).toMatchObject({
      changed: [],
      notes: [expect.stringContaining('later run has them: "item.price"')],
    });
    expect(diffRuns(list('A=1', {}), list('A=1'))).toMatchObject({
      added: [],
      notes: [expect.stringContaining('different keys')],
    });
    expect(() => diffRuns(list('A'), list('A', { name: 'other' }))).toThrow('no field in common');
  });

  it('compares the batches of a fact config, which name no columns', () => {
    const fields = [
      { id: 'price', selector: 'i', type: 'number' },
      { id: 'note', selector: 'em' },
    ];
    const stored = (html: string) =>
      readRun(JSON.parse(JSON.stringify(outcomeOf({ version: 1, fields }, html))));
    expect(changes(stored('<i>4.0</i><em>new</em>'), stored('<i>4</i>'))).toEqual(['changed - new>']);
  });
});

it('exports one typed row for each changed field', async () => {
  const diff = diffRuns(list('A=€4'), list('A=-€5'));
  expect(JSON.parse(await (await exportChanges(diff, 'jsonl')).text())).toMatchObject({
    change: 'changed',
    key: 'A',
    field: 'price',
    before: 4,
    after: -5,
    after_currency: 'EUR',
    after_quote: '-€5',
  });
  expect(await (await exportChanges(diff, 'md')).text()).toContain(
    '0 added, 0 removed, 1 changed, 0 not seen',
  );
});
