import { expect, test } from 'vitest';
import { dateText, resolveDate } from './relative-date.ts';

test.each([
  ['the first of last month', '2027-01-31', '2026-12-01'],
  ['Last day of  last month', '2024-03-31', '2024-02-29'],
  ['a month ago', '2027-03-31', '2027-02-28'],
  ['90 days ago', '2027-01-01', '2026-10-03'],
  ['in 2 weeks', '2027-01-01', '2027-01-15'],
  ['yesterday', '2027-01-01', '2026-12-31'],
  ['start of last week', '2027-01-03', '2026-12-21'],
  ['end of last quarter', '2027-05-05', '2027-03-31'],
  ['the last of this year', '2027-05-05', '2027-12-31'],
  ['2026-03-31', '2027-05-05', '2026-03-31'],
])('"%s" on %s is %s', (phrase, today, date) => expect(resolveDate(phrase, today)).toBe(date));

test.each(['last month', '3 days', '2026-02-30', 'constructor'])('"%s" is refused', (phrase) =>
  expect(() => resolveDate(phrase, '2027-01-01')).toThrow('not a date'),
);

test.each([
  [{ type: 'date' }, 'DD/MM/YYYY', '2026-03-04'],
  [{ hints: ['mm/dd/yyyy'] }, undefined, '03/04/2026'],
  [{ hints: ['', 'From (DD-MMM-YY)'] }, undefined, '04-Mar-26'],
  [{ hints: ['TT.MM.JJJJ'] }, undefined, '04.03.2026'],
  [{ hints: ['jj/mm/aaaa'] }, undefined, '04/03/2026'],
  [{ hints: ['dd-mm-jjjj'] }, undefined, '04-03-2026'],
  [{ value: '25/12/2025' }, undefined, '04/03/2026'],
  [{ value: '12/25/2025' }, undefined, '03/04/2026'],
  [{ value: '01/02/2025' }, 'MMMM D, YYYY', 'March 4, 2026'],
])('a field %j with the format %s is given %s', (field, format, text) =>
  expect(dateText('2026-03-04', { type: 'text', hints: [], value: '', ...field }, format)).toBe(text),
);

test('a field that leaves the order of day and month open is refused', () =>
  expect(() => dateText('2026-03-04', { type: 'text', hints: ['From'], value: '01/02/2025' })).toThrow(
    '"format"',
  ));
