import { expect, test } from 'vitest';
import { rowsOf, runOf } from '../formats/testing.ts';

test('dots in place of a card number are no value, and dots that the page prints are', () => {
  const dots = '•••• •••• •••• ••••';
  const records = [{ name: 'row', selector: 'li', fields: [{ id: 'number' }] }];
  const run = runOf({ factpin: 1, records }, `<li><input value="${dots}"><li>${dots}`);
  expect([rowsOf(run), run.complete]).toEqual([[['!error'], [dots]], false]);
});
