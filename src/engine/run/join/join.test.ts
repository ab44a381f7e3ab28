import fc from 'fast-check';
import { expect, test } from 'vitest';
import { batchOf, rowsOf } from '../../formats/testing.ts';
import { Joiner, type JoinMode } from './join.ts';

/** Each view is a list of rows, and each row a key letter with a value after it. */
function join(views: string[][], mode: JoinMode, key?: string) {
  const body = {
    factpin: 1,
    records: [{ name: 'r', selector: 'li', key, fields: [{ id: 'k', pattern: '/^./' }, { id: 'all' }] }],
  };
  let joiner = new Joiner();
  const batches = views.map((view) => {
    joiner = new Joiner(JSON.parse(JSON.stringify(joiner.state)));
    return joiner.add(batchOf(body, view.map((row) => `<li>${row}`).join('')), mode);
  });
  return {
    rows: rowsOf({ columns: batches[0].columns, batches }).map((row) => row[1]),
    complete: batches.every((batch) => batch.complete),
  };
}

test('a key seen again is one row, and with other values two, with a conflict', () => {
  expect(
    join(
      [
        ['a1', 'b1'],
        ['b1', 'c1'],
      ],
      'page',
      'k',
    ),
  ).toEqual({ rows: ['a1', 'b1', 'c1'], complete: true });
  expect(join([['a1'], ['a2'], ['a2']], 'page', 'k')).toEqual({ rows: ['a1', 'a2'], complete: false });
});

test('pages without a key are appended', () => {
  expect(
    join(
      [
        ['a', 'b'],
        ['b', 'c'],
      ],
      'page',
    ).rows,
  ).toEqual(['a', 'b', 'b', 'c']);
});

test('a list that grew keeps its equal rows', () => {
  expect(
    join(
      [
        ['a', 'a'],
        ['a', 'a', 'a', 'b'],
      ],
      'overlap',
    ),
  ).toEqual({ rows: ['a', 'a', 'a', 'b'], complete: true });
});

test('an overlap that could be read two ways is reported', () => {
  expect(
    join(
      [
        ['x', 'a', 'a'],
        ['a', 'a', 'y'],
      ],
      'overlap',
    ).complete,
  ).toBe(false);
});

test('going back to a list adds nothing, and the next page keeps an equal first row', () => {
  expect(
    join(
      [
        ['a', 'b'],
        ['b', 'c'],
        ['a', 'b'],
      ],
      'visit',
    ).rows,
  ).toEqual(['a', 'b', 'b', 'c']);
});

test('overlapping views give back the list, or say that they may not', () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom('a', 'b', 'c', 'd', 'e'), { minLength: 5, maxLength: 14 }),
      (letters) => {
        const views = [];
        for (let start = 0; start + 2 < letters.length; start += 2)
          views.push(letters.slice(start, start + 4));
        const { rows, complete } = join(views, 'overlap');
        expect(complete ? rows : letters).toEqual(letters);
      },
    ),
  );
});
