import { expect, test } from 'vitest';
import { scoreNumbers, scoreStructure, tableOf } from './scoring.ts';

const table = (rows: string[], unsure: { row: number; col: number }[] = []) =>
  tableOf({ cells: rows.map((row) => row.split('|')), spans: [], unsure });
const TRUTH = [table(['Route|Fare', 'North|1,950', 'South|−4.00', 'West|7'])];

test('a number is misread by its separator, and not by the length of its minus', () => {
  const found = [table(['Route|Fare', 'North|1.950', 'South|-4.00', 'West|7 8'], [{ row: 1, col: 1 }])];
  expect(scoreNumbers(found, TRUTH).map(({ outcome, isUnsure }) => [outcome, isUnsure])).toEqual([
    ['misread', true],
    ['right', false],
    ['misplaced', false],
  ]);
});

test('a lost row costs its pairs of neighbours', () => {
  const found = [table(['Route|Fare', 'North|1,950', 'South|−4.00'])];
  expect(scoreStructure(found, TRUTH)).toEqual({ precision: 1, recall: 0.7 });
});
