import { expect, test } from 'vitest';
import { compileDefinition } from '../../formats/compile.ts';
import { ORIGIN, rowsOf } from '../../formats/testing.ts';
import { htmlTree } from '../../tree/testing.ts';
import { RunBuilder } from '../builder.ts';
import { readPage } from '../read-page.ts';
import { runPlanOf } from '../run-plan.ts';
import { ONE_PAGE } from '../run.ts';

const list = (rows: string) =>
  `<ul>${rows
    .split('')
    .map((row) => `<li>Row ${row}`)
    .join('')}</ul>`;
const page = (rows: string, current: number) =>
  `${list(rows)}<nav class="pagination">${[1, 2, 3]
    .map((each) =>
      each === current ? `<b aria-current="page">${each}</b>` : `<a href="?page=${each}">${each}</a>`,
    )
    .join(' ')}</nav>`;

/** Each view goes to a new builder that is restored from the earlier ones, as in the extension. */
function record(views: string[], more: object = {}) {
  const body = { factpin: 1, records: [{ name: 'r', selector: 'li', fields: [{ id: 'text' }], ...more }] };
  const plan = runPlanOf(compileDefinition(body), 'recording');
  const added: any[] = [];
  let builder!: RunBuilder;
  for (const [id, view] of views.entries()) {
    builder = new RunBuilder(plan);
    for (const each of JSON.parse(JSON.stringify(added))) builder.restore(each);
    const visit = {
      id,
      from: null,
      stage: plan.start,
      url: '',
      owner: null,
      step: 0,
      join: 'union',
    } as const;
    added.push(builder.add(visit, readPage(plan, plan.start, htmlTree(view), ORIGIN).result));
  }
  const batches = added.flatMap(({ batch }) => batch ?? []);
  const { doubts } = builder.judge(ONE_PAGE, builder.checkCoverage(''), '').verdict;
  return {
    rows: rowsOf({ columns: plan.columns, batches })
      .map(([text]) => text.at(-1))
      .join(''),
    doubt: doubts.find(({ code }) => code === 'possible_repeat')?.message.slice(0, 11),
  };
}

test('a row under several filters is kept once, and the verdict says so', () => {
  expect(record(['abcdefghij', 'aceg', 'bdfh'].map(list))).toEqual({
    rows: 'abcdefghij',
    doubt: '8 rows were',
  });
  expect(record(['ace', 'bd', 'abcdef'].map(list)).rows).toBe('acebdf');
});

test('twins in one view stay, whichever filter showed them first', () => {
  expect(record(['aab', 'aa', 'ba'].map(list)).rows).toBe('aab');
  expect(record(['ab', 'caa'].map(list)).rows).toBe('abca');
  expect(record(['ab', 'abca'].map(list))).toEqual({ rows: 'abca', doubt: undefined });
});

test('twins on two pages of one list stay, also when the pages are visited again', () => {
  const [first, second] = [page('ab', 1), page('bc', 2)];
  expect(record([first, second, first, second])).toEqual({ rows: 'abbc', doubt: undefined });
  expect(record([first, second, page('cb', 1), page('bd', 2)]).rows).toBe('abbcd');
});

test('a guessed key doubles no row, and leaves no doubt', () => {
  expect(record(['abc', 'ca'].map(list), { key: 'text', keyIsGuess: true })).toEqual({
    rows: 'abc',
    doubt: undefined,
  });
});
