import { describe, expect, test } from 'vitest';
import { NEXT, nextTo, Rig } from '../../job/testing.ts';
import { readPage } from '../../run/read-page.ts';
import { RunBuilder } from '../../run/builder.ts';
import { runPlanOf } from '../../run/run-plan.ts';
import { htmlTree } from '../../tree/testing.ts';
import { compileDefinition } from '../compile.ts';
import { batchOf, ORIGIN, rowsOf } from '../testing.ts';

const definitionOf = (fields: object[], more = {}) => ({
  factpin: 1,
  records: [{ name: 'entry', selector: 'p', fields }],
  ...more,
});
function rows(fields: object[], html: string) {
  const batch = batchOf(definitionOf(fields), html);
  return rowsOf({ columns: batch.columns, batches: [batch] });
}

test('a heading holds until the next one, or the end of its parent', () => {
  const html =
    '<div><h2>A</h2><p>1</p><div><p>2</p></div><h2 hidden>X</h2><p>3</p><h2>B</h2><p>4</p></div><p>5</p>';
  expect(rows([{ id: 'day', under: 'h2' }], html).flat()).toEqual(['A', 'A', 'A', 'B', '!not_applicable']);
});

test('a card gives its value to the rows in it alone', () => {
  const html = '<section><p>1</p><p>2</p><b>A</b></section><section><p>3</p></section><p>4</p>';
  expect(rows([{ id: 'order', within: 'section', selector: 'b' }], html).flat()).toEqual(['A', 'A', '', '']);
});

test('lines and labels', () => {
  const fields = [
    { id: 'title', line: 1, except: ['Due', 'Shelf'] },
    { id: 'rest', line: '2+', except: ['Due', 'Shelf'] },
    { id: 'due', label: 'Due:' },
    { id: 'shelf', label: 'Shelf' },
  ];
  const html = `<p>Dune: <i>Part</i> Two<br><br>Due: 10:30<br>Herbert<span hidden>x</span><br>Used
    <p><b>Shelf:</b> 4; <b>Due :</b><br>today<br>Emma`;
  expect(rows(fields, html)).toEqual([
    ['Dune: Part Two', 'Herbert Used', '10:30', ''],
    ['Emma', '', 'today', '4'],
  ]);
  const due = batchOf(definitionOf(fields), html).facts.find(({ field }) => field === 'due')!;
  expect(due.evidence).toMatchObject({ wording: '10:30', location: { offset: 19 } });
});

test.each([
  [{ under: 'h2', within: 'div' }, /only one of "within"/],
  [{ line: 1, label: 'Due' }, /only one of "line"/],
  [{ except: ['Due'] }, /goes with "line"/],
  [{ line: '0+' }, /line/],
])('%j is refused', (keys, message) => {
  expect(() => compileDefinition(definitionOf([{ id: 'a', ...keys }]))).toThrow(message);
});

describe('a group that goes on', () => {
  const FIELDS = [{ id: 'day', under: 'h2', required: true }, { id: 'name' }];

  test('over page breaks takes the last heading before, with its evidence', async () => {
    const run = await new Rig(definitionOf(FIELDS, NEXT), {
      '/1': `<div><h2>A</h2><p>1</div>${nextTo('/2')}`,
      '/2': `<div><p>2</div>${nextTo('/3')}`,
      '/3': `<div><p>3<h2>B</h2><p>4<h2>C</h2></div>${nextTo('/4')}`,
      '/4': '<div><p>5</div>',
    }).run();
    expect(rowsOf(run).map((row) => row.join(''))).toEqual(['A1', 'A2', 'A3', 'B4', 'C5']);
    expect(run.complete).toBe(true);
    expect(run.batches[2]!.facts[0]!.evidence).toMatchObject({ url: 'https://shop.example/1', wording: 'A' });
  });

  test('over a page break is filled down from the page before', async () => {
    const fields = [
      { id: 'day', selector: 'b', fillDown: true, required: true },
      { id: 'name', selector: 'i' },
    ];
    const run = await new Rig(definitionOf(fields, NEXT), {
      '/1': `<p><b>A</b><i>1</i><p><i>2</i></p>${nextTo('/2')}`,
      '/2': '<p><i>3</i><p><b>B</b><i>4</i>',
    }).run();
    expect([run.complete, rowsOf(run).map((row) => row.join(''))]).toEqual([true, ['A1', 'A2', 'A3', 'B4']]);
  });

  test('has no heading to take on the first page', async () => {
    const run = await new Rig(definitionOf(FIELDS, NEXT), { '/1': '<p>1<h2>A</h2><p>2' }).run();
    expect([run.complete, rowsOf(run)]).toEqual([
      false,
      [
        ['!absent', '1'],
        ['A', '2'],
      ],
    ]);
  });

  test('in a scrolled view takes the heading that its rows had before', () => {
    const plan = runPlanOf(compileDefinition(definitionOf(FIELDS, { paging: { type: 'scroll' } })));
    const builder = new RunBuilder(plan);
    const batches = ['<h2>A</h2><p>1<p>2<h2>B</h2><p>3', '<p>2<h2>B</h2><p>3<p>4', '<p>4<p>5'].map(
      (html, step) => {
        const { result } = readPage(plan, plan.start, htmlTree(html), ORIGIN);
        return builder.add({ id: 0, from: null, stage: plan.start, url: '', owner: null, step }, result)
          .batch!;
      },
    );
    expect(rowsOf({ columns: plan.columns, batches }).map((row) => row.join(''))).toEqual([
      'A1',
      'A2',
      'B3',
      'B4',
      'B5',
    ]);
  });
});
