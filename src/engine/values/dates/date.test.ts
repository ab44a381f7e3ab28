import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Unresolved } from '../../refusal.ts';
import { readDate } from './date.ts';
import { atLeast, converted, LOCALES } from '../testing.ts';

const DAY = '2027-03-04';

describe('dates', () => {
  it.each<[string, string | undefined, string]>([
    ['2027-03-04', undefined, DAY],
    ['20270304', undefined, DAY],
    ['2027/3/4', 'en-GB', DAY],
    ['2027年3月4日(木)', undefined, DAY],
    ['03/04/2027', 'en-US', DAY],
    ['04/03/2027', 'en-GB', DAY],
    ['03/04/2027', undefined, '!ambiguous'],
    ['03/04/2027', 'en', '!ambiguous'],
    ['03/04/2027', 'en-CA', '!ambiguous'],
    ['Thu 03/04/2027', undefined, DAY],
    ['25/04/2027', undefined, '2027-04-25'],
    ['25/04/2027', 'en-US', '!locale_mismatch'],
    ['Thursday, the 4th of MARCH 2027', undefined, DAY],
    ['Thurs. Mar. 4th, 2027', 'en-US', DAY],
    ['4-Mar-2027', undefined, DAY],
    ['2027-Mar-04', undefined, DAY],
    ['Sept 1, 2027', 'en-US', '2027-09-01'],
    ['1er FEVRIER 2027', 'fr', '2027-02-01'],
    ['4. Mrz. 2027', 'de', DAY],
    ['4 марта 2027 г.', undefined, DAY],
    ['4 grudnia 2027', undefined, '2027-12-04'],
    ['4 listopad 2027', undefined, '!ambiguous'],
    ['4 mars 2027', 'en-GB', '!locale_mismatch'],
    ['4 มีนาคม 2570', 'th', DAY],
    ['1405/12/13', 'fa', '!not_a_date'],
    ['Do, 04.03.27', 'de', DAY],
    ['29.02.2027', 'de', '!impossible_date'],
    ['Monday 4 March 2027', undefined, '!impossible_date'],
    ['2027-03-04T23:30:00-05:00', undefined, DAY],
  ])('%s in %s is %s', (text, written, value) =>
    expect(converted('date', [text], { written })).toEqual([value]),
  );

  it.each([
    ['31/12/26', 'en-GB', '2026-12-31'],
    ['31.12.26', 'de-DE', '2026-12-31'],
    ['12/31/26', 'en-US', '2026-12-31'],
    ['4-Mar-27', 'en', DAY],
    ['04.03.47', 'de', '2047-03-04'],
    ['04.03.48', 'de', '1948-03-04'],
    ['Fr, 04.03.27', 'de', '1927-03-04'],
    ['31/12/26', 'en', '!ambiguous'],
    ['26/12/31', 'ja', '!ambiguous'],
    ['27. márc. 04.', 'hu', '!ambiguous'],
  ])('%s in %s, seen in 2027, is %s', (text, written, value) =>
    expect(converted('date', [text], { written, year: 2027 })).toEqual([value]),
  );

  it('leaves the century open unless the locale is written and the time is known', () => {
    expect(converted('date', ['04.03.27'], { page: 'de', year: 2027 })).toEqual(['!ambiguous']);
    expect(converted('date', ['04.03.27'], { written: 'de' })).toEqual(['!ambiguous']);
  });

  it.each([
    'March 2027',
    '4 March',
    'March 4-12',
    '4-6 March 2027',
    'due 4 March 2027',
    'before 2027-03-04',
    '2027-03-04 12',
    '1/2',
    '4 mars 10h',
    'yesterday',
    '2027-03/04',
    '',
  ])('%j is no date', (text) => expect(converted('date', [text])).toEqual(['!not_a_date']));

  it.each<[string, string | undefined, string]>([
    ['2027-03-04', undefined, DAY],
    ['2027-03-04T08:15', undefined, `${DAY}T08:15:00`],
    ['2027-03-04T08:15-05:00', undefined, `${DAY}T08:15:00-05:00`],
    ['2027-03-04 08:15:30.250+0530', undefined, `${DAY}T08:15:30.250+05:30`],
    ['20270304T081530Z', undefined, `${DAY}T08:15:30Z`],
    ['Thu, 04 Mar 2027 08:15:00 GMT', undefined, `${DAY}T08:15:00Z`],
    ['March 4, 2027 at 12:05 a.m. (EST)', undefined, `${DAY}T00:05:00-05:00`],
    ['March 4, 2027, 3pm UTC+2', undefined, `${DAY}T15:00:00+02:00`],
    ['8:15 PM · Mar 4, 2027', undefined, `${DAY}T20:15:00`],
    ['04.03.2027 um 8.15 Uhr', 'de', `${DAY}T08:15:00`],
    ['4 mars 2027 à 8 h 15', 'fr', `${DAY}T08:15:00`],
    ['2027年3月4日 午後3時5分', 'ja', `${DAY}T15:05:00`],
    ['4 Mar 2027 08:15 IST', 'en-IN', `${DAY}T08:15:00+05:30`],
    ['4 Mar 2027 08:15 IST', undefined, '!ambiguous'],
    ['4 Mar 2027 08:15 XYZ', undefined, '!not_a_date'],
    ['4 Mar 2027 10:00-12:00', undefined, '!not_a_date'],
    ['4 Mar 2027 13:00 pm', undefined, '!impossible_date'],
    ['2027-03-04T25:00', undefined, '!impossible_date'],
  ])('the time %s in %s is %s', (text, written, value) =>
    expect(converted('datetime', [text], { written })).toEqual([value]),
  );

  it.each(LOCALES)('reads back what %s writes', (written) => {
    const styles: Intl.DateTimeFormatOptions[] = [
      {},
      { dateStyle: 'full' },
      { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' },
      { dateStyle: 'long', timeStyle: 'short' },
    ];
    for (const style of styles) {
      const format = new Intl.DateTimeFormat(written, { ...style, timeZone: 'UTC' });
      const times = Array.from(
        { length: 12 },
        (_, month) => new Date(Date.UTC(2027, month, 12 - month, 15, 5)),
      );
      const texts = times.map((time) => format.format(time));
      const expected = times.map((time) => time.toISOString().slice(0, style.timeStyle ? 19 : 10));
      expect(converted('datetime', texts, { written }), texts[0]).toEqual(expected);
    }
  });

  it('gives only real days, made of the numbers in the text', () => {
    const number = fc.constantFrom('0', '2', '04', '13', '29', '31', '2027', '20270', 'Feb');
    const mark = fc.constantFrom('/', '.', '-', ' ', ', ', ':', 'T');
    fc.assert(
      fc.property(fc.tuple(number, mark, number, mark, number), (parts) => {
        const readings = readDate(parts.join(''), 'date');
        for (const { value } of readings instanceof Unresolved ? [] : readings) {
          expect(new Date(value).toISOString().slice(0, 10)).toBe(value);
          const numbers = parts.map((part) => (part === 'Feb' ? 2 : Number(part) % 100));
          for (const part of value.split('-')) expect(numbers).toContain(Number(part) % 100);
        }
      }),
      atLeast(2000),
    );
  });
});
